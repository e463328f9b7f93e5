"""Finds the cards that may be a reset although the moves show no pause, or no partner.

The judge goes by the moves' times. A card that landed out of sight is timed late, and a bad picture can invent one.
"""

import numpy as np

from referee.game.judge import PAUSE_S, SHORTEST_PAUSE_S


class Pauses:
    def __init__(self, t: float, piles: int) -> None:
        self._piles = piles
        self._sure_t, self._muddled_t = t, -np.inf
        self._awaited: set[int] = set()
        """The piles that have had no card since the latest pause."""
        self._misleading = False
        """The judge may have missed that pause, or lost count of the cards since."""

    def muddle(self, t: float) -> None:
        """The table was out of sight, or a move was seen that may be mistimed or may never have happened."""
        self._muddled_t, self._misleading = t, True

    def note(self, t: float, pile: int | None, earliest: float | None) -> None:
        """A card on that pile, or with no pile a takeback, which is never part of a reset.

        It may have happened as soon as `earliest`, or with None, not at all.
        """
        if earliest is not None:
            self._sure_move(earliest, pile)
        if earliest != t:
            self.muddle(t)

    def _sure_move(self, t: float, pile: int | None) -> None:
        if t - self._sure_t >= SHORTEST_PAUSE_S:
            self._awaited, self._misleading = set(range(self._piles)), self._hidden_pause(t)
        self._awaited = self._awaited - {pile} if pile in self._awaited else set()
        self._sure_t = max(self._sure_t, t)

    def may_be_hidden_reset(self, t: float, pile: int) -> bool:
        return self._hidden_pause(t) or (self._misleading and pile in self._awaited)

    def _hidden_pause(self, t: float) -> bool:
        return t - self._sure_t >= SHORTEST_PAUSE_S and t - self._muddled_t < PAUSE_S
