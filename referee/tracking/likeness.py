"""Whether two views are of the same thing, judged by their pixels and not by names."""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.vision import crops, inks
from referee.vision.reader import mean_ink, mean_shape
from referee.vision.symbols import Look

_TRUE_INK_PX = 28
_THUMB = (20, 30)
_THUMB_QUAD = np.array([(0, 0), (_THUMB[0] - 1, 0), np.array(_THUMB) - 1, (0, _THUMB[1] - 1)], np.float32)


def thumbnail(bgr: np.ndarray, quad: np.ndarray) -> np.ndarray:
    """The pattern within a quad, with the light and soft shadows taken out."""
    inner = 0.93 * quad + 0.07 * quad.mean(axis=0)  # The card's own edge would show every tremor of the camera.
    to_image = cv2.getPerspectiveTransform(_THUMB_QUAD, inner.astype(np.float32))
    return _pattern(crops.sample(bgr, to_image, _THUMB, 3))


def overview(bgr: np.ndarray) -> np.ndarray:
    """The same for a whole picture."""
    return _pattern(cv2.resize(cv2.resize(bgr, (192, 144)), (64, 48), interpolation=cv2.INTER_AREA))


def _pattern(small: np.ndarray) -> np.ndarray:
    logs = cv2.log(small.astype(np.float32) + 30)
    return cv2.blur(logs, (2, 2)) - cv2.blur(logs, (9, 9))


def change(a: np.ndarray, b: np.ndarray) -> float:
    """Between two thumbnails: under about 0.1 nothing has moved."""
    return float(cv2.norm(a, b, cv2.NORM_INF))


def apart(a: np.ndarray, b: np.ndarray) -> float:
    """The mean distance between the corners of two quads, in card lengths, whichever end they start from."""
    corners = np.abs((a @ (1, 1j))[:, None] - (b @ (1, 1j))[None]).min(axis=1)
    return float(corners.mean()) / max(1.0, crops.card_length(a))


def ink_gap(a: Sequence[Look], b: Sequence[Look]) -> float:
    return float(inks.distance(mean_ink(a), mean_ink(b)))


def shape_likeness(a: Sequence[Look], b: Sequence[Look]) -> float:
    return float(mean_shape(a) @ mean_shape(b))


def same_symbols(a: Sequence[Look], b: Sequence[Look]) -> bool:
    """Of one ink and one shape, as nearly as a glimpse can tell."""
    return ink_gap(a, b) < 2.2 and shape_likeness(a, b) > 0.6


def too_alike_to_accuse(a: Sequence[Look], b: Sequence[Look]) -> bool:
    """Two names for one ink or one shape would make a legal play look like a foul.

    The ink of a small symbol runs into its outline and the paper, so it must differ by more.
    """
    smallness = max(1.0, _TRUE_INK_PX / min(a[0].symbol_px, b[0].symbol_px))
    return ink_gap(a, b) < 4.2 * smallness or shape_likeness(a, b) > 0.5
