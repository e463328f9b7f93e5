"""Every face-up top card in a picture, with no set-up."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from referee.vision import crops, finder, pale, pose
from referee.vision.inspector import Inspection, inspect
from referee.vision.symbols import Look, describe

IS_CARD = 0.6
_IS_EDGELESS_CARD = 0.97
_LEAST_MERIT = 1.25
_SIZE_SPREAD = 2.2
_SURELY_A_CARD, _WELL_FOUND = 0.997, 0.7
_ROUGHNESS, _PERSPECTIVE = 0.07, 0.3
"""As logarithms: the size that an outline may miss, and the `pose.discord` of neighbours under a near camera."""
_FAINT_SCORE, _LIKE_SYMBOLS = 0.38, 0.85
_EXPECTED_SCORE = 0.3
_WORKING_SIDE = 2400
_MOST_GUESSES = 400
_LEAST_PATCH_PX, _PATCH_SCORE = 50, 0.45


def overlap(a: np.ndarray, b: np.ndarray) -> float:
    """The share of the smaller quad that lies within the other."""
    first, second = (cv2.convexHull(quad.astype(np.float32)) for quad in (a, b))
    return cv2.intersectConvexConvex(first, second)[0] / max(1.0, min(map(cv2.contourArea, (first, second))))


def _merit(score: float, card: Inspection) -> float:
    """The finder saw the surroundings and the inspector the detail, so both have a say."""
    doubts = 0.03 * card.misfit_px + 0.3 * card.hidden + 0.02 * max(0, 36 - card.card_px)
    return 0.5 * score + card.is_card + 0.3 * card.counts.max() - doubts


def _sticks_out(card: Inspection, top: Inspection) -> bool:
    """Half of a lower card beside the top looks much like a small card of its own, but not one on the same table."""
    ratio = card.card_px / top.card_px
    if ratio > 0.85 or overlap(card.centre_px + 1.25 * (card.quad - card.centre_px), top.quad) < 0.02:
        return False
    return ratio < 0.65 or pose.discord(card.quad, top.quad) > 1.55 or (ratio < 0.8 and card.is_card < _SURELY_A_CARD)


def _odds(card: Inspection) -> float:
    return math.log((card.is_card + 1e-5) / (1 - card.is_card + 1e-5))


def _is_part(card: Inspection, whole: Inspection) -> bool:
    """As much of a card as a shadow leaves lit can pass for a small one, but hardly better than the whole does."""
    if whole.card_px < 1.15 * card.card_px or _odds(whole) < _odds(card) - 1:
        return False
    return bool(whole.counts.argmax() >= card.counts.argmax() and overlap(card.quad, whole.quad) > 0.8)


def _distinct(bgr: np.ndarray, cards: list[tuple[float, Inspection]]) -> list[Look]:
    """The best of each overlapping lot. Cards on one table are of much the same size, so the best sets the scale."""
    looks: list[Look] = []
    sure = [card for score, card in cards if card.is_card > 0.99 and _merit(score, card) > _LEAST_MERIT]
    for score, card in sorted(cards, key=lambda pair: -_merit(*pair)):
        is_new = all(overlap(card.quad, other.quad) < 0.15 for other in looks)
        in_scale = not looks or 1 / _SIZE_SPREAD < card.card_px / looks[0].card.card_px < _SIZE_SPREAD
        believed = card.is_card > IS_CARD and _merit(score, card) > _LEAST_MERIT
        if not (believed and is_new and in_scale) or any(_is_part(card, whole) for whole in sure):
            continue
        # A checked cloth is much like a card under striped shadows, but the finder doubts it and its marks are unlike.
        if (look := describe(bgr, card)) and (score > _FAINT_SCORE or look.sameness > _LIKE_SYMBOLS):
            looks.append(look)
    return looks


def _against(card: Inspection, surer: list[Inspection], others: list[Inspection]) -> float:
    """What the picture's other cards take off the log odds that this is a whole top card.

    All have one size and lie on one plane, so an outline that is too small for them is the end of a lower card.
    """
    peers = surer + [other for other in others if other.is_card > _SURELY_A_CARD]
    shortfall = min(pose.shortfall(card.quad, other.quad) for other in peers)
    discord = math.log(min(pose.discord(pose.slanted_like(card.quad, other.quad), other.quad) for other in peers))
    askew = min(5, 15 * max(0, discord - _PERSPECTIVE))  # A true card's outline may have its sides confused.
    overlaps = any(overlap(card.quad, other.quad) > 0.03 for other in surer)
    return 35 * max(0, shortfall - _ROUGHNESS) + askew + 3 * overlaps


def _tops(looks: list[Look], tried: list[tuple[float, Inspection]]) -> list[Look]:
    """Those of the looks that are likely to be top cards, and no surer than that."""
    odds = {}
    for look in looks:
        score = max((score for score, card in tried if overlap(card.quad, look.quad) > 0.8), default=0)
        odds[look] = 1 + _odds(look.card) - 8 * max(0, _WELL_FOUND - score)
    left, tops = sorted(looks, key=odds.__getitem__), list[Look]()
    while left:
        look = left.pop()
        surer, others = ([one.card for one in some] for some in (tops, left))
        own = odds[look] - _against(look.card, surer, others) if tops else 1 + _odds(look.card)
        if own > 0:
            tops.append(replace(look, counts=look.counts / (1 + math.exp(-own))))
    return tops


def in_photograph(bgr: np.ndarray) -> list[Look]:
    """Thorough: cards from about a fortieth of the picture's length to one that fills it."""
    height, width = bgr.shape[:2]
    guesses = finder.anywhere(bgr, 1000, 36)[:_MOST_GUESSES]
    cards = [(guess.score, inspect(bgr, guess.quad, rounds=4)) for guess in guesses]
    for quad in islice(pale.quads(bgr, _LEAST_PATCH_PX), _MOST_GUESSES):
        if not any(card.is_card > 0.99 and _fills(card, quad) for _, card in cards):
            cards.append((_PATCH_SCORE, inspect(bgr, quad)))
    looks = _distinct(bgr, cards)
    if len(looks) <= 1 and 1.2 < max(height, width) / min(height, width) < 1.9 and min(height, width) > 16:
        whole = np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
        cropped = inspect(bgr, np.roll(whole, int(width > height), axis=0), rounds=2)
        looks = _distinct(bgr, [*cards, (0.4, cropped)])
    looks = [look for look in looks if look.card.is_card > _IS_EDGELESS_CARD or not _is_edgeless(look.card, bgr)]
    return _tops(looks, cards)


def _is_edgeless(card: Inspection, bgr: np.ndarray) -> bool:
    """With no edge in sight, a few like things on a pale table look much like the symbols of one card."""
    return cv2.contourArea(card.quad.astype(np.float32)) > 0.8 * bgr[..., 0].size


def _fills(card: Inspection, quad: np.ndarray) -> bool:
    return overlap(quad, card.quad) > 0.7 and card.card_px > 0.7 * crops.card_length(quad)


def in_video(
    bgr: np.ndarray,
    inspector: Callable[[np.ndarray, np.ndarray], Inspection] = inspect,
    least_px: float = 0,
    expected: Iterable[np.ndarray] = (),
) -> list[Look]:
    """Quick: cards from about a twentieth of the picture's length to a third. Small ones take most of the time.

    `expected` are outlines in which cards have just lain. The finder sees a far, flat card only now and then.
    """
    tried: list[tuple[float, Inspection]] = []
    guesses = finder.anywhere(bgr, 520, 120, least_px)[:12]
    for guess in guesses + [finder.Guess(quad, _EXPECTED_SCORE) for quad in expected]:
        there = [card.card_px for _, card in tried if card.is_card > 0.9 and overlap(guess.quad, card.quad) > 0.5]
        if guess.score > 0.25 and crops.card_length(guess.quad) > 1.25 * max(there, default=0):
            tried.append((guess.score, inspector(bgr, guess.quad)))
    looks = _distinct(bgr, tried)  # Cards in a hand are on no plane with the piles, and are wanted too.
    return [look for look in looks if not any(_sticks_out(look.card, other.card) for other in looks)]


def working_copy(bgr: np.ndarray) -> tuple[np.ndarray, float]:
    """A photograph at no more than the size that reading needs, and how many times smaller that is."""
    shrink = max(bgr.shape[:2]) / _WORKING_SIDE
    if shrink <= 1:
        return bgr, 1.0
    size = [max(1, round(length / shrink)) for length in bgr.shape[1::-1]]
    return cv2.resize(bgr, size, interpolation=cv2.INTER_AREA), shrink
