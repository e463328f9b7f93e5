"""A decoded frame as a viewer shows it: square pixels, ordinary colours, upright."""

import threading
from fractions import Fraction
from functools import cache

import cv2
import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import Interpolation, VideoReformatter

from referee.video import hdr
from referee.video.compat import EXACT_BILINEAR, to_bgr24, transfer_of

_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
_LARGEST_HDR_PIXELS = 2_500_000
"""Above this, HDR is converted at half size, which is all the colour detail that a video holds anyway."""
WORTH_HALVING_PIXELS = 1_500_000
_SAME_SHAPE = 0.03
_FULL_RANGE = 2
_BT601 = (0.299, 0.114)
_RED_AND_BLUE = {1: (0.2126, 0.0722), 2: _BT601, 5: _BT601, 6: _BT601}
"""Their shares of brightness, by a stream's matrix as numbered by ITU-T H.273."""


def halve(bgr: np.ndarray) -> np.ndarray:
    height, width = (max(1, length // 2) for length in bgr.shape[:2])
    return cv2.resize(bgr[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


class Developer:
    """Develops the frames of one video. All come out at one size, with black bars if they have another shape.

    That is the size of the first, or `stored_px` in the stream's own pixels.
    """

    def __init__(
        self,
        first: VideoFrame,
        pixel_aspect: Fraction | None,
        shrink: int = 1,
        stored_px: tuple[int, int] | None = None,
    ) -> None:
        self._reformatter, self._in_use = VideoReformatter(), threading.Lock()
        stretch = float(pixel_aspect) if pixel_aspect and 1 / 4 <= float(pixel_aspect) <= 4 else 1
        self._stored_px = width, height = stored_px or (first.width, first.height)
        self._size_px = (max(1, round(width * stretch / shrink)), max(1, round(height / shrink)))
        self._mirrored, self._turns = _orientation(first)
        self.shown_px = self._size_px[::-1] if self._turns % 2 else self._size_px

    def bgr(self, frame: VideoFrame) -> np.ndarray:
        is_hdr = transfer_of(frame) in (hdr.HLG, hdr.PQ)
        width, height = boxed_px = self._boxed_px(frame)
        if is_hdr and width * height > _LARGEST_HDR_PIXELS:
            width, height = width // 2, height // 2
        # The quick conversion is a level or two out, which HDR's steep curves turn into a tint.
        method = EXACT_BILINEAR if is_hdr else Interpolation.AREA if width < frame.width else None
        with self._in_use:
            converted = to_bgr24(self._reformatter, frame, width, height, method)
        plane = converted.planes[0]
        bgr: np.ndarray = np.ndarray((height, width, 3), np.uint8, memoryview(plane), strides=(plane.line_size, 3, 1))
        if is_hdr:
            bgr = hdr.to_sdr(bgr, transfer_of(frame))
        if (width, height) != boxed_px:
            bgr = cv2.resize(bgr, boxed_px)
        if boxed_px != self._size_px:
            across, down = np.subtract(self._size_px, boxed_px).tolist()
            bars = down // 2, down - down // 2, across // 2, across - across // 2
            bgr = cv2.copyMakeBorder(bgr, *bars, cv2.BORDER_CONSTANT)
        return self._upright(bgr)

    def _boxed_px(self, frame: VideoFrame) -> tuple[int, int]:
        """Codecs round their sizes, so a shape that is nearly the same fills the picture."""
        wider = frame.width * self._stored_px[1] / (frame.height * self._stored_px[0])
        if abs(wider - 1) < _SAME_SHAPE:
            return self._size_px
        width, height = self._size_px
        return max(1, round(width * min(1, wider))), max(1, round(height / max(1, wider)))

    def halves_quickly(self, frame: VideoFrame) -> bool:
        """Most video stores its colour at half size already."""
        usual = frame.format.name in ("yuv420p", "yuvj420p") and frame.colorspace in _RED_AND_BLUE
        as_shown = (frame.width, frame.height) == self._size_px and transfer_of(frame) not in (hdr.HLG, hdr.PQ)
        even = frame.width % 2 == frame.height % 2 == 0
        return usual and as_shown and even and frame.width * frame.height > WORTH_HALVING_PIXELS

    def half(self, frame: VideoFrame) -> np.ndarray:
        """Nearly `halve(self.bgr(frame))` in a quarter of the time, for a frame that `halves_quickly`."""
        y, u, v = (np.ndarray((p.height, p.width), np.uint8, memoryview(p), 0, (p.line_size, 1)) for p in frame.planes)
        full_range = frame.color_range == _FULL_RANGE or frame.format.name == "yuvj420p"
        return self._upright(cv2.transform(cv2.merge([halve(y), u, v]), _yuv_to_bgr(frame.colorspace, full_range)))

    def _upright(self, bgr: np.ndarray) -> np.ndarray:
        if self._mirrored:
            bgr = cv2.flip(bgr, 1)
        return cv2.rotate(bgr, _TURNS[self._turns]) if self._turns else bgr


@cache
def _yuv_to_bgr(colorspace: int, full_range: bool) -> np.ndarray:
    red, blue = _RED_AND_BLUE[colorspace]
    to_blue, to_red = np.array([(1, 2 - 2 * blue, 0), (1, 0, 2 - 2 * red)])
    to_green = ((1, 0, 0) - red * to_red - blue * to_blue) / (1 - red - blue)
    matrix = np.array([to_blue, to_green, to_red]) * (1 if full_range else 255 / np.array([219, 224, 224]))
    return np.column_stack([matrix, -matrix @ (0 if full_range else 16, 128, 128)])


def _orientation(frame: VideoFrame) -> tuple[bool, int]:
    """Whether to mirror, then how many quarter turns anticlockwise. PyAV applies neither (opencv#26795)."""
    try:
        tag = frame.side_data.get("DISPLAYMATRIX")
    except ValueError:  # PyAV lists nothing if one kind is newer than itself, as a spatial video's is to 15.
        return False, round(frame.rotation / 90) % 4
    if tag is None:
        return False, 0
    (a, b, _), (c, d, _), _ = np.frombuffer(bytes(tag), np.int32)[:9].reshape(3, 3).astype(float)
    return bool(a * d - b * c < 0), round(np.degrees(np.arctan2(c, d)) / 90) % 4
