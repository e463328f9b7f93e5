"""The file that carries results from one machine to another."""

import re
from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar, get_args

from referee.club import names
from referee.club.records import (
    Aside,
    Books,
    Contest,
    Game,
    Kind,
    Record,
    Rename,
    Result,
    Ruling,
    Share,
    Source,
    Withdrawal,
    identity,
)
from referee.errors import RefereeError
from referee.files import read_document, write_document
from referee.game.matches import Length
from referee.messages import _

VERSION = 2
_KIND = "club"
_ADDED_IN_2: dict[str, dict[str, Any]] = {
    "contests": {"late_seeds": [], "removed": False, "revisions": []},
    "games": {"aside": None},
    "rulings": {"aside": None},
}
_SHORTEST_GAME_S, _LONGEST_GAME_S = 0.01, 1e7
T = TypeVar("T")


def write(path: Path, books: Books) -> None:
    """Replaces an earlier export, and nothing else."""
    if path.exists() and (path.is_dir() or path.stat().st_size):
        try:
            read_document(path, _KIND, VERSION)
        except RefereeError:
            raise RefereeError(f"{path} is already there, and is not an export. Choose another name.") from None
    write_document(path, _KIND, VERSION, to_json(books))


def read(path: Path, shown_as: str = "") -> Books:
    """Checks the whole file. `shown_as` is the name that people know an uploaded one by."""
    try:
        document = read_document(path, _KIND, VERSION)
    except RefereeError as error:
        if shown_as:
            raise RefereeError(
                _("{file} is not an export of results, or comes from a newer referee. Export it again.", file=shown_as)
            ) from error
        raise
    return from_json(document, shown_as or str(path))


def to_json(books: Books) -> dict[str, Any]:
    return {
        "version": VERSION,
        "contests": [asdict(contest) for contest in books.contests],
        "games": [asdict(each) for each in books.records if isinstance(each, Game)],
        "rulings": [asdict(each) for each in books.records if isinstance(each, Ruling)],
        "withdrawals": [asdict(each) for each in books.records if isinstance(each, Withdrawal)],
        "renames": [asdict(rename) for rename in books.renames],
    }


def from_json(document: dict[str, Any], file: str) -> Books:
    reader, first_version = _Reader(), document["version"] == 1

    def section(name: str, parse: Callable[[dict[str, Any]], T]) -> list[T]:
        parsed: list[T] = []
        try:
            for entry in _of(list, document[name]):
                parsed.append(parse(_of(dict, entry) | (_ADDED_IN_2.get(name, {}) if first_version else {})))
        except (KeyError, ValueError, OverflowError, RefereeError) as error:
            cause = f"{error} is missing." if isinstance(error, KeyError) else str(error)
            raise RefereeError(
                _(
                    "{file} is damaged at {section}, entry {number}: {cause} Export it again.",
                    file=file,
                    section=name,
                    number=len(parsed) + 1,
                    cause=cause,
                )
            ) from error
        return parsed

    contests = section("contests", reader.contest)
    records: list[Record] = [*section("games", reader.game), *section("rulings", reader.ruling)]
    records += section("withdrawals", reader.withdrawal)
    return Books(contests, records, [] if first_version else section("renames", reader.rename))


class _Reader:
    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}
        self._contests: dict[str, Contest] = {}
        self._seen: set[tuple[object, ...]] = set()

    def contest(self, entry: dict[str, Any]) -> Contest:
        length = _of(dict, entry["length"])
        contest = Contest(
            _mark(entry["id"]),
            _among(Kind, entry["kind"]),
            names.clean_title(_of(str, entry["title"])),
            _time(entry["created_at"]),
            self._players(entry["players"]),
            Length(length["kind"], _count(length["games"])),
            _counts(entry["deal"]),
            tuple(map(_count, _of(list, entry["late_seeds"]))),
            _of(bool, entry["removed"]),
            revisions=tuple(map(_mark, _of(list, entry["revisions"]))),
        )
        self._once(("contest", contest.id))
        self._contests[contest.id] = contest
        return contest

    def game(self, entry: dict[str, Any]) -> Game:
        shares = [_of(dict, share) for share in _of(list, entry["shares"])]
        players = self._players([share["player"] for share in shares])
        figures = [[_count(share[figure]) for figure in ("dealt", "cards", "fouls")] for share in shares]
        seconds = entry["seconds"]
        if type(seconds) not in (int, float) or not (seconds == 0 or _SHORTEST_GAME_S <= seconds <= _LONGEST_GAME_S):
            raise ValueError(f"{_short(seconds)} is not the length of a game in seconds.")
        game = Game(
            _text(entry["id"]),
            _time(entry["played_at"]),
            None if entry["contest"] is None else _mark(entry["contest"]),
            tuple(Share(player, *numbers) for player, numbers in zip(players, figures, strict=True)),
            _among(Result, entry["result"]),
            self._winner(entry["winner"]),
            _of(bool, entry["certain"]),
            float(seconds),
            _among(Source, entry["source"]),
            _text(entry["call"]),
            _aside(entry["aside"]),
            revisions=_marks(entry["revisions"]),
        )
        self._check(game)
        return game

    def ruling(self, entry: dict[str, Any]) -> Ruling:
        ruling = Ruling(
            _mark(entry["contest"]),
            self._players(entry["players"]),
            self._winner(entry["winner"]),
            _counts(entry["wins"]),
            _aside(entry["aside"]),
            revisions=_marks(entry["revisions"]),
        )
        self._check(ruling)
        return ruling

    def withdrawal(self, entry: dict[str, Any]) -> Withdrawal:
        (player,) = self._players([entry["player"]])
        contest, gone = self._contest(entry["contest"]).id, _of(bool, entry["withdrawn"])
        withdrawal = Withdrawal(contest, player, _time(entry["at"]), gone, revisions=_marks(entry["revisions"]))
        self._once(identity(withdrawal))
        return withdrawal

    def rename(self, entry: dict[str, Any]) -> Rename:
        old, new = (names.clean(_of(str, entry[field])) for field in ("old", "new"))
        rename = Rename(_mark(entry["id"]), _time(entry["at"]), old, new)
        self._once(("rename", rename.id))
        return rename

    def _players(self, value: Any) -> tuple[str, ...]:
        cleaned = names.distinct(_of(str, name) for name in _of(list, value))
        return tuple(self._spellings.setdefault(names.key(name), name) for name in cleaned)

    def _winner(self, value: Any) -> str | None:
        return None if value is None else self._players([value])[0]

    def _contest(self, contest_id: Any) -> Contest:
        if (contest := self._contests.get(_of(str, contest_id))) is None:
            raise ValueError("its match or tournament is not in the file.")
        return contest

    def _check(self, result: Game | Ruling) -> None:
        """One that no longer stands may name a latecomer who is not in the draw that was agreed on."""
        self._once(identity(result))
        if result.contest is not None:
            contest = self._contest(result.contest)
            if len(result.players) != contest.seats:
                raise ValueError("it has the wrong number of players.")
            if result.stands and not set(result.players) <= set(contest.players):
                raise ValueError("its match or tournament has other players.")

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


def _aside(value: Any) -> Aside | None:
    return None if value is None else _among(Aside, value)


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
