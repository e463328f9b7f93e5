"""Tells a photograph from a clip from a camera."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import Literal

from referee.errors import RefereeError
from referee.game.moves import Notice
from referee.video.feed import LOST, Feed
from referee.video.frame import Frame
from referee.video.sources import is_camera

_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".bmp", ".tif", ".tiff", ".gif")
_PICTURE_STARTS = (b"\xff\xd8\xff", b"\x89PNG", b"BM", b"II*\0", b"MM\0*", b"GIF8")
_PICTURE_BRANDS = (b"WEBP", b"heic", b"heix", b"mif1")


def kind_of(source: str | None) -> Literal["picture", "clip", "live"]:
    """A file is known by its content where it has any, so its name may be anything."""
    if source is None or "://" in source:
        return "live"
    path = Path(source)
    named_as_picture = path.suffix.lower() in _PICTURE_SUFFIXES
    if not named_as_picture and is_camera(source):
        return "live"
    head = _head(path)
    if head.startswith(_PICTURE_STARTS) or head[8:12] in _PICTURE_BRANDS:
        return "picture"
    return "picture" if named_as_picture and head[4:8] != b"ftyp" else "clip"


def _head(path: Path) -> bytes:
    """Whoever opens the file properly will say why it cannot be read."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(12)
    except OSError:
        return b""


def live_frames(feed: Feed) -> Generator[Frame, None, None]:
    feed.connect()
    with closing(feed.items()) as items:
        for item in items:
            if isinstance(item, Frame):
                yield item
            elif isinstance(item, Notice) and item.code == LOST:
                raise RefereeError(f"No picture comes from {feed.label}. Check its cable or network, and try again.")
