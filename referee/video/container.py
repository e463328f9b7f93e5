"""Opens a video file, or says exactly why it cannot be opened."""

import os
import stat
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.messages import _
from referee.video.address import SCHEMES
from referee.video.compat import open_input

LONGEST_SIDE_PX = 8704
"""Above the 8K (7680 x 4320 or 8192 x 4320) of any phone."""
LONGEST_S = 24 * 3600

_MP4_BOXES = (b"ftyp", b"mdat", b"moov", b"wide", b"free")
_VIDEO_STARTS = (b"\x1aE\xdf\xa3", b"FLV", b"OggS", b"0&\xb2u")
_PICTURE_BRANDS = (b"heic", b"heix", b"mif1", b"avif")
_TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf", "concat", "hls", "dash"}
"""FFmpeg would show a text file as a film of a terminal, and a playlist as the files that it names."""
_SAMPLED_PACKETS, _STILL_SHARE = 240, 0.1
_OPTIONS = {
    # A playlist named like a video must not make the referee fetch anything.
    "protocol_whitelist": "file",
    # Probing decodes a frame. This stops it from allocating an absurd one.
    "max_pixels": str(LONGEST_SIDE_PX**2),
}


def open_video(path: Path) -> tuple[InputContainer, VideoStream]:
    """The container, which the caller closes, and the stream that a player would show."""
    head = _head(path)
    if head[4:8] == b"ftyp" and head[8:12] in _PICTURE_BRANDS:
        raise _a_picture(path)
    try:
        container = _open(path)
    except (av.FFmpegError, OSError, ValueError) as error:
        raise _unopenable(path, head) from error
    try:
        return container, _main_stream(path, container)
    except RefereeError:
        container.close()
        raise


def _open(path: Path) -> InputContainer:
    # An absolute path cannot be mistaken for an address, as `12:30.mp4` would be.
    return open_input(os.path.abspath(path), _OPTIONS)


def origin_s(container: InputContainer) -> float:
    """The timestamp that a player shows as 0:00."""
    return (container.start_time or 0) / av.time_base


def rate_of(stream: VideoStream) -> float:
    """The frames a second that the file claims."""
    bare = stream.container.format.name in ("h264", "hevc")  # With no container, the average is always given as 25.
    rates = (stream.codec_context.framerate if bare else None, stream.average_rate, stream.guessed_rate)
    return next((float(rate) for rate in rates if rate and rate < 1000), 30.0)


def length_s(container: InputContainer) -> float | None:
    """Only a claim, and a browser's WebM makes none. Matroska may count it from zero and not from the first frame."""
    claimed_s, first_s = (container.duration or 0) / av.time_base, origin_s(container)
    if "matroska" in container.format.name and claimed_s > first_s > 0:
        return claimed_s - first_s
    return claimed_s if claimed_s > 0 else None


def check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > LONGEST_SIDE_PX:
        raise RefereeError(
            _(
                "{path} is {width} x {height} pixels, and the limit is {limit} a side. Export a smaller copy.",
                path=path,
                width=width,
                height=height,
                limit=LONGEST_SIDE_PX,
            )
        )


def check_length(path: Path, seconds: float) -> None:
    if seconds > LONGEST_S:
        raise RefereeError(
            _(
                "{path} is longer than the limit of {hours} hours. Export the part with the game.",
                path=path,
                hours=LONGEST_S // 3600,
            )
        )


def _head(path: Path) -> bytes:
    if str(path).lower().startswith(tuple(f"{scheme}:{os.sep}" for scheme in SCHEMES)):
        raise RefereeError(_("That is a stream's address, not a video file. `referee watch` follows a stream."))
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            folder = _("{path} is a folder, not a video file. Name the recording itself.", path=path)
            device = _("{path} is a device or a pipe, not a video file. Name the recording itself.", path=path)
            raise RefereeError(folder if stat.S_ISDIR(mode) else device)
        with path.open("rb") as file:
            head = file.read(16)
    except FileNotFoundError as error:
        raise RefereeError(_("{path} does not exist. Check the name and the folder.", path=path)) from error
    except OSError as error:
        raise RefereeError(
            _(
                "Cannot open {path}: {reason}. Check the name, and that you may read it.",
                path=path,
                reason=cause_of(error),
            )
        ) from error
    if not head:
        raise RefereeError(_("{path} is empty (0 bytes). Copy it again from the device that recorded it.", path=path))
    return head


def _unopenable(path: Path, head: bytes) -> RefereeError:
    if head[4:8] in _MP4_BOXES:
        return RefereeError(
            _(
                "{path} has no usable index: the recording or the copy was interrupted before it was written. "
                "Copy it again, or mend it with an MP4 repair tool such as untrunc.",
                path=path,
            )
        )
    if head.startswith(_VIDEO_STARTS) or head[8:12] == b"AVI ":
        return RefereeError(
            _("{path} starts as a video, but is damaged before its first frame. Copy it again.", path=path)
        )
    return _not_a_video(path)


def _not_a_video(path: Path) -> RefereeError:
    return RefereeError(_("{path} is not a video. Give a recording, such as an MP4, MOV, MKV or WebM file.", path=path))


def _a_picture(path: Path) -> RefereeError:
    return RefereeError(
        _("{path} is a still picture, not a video. `referee read` names the cards in a picture.", path=path)
    )


def _main_stream(path: Path, container: InputContainer) -> VideoStream:
    name = container.format.name
    if name in _TEXT_FORMATS:
        raise _not_a_video(path)
    if name == "image2" or (name.endswith("_pipe") and path.suffix.lower() not in (".mjpg", ".mjpeg")):
        raise _a_picture(path)
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not streams and container.streams.audio:
        raise RefereeError(_("{path} holds sound but no video. Give the recording of the table.", path=path))
    if not streams:
        raise _unopenable(path, _head(path))
    decodable = [stream for stream in streams if stream.codec_context is not None]
    if not decodable:
        raise RefereeError(_("{path} uses a video codec that cannot be decoded here. Export it as H.264.", path=path))
    stream = _largest_moving(path, decodable)
    check_size(path, stream.codec_context.width, stream.codec_context.height)
    check_length(path, length_s(container) or 0)
    return stream


def _largest_moving(path: Path, streams: list[VideoStream]) -> VideoStream:
    """A cover picture or a row of chapter pictures may be stored as a track, with nothing to mark it as one."""
    packets: Counter[int] = Counter()
    if len(streams) > 1:
        with suppress(av.FFmpegError, IndexError), _open(path) as sample:
            pictures = (p.stream.index for p in sample.demux(*(sample.streams[s.index] for s in streams)) if p.size)
            packets.update(islice(pictures, _SAMPLED_PACKETS))
    moving = [stream for stream in streams if packets[stream.index] >= _STILL_SHARE * max(packets.values(), default=0)]
    return max(moving, key=lambda stream: stream.codec_context.width * stream.codec_context.height)
