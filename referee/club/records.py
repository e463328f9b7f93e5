"""The facts that are stored and exported. Scores, brackets and histories are all worked out from these."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from referee.club import names
from referee.game.matches import Length
from referee.game.rules import Rules

FEWEST_ENTRANTS, MOST_ENTRANTS = 4, 256

Kind = Literal["match", "tournament"]
Result = Literal["win", "tie", "unfinished", "void"]
Source = Literal["live", "recording", "hand"]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def call_of(result: Result, winner: str | None) -> str:
    return f"win {names.key(winner)}" if winner else result


def new_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Contest:
    """A match, with `players` in the order of their seats, or a tournament, with them in the order of the draw."""

    id: str
    kind: Kind
    title: str
    created_at: str
    players: tuple[str, ...]
    length: Length = Length()
    deal: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        count = len(self.players)
        if self.kind == "match":
            if count not in (2, 3):
                raise ValueError(f"A match has two or three players, not {count}. Four or more play a tournament.")
            Rules(count, self.deal)
        elif count < FEWEST_ENTRANTS:
            raise ValueError(f"A tournament needs at least four names, not {count}. Two or three players play a match.")
        elif count > MOST_ENTRANTS:
            raise ValueError(f"A tournament takes at most {MOST_ENTRANTS} names, not {count}. Split it in two.")
        else:
            Rules(2, self.deal)


@dataclass(frozen=True)
class Share:
    """One player's part in a game. `cards` is how many they got rid of. The figures are 0 for an unwatched game."""

    player: str
    dealt: int = 0
    cards: int = 0
    fouls: int = 0


@dataclass(frozen=True, kw_only=True)
class Revised:
    """`revisions` gains a random mark at every change, so that an import can tell a correction from a conflict."""

    revisions: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Game(Revised):
    """`call` is the referee's own word on the result, which stays when `result` is corrected by hand."""

    id: str
    played_at: str = field(compare=False)
    contest: str | None
    shares: tuple[Share, ...]
    result: Result
    winner: str | None = None
    certain: bool = True
    seconds: float = 0.0
    source: Source = "hand"
    call: str = ""

    def __post_init__(self) -> None:
        if len(self.shares) not in (2, 3):
            raise ValueError(f"A game has two or three players, not {len(self.shares)}.")
        if self.winner not in (self.players if self.result == "win" else (None,)):
            raise ValueError("A game that was won has one of its players as the winner, and no other game has one.")

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(share.player for share in self.shares)

    @property
    def corrected(self) -> bool:
        return self.call not in ("", call_of(self.result, self.winner))

    @property
    def finished(self) -> bool:
        return self.result in ("win", "tie")


@dataclass(frozen=True)
class Ruling(Revised):
    """The result of a whole match, entered by hand. It outranks the games, until `winner` is cleared."""

    contest: str
    players: tuple[str, ...]
    winner: str | None
    wins: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        if self.winner not in (None, *self.players):
            raise ValueError("The winner of a match is one of its players.")
        if self.wins is not None:
            if self.winner is None or len(self.wins) != len(self.players) or min(self.wins) < 0:
                raise ValueError("A score has one number for each player, such as 2-1.")
            best = self.wins[self.players.index(self.winner)]
            if sum(wins >= best for wins in self.wins) > 1:
                raise ValueError("The winner of a match has the most wins.")


@dataclass(frozen=True)
class Withdrawal(Revised):
    """`withdrawn` is false for a player who came back."""

    contest: str
    player: str
    at: str = field(compare=False)
    withdrawn: bool = True


Record = Game | Ruling | Withdrawal


def identity(record: Record) -> tuple[object, ...]:
    """What two versions of one record have in common."""
    match record:
        case Game():
            return "game", record.id
        case Ruling():
            return "ruling", record.contest, frozenset(record.players)
        case Withdrawal():
            return "withdrawal", record.contest, record.player
