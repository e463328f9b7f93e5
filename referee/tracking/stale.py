"""Takes out of a count the symbols that were there before the card landed, which must be a lower card's."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.vision import crops
from referee.vision.symbols import Look

_SIDE = 12
_SAME_BELOW = 0.3
"""The difference between two views of a symbol, as a share of its own contrast, under which it has not changed."""


@dataclass(frozen=True)
class Earlier:
    """An earlier frame, and the 3 x 3 matrix from today's pixels to its own."""

    bgr: np.ndarray
    from_now: np.ndarray

    def shifted(self, matrix: np.ndarray) -> "Earlier":
        return Earlier(self.bgr, self.from_now @ np.linalg.inv(np.vstack([matrix, (0, 0, 1)])))


def _contrast(bgr: np.ndarray, to_image: np.ndarray) -> np.ndarray:
    patch = cv2.log(crops.sample(bgr, to_image, (_SIDE, _SIDE), 2).astype(np.float32) + 30)
    return patch - cv2.mean(patch)[:3]


def without_stale_symbols(look: Look, bgr: np.ndarray, earlier: Earlier | None) -> Look:
    if earlier is None or len(look.places) < 2 or look.card.moving > 0.5:
        return look
    window, fresh = crops.window_to_image(look.card.cut_quad), []
    for place in look.places:
        to_image = window @ place @ crops.scaling(crops.SYMBOL_SIDE / _SIDE)
        now, then = _contrast(bgr, to_image), _contrast(earlier.bgr, earlier.from_now @ to_image)
        if np.linalg.norm(now - then) > _SAME_BELOW * np.linalg.norm(now):
            fresh.append(place)
    if len(fresh) in (0, len(look.places)):
        return look
    # In a tidy pile a new symbol can also fall exactly on its like, so the first count keeps a share.
    counts = 0.1 * look.counts + 0.9 * (np.arange(1, 6) == len(fresh))
    return replace(look, counts=counts, places=tuple(fresh))
