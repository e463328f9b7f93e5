"""A misread stretch of video, and all that is needed to see the fault again, in one zip file."""

import json
import platform
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

from referee.live.logformat import to_line
from referee.report.case import Case
from referee.version import __version__
from referee.video.copying import copy_video
from referee.video.file import VideoFile

FORMAT_VERSION = 1
_NEAR_LOSSLESS_CRF = 18
_LIBRARIES = ("av", "numpy", "onnxruntime", "opencv-python", "opencv-python-headless")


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
        "deck": None if case.from_log else case.deck.name,
        "called_live": case.from_log,
        "clip_starts_s": span.from_s,
        "corrections": [{"t": remark.t, "move": remark.move} for remark in case.remarks],
    }
    events = (json.dumps(event.to_json()) + "\n" for event in span.select(case.called, case.moves))
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle:
        clip, video = Path(scratch, "clip.mp4"), VideoFile(case.video.path, span.from_s, span.to_s, every_frame=True)
        copy_video(video, clip, None, with_sound=False, crf=_NEAR_LOSSLESS_CRF)
        bundle.write(clip, clip.name, zipfile.ZIP_STORED)
        bundle.writestr("about.json", json.dumps(about, indent=2) + "\n")
        bundle.writestr("events.jsonl", "".join(events))
        bundle.writestr("moves.jsonl", "".join(map(to_line, case.moves)))
        for kind, file in case.settings.items():
            bundle.writestr(f"{kind}.json", file.read_bytes())
