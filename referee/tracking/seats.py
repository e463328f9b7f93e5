"""Learns where the players sit from the directions that their arms come from."""

from collections import deque
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from referee.game.rules import SEATS
from referee.tracking.arms import turn_between

_ANOTHER_PLAYER = np.radians(32)
_PLAINLY_NEARER = np.radians(20)
_NEIGHBOURS, _ELBOW_ROOM = np.radians(24), np.radians(10)
"""The least turn between two players who were taken for one: on average, and between their nearest arms."""
_HABIT, _LONE_RUN, _REMEMBERED = 3, 8, 12
"""In cards: enough to show that a seat is in use, too many for one player to lay alone, and how many are kept."""


class Seats:
    """A seat is named once, by where it was first seen, and keeps that name for the game."""

    def __init__(self, players: int) -> None:
        self._players = players
        self._bearings: dict[str, deque[float]] = {}
        self._parted = False
        """The two seats were taken for one at first, and may be after all."""

    def _middle(self, seat: str) -> float:
        return _mean(self._bearings[seat])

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
            rare = min(len(self._bearings[seat]) for seat in pair) < _HABIT
            if (rare or self._parted) and turn_between(*map(self._middle, pair)) < 1.8 * _ANOTHER_PLAYER:
                return pair
        return ()

    def claim(self, bearing: float, may_found: bool) -> tuple[str | None, bool]:
        """The seat of a player who put a card down from there, and whether no other seat comes close."""
        seat = self.nearest(bearing)
        if seat is None:
            if not may_found or not self.plausible(bearing):
                return None, False
            if len(self._bearings) == self._players:
                del self._bearings[min(self._twins(), key=lambda name: len(self._bearings[name]))]
            seat, self._parted = self._found([bearing]), False
        else:
            self._bearings[seat].append(bearing)
            if self._part(seat):
                return self._ranked(bearing)[0][1], False
        ranked = self._ranked(bearing)
        return seat, len(ranked) == 1 or ranked[1][0] - ranked[0][0] > _PLAINLY_NEARER

    def _found(self, bearings: Sequence[float]) -> str:
        seat = min((name for name in SEATS if name not in self._bearings), key=lambda name: _off(name, bearings))
        self._bearings[seat] = deque(bearings, _REMEMBERED)
        return seat

    def _part(self, seat: str) -> bool:
        """Makes two seats of one that lays nearly every card from two directions. Only two players sit so close."""
        cards, others = self._bearings[seat], sum(len(v) for name, v in self._bearings.items() if name != seat)
        if self._players > 2 or others >= _HABIT or len(cards) < (_REMEMBERED if others else _LONE_RUN):
            return False
        if not (groups := _two_groups(cards)):
            return False
        kept, moved = sorted(groups, key=lambda group: _off(seat, group))
        self._bearings, self._parted = {seat: deque(kept, _REMEMBERED)}, True
        self._found(moved)
        return True

    def far_pile(self, seat: str, pile_bearings: list[float]) -> int | None:
        """With three piles, the one between the other two players, unless the layout leaves that unclear."""
        turns = turn_between(np.array(pile_bearings), self._middle(seat))
        nearest, second, farthest = np.argsort(turns)
        evenly_between = turns[second] - turns[nearest] < np.radians(70)
        return int(farthest) if evenly_between and turns[farthest] - turns[second] > np.radians(50) else None


def _mean(bearings: Sequence[float]) -> float:
    return float(np.angle(np.exp(1j * np.array(bearings)).sum()))


def _off(seat: str, bearings: Sequence[float]) -> float:
    """How far they are from where a seat's name says."""
    return float(turn_between(_mean(bearings), SEATS.index(seat) * np.pi / 4))


def _two_groups(bearings: Sequence[float]) -> tuple[list[float], list[float]] | None:
    middle = _mean(bearings)
    turns = np.sort((np.array(bearings) - middle + np.pi) % (2 * np.pi) - np.pi)
    cut = max(range(_HABIT, len(turns) - _HABIT + 1), key=lambda at: turns[at] - turns[at - 1])
    apart = turns[cut] - turns[cut - 1] > _ELBOW_ROOM and turns[cut:].mean() - turns[:cut].mean() > _NEIGHBOURS
    return ((middle + turns[:cut]).tolist(), (middle + turns[cut:]).tolist()) if apart else None
