"""A foul stops the race. The foul comes off its pile with every card on top of it, and cards on other piles stay."""

from dataclasses import dataclass

from referee.game.piles import Layer, Piles
from referee.game.state import Stopped
from referee.game.steps import Key

REACTION_S = 1.5
"""A card that lands this soon after the whistle was on its way already, and is no new foul."""


@dataclass
class Stop:
    foul: Layer
    t: float

    def excuses(self, layer: Layer, piles: Piles) -> bool:
        """Whether a card came while they were reacting, or may be only a glimpse of the lifting."""
        lifting = layer.key.pile == self.foul.key.pile and self.to_lift(piles) > 0
        return lifting or not self.is_over_at(layer.t)

    def is_over_at(self, t: float) -> bool:
        """A card as late as this is play that goes on."""
        return t - self.t > REACTION_S

    def lifted_by(self, layer: Layer, piles: Piles) -> tuple[Key, ...]:
        """The cards that have gone, if what seems to be a new card is one that lay lower in the pile."""
        stack, card = piles.stacks[layer.key.pile], layer.belief.card
        below = next((i for i, lower in enumerate(stack[:-1]) if card and lower.belief.card == card), None)
        return () if below is None else tuple(each.key for each in stack[below + 1 :])

    def to_lift(self, piles: Piles) -> int:
        stack = piles.stacks[self.foul.key.pile]
        return len(stack) - stack.index(self.foul) if self.foul in stack else 0

    def as_it_stands(self, piles: Piles) -> Stopped:
        return Stopped(self.foul.key.move, self.foul.key.pile, self.t, self.to_lift(piles))
