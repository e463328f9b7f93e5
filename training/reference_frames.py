"""The earlier picture that goes with a sample, spoilt as a real one may be."""

import cv2
import numpy as np
from numpy.random import Generator

from fixtures.canvas import pose
from fixtures.stills import Still
from referee.vision import crops


def earlier(
    still: Still, to_image: np.ndarray, size: tuple[int, int], shrink: float, rng: Generator
) -> np.ndarray | None:
    """None for half of all samples, since a photograph has no past. The camera or the pile may have slipped."""
    if still.before is None or rng.random() < 0.42:
        return None
    slip = rng.choice([0, 0, 0, 0.006, 0.006, 0.02, 0.15])
    middle = crops.transform(to_image, np.array(size) / 2)[0]
    moved = pose(middle + rng.normal(0, slip * still.card_px, 2), rng.normal(0, slip)) @ pose(-middle)
    gain = np.exp(rng.normal(0, rng.choice([0.015, 0.015, 0.05, 0.2])) * (1 + rng.normal(0, 0.2, 3)))
    return cv2.transform(crops.sample(still.before, moved @ to_image, size, shrink), np.diag(gain))
