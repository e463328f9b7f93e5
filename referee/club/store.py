"""Facts to rows and back, within one transaction. A row holds a fact as an export does."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any

import msgspec

from referee.club import names
from referee.club.records import (
    Books,
    Contest,
    Fact,
    Game,
    Identity,
    Kind,
    Record,
    Rename,
    Ruling,
    Withdrawal,
    contest_of,
    identity,
)
from referee.club.roster import Roster

_FORMS_REMEMBERED = 2000
_DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    kind.__name__: msgspec.json.Decoder(kind) for kind in (Contest, Game, Ruling, Withdrawal)
}


def as_text(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=lambda message: message[:]).decode()


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.replaced: list[tuple[Fact | None, Fact | None]] = []
        """Each fact that has been written or deleted in this transaction: as it was, and as it became."""
        renames = [msgspec.json.decode(body, type=Rename) for (body,) in db.execute("SELECT body FROM renames")]
        self.roster = Roster(db.execute("SELECT id, name FROM players ORDER BY rowid"), renames)
        self._saved = dict(self.roster.first), set(renames)

    def save_roster(self) -> None:
        first, renames = self._saved
        players = [pair for pair in self.roster.first.items() if first.get(pair[0]) != pair[1]]
        self.db.executemany(
            "INSERT INTO players VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name", players
        )
        for rename in renames - set(self.roster.renames):
            self.db.execute("DELETE FROM renames WHERE id = ?", (rename.id,))
        for rename in set(self.roster.renames) - renames:
            self.db.execute("REPLACE INTO renames VALUES (?, ?)", (rename.id, as_text(rename)))

    def enrol(self, players: Iterable[str]) -> tuple[str, ...]:
        """Checks the names of people who will meet, and gives their ids. Until they play, the spelling is open."""
        ids = []
        for name in names.distinct(players):
            ids.append(player := self.roster.enrol(name))
            if self.roster.name(player) != name and not any(map(in_use, self.involving(name))):
                self.roster.first[player] = name
                self.roster.learn()
        return tuple(ids)

    def books(self) -> Books:
        return Books.of(self._facts("1"), self.roster.renames)

    def contests(self, kind: Kind | None = None, removed: bool = False) -> list[Contest]:
        """The newest first."""
        every: list[Contest] = self._facts("kind = 'Contest'")
        return [each for each in reversed(every) if kind in (None, each.kind) and each.removed == removed]

    def contest(self, contest_id: str | None) -> Contest | None:
        return next(iter(self._facts("kind = 'Contest' AND key = ?", contest_id)), None)

    def game(self, game_id: str) -> Game | None:
        return next(iter(self._facts("kind = 'Game' AND key = ?", game_id)), None)

    def games_since(self, time: str) -> list[Game]:
        return self._facts("kind = 'Game' AND at > ?", time)

    def records(self, contest_id: str) -> list[Record]:
        return self._facts("contest = ? AND kind != 'Contest'", contest_id)

    def involving(self, name: str) -> list[Fact]:
        return [fact for player in self.roster.ids(name) for fact in self._facts("instr(body, ?)", f'"{player}"')]

    def stored(self, fact: Fact) -> Fact | None:
        """The version of this fact that the club has."""
        if isinstance(fact, Contest | Game):
            return self.contest(fact.id) if isinstance(fact, Contest) else self.game(fact.id)
        others = self._facts("contest = ? AND kind = ?", fact.contest, type(fact).__name__)
        return next((other for other in others if identity(other) == identity(fact)), None)

    def revise(self, fact: Fact) -> None:
        """Saves a change made on this machine. Saving the same again does nothing."""
        if (old := self.stored(fact)) != fact:
            about = fact.differences(old) if isinstance(fact, Contest) and isinstance(old, Contest) else ()
            self.put(fact.superseding(old, about=about))

    def put(self, fact: Fact) -> None:
        """Saves a fact just as it is."""
        contest = None if isinstance(fact, Contest) else self.contest(fact.contest)
        fact, old = self.roster.identified(fact, contest.ids if contest else ()), self.stored(fact)
        if old and _key(old) != _key(fact):
            self.db.execute("DELETE FROM facts WHERE kind = ? AND key = ?", _key(old))
        at = next(filter(None, (getattr(fact, name, None) for name in ("created_at", "played_at", "at"))), "")
        self.db.execute(
            "INSERT INTO facts VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (kind, key) DO UPDATE SET contest = excluded.contest, at = excluded.at, body = excluded.body",
            (*_key(fact), contest_of(fact), at, as_text(fact)),
        )
        self._note(old, fact)

    def delete(self, fact: Fact) -> None:
        """No other laptop learns of this, so what was done here is revised instead."""
        self.db.execute("DELETE FROM facts WHERE kind = ? AND key = ?", _key(fact))
        self._note(fact, None)

    def changed(self, since: int = 0) -> dict[Identity, tuple[Fact | None, Fact | None]]:
        """`replaced` from that index on, with each fact once and under the names of today."""
        found: dict[Identity, tuple[Fact | None, Fact | None]] = {}
        for pair in self.replaced[since:]:
            old, new = (each and self.roster.named(each) for each in pair)
            key = identity(next(filter(None, (new, old))))
            found[key] = found.get(key, (old,))[0], new
        return found

    def answer_to(self, form: str) -> str | None:
        """Forms that have had their effect are remembered, so that one sent twice is only answered twice."""
        row = self.db.execute("SELECT answer FROM answered_forms WHERE form = ?", (form,)).fetchone()
        return str(row[0]) if row else None

    def answer(self, form: str, answer: str) -> None:
        newest = self.db.execute("INSERT INTO answered_forms VALUES (?, ?)", (form, answer)).lastrowid
        self.db.execute("DELETE FROM answered_forms WHERE rowid <= ? - ?", (newest, _FORMS_REMEMBERED))

    def held(self) -> list[Books]:
        """The parts of imports that are in conflict with the results here, the oldest first."""
        rows = self.db.execute("SELECT document FROM held_imports ORDER BY rowid")
        return [self.updated(msgspec.json.decode(document, type=Books)) for (document,) in rows]

    def hold(self, held: Iterable[Books]) -> None:
        """These take the place of all that were held."""
        self.db.execute("DELETE FROM held_imports")
        self.db.executemany("INSERT INTO held_imports VALUES (?)", [(as_text(books),) for books in held])

    def named(self, books: Books) -> Books:
        return Books.of(map(self.roster.named, books.facts), books.renames)

    def updated(self, books: Books) -> Books:
        """Another laptop's, under the names of today. A draw loses a name that was found here to be in it twice."""
        facts = books.facts
        for place, contest in enumerate(books.contests):
            if self.roster.doubled(contest.ids) and (ours := self.contest(contest.id)):
                facts[place] = contest.taking(ours, ["draw"])
        draws = {fact.id: fact.ids for fact in facts if isinstance(fact, Contest)}
        kept = (f for f in facts if not (isinstance(f, Withdrawal) and self.is_double(f.ids[0], draws[f.contest])))
        return self.named(Books.of(kept, books.renames))

    def is_double(self, player: str, draw: tuple[str, ...]) -> bool:
        """Whether this id has been taken out of the draw, where its player is under another."""
        return player not in draw and player in self.roster.doubled((*draw, player))

    def _note(self, old: Fact | None, new: Fact | None) -> None:
        self.replaced.append((old, new))
        if isinstance(game := new or old, Game):  # Its record is to be compared with it again, even after a kill.
            self.db.execute("UPDATE links SET size = NULL WHERE game = ?", (game.id,))

    def _facts(self, where: str, *values: object) -> list[Any]:
        rows = self.db.execute(f"SELECT kind, body FROM facts WHERE {where} ORDER BY at, rowid", values)
        return [self.roster.named(_DECODERS[kind].decode(body)) for kind, body in rows]


def in_use(fact: Fact) -> bool:
    """Whether it shows in a bracket or a history of its own accord."""
    if isinstance(fact, Contest):
        return not fact.removed
    return isinstance(fact, Game) and fact.finished and fact.source != "hand"


def _key(fact: Fact) -> tuple[str, str]:
    if isinstance(fact, Contest | Game):
        return type(fact).__name__, fact.id
    return type(fact).__name__, json.dumps([fact.contest, getattr(fact, "id", ""), *sorted(fact.ids)])
