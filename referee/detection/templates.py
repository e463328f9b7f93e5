"""Whether a place still looks as it did, judged by its pixels."""

from functools import cached_property

import cv2
import numpy as np

from referee.views import Picture, resized
from referee.vision import crops
from referee.vision.reference_frame import ReferenceFrame

UNCHANGED = 0.1
"""A `change` below which nothing has moved."""
_LOGS = np.log(np.arange(256, dtype=np.float32) + 30)
_SIZE, _OVERSAMPLING, _SHADOWS = (20, 30), 3, (9, 9)
_OVERVIEW_SIZES = (192, 144), (64, 48)
_CORNERS = np.array([(0, 0), (_SIZE[0] - 1, 0), np.array(_SIZE) - 1, (0, _SIZE[1] - 1)], np.float32)
_INSET = 0.93 * np.eye(4) + 0.07 / 4
"""Draws a quad in a little: the card's own edge would show every tremor."""
_LEAST_SLIP_PX, _MOST_SLIP_PX, _NO_SLIP_ABOVE, _RIDGE = 0.04, 0.8, 0.5, 1e-3


def pattern(bgr: Picture, quad: np.ndarray) -> np.ndarray:
    """What lies within a quad, with the light and soft shadows taken out."""
    return _without_light(crops.sample(bgr, _to_image(quad), _SIZE, _OVERSAMPLING))


def overview(bgr: Picture) -> np.ndarray:
    """The same for a whole picture."""
    larger, size = _OVERVIEW_SIZES
    return _without_light(cv2.resize(resized(bgr, larger), size, interpolation=cv2.INTER_AREA))


def change(a: np.ndarray, b: np.ndarray) -> float:
    """Between two patterns."""
    return float(cv2.norm(a, b, cv2.NORM_INF))


def change_at(quad: np.ndarray, earlier: ReferenceFrame, later: ReferenceFrame) -> float:
    return change(pattern(earlier.bgr, quad), pattern(later.bgr, quad))


def _to_image(quad: np.ndarray) -> np.ndarray:
    return cv2.getPerspectiveTransform(_CORNERS, (_INSET @ quad).astype(np.float32))


def _without_light(small: np.ndarray) -> np.ndarray:
    logs = cv2.LUT(small, _LOGS)
    return cv2.blur(logs, (2, 2)) - cv2.blur(logs, _SHADOWS)


class Template:
    """The pattern of a card's place, which forgives the card a slight slip."""

    def __init__(self, bgr: Picture, quad: np.ndarray) -> None:
        self._pattern, self._to_image, self._slip = pattern(bgr, quad), _to_image(quad), np.zeros(2)

    @cached_property
    def _to_slip(self) -> np.ndarray:
        """From a difference in the pattern to the shift that best explains it."""
        slopes = np.array([cv2.Sobel(self._pattern, -1, dx, 1 - dx, ksize=1).ravel() / 2 for dx in (1, 0)])
        return np.linalg.solve(slopes @ slopes.T + _RIDGE * np.eye(2), slopes)

    def change(self, bgr: Picture, noise: float) -> float:
        slip, least = self._slip, np.inf
        for _ in range(2):
            to_image = self._to_image @ crops.scaling(1, (slip[0], slip[1]))
            now = _without_light(crops.sample(bgr, to_image, _SIZE, _OVERSAMPLING))
            least = min(least, changed := change(now, self._pattern))
            if changed < noise:
                self._slip = slip
            if changed < noise or changed > _NO_SLIP_ABOVE:
                break
            step = self._to_slip @ (now - self._pattern).ravel()
            if np.abs(step).max() < _LEAST_SLIP_PX or np.abs(slip := slip - step).max() > _MOST_SLIP_PX:
                break
        return least
