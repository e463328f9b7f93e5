"""The file that carries results from one machine to another."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from referee.club import names
from referee.club.records import (
    Books,
    Contest,
    Fact,
    Game,
    Rename,
    Ruling,
    Withdrawal,
    identity,
    with_players,
)
from referee.club.roster import Roster, with_ids
from referee.errors import RefereeError
from referee.files import read_document, write_document
from referee.messages import _

VERSION = 3
_KIND = "club"
_LISTS = {"contests": Contest, "games": Game, "rulings": Ruling, "withdrawals": Withdrawal, "renames": Rename}


def write(path: Path, books: Books) -> None:
    """Replaces an earlier export, and nothing else."""
    if path.exists() and (path.is_dir() or path.stat().st_size):
        try:
            read_document(path, _KIND, VERSION)
        except RefereeError:
            raise RefereeError(f"{path} is already there, and is not an export. Choose another name.") from None
    write_document(path, _KIND, VERSION, msgspec.to_builtins(books))


def read(path: Path, shown_as: str = "") -> Books:
    """Checks the whole file, of any version. `shown_as` is the name that people know an uploaded one by."""
    try:
        document = read_document(path, _KIND, VERSION)
    except RefereeError as error:
        if shown_as:
            raise RefereeError(
                _("{file} is not an export of results, or comes from a newer referee. Export it again.", file=shown_as)
            ) from error
        raise
    has_ids, found = document["version"] >= 3, dict[object, Any]()
    for name, kind in _LISTS.items():
        before = len(found)
        try:
            for entry in msgspec.convert(document.get(name, [] if kind is Rename else None), list):
                entry = _tidy(msgspec.convert(entry, kind))
                key = entry.id if isinstance(entry, Rename) else identity(entry)
                if key in found:
                    raise ValueError("it is there twice.")
                if not isinstance(entry, Rename):
                    _check(entry, found.get(("contest", getattr(entry, "contest", None))), has_ids)
                found[key] = entry
        except (ValueError, OverflowError, OSError, msgspec.ValidationError, RefereeError) as error:
            raise RefereeError(
                _(
                    "{file} is damaged at {section}, entry {number}: {cause}. Export it again.",
                    file=shown_as or str(path),
                    section=name,
                    number=len(found) - before + 1,
                    cause=str(error)[:200].rstrip("."),
                )
            ) from error
    books = Books.of(found.values())
    return books if has_ids else with_ids(books, Roster())


def _tidy(entry: Any) -> Any:
    """With its names and times as they are kept."""
    msgspec.json.encode(entry)  # Half of a surrogate pair is valid JSON, but cannot be stored.
    times = {name: getattr(entry, name, None) for name in ("at", "created_at", "played_at")}
    entry = replace(entry, **{name: _time(time) for name, time in times.items() if time is not None})
    if isinstance(entry, Rename):
        return replace(entry, old=names.clean(entry.old), new=names.clean(entry.new))
    entry = with_players(entry, names.distinct(entry.players))
    return replace(entry, title=names.clean_title(entry.title)) if isinstance(entry, Contest) else entry


def _check(fact: Fact, contest: Contest | None, has_ids: bool) -> None:
    """A result that no longer stands may name a latecomer who is not in the draw that was agreed on."""
    if has_ids and not len(fact.players) == len(fact.ids) == len(set(fact.ids)):
        raise ValueError("it needs a different id for each of its players.")
    if isinstance(fact, Contest) or fact.contest is None:
        return
    if contest is None:
        raise ValueError("its match or tournament is not in the file.")
    if isinstance(fact, Withdrawal):
        return
    if len(fact.players) != contest.seats:
        raise ValueError("it has the wrong number of players.")
    if fact.stands and not contest.removed and not all(names.find(name, contest.players) for name in fact.players):
        raise ValueError("its match or tournament has other players.")


def _time(text: str) -> str:
    time = datetime.fromisoformat(text).astimezone(UTC)
    if not 1970 <= time.year < 3000:
        raise ValueError(f"{text} is not a likely date.")
    return time.isoformat(timespec="microseconds")
