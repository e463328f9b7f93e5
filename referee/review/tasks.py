"""The slow work of a review. Each task writes only in its scratch folder, and moves what lasts out at the end."""

import shutil
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path

from referee.errors import RefereeError
from referee.game.events import Alert
from referee.game.log import GameLog, Tick
from referee.game.moves import Gathering, Move, Opening
from referee.game.rules import Rules
from referee.game.span import Span
from referee.languages.stored import recognised
from referee.live.logformat import HEADING, to_line
from referee.messages import _, joined
from referee.replay import Replay
from referee.report import bug_report, outputs
from referee.report.case import sha256_of
from referee.report.case_builder import CaseBuilder
from referee.report.clip_cutter import ClipCutter
from referee.report.second_look import look_ahead
from referee.review import cases, past_games, preview, uploads
from referee.review.past_games import PastGame
from referee.review.uploads import Upload
from referee.video.file import VideoFile
from referee.vision.reader import Reader

Progress = Callable[[float], None]
_REFEREEING_SHARE = 0.65


def referee_upload(scratch: Path, title: str, recording: str | None, progress: Progress) -> str:
    """Gives the name of the video's first game. With `recording`, the video is that past game's, whose log is lost."""
    path = uploads.video_in(scratch)
    if recording:
        shutil.copyfile(_game(recording).video, path)
    sha256 = sha256_of(path)
    folder = uploads.folder_for(sha256)
    if folder.exists():
        return Upload.load(folder).folder.name
    video, reader = VideoFile(path), Reader.open()
    replay = Replay(video, reader, Rules())
    events = list(replay.run(lambda frame: progress(_REFEREEING_SHARE * frame.t / (video.duration_s or float("inf")))))
    if not (logs := split_by_game(replay.log)):
        damage = [recognised(e.message) for e in events if isinstance(e, Alert) and e.code in ("cut-short", "damaged")]
        none = _("No game of Blink was found in {file}. Its two or three face-up piles must be in sight.", file=title)
        raise RefereeError(joined([none, *damage[:1]]))
    starts_s = tuple(next(move.t for move in log.moves if isinstance(move, Opening)) for log in logs)
    upload = Upload(scratch, title, datetime.now().astimezone(), sha256, reader.deck.name, starts_s)
    for number, log in enumerate(logs, 1):
        upload.log_path(number).write_text(HEADING + "".join(map(to_line, log.entries)), encoding="utf-8")
    preview.write_preview(path, scratch, lambda share: progress(_REFEREEING_SHARE + (1 - _REFEREEING_SHARE) * share))
    upload.save()
    if not folder.exists():  # Another tab may have sent the same video meanwhile.
        scratch.rename(folder)
    return folder.name


def split_by_game(whole: GameLog) -> list[GameLog]:
    """One log for each opening, so that a deal or a result is about one game."""
    logs, opened = [GameLog(whole.rules)], False
    for entry in whole.entries:
        if isinstance(entry, Opening) and opened:
            logs[-1].feed(Gathering(entry.t, entry.decided))
            logs.append(GameLog(whole.rules))
        opened |= isinstance(entry, Opening)
        if isinstance(entry, Tick):
            logs[-1].tick(entry.t)
        elif isinstance(entry, Move):
            logs[-1].feed(entry)
    return logs if opened else []


def make_preview(scratch: Path, name: str, progress: Progress) -> str:
    video = _game(name).video
    preview.write_preview(video, scratch, progress)
    for made in (preview.PREVIEW, preview.FRAMES):
        shutil.move(scratch / made, video.with_name(made))
    return name


def export(scratch: Path, name: str, kind: str, at_s: float, note: str, progress: Progress) -> str:
    """Gives the file's name. A bug report is of the moments around `at_s`."""
    game = _game(name)
    span = Span(max(0.0, at_s - bug_report.BEFORE_S), at_s + bug_report.AFTER_S) if kind == "bug-report" else Span()
    builder = CaseBuilder(VideoFile(game.video), Reader.open(), Rules(), span)
    cases.fill(builder.case, game, game.log())
    path = scratch / f"blink-{kind}{outputs.SUFFIXES[kind][0]}"
    if kind != "bug-report":
        look_ahead(builder.case, builder.reader)
    with closing(ClipCutter(builder.case)) as cutter:
        outputs.write(kind, builder.case, path, progress, cutter, note)
    return path.name


def _game(name: str) -> PastGame:
    if (game := past_games.find(name)) is None:
        raise RefereeError(_("That game has been deleted."))
    return game
