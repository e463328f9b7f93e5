"""Learns where the players sit, from the side that each card seems to come from.

Every way of seating them has a chance, and each card updates them all. So a player's second hand is never taken for
another player for long, and a card that fits no seat well goes to nobody.
"""

from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

import numpy as np

from referee.game.rules import SEATS
from referee.tracking.parameters import Seat
from referee.vision.motion import BEARINGS


def bearing_of(offset: np.ndarray) -> float:
    """Clockwise from the bottom of the picture."""
    return float(np.arctan2(-offset[0], offset[1]) % (2 * np.pi))


def turn_between(a: np.ndarray | float, b: np.ndarray | float) -> np.ndarray:
    return np.abs((np.subtract(a, b) + np.pi) % (2 * np.pi) - np.pi)


_SEAT_TURN = 2 * np.pi / len(SEATS)
_BLUR = np.exp(Seat.SWAY * np.cos(BEARINGS[:, None] - BEARINGS))
_BLUR /= _BLUR.sum(axis=1)


def with_approach(bearings: np.ndarray, from_mm: np.ndarray | None) -> np.ndarray:
    """Adds to what the arms showed, if the card itself was seen on its way in from that offset."""
    if from_mm is None:
        return bearings
    weighed = bearings * (np.exp(Seat.STRAIGHTNESS * (np.cos(BEARINGS - bearing_of(from_mm)) - 1)) + Seat.MISLED)
    return weighed / weighed.sum()


class _Claim(NamedTuple):
    t: float
    fit: np.ndarray
    """How well a player at each of the bearings would explain the card."""
    odds: np.ndarray
    """For each player, whatever the side that it came from."""
    plain: bool


def _likeliest(odds: np.ndarray, plain: bool) -> tuple[int, float]:
    weights = odds ** (Seat.PLAIN_POWER if plain else Seat.MURKY_POWER)
    return int(weights.argmax()), float(weights.max() / weights.sum())


class Seats:
    """Player 0 laid the first card, and the rest follow clockwise. A seat keeps the name that it is first given."""

    def __init__(self, players: int) -> None:
        seatings = np.array(list(combinations(range(len(BEARINGS)), players)))
        closest = turn_between(BEARINGS[seatings], np.roll(BEARINGS[seatings], 1, axis=1)).min(axis=1)
        possible = closest > np.radians(Seat.ELBOW_ROOM_DEGREES)
        self._seatings = seatings[possible]
        self._log_prior = 2 * closest[possible] * players / (2 * np.pi)  # Most players sit evenly around the table.
        self._log_fit = np.zeros(len(self._seatings))
        self._names: dict[int, str] = {}
        self._played_t: dict[int, float] = {}
        self._claims: list[_Claim] = []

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

    def claim(
        self, t: float, bearings: np.ndarray, barred: Collection[str] = (), plain: bool = True
    ) -> tuple[str | None, float]:
        """Whose card it was, and the chance of that. `bearings` are as in `referee.vision.motion.Landing`.

        `barred` are the seats that may not use this pile. A `plain` card surely came alone.
        """
        fit = (1 - Seat.MISLED) * _BLUR @ bearings / bearings.sum() + Seat.MISLED / len(BEARINGS)
        self._align({player: self._bearing(player) for player in self._names} or {0: BEARINGS[fit.argmax()]})
        odds = np.ones(self._seatings.shape[1])
        odds[[player for player, name in self._names.items() if name in barred]] = Seat.BARRED_ODDS
        self._claims.append(_Claim(t, fit, odds, plain))
        fits = fit[self._seatings] * odds
        reloading = [player for player, then in self._played_t.items() if abs(t - then) < Seat.RELOADING_S]
        fits[:, reloading] *= Seat.RELOADING_ODDS
        player, chance = _likeliest(self._chances() @ fits, plain)
        self._log_fit = Seat.FORGETTING * self._log_fit + np.log(fits.sum(axis=1))
        if chance > Seat.TIMED_ABOVE:
            self._played_t[player] = t
        if player not in self._names and (chance > Seat.NAMED_ABOVE or not self._names):
            free, bearing = [name for name in SEATS if name not in self._names.values()], self._bearing(player)
            self._names[player] = min(free, key=lambda name: turn_between(bearing, SEATS.index(name) * _SEAT_TURN))
        return self._names.get(player), chance

    def in_hindsight(self) -> list[tuple[str | None, float]]:
        """Each `claim` again, by where the whole game shows the players to sit, and who played just before or after."""
        if not self._claims:
            return []
        self._align({player: self._bearing(player) for player in self._names})
        fits = np.array([claim.fit[self._seatings] * claim.odds for claim in self._claims])
        each, order = np.log(fits.sum(axis=2)), np.arange(len(fits))
        memory = Seat.FORGETTING ** np.abs(order[:, None] - order) - np.eye(len(order))
        logs = self._log_prior + memory @ each
        owners = np.einsum("cs,csp->cp", np.exp(logs - logs.max(axis=1, keepdims=True)), fits)
        owners /= owners.sum(axis=1, keepdims=True)
        times = np.array([claim.t for claim in self._claims])
        close = (np.abs(times[:, None] - times) < Seat.RELOADING_S) & ~np.eye(len(times), dtype=bool)
        owners *= np.exp(close @ np.log1p((Seat.RELOADING_ODDS - 1) * owners))
        found = (_likeliest(row, claim.plain) for row, claim in zip(owners, self._claims, strict=True))
        return [(self._names.get(player), chance) for player, chance in found]

    def far_pile(self, seat: str, pile_bearings: list[float]) -> int | None:
        """With three piles, the one between the other two players, unless the layout leaves that unclear."""
        player = next(player for player, name in self._names.items() if name == seat)
        turns = turn_between(np.array(pile_bearings), self._bearing(player))
        nearest, second, farthest = np.argsort(turns)
        evenly_between = turns[second] - turns[nearest] < np.radians(Seat.NEAR_PILES_DEGREES)
        well_beyond = turns[farthest] - turns[second] > np.radians(Seat.FAR_PILE_DEGREES)
        return int(farthest) if evenly_between and well_beyond else None
