"""Guesses where top cards lie. The guesses are rough, and the inspector has the last word on each."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.views import Picture
from referee.vision import crops, networks, pose
from referee.vision.reference_frame import ReferenceFrame

_LEAST_SCORE = 0.12
_SCALE_STEP, _LARGEST = 1.6, 1.35
_PADDING = 16


@dataclass(frozen=True)
class Guess:
    quad: np.ndarray
    score: float


def _guesses(small: np.ndarray, to_image: np.ndarray, before: np.ndarray | None = None, most: int = 400) -> list[Guess]:
    out = networks.run("finder", crops.with_past(small, before, crops.brightest(small))[None])[0][0]
    heat = networks.sigmoid(out[0] - 3)
    guesses, peaks = [], np.nonzero((heat > _LEAST_SCORE) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    for row, column in sorted(zip(*peaks, strict=True), key=lambda peak: -heat[peak])[:most]:
        centre = (np.array([column, row]) + out[2:4, row, column]) * crops.FINDER_STRIDE + 3.5
        quad = pose.decode(centre, out[4:, row, column])
        guesses.append(Guess(crops.transform(to_image, quad), float(heat[row, column])))
    return guesses


@dataclass(frozen=True)
class Neighbourhood:
    """Small pictures of what lies within about a card's length of a place, now and earlier."""

    now: np.ndarray
    before: np.ndarray
    to_image: np.ndarray

    @classmethod
    def cut(cls, bgr: Picture, centre_px: np.ndarray, card_px: float, past: ReferenceFrame) -> "Neighbourhood":
        side, shrink = 96, card_px / crops.FINDER_CARD_PX
        x, y = centre_px - side * shrink / 2
        how = crops.scaling(shrink, (x, y)), (side, side), min(shrink, 2)
        return cls(crops.sample(bgr, *how), past.sample(*how), how[0])


def around(view: Neighbourhood) -> list[Guess]:
    """The best three, in order."""
    return _guesses(view.now, view.to_image, view.before, 3)


def anywhere(bgr: np.ndarray, finest_side: int, coarsest_side: int, least_px: float = 0) -> list[Guess]:
    """Best first, on copies of the picture whose longer sides step down from `finest_side` to `coarsest_side`.

    Copies that could show only cards shorter than `least_px` are left out.
    """
    longer = max(bgr.shape[:2])
    guesses, side, small = [], float(min(finest_side, 1.3 * longer)), bgr
    while least_px * side / longer > _LARGEST * crops.FINDER_CARD_PX:
        side /= _SCALE_STEP
    while side >= coarsest_side:
        shrink = longer / side
        size = [max(1, round(length / shrink)) for length in bgr.shape[1::-1]]
        while small.shape[1] >= 2 * size[0] and len(small) > 1:
            small = cv2.resize(small, (small.shape[1] // 2, len(small) // 2), interpolation=cv2.INTER_LINEAR)
        small = cv2.resize(small, size, interpolation=cv2.INTER_LINEAR)
        right, bottom = (_PADDING + -length % 16 for length in size)
        padded = cv2.copyMakeBorder(small, _PADDING, bottom, _PADDING, right, cv2.BORDER_CONSTANT)
        guesses += _guesses(padded, crops.scaling(shrink, (-_PADDING * shrink,) * 2))
        side /= _SCALE_STEP
    return sorted(guesses, key=lambda guess: -guess.score)
