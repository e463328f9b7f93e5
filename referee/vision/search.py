"""Every face-up top card in a picture, with no set-up."""

import cv2
import numpy as np

from referee.vision import finder
from referee.vision.inspector import Inspection, inspect
from referee.vision.symbols import Look, describe

IS_CARD = 0.6
_WORKING_SIDE = 2400
_MOST_GUESSES = 400


def overlap(a: np.ndarray, b: np.ndarray) -> float:
    """The share of the smaller quad that lies within the other."""
    first, second = (cv2.convexHull(quad.astype(np.float32)) for quad in (a, b))
    return cv2.intersectConvexConvex(first, second)[0] / max(1.0, min(map(cv2.contourArea, (first, second))))


def _merit(card: Inspection) -> float:
    return card.is_card + 0.3 * card.counts.max() - 0.03 * card.misfit_px - 0.3 * card.hidden


def _distinct(bgr: np.ndarray, cards: list[Inspection]) -> list[Look]:
    looks: list[Look] = []
    for card in sorted(cards, key=_merit, reverse=True):
        is_new = card.is_card > IS_CARD and all(overlap(card.quad, other.quad) < 0.3 for other in looks)
        if is_new and (look := describe(bgr, card)):
            looks.append(look)
    return looks


def in_photograph(bgr: np.ndarray) -> list[Look]:
    """Thorough: cards from about a fortieth of the picture's length to one that fills it."""
    height, width = bgr.shape[:2]
    guesses = finder.anywhere(bgr, 1000, 36)[:_MOST_GUESSES]
    cards = [inspect(bgr, guess.quad, rounds=4) for guess in guesses]
    looks = _distinct(bgr, cards)
    if len(looks) <= 1 and 1.2 < max(height, width) / min(height, width) < 1.9 and min(height, width) > 16:
        whole = np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
        looks = _distinct(bgr, [*cards, inspect(bgr, np.roll(whole, int(width > height), axis=0), rounds=2)])
    return looks


def in_video(bgr: np.ndarray) -> list[Look]:
    """Quick: cards from about a twentieth of the picture's length to a third."""
    tried: list[Inspection] = []
    for guess in finder.anywhere(bgr, 520, 120)[:24]:
        if guess.score > 0.2 and not any(c.is_card > 0.9 and overlap(guess.quad, c.quad) > 0.5 for c in tried):
            tried.append(inspect(bgr, guess.quad))
    return _distinct(bgr, tried)


def working_copy(bgr: np.ndarray) -> tuple[np.ndarray, float]:
    """A photograph at no more than the size that reading needs, and how many times smaller that is."""
    shrink = max(bgr.shape[:2]) / _WORKING_SIDE
    if shrink <= 1:
        return bgr, 1.0
    size = [max(1, round(length / shrink)) for length in bgr.shape[1::-1]]
    return cv2.resize(bgr, size, interpolation=cv2.INTER_AREA), shrink
