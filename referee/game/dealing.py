"""What was seen when the piles were dealt out again after a game. Times and places are those of that video."""

from dataclasses import dataclass

from referee.game.moves import Sighting


@dataclass(frozen=True)
class DealtCard:
    """`t` is when it was first seen on its stack."""

    t: float
    sighting: Sighting
    unseen: float = 0.0
    """The chance that another card went by unseen just before it, as far as the pictures can tell."""
    stray: float = 0.0
    """The chance that it was never laid there: it was held over the stack, or is part of a lower card."""
    alike: tuple[float, ...] = ()
    """For the card before it, and so on back: the chance that their pixels share a feature if their names do not."""


Stack = tuple[DealtCard, ...]
"""The cards that were shown in one place, first to last. A card that lies alone is a stack of one."""


@dataclass(frozen=True)
class Dealing:
    """Nobody says which stack is which pile, or from which end it was dealt. Some stacks are no pile at all."""

    stacks: tuple[Stack, ...] = ()
