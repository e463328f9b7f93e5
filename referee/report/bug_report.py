"""A misread stretch of video, and all that is needed to see the fault again, in one zip file."""

import json
import platform
import shutil
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from referee.errors import RefereeError
from referee.game.moves import Move
from referee.live.logformat import from_line, to_line
from referee.report.case import Case
from referee.version import __version__
from referee.video.copying import copy_video
from referee.video.file import VideoFile

FORMAT_VERSION = 2
"""Version 1's moves carry no chances, and its corrections no kind."""
BEFORE_S, AFTER_S = 10.0, 4.0
"""What is packed around one moment."""
_NEAR_LOSSLESS_CRF = 18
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
    clip: Path
    settings: dict[str, Path]


def write_bug_report(case: Case, path: Path, note: str) -> None:
    """The clip is made afresh, so it carries neither sound nor the place and device that phones write into a file.

    Players' names and the folders of files are left out too.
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
        "command": case.command,
        "deck": case.deck_name or None,
        "called_live": case.called_live,
        "clip_starts_s": span.from_s,
        "corrections": [
            {"t": remark.t, "move": remark.move, "kind": type(remark.word).__name__}
            for remark in case.remarks_shown
            if remark.word
        ],
    }
    calls, moves = case.own_calls or case.called, case.seen_moves or case.moves
    events = (json.dumps(event.to_json()) + "\n" for event in span.select(calls, moves))
    with (
        tempfile.TemporaryDirectory(dir=path.parent) as scratch,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed,
    ):
        clip, video = Path(scratch, "clip.mp4"), VideoFile(case.video.path, span.from_s, span.to_s, every_frame=True)
        copy_video(video, clip, None, with_sound=False, crf=_NEAR_LOSSLESS_CRF)
        packed.write(clip, clip.name, zipfile.ZIP_STORED)
        packed.writestr("about.json", json.dumps(about, indent=2) + "\n")
        packed.writestr("events.jsonl", "".join(events))
        packed.writestr("moves.jsonl", "".join(map(to_line, moves)))
        for kind, file in case.settings.items():
            packed.writestr(f"{kind}.json", file.read_bytes())


def read_bug_report(path: Path, folder: Path) -> BugReport:
    """Unpacks the clip and the settings into `folder`, under names of its own."""
    try:
        with zipfile.ZipFile(path) as packed:
            about = json.loads(packed.read("about.json"))
            if about["format"] != "blink-bug-report":
                raise ValueError(about["format"])
            if about["version"] > FORMAT_VERSION:
                raise RefereeError(f"{path} comes from a newer referee. Upgrade this one to open it.")
            calls = [json.loads(line) for line in packed.read("events.jsonl").splitlines()]
            entries = [from_line(line) for line in packed.read("moves.jsonl").decode().splitlines()]
            settings = {
                kind: folder / f"{kind}.json" for kind in ("deck", "profile") if f"{kind}.json" in packed.namelist()
            }
            for file in (folder / "clip.mp4", *settings.values()):
                with packed.open(file.name) as source, file.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
        made_by, moves = f"referee {about['referee']} on {about['system']}", [e for e in entries if isinstance(e, Move)]
        starts_s = float(about["clip_starts_s"])
        return BugReport(
            about["note"], made_by, about["command"], starts_s, calls, moves, folder / "clip.mp4", settings
        )
    except OSError as error:
        raise RefereeError(f"Cannot open {path}: {error.strerror}. Check the name.") from error
    except (zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError) as error:
        raise RefereeError(f"{path} is damaged, or is not a bug report. Ask for it again.") from error
