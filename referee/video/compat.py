"""Where the supported versions of PyAV differ.

19 needs Python 3.12, so Python 3.11 gets 18. 15 is the last with a wheel for macOS 13 on Apple silicon.
"""

from typing import Any

import av
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from av.video.stream import VideoStream

_MAJOR = int(av.__version__.partition(".")[0])

HAS_INDEX = _MAJOR >= 18
"""Whether a stream has `index_entries`."""
EXACT_BILINEAR = 0x2 | 0x2000 | 0x40000
"""FFmpeg's SWS_BILINEAR, SWS_FULL_CHR_H_INT and SWS_ACCURATE_RND, of which 15 names only the first."""


def open_input(source: Any, options: dict[str, str], **more: Any) -> InputContainer:
    """`av.open`, for reading."""
    if _MAJOR < 19:  # It would refuse a title that is not UTF-8.
        more["metadata_errors"] = "replace"
    # Given `options`, 15 crashes on a file whose streams turn up only in probing, as an FLV's do.
    more["options" if _MAJOR >= 18 else "container_options"] = options
    return av.open(source, "r", **more)


def to_bgr24(
    reformatter: VideoReformatter, frame: VideoFrame, width: int, height: int, method: int | None
) -> VideoFrame:
    """On one thread, by the frame's own matrix and range."""
    more: dict[str, Any] = {"threads": 1}
    if _MAJOR < 18:  # It heeds neither unless asked to change the matrix, which BGR has no use for.
        other = Colorspace.ITU601 if frame.colorspace == Colorspace.ITU709 else Colorspace.ITU709
        full_range = frame.color_range == ColorRange.JPEG or frame.format.name.startswith("yuvj")
        more = {"dst_colorspace": other, "src_color_range": ColorRange.JPEG if full_range else ColorRange.MPEG}
    return reformatter.reformat(frame, width, height, "bgr24", interpolation=method, **more)


def with_transfer(frame: VideoFrame, stream: VideoStream) -> VideoFrame:
    """Call it on a frame just decoded, so that `transfer_of` can answer."""
    if _MAJOR < 18:
        frame.opaque = stream.codec_context.color_trc
    return frame


def transfer_of(frame: VideoFrame) -> int:
    """The transfer function, as numbered by ITU-T H.273."""
    if _MAJOR < 18:
        return frame.opaque if isinstance(frame.opaque, int) else 0
    return frame.color_trc
