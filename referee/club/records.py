"""The facts that are stored and exported. Scores, brackets and histories are all worked out from these."""

import secrets
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, TypeVar

from msgspec import Meta

from referee.club import names
from referee.game.bracket import draw_size
from referee.game.matches import Length
from referee.game.rules import Rules
from referee.messages import _

FEWEST_ENTRANTS, MOST_ENTRANTS = 4, 256
SHORTEST_GAME_S, _LONGEST_GAME_S = 0.01, 1e7

Id = Annotated[str, Meta(pattern=r"\A[\w-]{1,80}\Z")]
Count = Annotated[int, Meta(ge=0, lt=1_000_000)]
Kind = Literal["match", "tournament"]
Result = Literal["win", "tie", "unfinished", "void"]
Aside = Literal["redrawn", "replaced"]
"""Why a result has stopped counting: its players no longer met, or another account of the match was taken."""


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
    """`ids` say who its players are. Their names follow from those whenever it is read.

    `revisions` gains a mark at every change, so that an import can tell a correction from a conflict.
    """

    ids: tuple[Id, ...] = field(default=(), compare=False)
    revisions: tuple[Id, ...] = field(default=(), compare=False)

    def follows(self, other: "Revised") -> bool:
        """Whether this version was made in full knowledge of the other."""
        return set(other.revisions) <= set(self.revisions)

    def superseding(self, *others: "Revised | None", about: Iterable[str] = ()) -> Self:
        """This content as a new version, which follows all of these. Its mark names the parts that it is `about`."""
        marks = dict.fromkeys(mark for each in (self, *others) if each for mark in each.revisions)
        return replace(self, revisions=(*marks, "-".join([*about, new_id()])))


@dataclass(frozen=True)
class Contest(Revised):
    """A match, with `players` in the order of their seats, or a tournament, with them in the order of the draw.

    `deal` is by seat. `late_seeds` are the places in the draw that the last players have, where that is not their place
    in the list. A removed contest is kept, so that an older export cannot bring it back.
    """

    id: Id
    kind: Kind
    title: str
    created_at: str
    players: tuple[str, ...]
    length: Length
    deal: tuple[Count, ...] | None
    late_seeds: tuple[Annotated[int, Meta(ge=0, lt=MOST_ENTRANTS)], ...] = ()
    removed: bool = False

    def __post_init__(self) -> None:
        check_entrants(self.kind, len(self.players))
        Rules(self.seats, self.deal)
        if self.late_seeds:
            seeded = self.seeded if len(self.late_seeds) <= len(self.players) else [None, None]
            if None in seeded[: len(seeded) // 2] or len(seeded) - seeded.count(None) != len(self.players):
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
        return [taken.get(seed) for seed in range(draw_size(max(seeds) + 1))]

    def differences(self, other: "Contest") -> list[str]:
        return [part for part, of in PARTS.items() if any(getattr(self, f) != getattr(other, f) for f in of)]

    def taking(self, other: "Contest", parts: Iterable[str]) -> "Contest":
        fields = {name: getattr(other, name) for part in parts for name in PARTS[part]}
        return replace(self, **fields, ids=other.ids if "players" in fields else self.ids)


PARTS = {"title": ("title",), "deal": ("deal",), "draw": ("players", "late_seeds"), "removed": ("removed",)}
"""The parts of a contest that two laptops can change without getting in each other's way."""


def check_entrants(kind: Kind, count: int) -> None:
    if kind == "match" and count not in (2, 3):
        raise ValueError(
            _("A match has two or three players, not {count}. Four or more play a tournament.", count=count)
        )
    if kind == "tournament" and count < FEWEST_ENTRANTS:
        raise ValueError(
            _("A tournament needs at least four names, not {count}. Two or three players play a match.", count=count)
        )
    if count > MOST_ENTRANTS:
        raise ValueError(
            _("A tournament takes at most {most} names, not {count}. Split it in two.", most=MOST_ENTRANTS, count=count)
        )


@dataclass(frozen=True)
class Share:
    """One player's part in a game. `cards` is how many they got rid of. The figures are 0 for an unwatched game."""

    player: str
    dealt: Count = 0
    cards: Count = 0
    fouls: Count = 0


@dataclass(frozen=True, kw_only=True)
class Counting(Revised):
    """For a result that is `aside`, `account` has the ids of all that counted in its match until then."""

    aside: Aside | None = None
    account: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Game(Counting):
    """A refereed game has its record's id, and all here but `contest` and `aside` is derived from that record.

    `call` is the result before any ruling under Club. One that is `waiting` counts nowhere until it is confirmed.
    """

    id: Id
    played_at: str = field(compare=False)
    contest: Id | None
    shares: tuple[Share, ...]
    result: Result
    winner: str | None = None
    certain: bool = True
    seconds: float = 0.0
    source: Literal["live", "recording", "hand"] = "hand"
    call: str = ""
    waiting: bool = False

    def __post_init__(self) -> None:
        if len(self.shares) not in (2, 3):
            raise ValueError(f"A game has two or three players, not {len(self.shares)}.")
        if self.winner not in (self.players if self.result == "win" else (None,)):
            raise ValueError("A game that was won has one of its players as the winner, and no other game has one.")
        if self.seconds and not SHORTEST_GAME_S <= self.seconds <= _LONGEST_GAME_S:
            raise ValueError(f"{self.seconds} is not the length of a game in seconds.")

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(share.player for share in self.shares)

    @property
    def corrected(self) -> bool:
        return self.call not in ("", call_of(self.result, self.winner))

    @property
    def retracted(self) -> bool:
        """Its entry was undone. It is on file only so that other laptops learn of that."""
        return self.result == "unfinished" and not self.call

    def retraction(self) -> "Game":
        return replace(self, result="unfinished", winner=None, call="", waiting=False, aside=None)

    @property
    def finished(self) -> bool:
        return self.result in ("win", "tie") and not self.waiting

    @property
    def stands(self) -> bool:
        return self.finished and not self.aside


@dataclass(frozen=True)
class Ruling(Counting):
    """The result of a whole match, entered by hand. It outranks the games, until `winner` is cleared.

    Only an earlier one, which is kept aside, has an `id`.
    """

    contest: Id
    players: tuple[str, ...]
    winner: str | None
    wins: tuple[Count, ...] | None = None
    at: str | None = field(default=None, compare=False)
    id: str = ""

    def __post_init__(self) -> None:
        if self.winner not in (None, *self.players):
            raise ValueError("The winner of a match is one of its players.")
        if self.wins is not None:
            if self.winner is None or len(self.wins) != len(self.players):
                raise ValueError("A score has one number for each player, such as 2-1.")
            best = self.wins[self.players.index(self.winner)]
            if sum(wins >= best for wins in self.wins) > 1:
                raise ValueError("The winner of a match has the most wins.")

    @property
    def finished(self) -> bool:
        return self.winner is not None

    @property
    def stands(self) -> bool:
        return self.finished and not self.aside


@dataclass(frozen=True)
class Withdrawal(Revised):
    """`withdrawn` is false for a player who came back."""

    contest: Id
    player: str
    at: str = field(compare=False)
    withdrawn: bool = True

    @property
    def players(self) -> tuple[str, ...]:
        return (self.player,)


@dataclass(frozen=True)
class Rename:
    """The players with these `ids` got a new name. In a `merge`, another had it already."""

    id: Id
    at: str
    old: str
    new: str
    ids: tuple[Id, ...] = ()
    merge: bool = False


Record = Game | Ruling | Withdrawal
Fact = Contest | Record
AnyFact = TypeVar("AnyFact", bound=Fact)
Identity = tuple[object, ...]


@dataclass(frozen=True)
class Books:
    """Everything that one laptop knows, or one export holds."""

    contests: Sequence[Contest] = ()
    games: Sequence[Game] = ()
    rulings: Sequence[Ruling] = ()
    withdrawals: Sequence[Withdrawal] = ()
    renames: Sequence[Rename] = ()

    @classmethod
    def of(cls, facts: Iterable[Fact], renames: Iterable[Rename] = ()) -> "Books":
        kinds: dict[type, list[Any]] = {kind: [] for kind in (Contest, Game, Ruling, Withdrawal, Rename)}
        for each in (*facts, *renames):
            kinds[type(each)].append(each)
        return cls(*kinds.values())

    @property
    def records(self) -> list[Record]:
        return [*self.games, *self.rulings, *self.withdrawals]

    @property
    def facts(self) -> list[Fact]:
        return [*self.contests, *self.records]


def identity(fact: Fact) -> Identity:
    """What two versions of one fact have in common."""
    match fact:
        case Contest():
            return "contest", fact.id
        case Game():
            return "game", fact.id
        case Ruling():
            return "ruling", fact.contest, fact.id, *sorted(fact.players)
        case Withdrawal():
            return "withdrawal", fact.contest, fact.player


def contest_of(fact: Fact) -> str | None:
    return fact.id if isinstance(fact, Contest) else fact.contest


def with_players(fact: AnyFact, players: Sequence[str]) -> AnyFact:
    """With these names in the places of its own."""
    if (players := tuple(players)) == fact.players:
        return fact
    new = dict(zip(fact.players, players, strict=True))
    changes: dict[str, object] = {"players": players}
    if isinstance(fact, Contest) and names.key(fact.title) == names.key(usual_match_title(fact.players)):
        changes["title"] = usual_match_title(players)
    elif isinstance(fact, Withdrawal):
        changes = {"player": players[0]}
    elif isinstance(fact, Game):
        calls = {call_of("win", old): call_of("win", name) for old, name in new.items()}
        shares = tuple(replace(share, player=new[share.player]) for share in fact.shares)
        changes = {"shares": shares, "call": calls.get(fact.call, fact.call)}
    if isinstance(fact, Game | Ruling):
        changes["winner"] = fact.winner and new[fact.winner]
    return replace(fact, **changes)  # type: ignore[arg-type, return-value]


def put_aside(result: Game | Ruling, why: Aside, among: Iterable[Record]) -> Game | Ruling:
    """`among` are the records that it counted with.

    The mark is not random, so two laptops that do this to the same version make the same version.
    """
    fellows = (each for each in among if not isinstance(each, Withdrawal) and set(each.players) == set(result.players))
    account = tuple(sorted(each.id for each in fellows if each.stands))
    mark = f"{why}-{len(result.revisions)}-{zlib.crc32(repr(account).encode()):x}"
    return replace(result, aside=why, account=account, revisions=(*result.revisions, mark))
