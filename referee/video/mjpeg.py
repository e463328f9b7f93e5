"""Cuts the JPEGs out of a stream of bytes by their own markers.

Cheap cameras get the boundaries, types and lengths of MJPEG wrong in every way, so none of those is read.
"""

import re
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from referee.video.container import LONGEST_SIDE_PX

START = b"\xff\xd8\xff"
_START_OF_IMAGE, _END_OF_IMAGE = 0xD8, 0xD9
_START_OF_FRAME = (0xC0, 0xC1, 0xC2)
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")
"""Within picture data, 0xFF is followed only by zero or by a restart marker (ITU-T T.81, B.1.1)."""
_LARGEST_BYTES = 32_000_000


def split(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Gives each picture as soon as its last byte has come. One that is cut short, or absurdly large, is left out."""
    held, at = bytearray(), 0
    for chunk in chunks:
        held += chunk
        while True:
            if not at:
                start = held.find(START)
                del held[: start if start >= 0 else -2]
                if start < 0:
                    break
                at = 2
            if not (marker := _MARKER.search(held, at)):
                at = max(at, len(held) - 1)
                break
            kind, body = marker[0][1], held[marker.end() : marker.end() + 7]
            if kind == _END_OF_IMAGE:
                yield bytes(held[: marker.end()])
            elif kind != _START_OF_IMAGE and len(body) < 7:
                at = marker.start()
                break
            elif kind != _START_OF_IMAGE and not (kind in _START_OF_FRAME and _too_large(body)):
                at = marker.end() + int.from_bytes(body[:2])  # A segment may hold a thumbnail, with markers of its own.
                continue
            del held[: marker.start()]
            at = 0
        if len(held) > _LARGEST_BYTES:
            held, at = bytearray(), 0


def _too_large(frame_header: bytearray) -> bool:
    return max(int.from_bytes(frame_header[3:5]), int.from_bytes(frame_header[5:7])) > LONGEST_SIDE_PX


def decode_jpeg(jpeg: bytes) -> np.ndarray | None:
    try:
        return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        return None
