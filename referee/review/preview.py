"""A small H.264 copy of a video, which any browser can play and step through whatever the original is."""

import json
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from referee.video.encoding import Mp4Writer, fitted, resized
from referee.video.file import VideoFile

PREVIEW, FRAMES = "preview.mp4", "preview.json"
_LONGEST_SIDE_PX = 1280


def write_preview(source: Path, folder: Path, progress: Callable[[float], None]) -> None:
    """Beside the copy go its frames' times in the original, whose first frame need not be at zero."""
    source_bytes, video = source.stat().st_size, VideoFile(source, every_frame=True)
    times_s: list[float] = []
    with ExitStack() as stack:
        for t, bgr in stack.enter_context(closing(video.reduced())):
            if not times_s:
                source_px = [side * video.shrink for side in bgr.shape[1::-1]]
                size_px = fitted(bgr.shape[1::-1], _LONGEST_SIDE_PX)
                writer = stack.enter_context(closing(Mp4Writer(folder / PREVIEW, size_px, video.fps)))
            times_s.append(round(t, 4))
            writer.write(t - times_s[0], resized(bgr, size_px))
            progress(t / video.duration_s if video.duration_s else 0.0)
    frames = {"source_bytes": source_bytes, "source_px": source_px, "times_s": times_s}
    (folder / FRAMES).write_text(json.dumps(frames), encoding="utf-8")


def has_preview(source: Path) -> bool:
    """One that was made while the game was still being recorded is out of date."""
    with suppress(OSError, ValueError, LookupError):
        made_from_bytes = json.loads(source.with_name(FRAMES).read_bytes())["source_bytes"]
        return made_from_bytes == source.stat().st_size and source.with_name(PREVIEW).exists()
    return False
