"""The facts that are stored and exported. Scores, brackets and histories are all worked out from these."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, Self

from referee.club import names
from referee.game.bracket import draw_size
from referee.game.matches import Length
from referee.game.rules import Rules
from referee.messages import _

FEWEST_ENTRANTS, MOST_ENTRANTS = 4, 256

Kind = Literal["match", "tournament"]
Result = Literal["win", "tie", "unfinished", "void"]
Source = Literal["live", "recording", "hand"]
Aside = Literal["redrawn", "replaced"]
"""Why a result has stopped counting: its players no longer met, or another laptop's account of the match was taken."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def call_of(result: Result, winner: str | None) -> str:
    return f"win {names.key(winner)}" if winner else result


def new_id() -> str:
    return secrets.token_hex(8)


def usual_match_title(players: Sequence[str]) -> str:
    return " v ".join(players)


@dataclass(frozen=True, kw_only=True)
class Revised:
    """`revisions` gains a mark at every change, so that an import can tell a correction from a conflict."""

    revisions: tuple[str, ...] = field(default=(), compare=False)

    def follows(self, other: "Revised") -> bool:
        """Whether this version was made in full knowledge of the other."""
        return set(other.revisions) <= set(self.revisions)

    def superseding(self, *others: "Revised | None") -> Self:
        """This content as a new version, which follows all of these."""
        marks = dict.fromkeys(mark for each in (self, *others) if each for mark in each.revisions)
        return replace(self, revisions=(*marks, new_id()))


@dataclass(frozen=True)
class Contest(Revised):
    """A match, with `players` in the order of their seats, or a tournament, with them in the order of the draw.

    `deal` is by seat. `late_seeds` are the places in the draw that the last players took, having come late.
    A removed contest is kept, so that an older export cannot bring it back.
    """

    id: str
    kind: Kind
    title: str
    created_at: str
    players: tuple[str, ...]
    length: Length = Length()
    deal: tuple[int, ...] | None = None
    late_seeds: tuple[int, ...] = ()
    removed: bool = False

    def __post_init__(self) -> None:
        count = len(self.players)
        if self.kind == "match" and count not in (2, 3):
            raise ValueError(
                _("A match has two or three players, not {count}. Four or more play a tournament.", count=count)
            )
        if self.kind == "tournament" and count < FEWEST_ENTRANTS:
            raise ValueError(
                _(
                    "A tournament needs at least four names, not {count}. Two or three players play a match.",
                    count=count,
                )
            )
        if count > MOST_ENTRANTS:
            raise ValueError(
                _(
                    "A tournament takes at most {most} names, not {count}. Split it in two.",
                    most=MOST_ENTRANTS,
                    count=count,
                )
            )
        Rules(self.seats, self.deal)
        on_time = count - len(self.late_seeds)
        free = set(range(on_time, draw_size(count))) if on_time > draw_size(count) // 2 else set()
        if len(free & set(self.late_seeds)) != len(self.late_seeds):
            raise ValueError("A latecomer takes a place in the draw that was free.")

    @property
    def seats(self) -> int:
        """How many play in each game."""
        return len(self.players) if self.kind == "match" else 2

    @property
    def seeded(self) -> list[str | None]:
        """The player with each seed, and None where a seed is empty."""
        seeds = (*range(len(self.players) - len(self.late_seeds)), *self.late_seeds)
        taken = dict(zip(seeds, self.players, strict=True))
        return [taken.get(seed) for seed in range(draw_size(len(seeds)))]


@dataclass(frozen=True)
class Share:
    """One player's part in a game. `cards` is how many they got rid of. The figures are 0 for an unwatched game."""

    player: str
    dealt: int = 0
    cards: int = 0
    fouls: int = 0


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
    aside: Aside | None = None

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

    @property
    def stands(self) -> bool:
        return self.finished and not self.aside


@dataclass(frozen=True)
class Ruling(Revised):
    """The result of a whole match, entered by hand. It outranks the games, until `winner` is cleared."""

    contest: str
    players: tuple[str, ...]
    winner: str | None
    wins: tuple[int, ...] | None = None
    aside: Aside | None = None

    def __post_init__(self) -> None:
        if self.winner not in (None, *self.players):
            raise ValueError("The winner of a match is one of its players.")
        if self.wins is not None:
            if self.winner is None or len(self.wins) != len(self.players) or min(self.wins) < 0:
                raise ValueError("A score has one number for each player, such as 2-1.")
            best = self.wins[self.players.index(self.winner)]
            if sum(wins >= best for wins in self.wins) > 1:
                raise ValueError("The winner of a match has the most wins.")

    @property
    def stands(self) -> bool:
        return self.winner is not None and not self.aside


@dataclass(frozen=True)
class Withdrawal(Revised):
    """`withdrawn` is false for a player who came back."""

    contest: str
    player: str
    at: str = field(compare=False)
    withdrawn: bool = True

    @property
    def players(self) -> tuple[str, ...]:
        return (self.player,)


@dataclass(frozen=True)
class Rename:
    """A player got another name, or was found to be the same person as another."""

    id: str
    at: str
    old: str
    new: str


Record = Game | Ruling | Withdrawal
Identity = tuple[object, ...]


@dataclass(frozen=True)
class Books:
    """Everything that one laptop knows, or one export holds."""

    contests: Sequence[Contest] = ()
    records: Sequence[Record] = ()
    renames: Sequence[Rename] = ()

    @property
    def facts(self) -> list[Contest | Record]:
        return [*self.contests, *self.records]


def identity(fact: Contest | Record) -> Identity:
    """What two versions of one fact have in common."""
    match fact:
        case Contest():
            return "contest", fact.id
        case Game():
            return "game", fact.id
        case Ruling():
            return "ruling", fact.contest, *sorted(fact.players)
        case Withdrawal():
            return "withdrawal", fact.contest, fact.player


def put_aside(result: Game | Ruling, why: Aside) -> Game | Ruling:
    """The mark is not random, so two laptops that do this to the same version make the same version."""
    return replace(result, aside=why, revisions=(*result.revisions, f"{why}-{len(result.revisions)}"))
