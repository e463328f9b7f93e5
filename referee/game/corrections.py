"""The players' last word. `t` is when they gave it, and `move` is the index of the move that it is about."""

from dataclasses import dataclass
from typing import Literal

from referee.game.cards import Belief, Card
from referee.game.moves import Blackout, Placement, Sighting
from referee.game.rules import Rules

PlayersVerdict = Literal["legal", "illegal", "reset"]


@dataclass(frozen=True)
class SetCard:
    """`pile` says which card of an opening is meant."""

    t: float
    move: int
    card: Card
    pile: int = 0


@dataclass(frozen=True)
class SetSeat:
    t: float
    move: int
    seat: str


@dataclass(frozen=True)
class Overrule:
    t: float
    move: int
    verdict: Literal["legal", "illegal"]


@dataclass(frozen=True)
class Answer:
    """Settles a question that the referee asked."""

    t: float
    move: int
    verdict: PlayersVerdict


@dataclass(frozen=True)
class Strike:
    """The move never happened."""

    t: float
    move: int


@dataclass(frozen=True)
class AddCard:
    """A card that the referee missed. It takes the next move's number, so other corrections can be about it."""

    t: float
    landed_t: float
    pile: int
    seat: str
    card: Card | None = None

    @property
    def placement(self) -> Placement:
        sighting = Sighting(Belief.of(self.card), (), self.landed_t)
        return Placement(self.landed_t, self.landed_t, self.pile, self.seat, sighting)


@dataclass(frozen=True)
class SetResult:
    """With no `result`, it hands the result back to the referee's count."""

    t: float
    result: Literal["win", "tie", "unfinished"] | None
    winner: str | None = None


@dataclass(frozen=True)
class SetUp:
    """The rules, the deal among them, and the names in the order of the deal. They hold for the whole game."""

    t: float
    rules: Rules
    names: tuple[str, ...]


@dataclass(frozen=True)
class Edit:
    """Several changes to one card, which were made together and are undone together."""

    t: float
    move: int
    card: Card | None = None
    seat: str | None = None
    verdict: Literal["legal", "illegal"] | None = None
    pile: int = 0

    @property
    def parts(self) -> list[SetCard | SetSeat | Overrule]:
        card = self.card and SetCard(self.t, self.move, self.card, self.pile)
        seat = SetSeat(self.t, self.move, self.seat) if self.seat else None
        verdict = Overrule(self.t, self.move, self.verdict) if self.verdict else None
        return [part for part in (card, seat, verdict) if part]


@dataclass(frozen=True)
class Undo:
    """Withdraws the latest correction, or "we are stuck", that still stands."""

    t: float


@dataclass(frozen=True)
class Resumed(Blackout):
    """The end of a pause that the players asked for. Unlike other blackouts, it casts no doubt on the count."""


Correction = SetCard | SetSeat | Overrule | Answer | Strike | AddCard | SetResult | SetUp | Edit | Undo
