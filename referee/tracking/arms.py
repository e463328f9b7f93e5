"""Who reached for which pile, and when: a reach is a freshly covered path from the picture's edge to a pile."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from referee.tracking.movement import CARD_CELLS, Movement

_BEARINGS = np.radians(np.arange(0, 360, 7.5))
"""Clockwise from the bottom of the picture, as seen from the middle of the piles."""
_SHOULDER_CARDS = 4.5
_NEAR = np.linspace(0.3, 1.1, 5)
_FAR = np.linspace(0.05, 1, 8)
_ACROSS = np.array([-0.16, 0, 0.16])
_FRESH_S = 0.2
_HISTORY_S = 4.0
_LEAST_STRENGTH = 0.12
_SAME_REACH_S = 0.25


def bearing_of(offset_px: np.ndarray) -> float:
    return float(np.arctan2(-offset_px[0], offset_px[1]) % (2 * np.pi))


def turn_between(a: np.ndarray | float, b: float) -> np.ndarray:
    return np.abs((a - b + np.pi) % (2 * np.pi) - np.pi)


@dataclass(frozen=True)
class Reach:
    """`strength` is from 0 to 1, and `elsewhere` is that of the same arm's path to any other pile."""

    t: float
    bearing: float
    strength: float
    elsewhere: float


def _rivalry(centres: np.ndarray, forward: np.ndarray) -> np.ndarray:
    """(piles, piles, bearings): how much an arm's path to the second pile says that it was not bound for the first.

    An arm must cross a pile that lies on its way, and does not reach one that lies beyond its goal.
    """
    ahead = np.einsum("pqx,pbx->pqb", centres[None] - centres[:, None], forward)
    apart = np.linalg.norm(centres[None] - centres[:, None], axis=2)[..., None]
    return np.where(apart > 0, np.exp(-0.8 * (ahead / (apart + 1e-9)) ** 3), 0)


class Arms:
    def __init__(self, movement: Movement) -> None:
        self._movement = movement
        self._history: deque[tuple[float, np.ndarray]] = deque()
        self._centres = np.zeros(0)

    def _lay_paths(self, centres: np.ndarray) -> None:
        """Cells along the path from every pile to every place where a shoulder could be: (piles, bearings, along, across)."""
        self._centres, last = centres, self._movement.size - 1
        middle, heading = centres.mean(axis=0), np.stack([-np.sin(_BEARINGS), np.cos(_BEARINGS)], axis=1) + 1e-9
        path = middle + heading * _SHOULDER_CARDS * CARD_CELLS - centres[:, None]
        in_sight = ((np.where(path > 0, last, 0) - centres[:, None]) / (path + 1e-9)).min(axis=2, keepdims=True)
        path = path * np.clip(in_sight, 0.05, 0.85)
        length = np.linalg.norm(path, axis=2, keepdims=True) + 1e-9
        self._rivalry = _rivalry(centres, path / length)
        near = np.minimum(_NEAR * CARD_CELLS, length)
        along = np.concatenate([near, near[..., -1:] + (length - near[..., -1:]) * _FAR], axis=2)
        forward = (path / length)[:, :, None, None]
        sideways = forward[..., ::-1] * (1, -1) * _ACROSS[:, None] * CARD_CELLS
        points = centres[:, None, None, None] + forward * along[..., None, None] + sideways
        x, y = np.moveaxis(np.clip(np.round(points), 0, last).astype(int), -1, 0)
        self._near, self._far = (
            (y[:, :, part], x[:, :, part]) for part in (slice(len(_NEAR)), slice(len(_NEAR), None))
        )

    def update(self, t: float, centres_px: np.ndarray) -> None:
        centres = centres_px / self._movement.shrink
        if centres.shape != self._centres.shape or np.abs(centres - self._centres).max() > 1:
            self._lay_paths(centres)
        fresh = np.exp(-self._movement.since_arrived(self._near) / _FRESH_S).mean(axis=(2, 3))
        filled = np.exp(-self._movement.since_covered(self._far) / _FRESH_S).mean(axis=(2, 3))
        self._history.append((t, fresh * filled))
        while t - self._history[0][0] > _HISTORY_S:
            self._history.popleft()

    def lately_near(self, pile: int) -> bool:
        return any(strengths[pile].max() > 2 * _LEAST_STRENGTH for _, strengths in list(self._history)[-12::3])

    def reaches(self, pile: int, since: float) -> list[Reach]:
        """The separate arrivals at a pile since then, earliest first."""
        rows = [row for row in self._history if row[0] >= since - _SAME_REACH_S]
        if not rows:
            return []
        times, every = np.array([row[0] for row in rows]), np.array([row[1] for row in rows])
        strengths, others = every[:, pile], (every * self._rivalry[pile]).max(axis=1)
        across = np.max([np.roll(strengths, step, axis=1) for step in range(-4, 5)], axis=0)
        found: list[Reach] = []
        for when, where in np.argwhere((strengths == across) & (strengths > _LEAST_STRENGTH)):
            t, strength, close = float(times[when]), float(strengths[when, where]), np.abs(times - times[when])
            if t < since or across[close < _SAME_REACH_S, where].max() > strength:
                continue
            weights = np.maximum(strengths[when] - 0.5 * strength, 0) * (
                turn_between(_BEARINGS, _BEARINGS[where]) < 0.7
            )
            bearing = float(np.angle(weights @ np.exp(1j * _BEARINGS)) % (2 * np.pi))
            elsewhere = others[close < 0.08][:, turn_between(_BEARINGS, bearing) < 0.3].max()
            if not any(t - other.t < _SAME_REACH_S and turn_between(bearing, other.bearing) < 0.6 for other in found):
                found.append(Reach(t, bearing, strength, float(elsewhere)))
        return found
