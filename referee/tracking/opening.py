"""Decides when face-up cards are the centre piles of a game."""

from collections import deque
from itertools import combinations

import numpy as np

from referee.tracking.stay import is_free
from referee.vision import pose
from referee.vision.symbols import Look

_MEMORY_S = 1.6
STEADY_S = 0.3
_NEIGHBOURS = 2.8
"""The farthest that two centre piles lie apart, in card lengths."""


def _gap(a: Look, b: Look) -> float:
    return float(np.linalg.norm(a.card.centre_px - b.card.centre_px)) / a.card.card_px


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


def _together(group: tuple[Look, ...], strictly: bool) -> bool:
    gaps, sizes = [_gap(a, b) for a, b in combinations(group, 2)], [look.card.card_px for look in group]
    even = not strictly or max(gaps) < 1.45 * min(gaps)
    # One table foreshortens every card alike. Squares of a game board, taken for cards, disagree about it.
    one_table = all(pose.discord(a.quad, b.quad) < 1.4 for a, b in combinations(group, 2))
    return max(gaps) < _NEIGHBOURS and max(sizes) < 1.35 * min(sizes) and even and one_table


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
        return [look for look in free if any(_gap(look, other) < 0.4 for other in earlier)]

    def first_seen(self, piles: list[Look]) -> float:
        """When all of those places first showed a face."""
        return max(
            min(t for t, found in self._searches if any(_gap(pile, look) < 0.4 for look in found)) for pile in piles
        )
