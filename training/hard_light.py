"""Hard light laid over a sample after it is cut, which costs far less than rendering it."""

import cv2
import numpy as np
from numpy.random import Generator

from fixtures import lighting

_ODDS = {"bar": 5, "edge": 2, "stripes": 5, "dapple": 3, "bands": 1, "burnt": 2, "glare": 2, "blur": 2}
_KINDS = [kind for kind, odds in _ODDS.items() for _ in range(odds)]
_GRAIN = cv2.blur(np.random.default_rng(0).normal(0, 2, (400, 400, 3)).astype(np.float32), (2, 2))


def any_light(
    image: np.ndarray, rng: Generator, card_px: float, paper_bgr: np.ndarray, stray: float = 0.35
) -> lighting.Light:
    return lighting.hard_light(_KINDS[rng.integers(len(_KINDS))], rng, image.shape[1::-1], card_px, paper_bgr, stray)


def lit(image: np.ndarray, light: lighting.Light, rng: Generator, t: float = 0) -> np.ndarray:
    """A shadow or a blur takes the picture's noise with it, so some is put back wherever it is not burnt out."""
    image, (y, x) = light.fall_on(image, t), rng.integers(200, size=2)
    grain = _GRAIN[y : y + len(image), x : x + image.shape[1]] * (image < 255)
    return cv2.addWeighted(image, 1, grain, 2.5 * rng.random() ** 2, 0, dtype=cv2.CV_8U)


def both_lit(
    now: np.ndarray, before: np.ndarray | None, light: lighting.Light, rng: Generator
) -> tuple[np.ndarray, np.ndarray | None]:
    """The light mostly lay there earlier too, though bands roll, and focus and a cloud come and go."""
    if before is not None and rng.random() > (0.5 if light.blur_px else 0.07):
        before = lit(before, light, rng, rng.random())
    return lit(now, light, rng), before
