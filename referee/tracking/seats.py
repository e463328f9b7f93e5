"""Learns where the players sit, from the side that each card seems to come from.

Every way of seating them has a chance, and each card updates them all. So a player's second hand is never taken for
another player for long, and a card that fits no seat well goes to nobody.
"""

from collections.abc import Collection
from itertools import combinations

import numpy as np

from referee.game.rules import SEATS
from referee.vision.motion import BEARINGS

_MISLED = 0.01
"""How often a card seems to come from anywhere at all."""
_FORGETTING = 0.97
"""Players shift in their chairs, so older cards count for less."""
_BARRED_ODDS = 0.2
"""How much less often a player uses the far pile than a near one."""
_RELOADING_S, _RELOADING_ODDS = 0.45, 0.3
"""So soon after laying a card, a player is that much less likely than another to lay the next."""
_SHARPENING = 1.5
"""The motion network is taught blurred bearings."""
_STRAIGHTNESS = 2.0
"""How closely a card keeps to the line from its player, as the concentration of a von Mises distribution."""
_NAMED_ABOVE, _TIMED_ABOVE = 0.6, 0.75
_ELBOW_ROOM = np.radians(40)


def bearing_of(offset: np.ndarray) -> float:
    """Clockwise from the bottom of the picture."""
    return float(np.arctan2(-offset[0], offset[1]) % (2 * np.pi))


def turn_between(a: np.ndarray | float, b: np.ndarray | float) -> np.ndarray:
    return np.abs((np.subtract(a, b) + np.pi) % (2 * np.pi) - np.pi)


_BLUR = np.exp(10 * np.cos(BEARINGS[:, None] - BEARINGS))
_BLUR /= _BLUR.sum(axis=1)


def with_approach(bearings: np.ndarray, from_mm: np.ndarray | None) -> np.ndarray:
    """Adds to what the arms showed, if the card itself was seen on its way in from that offset."""
    if from_mm is None:
        return bearings
    weighed = bearings * (np.exp(_STRAIGHTNESS * (np.cos(BEARINGS - bearing_of(from_mm)) - 1)) + _MISLED)
    return weighed / weighed.sum()


class Seats:
    """Player 0 laid the first card, and the rest follow clockwise. A seat keeps the name that it is first given."""

    def __init__(self, players: int) -> None:
        seatings = np.array(list(combinations(range(len(BEARINGS)), players)))
        closest = turn_between(BEARINGS[seatings], np.roll(BEARINGS[seatings], 1, axis=1)).min(axis=1)
        possible = closest > _ELBOW_ROOM
        self._seatings = seatings[possible]
        self._log_prior = 2 * closest[possible] * players / (2 * np.pi)  # Most players sit evenly around the table.
        self._log_fit = np.zeros(len(self._seatings))
        self._names: dict[int, str] = {}
        self._played_t: dict[int, float] = {}

    def _chances(self) -> np.ndarray:
        logs = self._log_prior + self._log_fit
        return np.exp(logs - np.logaddexp.reduce(logs))

    def _bearing(self, player: int) -> float:
        return float(np.angle(self._chances() @ np.exp(1j * BEARINGS[self._seatings[:, player]])))

    def _align(self, bearings: dict[int, float]) -> None:
        """A seating says where the seats are, but not whose. Each is turned to fit where these players were."""
        turned = np.stack([np.roll(self._seatings, steps, axis=1) for steps in range(self._seatings.shape[1])])
        misfit = sum(turn_between(BEARINGS[turned[..., player]], at) ** 2 for player, at in bearings.items())
        self._seatings = turned[np.argmin(misfit, axis=0), np.arange(len(self._seatings))]

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    def claim(self, t: float, bearings: np.ndarray, barred: Collection[str] = ()) -> tuple[str | None, float]:
        """Whose card it was, and the chance of that. `bearings` are as in `referee.vision.motion.Landing`.

        `barred` are the seats that may not use this pile.
        """
        sharp = bearings**_SHARPENING
        fit = (1 - _MISLED) * _BLUR @ sharp / sharp.sum() + _MISLED / len(BEARINGS)
        self._align({player: self._bearing(player) for player in self._names} or {0: BEARINGS[fit.argmax()]})
        fits = fit[self._seatings]
        fits[:, [player for player, name in self._names.items() if name in barred]] *= _BARRED_ODDS
        fits[:, [player for player, then in self._played_t.items() if abs(t - then) < _RELOADING_S]] *= _RELOADING_ODDS
        owners = self._chances() @ fits
        player, chance = int(owners.argmax()), float(owners.max() / owners.sum())
        self._log_fit = _FORGETTING * self._log_fit + np.log(fits.sum(axis=1))
        if chance > _TIMED_ABOVE:
            self._played_t[player] = t
        if player not in self._names and (chance > _NAMED_ABOVE or not self._names):
            free, bearing = [name for name in SEATS if name not in self._names.values()], self._bearing(player)
            self._names[player] = min(free, key=lambda name: turn_between(bearing, SEATS.index(name) * np.pi / 4))
        return self._names.get(player), chance

    def far_pile(self, seat: str, pile_bearings: list[float]) -> int | None:
        """With three piles, the one between the other two players, unless the layout leaves that unclear."""
        player = next(player for player, name in self._names.items() if name == seat)
        turns = turn_between(np.array(pile_bearings), self._bearing(player))
        nearest, second, farthest = np.argsort(turns)
        evenly_between = turns[second] - turns[nearest] < np.radians(70)
        return int(farthest) if evenly_between and turns[farthest] - turns[second] > np.radians(50) else None
