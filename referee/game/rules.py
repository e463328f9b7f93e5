"""The settings of a game, and the order of its seats."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from referee.game.cards import Card
from referee.messages import _

HouseRule = Literal["take-back", "stand", "penalty", "at-end"]
DECK_SIZE = 60
HAND_SIZE = 3
SEATS = ("bottom", "bottom-left", "left", "top-left", "top", "top-right", "right", "bottom-right")
"""Every seat's name, clockwise from the bottom of the picture."""


@dataclass(frozen=True)
class Rules:
    """`players` is None to go by the number of piles, and `deal` is None for an even deal.

    With the `penalty` house rule, the offender takes `penalty_cards` from the next player's draw pile. With `at-end`,
    fouls stand and are told only after the game.
    """

    players: int | None = None
    deal: tuple[int, ...] | None = None
    stall_s: float | None = None
    """The stillness before the alarm, or None to follow the table's pace."""
    foul: HouseRule = "take-back"
    penalty_cards: int = 2
    stall_alarm: bool = True
    ask: bool = True
    """Whether a likely foul that cannot be proved is put to the players as a question."""
    same_colors: tuple[str, str] | None = None
    """Two colours that count as one, for a player who cannot tell them apart."""

    def __post_init__(self) -> None:
        if self.players not in (None, 2, 3):
            raise ValueError(_("A game has two or three players, not {number}.", number=self.players))
        if self.deal is not None:
            if len(self.deal) not in ((self.players,) if self.players else (2, 3)):
                raise ValueError(_("A deal has one number for each of the two or three players, such as 34,26."))
            if min(self.deal) < 2 or sum(self.deal) > DECK_SIZE:
                raise ValueError(
                    _("A deal gives each player at least 2 cards, and at most {most} in all.", most=DECK_SIZE)
                )
        if self.stall_s is not None and not self.stall_s > 0:
            raise ValueError(_("The stall alarm needs a time above zero."))
        if self.same_colors and len(set(self.same_colors)) != 2:
            raise ValueError(_("Choose two different colours to count as one."))

    def matches(self, card: Card, other: Card) -> bool:
        return card.matches(other) or {card.color, other.color} == set(self.same_colors or ())

    @property
    def piles(self) -> int | None:
        """How many piles to look for, if that is known."""
        return len(self.deal) if self.deal else self.players

    def dealt(self, players: int) -> tuple[int, ...]:
        return self.deal if self.deal and len(self.deal) == players else (DECK_SIZE // players,) * players


def clockwise(seats: Iterable[str]) -> list[str]:
    """Seats in the order of a deal: the one nearest the bottom of the picture, then clockwise."""
    ring = sorted(set(seats), key=SEATS.index)
    from_bottom = [min(SEATS.index(seat), len(SEATS) - SEATS.index(seat)) for seat in ring]
    first = from_bottom.index(min(from_bottom)) if ring else 0
    return ring[first:] + ring[:first]
