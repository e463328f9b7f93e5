"""A misread stretch of video, and all that is needed to see the fault again, in one zip file."""

import json
import platform
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.game.events import Event
from referee.game.moves import Move
from referee.game.resolve import resolve
from referee.game.span import Span, earlier, in_video_time
from referee.game.statements import DealtOut, SetUp
from referee.library.log_format import entry_of, row_of, to_line
from referee.library.migration import move_row
from referee.report.case import Case, Game
from referee.version import __version__
from referee.video.copying import copy_video
from referee.video.file import VideoFile
from referee.vision.deck import built_in_editions

FORMAT_VERSION = 3
"""Version 1's moves carry no chances and its corrections no kind. Version 2's corrections do not say what was said."""
BEFORE_S, AFTER_S = 10.0, 4.0
"""What is packed around one moment."""
_NEAR_LOSSLESS_CRF = 18
_LARGEST_PART_BYTES = 20_000_000
_LIBRARIES = ("av", "numpy", "onnxruntime", "opencv-python", "opencv-python-headless")


@dataclass(frozen=True)
class BugReport:
    """`calls` are events in their JSON form. `settings` are the `deck` and `profile` files, where it has them."""

    note: str
    made_by: str
    command: str
    clip_starts_s: float
    calls: list[dict[str, Any]]
    moves: list[Move]
    corrections: list[dict[str, Any]]
    clip: Path
    settings: dict[str, Path]


def write_bug_report(case: Case, path: Path, note: str) -> None:
    """The clip is made afresh, so it carries neither sound nor the place and device that phones write into a file.

    Players' names are left out too, and so are the names of files and decks, which may hold them.
    """
    span = case.span
    installed = {package.name.lower(): package.version for package in metadata.distributions() if package.name}
    about = {
        "format": "blink-bug-report",
        "version": FORMAT_VERSION,
        "note": note,
        "referee": __version__,
        "system": f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        "libraries": {name: installed[name] for name in _LIBRARIES if name in installed},
        "command": case.command(anonymous=True),
        "deck": case.deck_name
        if case.deck_name in ("built-in", *(deck.name for deck in built_in_editions()))
        else None,
        "called_live": case.called_live,
        "clip_starts_s": span.from_s,
        "corrections": [row for game in case.games for row in _corrections(game) if row["t"] in span],
    }
    moves = [earlier(move, game.offset_s) for game in case.games for move in game.state.record.moves]
    events = (json.dumps(event.to_json()) + "\n" for game in case.games for event in _own_calls(game, span))
    with (
        tempfile.TemporaryDirectory(dir=path.parent) as scratch,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed,
    ):
        clip, video = Path(scratch, "clip.mp4"), VideoFile(case.film.path, span.from_s, span.to_s, every_frame=True)
        copy_video(video, clip, None, with_sound=False, crf=_NEAR_LOSSLESS_CRF)
        packed.write(clip, clip.name, zipfile.ZIP_STORED)
        packed.writestr("about.json", json.dumps(about, indent=2) + "\n")
        packed.writestr("events.jsonl", "".join(events))
        packed.writestr("moves.jsonl", "".join(map(to_line, moves)))
        for kind, file in case.settings.items():
            packed.writestr(f"{kind}.json", json.dumps({**json.loads(file.read_bytes()), "name": kind}))


def _own_calls(game: Game, span: Span) -> Iterator[Event]:
    """As they were made, without anybody's corrections."""
    record = game.state.record
    own = in_video_time(resolve(replace(record, statements=(record.set_up,)), hindsight=False), game.offset_s)
    return span.select(own.calls, lambda _start: own)


def _corrections(game: Game) -> Iterator[dict[str, Any]]:
    """Each is timed by the move that it is about."""
    record = game.state.record
    for said in record.standing.values():
        if not isinstance(said, SetUp | DealtOut):
            fields = {name: value for name, value in asdict(said).items() if value is not None}
            move = fields.get("move", -1)
            t = record.moves[move].t if move >= 0 else fields.pop("landed_t", min(said.t, record.last_t))
            yield {"move": None, **fields, "t": t - game.offset_s, "kind": type(said).__name__}


def read_bug_report(path: Path, folder: Path) -> BugReport:
    """Unpacks the clip and the settings into `folder`, under names of its own."""
    try:
        with zipfile.ZipFile(path) as packed:
            if any(part.file_size > _LARGEST_PART_BYTES for part in packed.infolist() if part.filename != "clip.mp4"):
                raise ValueError("too large")
            about = json.loads(packed.read("about.json"))
            if about["format"] != "blink-bug-report":
                raise ValueError(about["format"])
            if about["version"] > FORMAT_VERSION:
                raise RefereeError(f"{path} comes from a newer referee. Upgrade this one to open it.")
            calls = [json.loads(line) for line in packed.read("events.jsonl").splitlines()]
            entries = [entry_of(move_row(row_of(row))) for row in packed.read("moves.jsonl").decode().splitlines()]
            settings = {
                kind: folder / f"{kind}.json" for kind in ("deck", "profile") if f"{kind}.json" in packed.namelist()
            }
            for file in (folder / "clip.mp4", *settings.values()):
                with packed.open(file.name) as source, file.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
        made_by, moves = f"referee {about['referee']} on {about['system']}", [e for e in entries if isinstance(e, Move)]
        starts_s, said = float(about["clip_starts_s"]), list(about["corrections"])
        return BugReport(
            about["note"], made_by, about["command"], starts_s, calls, moves, said, folder / "clip.mp4", settings
        )
    except OSError as error:
        raise RefereeError(f"Cannot open {path}: {cause_of(error)}. Check the name.") from error
    except (zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError) as error:
        raise RefereeError(f"{path} is damaged, or is not a bug report. Ask for it again.") from error
