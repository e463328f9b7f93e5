"""A foul stops the race. The foul comes off its pile with every card on top of it, and cards on other piles stay."""

import math
from dataclasses import dataclass

from referee.game.piles import Layer, Piles
from referee.game.state import Stopped
from referee.game.steps import Key

REACTION_S = 1.5
"""A card that lands this soon after the whistle was on its way already, and is no new foul."""
_COUNTING_IN_S, _PAYING_S, _LIFTING_S = 4.0, 11.0, 20.0
"""How long play rests once the cards are lifted, how long for a penalty, and how long a result waits for a lifting."""
_PLAYING_ON = 2
"""Cards after the time for reacting. One alone may be a slow player's."""


@dataclass
class Stop:
    """With a penalty the foul stays where it is, and nothing `lifts`."""

    foul: Layer
    t: float
    lifts: bool
    late_cards: int = 0

    def excuses(self, layer: Layer, piles: Piles) -> bool:
        """Whether a card came while they were reacting, or may be only a glimpse of the lifting."""
        return layer.t - self.t <= REACTION_S or (layer.key.pile == self.foul.key.pile and bool(self._owed(piles)))

    def ends_with(self, layer: Layer, piles: Piles) -> bool:
        """Notes a card that has been laid, and says whether play has gone on."""
        self.late_cards += layer.t - self.t > REACTION_S
        return self.late_cards >= (_PLAYING_ON if self._owed(piles) else 1)

    def lifted_by(self, layer: Layer, piles: Piles) -> tuple[Key, ...]:
        """The cards that have gone, if what seems to be a new card is one that lay lower in the foul's pile.

        Where one of the two has no name, that is taken to be so once the players have been still. As few cards go as
        can explain it, since the next one that is lifted mends too few, and nothing mends too many.
        """
        owed, under, card = self._owed(piles), self.foul.beneath, layer.belief.card
        if not (owed and under and layer.key.pile == self.foul.key.pile):
            return ()
        lower = [each.belief.card for each in (under, *owed[:-1])]
        after_stillness = layer.t - max(self.t, piles.layers[-1].t) > REACTION_S
        if card and card in lower:
            return tuple(each.key for each in owed[lower.index(card) :])
        if after_stillness and None in (card, *lower):
            return tuple(each.key for each in owed[-1 - (lower[::-1].index(None) if card else 0) :])
        return ()

    def alarm_delay_s(self, piles: Piles) -> float:
        """Players who have been stopped are not stuck."""
        return math.inf if self._owed(piles) else _COUNTING_IN_S if self.lifts else _PAYING_S

    def result_delay_s(self, winner: str, piles: Piles) -> float:
        """Nobody is out while a card of theirs has to go back."""
        seats = {layer.placement.seat for layer in self._owed(piles) if layer.placement}
        return _LIFTING_S if seats & {winner, None} else 0.0

    def as_it_stands(self, piles: Piles) -> Stopped:
        return Stopped(self.foul.key.move, self.foul.key.pile, self.t, len(self._owed(piles)))

    def _owed(self, piles: Piles) -> list[Layer]:
        """The foul and the cards on top of it, until they have gone."""
        stack = piles.stacks[self.foul.key.pile]
        return stack[stack.index(self.foul) :] if self.lifts and self.foul in stack else []
