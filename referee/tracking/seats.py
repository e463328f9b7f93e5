"""Learns where the players sit from the directions that their arms come from."""

from collections import deque
from itertools import combinations

import numpy as np

from referee.game.rules import SEATS
from referee.tracking.arms import turn_between

_ANOTHER_PLAYER = np.radians(32)
_PLAINLY_NEARER = np.radians(20)


class Seats:
    """A seat is named once, by where it was first seen, and keeps that name for the game."""

    def __init__(self, players: int) -> None:
        self._players = players
        self._bearings: dict[str, deque[float]] = {}

    def _middle(self, seat: str) -> float:
        return float(np.angle(np.exp(1j * np.array(self._bearings[seat])).sum()))

    def _ranked(self, bearing: float) -> list[tuple[float, str]]:
        return sorted((float(turn_between(bearing, self._middle(seat))), seat) for seat in self._bearings)

    def nearest(self, bearing: float) -> str | None:
        """The known seat that an arm from there belongs to, if any."""
        ranked = self._ranked(bearing)
        reach = _ANOTHER_PLAYER * (1.8 if len(ranked) == self._players else 1)
        return ranked[0][1] if ranked and ranked[0][0] < reach else None

    def plausible(self, bearing: float) -> bool:
        if len(self._bearings) < self._players or self.nearest(bearing):
            return True
        return bool(self._twins()) and self._ranked(bearing)[0][0] > 2.4 * _ANOTHER_PLAYER

    def _twins(self) -> tuple[str, ...]:
        """Two seats so close, and one of them so little used, that they may be one player's two hands."""
        for pair in combinations(self._bearings, 2):
            rare = min(len(self._bearings[seat]) for seat in pair) < 3
            if rare and turn_between(*map(self._middle, pair)) < 1.8 * _ANOTHER_PLAYER:
                return pair
        return ()

    def same_player(self, a: float, b: float) -> bool:
        seat = self.nearest(a)
        return seat == self.nearest(b) if seat else bool(turn_between(a, b) < _ANOTHER_PLAYER)

    def claim(self, bearing: float, may_found: bool) -> tuple[str | None, bool]:
        """The seat of a player who put a card down from there, and whether no other seat comes close."""
        seat = self.nearest(bearing)
        if seat is None:
            if not may_found or not self.plausible(bearing):
                return None, False
            if len(self._bearings) == self._players:
                del self._bearings[min(self._twins(), key=lambda name: len(self._bearings[name]))]
            free = (name for name in SEATS if name not in self._bearings)
            seat = min(free, key=lambda name: float(turn_between(bearing, SEATS.index(name) * np.pi / 4)))
            self._bearings[seat] = deque(maxlen=12)
        self._bearings[seat].append(bearing)
        ranked = self._ranked(bearing)
        return seat, len(ranked) == 1 or ranked[1][0] - ranked[0][0] > _PLAINLY_NEARER

    def far_pile(self, seat: str, pile_bearings: list[float]) -> int | None:
        """With three piles, the one between the other two players, unless the layout leaves that unclear."""
        turns = turn_between(np.array(pile_bearings), self._middle(seat))
        nearest, second, farthest = np.argsort(turns)
        evenly_between = turns[second] - turns[nearest] < np.radians(70)
        return int(farthest) if evenly_between and turns[farthest] - turns[second] > np.radians(50) else None
