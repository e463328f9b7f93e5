"""Holds moves back while the cards may be being gathered. They count only if the game is seen to go on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from referee.game.moves import Move, Placement, Removal
from referee.tracking.arms import Presence
from referee.tracking.layers import DEEPEST_TAKEBACK
from referee.tracking.pile import PileWatch

CALM_S = 0.6
"""Pushing a pile about turns up cards that nobody played."""
_SWEPT_S, _ALL_HIDDEN_S = 0.9, 0.7
"""Longer than play hides one pile, and every pile at once."""
_BARE_S = 0.4
"""A pile that shows no card at all for so long may have been taken away."""
_BUSY_S = 0.3
_SETTLED_S, _LEFT_S = 0.3, 0.15
"""A top is at rest when it has lain so long, or its hand has been gone so long. A takeback waits for the second."""
_TURMOIL_S = 0.09
"""Between readings while every pile is buried or being pushed about."""


class Turnover(NamedTuple):
    """A pile has another top, and its old one was last seen whole at `since`."""

    pile: int
    since: float
    moves: Sequence[Placement | Removal]


class Upheaval:
    """One pile that is pushed or long hidden is a small matter, and its moves wait only until the hand has gone.

    Signs on more than one pile are an upheaval, and then every pile must be seen at rest, or a plain card played.
    """

    def __init__(self, piles: Sequence[PileWatch]) -> None:
        self._piles = piles
        self.held: list[Move] = []
        self._upset_at: float | None = None
        """The latest sign of the present upheaval."""
        self._changed_at, self._swept_at, self._rested_at = ([-np.inf] * len(piles) for _ in range(3))

    def rests_s(self, t: float) -> list[float]:
        """How long each pile may go unread. A card that is coming to rest on a quiet pile is never kept waiting."""
        moved = [t - max(pile.pushed_at, at) < CALM_S for pile, at in zip(self._piles, self._swept_at, strict=True)]
        states = list(zip(self._piles, moved, strict=True))
        turmoil = all(is_moved or t - pile.clear_at > CALM_S for pile, is_moved in states)
        return [_TURMOIL_S if turmoil and (is_moved or not pile.waiting) else 0 for pile, is_moved in states]

    def update(self, t: float, turnovers: Sequence[Turnover], hands: Sequence[Presence]) -> list[Move]:
        """Once a frame, after the piles. Gives the moves that now count, in their order."""
        seen_at = {index: pile.clear_at for index, pile in enumerate(self._piles)}
        seen_at |= {turnover.pile: turnover.since for turnover in turnovers}
        if all(t - at > _ALL_HIDDEN_S or t - self._piles[index].pushed_at < CALM_S for index, at in seen_at.items()):
            self._upset_at = t
        moves = [move for turnover in turnovers for move in self._admit(t, turnover)]
        patient = any(isinstance(move, Removal) for move in self.held)
        for index, (pile, hand) in enumerate(zip(self._piles, hands, strict=True)):
            lain = t - max(self._changed_at[index], pile.pushed_at) >= _SETTLED_S
            if pile.clear_at == t and (t - hand.last_t > _LEFT_S or (lain and not patient)):
                self._rested_at[index] = t
        if self._in_place(t) and self._at_rest(t) and all(hand.stayed_s < _SWEPT_S for hand in hands):
            moves += self._release(t)
        return moves

    def _admit(self, t: float, turnover: Turnover) -> list[Move]:
        index, since, moves = turnover
        self._changed_at[index] = t
        if swept := t - since > _SWEPT_S:
            self._swept_at[index] = t
        disturbed = swept or t - self._piles[index].pushed_at < CALM_S
        if self._looks_like_gathering(t, index, moves[-1]) or (disturbed and self._upset_at is not None):
            self._upset_at = t
        elif not disturbed and self._in_place(t) and self._plain_play(index, moves[-1]):
            return [*self._release(t), *moves]
        if not (self.held or disturbed or self._upset_at is not None):
            return list(moves)
        self.held += moves
        return []

    def _looks_like_gathering(self, t: float, index: int, move: Placement | Removal) -> bool:
        """A pile that is heaped on another seems to be one more card there, and stirring uncovers old ones."""
        others = [pile for other, pile in enumerate(self._piles) if other != index]
        if isinstance(move, Removal):
            return any(t - pile.clear_at > _BUSY_S or t - pile.pushed_at < CALM_S for pile in others)
        missing = {
            layer.belief.card for pile in others if pile.clear_at < t for layer in pile.layers[-DEEPEST_TAKEBACK:]
        }
        return move.sighting.belief.card in missing - {None} or any(t - pile.card_seen_at > _BARE_S for pile in others)

    def _plain_play(self, index: int, move: Placement | Removal) -> bool:
        """A hand was seen to bring a card that no pile held."""
        top = self._piles[index].layers[-1]
        known = (layer.belief.card for pile in self._piles for layer in pile.layers if layer is not top)
        return (
            isinstance(move, Placement) and top.brought and top.belief.confidence > 0.9 and top.belief.card not in known
        )

    def _in_place(self, t: float) -> bool:
        return all(t - pile.clear_at < CALM_S < t - pile.pushed_at for pile in self._piles)

    def _at_rest(self, t: float) -> bool:
        """Every pile has been seen since the last sign of an upheaval, and has lately lain still."""
        upset_at, states = self._upset_at, zip(self._piles, self._rested_at, strict=True)
        return upset_at is None or all(pile.clear_at >= upset_at and t - at < CALM_S for pile, at in states)

    def _release(self, t: float) -> list[Move]:
        moves, self.held, self._upset_at = self.held, [], None
        return [replace(move, decided=t) for move in moves]
