"""Decides when face-up cards are the centre piles of a game."""

import math
from collections import deque
from itertools import combinations, permutations

import numpy as np

from referee.tracking import likeness
from referee.tracking.card_track import is_free
from referee.tracking.view import tilt_degrees
from referee.vision import pose
from referee.vision.symbols import Look

_MEMORY_S = 1.6
STEADY_S = 0.3
_LOW_DEGREES, _LETTERING_DEGREES = 50, 62
_TILT_ERROR_DEGREES = 8
_BRIGHTEST_INK = 1.04
_NEIGHBOURS = 2.8
"""The farthest that two centre piles lie apart, in card lengths."""
_SIDE_BY_SIDE = 1.1
"""The farthest that two cards of a hand lie apart, when it is laid face up."""


def _gap(a: Look, b: Look) -> float:
    table = (pose.foreshortening(a.quad) + pose.foreshortening(b.quad)) / 2
    return pose.cards_apart(a.card.centre_px, b.card.centre_px, table)


def _same_place(a: Look, b: Look) -> bool:
    return math.dist(a.card.centre_px, b.card.centre_px) < 0.4 * a.card.card_px


def is_a_card(unnamed: Look, named: list[Look]) -> bool:
    """It may be of an unknown edition or the far pile of a low camera, but needs better evidence than a named one."""
    if unnamed.ink_bgr.max() > _BRIGHTEST_INK:  # No ink outshines white paper, but a badge on a card's back does.
        return False
    if likeness.mixed_symbols([unnamed]):  # Two cards can frame scraps of a striped cloth between them.
        return False
    # Any strip of lettering looks like a card seen from very low down, but seldom lies in step with a real one.
    plain = unnamed.counts.max() > 0.7 and tilt_degrees(unnamed) < _LETTERING_DEGREES
    return unnamed.card.is_card > 0.99 and (plain or any(_together((unnamed, card), False) for card in named))


def whole_in(look: Look, size_px: tuple[int, int]) -> bool:
    """A player's fan of cards is nearly always cut by the edge of the picture."""
    slack = 0.04 * look.card.card_px
    return bool(look.quad.min() > -slack and (look.quad.max(axis=0) < np.array(size_px) + slack).all())


def centre_piles(looks: list[Look], piles: int | None, size_px: tuple[int, int]) -> list[Look] | None:
    """Two or three cards of one size that lie together, nearest the middle of the picture, from left to right."""
    looks = [look for look in looks if whole_in(look, size_px)]
    for wanted in (piles,) if piles else (3, 2):
        groups = [group for group in combinations(looks[:8], wanted) if _together(group, strictly=piles is None)]
        if groups:
            group = min(groups, key=lambda group: _looseness(group, size_px))
            crowd = [look for look in looks if min(_gap(look, pile) for pile in group) < 1.6]
            return sorted(group, key=lambda look: look.card.centre_px @ (1, 0.5)) if len(crowd) <= wanted + 1 else None
    return None


def hands(looks: list[Look]) -> list[Look]:
    """Those that lie close together in a straight row of three, as a child lays out a hand."""

    def in_a_row(left: Look, middle: Look, right: Look) -> bool:
        bend_px = np.linalg.norm((left.card.centre_px + right.card.centre_px) / 2 - middle.card.centre_px)
        return (
            bool(bend_px < 0.2 * middle.card.card_px) and max(_gap(left, middle), _gap(middle, right)) < _SIDE_BY_SIDE
        )

    return [look for row in permutations(looks[:10], 3) if in_a_row(*row) for look in row]


def off_centre(centres_px: np.ndarray, size_px: tuple[int, int]) -> float:
    """How far their middle is from the picture's: 1 at its edge."""
    return float(np.abs(2 * centres_px.mean(axis=0) / size_px - 1).max())


def _together(group: tuple[Look, ...], strictly: bool) -> bool:
    gaps = [_gap(a, b) for a, b in combinations(group, 2)]
    even = not strictly or max(gaps) < 1.45 * min(gaps)
    return max(gaps) < _NEIGHBOURS and even and all(_on_one_table(a, b) for a, b in combinations(group, 2))


def _on_one_table(a: Look, b: Look) -> bool:
    """Squares of a game board, taken for cards, disagree about size and foreshortening.

    So do real cards from a camera on the table, but then the farther is both the smaller and the flatter.
    """
    near, far = sorted((a, b), key=lambda look: -look.card.card_px)
    receding = tilt_degrees(far) > max(_LOW_DEGREES, tilt_degrees(near) - _TILT_ERROR_DEGREES)
    size_ratio, discord = (2.0, 1.75) if receding else (1.35, 1.4)
    return near.card.card_px < size_ratio * far.card.card_px and pose.discord(a.quad, b.quad) < discord


def is_triangle(centres_mm: np.ndarray) -> bool:
    """Whether piles lie as three players lay them. This is looser than finding them, since they drift in play."""
    sides = np.linalg.norm(centres_mm - np.roll(centres_mm, 1, axis=0), axis=1)
    return len(sides) == 3 and bool(sides.max() < 1.8 * sides.min())


def _looseness(group: tuple[Look, ...], size_px: tuple[int, int]) -> float:
    return sum(float(np.linalg.norm(look.card.centre_px - np.array(size_px) / 2)) for look in group)


class Lobby:
    """Remembers recent searches, so that cards count only once they have stayed put."""

    def __init__(self) -> None:
        self._searches: deque[tuple[float, list[Look]]] = deque()

    def steady(self, t: float, looks: list[Look]) -> list[Look]:
        """Those of `looks` that lie free where a card also lay a moment ago."""
        free = [look for look in looks if is_free(look)]
        self._searches.append((t, free))
        while t - self._searches[0][0] > _MEMORY_S:
            self._searches.popleft()
        earlier = [look for then, found in self._searches if t - then >= STEADY_S for look in found]
        return [look for look in free if any(_same_place(look, other) for other in earlier)]

    def first_seen(self, piles: list[Look]) -> float:
        """When all of those places first showed a face."""
        return max(
            min(t for t, found in self._searches if any(_same_place(pile, look) for look in found)) for pile in piles
        )
