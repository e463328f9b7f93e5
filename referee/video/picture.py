"""A decoded frame as a viewer shows it: square pixels, ordinary colours, upright."""

from fractions import Fraction

import cv2
import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import Interpolation, VideoReformatter

from referee.video import hdr

_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
_EXACT = Interpolation.BILINEAR | Interpolation.FULL_CHR_H_INT | Interpolation.ACCURATE_RND
"""The quick conversion is a level or two out, which HDR's steep curves turn into a tint."""
_LARGEST_HDR_PIXELS = 2_500_000
"""Above this, HDR is converted at half size, which is all the colour detail that a video holds anyway."""


class Developer:
    """Develops the frames of one video. All come out at the size of the first, even if the stream changes size."""

    def __init__(self, first: VideoFrame, pixel_aspect: Fraction | None, shrink: int = 1) -> None:
        self._reformatter = VideoReformatter()
        stretch = pixel_aspect if pixel_aspect and 1 / 4 <= pixel_aspect <= 4 else 1
        self._size_px = (max(1, round(first.width * stretch / shrink)), max(1, round(first.height / shrink)))
        self._mirrored, self._turns = _orientation(first)

    def bgr(self, frame: VideoFrame) -> np.ndarray:
        is_hdr = frame.color_trc in (hdr.HLG, hdr.PQ)
        width, height = self._size_px
        if is_hdr and width * height > _LARGEST_HDR_PIXELS:
            width, height = width // 2, height // 2
        method = _EXACT if is_hdr else Interpolation.AREA if width < frame.width else None
        converted = self._reformatter.reformat(frame, width, height, "bgr24", interpolation=method, threads=1)
        plane = converted.planes[0]
        bgr: np.ndarray = np.ndarray((height, width, 3), np.uint8, memoryview(plane), strides=(plane.line_size, 3, 1))
        if is_hdr:
            bgr = hdr.to_sdr(bgr, frame.color_trc)
        if (width, height) != self._size_px:
            bgr = cv2.resize(bgr, self._size_px)
        if self._mirrored:
            bgr = cv2.flip(bgr, 1)
        return cv2.rotate(bgr, _TURNS[self._turns]) if self._turns else bgr


def _orientation(frame: VideoFrame) -> tuple[bool, int]:
    """Whether to mirror, then how many quarter turns anticlockwise. PyAV applies neither (opencv#26795)."""
    tag = frame.side_data.get("DISPLAYMATRIX")
    if tag is None:
        return False, 0
    (a, b, _), (c, d, _), _ = np.frombuffer(bytes(tag), np.int32)[:9].reshape(3, 3).astype(float)
    return bool(a * d - b * c < 0), round(np.degrees(np.arctan2(c, d)) / 90) % 4
