"""What people say of a game. It outranks what was seen.

`t` is the game's time when it was said, and `move` is the number of the move that it is about.
"""

from dataclasses import dataclass, field
from typing import Literal

from referee.game.cards import Card
from referee.game.dealing import Dealing
from referee.game.rules import Rules

Place = Literal["table", "review", "club"]
SaidVerdict = Literal["legal", "illegal", "reset"]
Result = Literal["win", "tie", "unfinished"]


@dataclass(frozen=True)
class _Said:
    t: float
    by: Place = field(default="table", kw_only=True)


@dataclass(frozen=True)
class Edit(_Said):
    """Changes to one card, made and undone together. `pile` tells the opening cards apart, which are all move 0."""

    move: int
    card: Card | None = None
    seat: str | None = None
    verdict: SaidVerdict | None = None
    pile: int = 0
    on: Card | None = None
    """Names the card beneath it."""


@dataclass(frozen=True)
class Strike(_Said):
    """The move never happened."""

    move: int


@dataclass(frozen=True)
class AddCard(_Said):
    """A card that the referee missed. The first is move -1, the next -2, and so on.

    `landed_t` only gives its place in the order of play.
    """

    landed_t: float
    pile: int
    seat: str
    card: Card | None = None


@dataclass(frozen=True)
class SetResult(_Said):
    """With no `result`, it hands the result back to the referee's count."""

    result: Result | None
    winner: str | None = None


@dataclass(frozen=True)
class CardsLeft(_Said):
    """What each player still held when play stopped, in the order of the deal."""

    left: tuple[int, ...]


@dataclass(frozen=True)
class SetUp(_Said):
    """The rules and the players, in the order of the deal, as if they had been set before the game."""

    rules: Rules
    names: tuple[str, ...] = ()
    player_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Stuck(_Said):
    """Nobody can play. With one card each, that confirms the tie."""


@dataclass(frozen=True)
class DealtOut(_Said):
    """The piles were dealt out again."""

    dealing: Dealing


@dataclass(frozen=True)
class Reviewed(_Said):
    """Somebody has been through every card, so the game as it stands is the truth. It changes no ruling."""


@dataclass(frozen=True)
class Undo(_Said):
    """Withdraws the statement with this index in the record."""

    of: int


@dataclass(frozen=True)
class Redo(_Said):
    of: int


Action = Edit | Strike | AddCard | SetResult | CardsLeft | SetUp | Stuck | DealtOut | Reviewed
Statement = Action | Undo | Redo
