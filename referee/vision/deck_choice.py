"""Which deck is on the table: a running comparison of how well each one fits the cards that have been seen."""

import numpy as np

from referee.vision.deck import Deck

_USUAL_NAMES = 6
_WHOLE_BONUS, _PARTIAL_BONUS = 0.3, -2.0
"""Added to a learnt deck's fit for each card. A whole one wins a tie with the built-in editions. One with names
missing or to spare must fit plainly better, since one ink under two names would have honest plays called fouls."""
_MOST_PER_CARD, _FURTHEST_BEHIND, _MARGIN = 7.0, 6.0, 2.0
"""So one odd card cannot unseat a deck that is well ahead, and the two that open a game with another deck can."""
_OPENING_CARDS = 2


def bonus(learnt: Deck) -> float:
    return _WHOLE_BONUS if len(learnt.colors) == len(learnt.shapes) == _USUAL_NAMES else _PARTIAL_BONUS


class DeckChoice:
    """Decks are known by their index, and `fits` has one for each. The first leads until there is evidence."""

    def __init__(self, decks: int) -> None:
        self.leader = 0
        self._standing, self._cards = np.zeros(decks), 0

    @property
    def opening(self) -> bool:
        return self._cards < _OPENING_CARDS

    @property
    def settled(self) -> bool:
        """Whether the leader would stay whatever the next card is."""
        return bool(np.delete(self._standing, self.leader).max(initial=-np.inf) + _MOST_PER_CARD <= _MARGIN)

    def leader_after(self, fits: np.ndarray) -> int:
        standing = self._standing_after(fits)
        return int(standing.argmax()) if standing.max() > (0 if self.opening else _MARGIN) else self.leader

    def count(self, fits: np.ndarray) -> None:
        standing, self.leader = self._standing_after(fits), self.leader_after(fits)
        self._standing = np.maximum(standing - standing[self.leader], -_FURTHEST_BEHIND)
        self._cards += 1

    def _standing_after(self, fits: np.ndarray) -> np.ndarray:
        return self._standing + np.clip(fits - fits[self.leader], -_MOST_PER_CARD, _MOST_PER_CARD)
