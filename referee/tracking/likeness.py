"""Whether two views are of the same thing, judged by their pixels and not by names."""

import math
from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from referee.vision import crops, inks
from referee.vision.reader import mean_ink, mean_shape
from referee.vision.symbols import Look

_ONE_INK, _ONE_SHAPE = 2.2, 0.6
_LOGS = np.log(np.arange(256, dtype=np.float32) + 30)
_THUMB = (20, 30)
_THUMB_QUAD = np.array([(0, 0), (_THUMB[0] - 1, 0), np.array(_THUMB) - 1, (0, _THUMB[1] - 1)], np.float32)
_INSET = 0.93 * np.eye(4) + 0.07 / 4
"""Draws a quad in a little: the card's own edge would show every tremor of the camera."""
_MOST_SLIP_PX, _NO_SLIP_ABOVE = 0.8, 0.5


def thumbnail(bgr: np.ndarray, quad: np.ndarray) -> np.ndarray:
    """The pattern within a quad, with the light and soft shadows taken out."""
    return _pattern(crops.sample(bgr, _thumb_to_image(quad), _THUMB, 3))


def _thumb_to_image(quad: np.ndarray) -> np.ndarray:
    return cv2.getPerspectiveTransform(_THUMB_QUAD, (_INSET @ quad).astype(np.float32))


class Imprint:
    """How a card's place looked, to tell cheaply whether it still does."""

    def __init__(self, bgr: np.ndarray, quad: np.ndarray) -> None:
        self._pattern = thumbnail(bgr, quad)
        self._slip = np.zeros(2)

    @cached_property
    def _to_slip(self) -> np.ndarray:
        """From a difference in the pattern to the shift that best explains it."""
        slopes = np.array([cv2.Sobel(self._pattern, -1, dx, 1 - dx, ksize=1, scale=0.5).ravel() for dx in (1, 0)])
        return np.linalg.solve(slopes @ slopes.T + 1e-3 * np.eye(2), slopes)

    def change(self, bgr: np.ndarray, quad: np.ndarray, noise: float) -> float:
        """The `change` since then. A hand-held camera is followed only roughly, so a slight slip is not counted."""
        to_image, slip, least = _thumb_to_image(quad), self._slip, np.inf
        for _ in range(2):
            now = _pattern(crops.sample(bgr, to_image @ crops.scaling(1, (slip[0], slip[1])), _THUMB, 3))
            least = min(least, changed := change(now, self._pattern))
            if changed < noise:
                self._slip = slip
            if changed < noise or changed > _NO_SLIP_ABOVE:
                break
            step = self._to_slip @ (now - self._pattern).ravel()
            if np.abs(step).max() < 0.04 or np.abs(slip := slip - step).max() > _MOST_SLIP_PX:
                break
        return least


def overview(bgr: np.ndarray) -> np.ndarray:
    """The same for a whole picture."""
    return _pattern(cv2.resize(cv2.resize(bgr, (192, 144)), (64, 48), interpolation=cv2.INTER_AREA))


def _pattern(small: np.ndarray) -> np.ndarray:
    logs = cv2.LUT(small, _LOGS)
    return cv2.blur(logs, (2, 2)) - cv2.blur(logs, (9, 9))


def change(a: np.ndarray, b: np.ndarray) -> float:
    """Between two thumbnails: under about 0.1 nothing has moved."""
    return float(cv2.norm(a, b, cv2.NORM_INF))


def apart(a: np.ndarray, b: np.ndarray) -> float:
    """The mean distance between the corners of two quads, in card lengths, whichever end they start from."""
    others = b.tolist()
    gaps = [min([math.dist(corner, other) for other in others]) for corner in a.tolist()]
    return sum(gaps) / 4 / max(1.0, crops.card_length(a))


def ink_gap(a: Sequence[Look], b: Sequence[Look]) -> float:
    return float(inks.distance(mean_ink(a), mean_ink(b)))


def shape_likeness(a: Sequence[Look], b: Sequence[Look]) -> float:
    return float(mean_shape(a) @ mean_shape(b))


def same_symbols(a: Sequence[Look], b: Sequence[Look]) -> bool:
    """Of one ink and one shape, as nearly as a glimpse can tell."""
    return shape_likeness(a, b) > _ONE_SHAPE and ink_gap(a, b) < _ONE_INK


def mixed_symbols(looks: Sequence[Look]) -> bool:
    """Whether every look shows symbols of more than one shape, as no card has."""
    return all(look.sameness < _ONE_SHAPE for look in looks)


def same_card(look: Look, card: Sequence[Look]) -> bool:
    return look.count == card[0].count and same_symbols([look], card)
