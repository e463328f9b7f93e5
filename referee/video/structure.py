"""Whether a file's own framing is whole. FFmpeg reads past a missing end or a hole without a word."""

import os
from pathlib import Path
from typing import BinaryIO, Literal

State = Literal["whole", "cut-short", "holed"]

_MATROSKA_PARENTS = (0x18538067, 0x1F43B675)
"""The segment and its clusters. A browser writes neither's size, so they are walked into and not over."""
_TRANSPORT_PACKET_BYTES = 188


def state_of(path: Path, format_name: str) -> State:
    """A format that says nothing of its own length counts as whole."""
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if "mp4" in format_name:
            return _mp4(file, size)
        if "matroska" in format_name:
            return _matroska(file, size)
        head = file.read(8)
    if format_name == "avi" and int.from_bytes(head[4:], "little") + 8 > size:
        return "cut-short"
    if format_name == "mpegts" and head[:1] == b"G" and size % _TRANSPORT_PACKET_BYTES:
        return "cut-short"
    return "whole"


def _mp4(file: BinaryIO, size: int) -> State:
    """What follows the last box is not looked at: some phones put data of their own there."""
    at, kind = 0, b""
    while at + 8 <= size:
        file.seek(at)
        head = file.read(16)
        length, before, kind = int.from_bytes(head[:4]), kind, head[4:8]
        length = int.from_bytes(head[8:]) if length == 1 else length
        if length < 8 or not kind.isalnum():
            return "cut-short" if kind != b"mdat" and before == b"mdat" and _fragmented(file) else "whole"
        at += length
    return "cut-short" if kind == b"moof" or (at > size and kind == b"mdat") else "whole"


def _fragmented(file: BinaryIO) -> bool:
    file.seek(0)
    return b"mvex" in file.read(1 << 14)


def _matroska(file: BinaryIO, size: int) -> State:
    at = promised = 0
    while at < size:
        file.seek(at)
        head = file.read(12).ljust(12, b"\xff")
        name_bytes = 9 - head[0].bit_length()
        length_bytes = 9 - head[min(name_bytes, 4)].bit_length()
        if name_bytes > 4 or length_bytes > 8:
            return "whole" if at == promised else "holed"
        unknown = (1 << 7 * length_bytes) - 1
        length = int.from_bytes(head[name_bytes : name_bytes + length_bytes]) & unknown
        at += name_bytes + length_bytes
        if int.from_bytes(head[:name_bytes]) not in _MATROSKA_PARENTS:
            at += length
        elif length != unknown:
            promised = max(promised, at + length)
    return "cut-short" if max(at, promised) > size else "whole"
