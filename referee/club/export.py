"""The file that carries results from one machine to another."""

import math
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar, get_args

from referee.club import names
from referee.club.records import Contest, Game, Kind, Record, Result, Ruling, Share, Source, Withdrawal, identity
from referee.club.store import Store
from referee.errors import RefereeError
from referee.files import read_document, write_document
from referee.game.matches import Length

VERSION = 1
_KIND = "club"
T = TypeVar("T")


@dataclass(frozen=True)
class Export:
    contests: list[Contest]
    records: list[Record]

    @property
    def games(self) -> list[Game]:
        return [record for record in self.records if isinstance(record, Game)]


def gather(store: Store) -> Export:
    contests = store.contests()[::-1]
    by_hand = [each for contest in contests for each in store.by_hand(contest.id)]
    return Export(contests, [*store.games(), *by_hand])


def write(path: Path, export: Export) -> None:
    """Replaces an earlier export, and nothing else."""
    if path.exists() and (path.is_dir() or path.stat().st_size):
        try:
            read_document(path, _KIND, VERSION)
        except RefereeError:
            raise RefereeError(f"{path} is already there, and is not an export. Choose another name.") from None
    body = {
        "contests": [asdict(contest) for contest in export.contests],
        "games": [asdict(game) for game in export.games],
        "rulings": [asdict(each) for each in export.records if isinstance(each, Ruling)],
        "withdrawals": [asdict(each) for each in export.records if isinstance(each, Withdrawal)],
    }
    write_document(path, _KIND, VERSION, body)


def read(path: Path, known: list[str]) -> Export:
    """Checks the whole file. Names come back spelt as in `known`, where they are among them."""
    document = read_document(path, _KIND, VERSION)
    reader = _Reader(known)

    def section(name: str, parse: Callable[[dict[str, Any]], T]) -> list[T]:
        parsed: list[T] = []
        try:
            for entry in _of(list, document[name]):
                parsed.append(parse(_of(dict, entry)))
        except (KeyError, ValueError, OverflowError, RefereeError) as error:
            cause = f"{error} is missing." if isinstance(error, KeyError) else str(error)
            raise RefereeError(
                f"{path} is damaged at {name}, entry {len(parsed) + 1}: {cause} Export it again."
            ) from error
        return parsed

    contests = section("contests", reader.contest)
    games, rulings = section("games", reader.game), section("rulings", reader.ruling)
    return Export(contests, [*games, *rulings, *section("withdrawals", reader.withdrawal)])


class _Reader:
    def __init__(self, known: list[str]) -> None:
        self._spellings = {names.key(name): name for name in known}
        self._contests: dict[str, Contest] = {}
        self._seen: set[tuple[object, ...]] = set()

    def contest(self, entry: dict[str, Any]) -> Contest:
        length = _of(dict, entry["length"])
        contest = Contest(
            _mark(entry["id"]),
            _among(Kind, entry["kind"]),
            names.clean(_of(str, entry["title"]), "The title", names.LONGEST_TITLE),
            _time(entry["created_at"]),
            self._players(entry["players"]),
            Length(length["kind"], _count(length["games"])),
            _counts(entry["deal"]),
        )
        self._once(("contest", contest.id))
        self._contests[contest.id] = contest
        return contest

    def game(self, entry: dict[str, Any]) -> Game:
        shares = [_of(dict, share) for share in _of(list, entry["shares"])]
        players = self._players([share["player"] for share in shares])
        figures = [[_count(share[figure]) for figure in ("dealt", "cards", "fouls")] for share in shares]
        seconds = entry["seconds"]
        if type(seconds) not in (int, float) or not 0 <= seconds < math.inf:
            raise ValueError(f"{_short(seconds)} is not a number of seconds.")
        game = Game(
            _text(entry["id"]),
            _time(entry["played_at"]),
            None if entry["contest"] is None else self._met_in(entry["contest"], players),
            tuple(Share(player, *numbers) for player, numbers in zip(players, figures, strict=True)),
            _among(Result, entry["result"]),
            self._winner(entry["winner"]),
            _of(bool, entry["certain"]),
            float(seconds),
            _among(Source, entry["source"]),
            _text(entry["call"]),
            revisions=_marks(entry["revisions"]),
        )
        self._once(identity(game))
        return game

    def ruling(self, entry: dict[str, Any]) -> Ruling:
        players = self._players(entry["players"])
        contest, winner = self._met_in(entry["contest"], players), self._winner(entry["winner"])
        ruling = Ruling(contest, players, winner, _counts(entry["wins"]), revisions=_marks(entry["revisions"]))
        self._once(identity(ruling))
        return ruling

    def withdrawal(self, entry: dict[str, Any]) -> Withdrawal:
        (player,) = self._players([entry["player"]])
        contest, gone = self._entered(entry["contest"], (player,)).id, _of(bool, entry["withdrawn"])
        withdrawal = Withdrawal(contest, player, _time(entry["at"]), gone, revisions=_marks(entry["revisions"]))
        self._once(identity(withdrawal))
        return withdrawal

    def _players(self, value: Any) -> tuple[str, ...]:
        cleaned = names.distinct(_of(str, name) for name in _of(list, value))
        return tuple(self._spellings.setdefault(names.key(name), name) for name in cleaned)

    def _winner(self, value: Any) -> str | None:
        return None if value is None else self._players([value])[0]

    def _entered(self, contest_id: Any, players: tuple[str, ...]) -> Contest:
        contest = self._contests.get(_of(str, contest_id))
        if contest is None or not set(players) <= set(contest.players):
            raise ValueError("its match or tournament is not in the file, or has other players.")
        return contest

    def _met_in(self, contest_id: Any, players: tuple[str, ...]) -> str:
        contest = self._entered(contest_id, players)
        if len(players) != (len(contest.players) if contest.kind == "match" else 2):
            raise ValueError("it has the wrong number of players.")
        return contest.id

    def _once(self, what: tuple[object, ...]) -> None:
        if what in self._seen:
            raise ValueError("it is there twice.")
        self._seen.add(what)


def _short(value: Any) -> str:
    return repr(value)[:40]


def _of(kind: type[T], value: Any) -> T:
    if type(value) is not kind:
        raise ValueError(f"{_short(value)} is the wrong kind of value.")
    return value


def _among(choices: Any, value: Any) -> Any:
    if value not in get_args(choices):
        raise ValueError(f"{_short(value)} is not one of {', '.join(get_args(choices))}.")
    return value


def _text(value: Any) -> str:
    _of(str, value).encode()  # Half of a surrogate pair is valid JSON, but cannot be stored.
    return str(value)


def _count(value: Any) -> int:
    if not 0 <= _of(int, value) < 1_000_000:
        raise ValueError(f"{_short(value)} is not a count.")
    return int(value)


def _counts(value: Any) -> tuple[int, ...] | None:
    return None if value is None else tuple(map(_count, _of(list, value)))


def _mark(value: Any) -> str:
    if not re.fullmatch(r"[0-9A-Za-z-]{1,64}", _of(str, value)):
        raise ValueError(f"{_short(value)} is not an id.")
    return str(value)


def _marks(value: Any) -> tuple[str, ...]:
    if not _of(list, value):
        raise ValueError("it has no revisions.")
    return tuple(map(_mark, value))


def _time(value: Any) -> str:
    try:
        time = datetime.fromisoformat(_of(str, value)).astimezone(UTC)
    except (ValueError, OSError):
        raise ValueError(f"{_short(value)} is not a date and time.") from None
    if not 1970 <= time.year < 3000:
        raise ValueError(f"{_short(value)} is not a likely date.")
    return time.isoformat(timespec="microseconds")
