"""A tiny copy of a frame, on which the picture's faults are looked for."""

from functools import cached_property

import cv2
import numpy as np

from referee.video.registration import Size, detail
from referee.views import Picture, drawn, moved, part, resized

SIZE_PX = (160, 90)
PIXELS = SIZE_PX[0] * SIZE_PX[1]
_LEAST_CHANGE, _LEAST_LEVELS = 0.06, 6
"""As a share of white, and in levels. Less is noise or compression."""
_LEAST_CONTRAST = 20
_AROUND_PX = ((-3, 0), (3, 0), (0, -3), (0, 3))
_FAINT_LEVELS = 3
_CLOSE_UP = 1.0
_THICK = np.ones((3, 3), np.uint8)


class Thumbnail:
    """Always of one size, whatever the frame's shape. `blank` is a frame that shows nothing, such as a black one."""

    def __init__(self, bgr: Picture) -> None:
        self._whole, self.bgr = bgr, resized(bgr, SIZE_PX, cv2.INTER_NEAREST)
        self.grey = cv2.blur(cv2.cvtColor(self.bgr, cv2.COLOR_BGR2GRAY), (3, 3))
        black, self.white = cv2.minMaxLoc(self.grey)[:2]
        self.blank = self.white - black < _LEAST_CONTRAST

    def close_up(self, quad: np.ndarray) -> "Thumbnail":
        """Of a card in the frame, and the table around it."""
        reach_px = _CLOSE_UP * np.ptp(quad, axis=0)
        left, top = np.clip(quad.mean(axis=0) - reach_px, 0, np.subtract(self._whole.shape[1::-1], 1)).astype(int)
        return Thumbnail(part(self._whole, left, top, left + int(2 * reach_px[0]) + 1, top + int(2 * reach_px[1]) + 1))

    @cached_property
    def pattern(self) -> np.ndarray:
        """Strong outlines count for no more than faint ones here, so that the table outweighs the hands."""
        return detail(self.grey).clip(-_FAINT_LEVELS, _FAINT_LEVELS)

    def flat(self) -> np.ndarray:
        """A mask of the pixels that have no outline within a few pixels of the frame."""
        across, down = np.divide(self._whole.shape[1::-1], SIZE_PX)
        flat = np.ones(SIZE_PX[::-1], bool)
        for x, y in _AROUND_PX:
            to_whole = np.array([(across, 0, x), (0, down, y), (0, 0, 1)])
            beside = drawn(moved(self._whole, to_whole, SIZE_PX), cv2.INTER_NEAREST)
            flat &= cv2.cvtColor(cv2.absdiff(beside, self.bgr), cv2.COLOR_BGR2GRAY) < 2 * _LEAST_CHANGE * self.white
        return flat

    @staticmethod
    def mask(quad: np.ndarray, size_px: Size) -> np.ndarray:
        """Of a place in a picture of that size."""
        corners = (quad * np.divide(SIZE_PX, size_px)).round().astype(np.int32)
        return cv2.fillConvexPoly(np.zeros(SIZE_PX[::-1], np.uint8), corners, 1)

    def changed(self, earlier: "Thumbnail") -> np.ndarray:
        """A mask of the pixels that differ plainly."""
        least = max(_LEAST_LEVELS, _LEAST_CHANGE * self.white)
        return cv2.threshold(cv2.absdiff(self.grey, earlier.grey), least, 1, cv2.THRESH_BINARY)[1]


def shows_movement(changed: np.ndarray) -> bool:
    """Whether a change has the bulk of a moving hand. Compression and a trembling camera change only outlines."""
    return cv2.countNonZero(cv2.erode(changed, _THICK)) > 0.002 * PIXELS
