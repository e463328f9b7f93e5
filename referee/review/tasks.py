"""The slow work of a review. Each task writes only in its scratch folder, and moves what lasts out at the end."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from referee import books
from referee.errors import RefereeError
from referee.files import data_folder
from referee.game.events import Alert
from referee.game.record import Record
from referee.game.rules import Rules
from referee.game.span import Span
from referee.game.statements import DealtOut
from referee.library import decks, folders, games, shelf, videos
from referee.library.log_format import Footage, to_line
from referee.messages import _, joined
from referee.replay import Replay, dealing_in
from referee.report import bug_report, outputs
from referee.report.case import Case, sha256_of
from referee.report.case_builder import check_piles
from referee.review import preview, uploads
from referee.video.file import VideoFile
from referee.vision.reader import Reader

Progress = Callable[[float], None]
_REFEREEING_SHARE = 0.65
_BEFORE_THE_FLIP_S = 0.1


def referee_upload(scratch: Path, title: str, lost: str | None, progress: Progress) -> str:
    """Gives the id of the video's first game. With `lost`, the video is that past game's, whose log cannot be read."""
    path = _video_of(lost) if lost else uploads.video_in(scratch)
    sha256 = sha256_of(path)
    home = path if lost else uploads.video_in(folders.uploads_folder() / games.video_game_name(sha256, 1))
    if known := _known(sha256):
        videos.note_opened(shelf.shelved(known))
        return known
    video, reader = VideoFile(path), Reader.open(remember=True)
    replay = Replay(video, reader, Rules())
    events = list(replay.run(lambda frame: progress(_REFEREEING_SHARE * frame.t / (video.duration_s or float("inf")))))
    if not (found := _games_in(replay.games.records)):
        damage = [e.message for e in events if isinstance(e, Alert) and e.code in ("cut-short", "damaged")]
        none = _("No game of Blink was found in {file}. Its two or three face-up piles must be in sight.", file=title)
        raise RefereeError(joined([none, *damage[:1]]))
    preview.write_preview(path, scratch, lambda share: progress(_REFEREEING_SHARE + (1 - _REFEREEING_SHARE) * share))
    place = home.relative_to(data_folder()).as_posix()
    with games.locked():
        home.parent.mkdir(exist_ok=True, mode=0o700)
        for made in (path, scratch / preview.PREVIEW, scratch / preview.FRAMES):
            made.replace(home.with_name(made.name))
        videos.note_use(home.parent, opened=True)
        if lost:
            _set_aside_if_damaged(lost)
        for opening, (record, part) in found.items():
            footage = replace(part, path=place, title=title * (home.name == "video"), deck=reader.deck.name)
            _keep(replace(record, id=games.video_game_id(sha256, opening)), footage, sha256, opening, reader)
    return games.video_game_id(sha256, min(found))


def _known(sha256: str) -> str | None:
    """The first game of a video whose games are all here already, with their footage."""
    try:
        stored = [games.load(game_id) for game_id in games.ids() if game_id.startswith(sha256[:24])]
    except games.DamagedLog:
        return None
    parts = [game.footage for game in stored if game.footage and game.footage.title and game.video]
    whole = parts and len(parts) == len(stored) == parts[0].of
    return min(stored, key=lambda game: game.record.opening.t).id if whole else None


def _games_in(records: list[Record]) -> dict[int, tuple[Record, Footage]]:
    """By the number of the opening, with each game's part of the video. Cards that nobody played on are no game."""
    begun = {n: record for n, record in enumerate(records, 1) if any(c["event"] == "play" for c in record.calls)}
    edges_s = [0.0, *(record.opening.t - _BEFORE_THE_FLIP_S for record in list(begun.values())[1:]), None]
    return {
        opening: (record, Footage("", 0.0, edges_s[i] or 0.0, edges_s[i + 1], i + 1, len(begun)))
        for i, (opening, record) in enumerate(begun.items())
    }


def _keep(record: Record, footage: Footage, sha256: str, opening: int, reader: Reader) -> None:
    """A game that the library has already keeps its calls and corrections, and only gains the video."""
    _set_aside_if_damaged(record.id)
    if not games.exists(record.id):
        decks.save_deck(record.id, reader.deck)
        games.create(record, "video", games.video_game_name(sha256, opening), footage=footage)
        with suppress(RefereeError):  # The club may know this game already, and its deal.
            books.sync(record.id)
    elif not games.load(record.id).video:
        games.append(record.id, [footage])


def _set_aside_if_damaged(game_id: str) -> None:
    try:
        if games.exists(game_id):
            games.load(game_id)
    except games.DamagedLog:
        games.path_of(game_id).replace(games.path_of(game_id).with_suffix(".damaged"))


def make_preview(scratch: Path, game_id: str, progress: Progress) -> str:
    preview.write_preview(_video_of(game_id), scratch, progress)
    with games.locked():
        for made in (preview.PREVIEW, preview.FRAMES):
            (scratch / made).replace(_video_of(game_id).with_name(made))
    return game_id


def read_piles(scratch: Path, game_id: str, progress: Progress) -> str:
    """Gives the name of a file with the statement. The video of the piles is not kept."""
    record, video = games.load(game_id).record, VideoFile(uploads.video_in(scratch))
    dealing = dealing_in(video, decks.reader_for(game_id), lambda t: progress(t / (video.duration_s or float("inf"))))
    video.path.unlink()
    check_piles(record, dealing)
    (path := scratch / "dealing.jsonl").write_text(to_line(DealtOut(record.last_t, dealing, by="review")), "utf-8")
    return path.name


def export(scratch: Path, game_id: str, kind: str, at_s: float, note: str, progress: Progress) -> str:
    """Gives the file's name. A bug report is of the moments around `at_s`."""
    span = Span(max(0.0, at_s - bug_report.BEFORE_S), at_s + bug_report.AFTER_S) if kind == "bug-report" else Span()
    path = scratch / f"blink-{kind}{outputs.SUFFIXES[kind][0]}"
    outputs.write(kind, Case.stored(games.load(game_id), span), path, progress, note=note)
    return path.name


def _video_of(game_id: str) -> Path:
    if not ((game := shelf.find(game_id)) and game.video):
        raise RefereeError(_("That game has been deleted."))
    return game.video
