"""The players' last word. `t` is when they gave it, and `move` is the index of the move that it is about."""

from dataclasses import dataclass
from typing import Literal

from referee.game.cards import Card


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
class Strike:
    """The move never happened."""

    t: float
    move: int


@dataclass(frozen=True)
class SetResult:
    t: float
    result: Literal["win", "tie", "unfinished"]
    winner: str | None = None


@dataclass(frozen=True)
class Undo:
    """Withdraws the latest correction, or "we are stuck", that still stands."""

    t: float


Correction = SetCard | SetSeat | Overrule | Strike | SetResult | Undo
