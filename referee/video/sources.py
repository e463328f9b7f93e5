"""From what the user typed to a feed of frames."""

import os
from pathlib import Path

from referee.video.address import looks_like_address
from referee.video.camera import Camera, choose
from referee.video.feed import Feed, FileFeed, LiveFeed
from referee.video.stream import Stream

_VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".webm", ".avi", ".m4v")


def is_camera(source: str | None) -> bool:
    if source is None or source.isdecimal() or source.startswith("/dev/video"):
        return True
    path = Path(source)
    looks_like_file = path.suffix.lower() in _VIDEO_SUFFIXES or path.is_absolute()
    try:
        return not looks_like_address(source) and not looks_like_file and not path.exists()
    except OSError:
        return False


def open_feed(source: str | None, remembered_camera: str | None = None) -> Feed:
    """`source` is a camera's number or name, an address, a file, or None. Nothing is connected until it is read."""
    if source is None or is_camera(source):
        return LiveFeed(Camera(choose(source, remembered_camera).name, patient=True))
    is_stream = looks_like_address(source) and not os.path.exists(source)
    return LiveFeed(Stream(source)) if is_stream else FileFeed(Path(source))
