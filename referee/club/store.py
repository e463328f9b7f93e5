"""Records to rows and back, within one transaction. Rows hold a name's key, and records its latest spelling."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import astuple
from itertools import groupby, permutations, zip_longest
from typing import Any

from referee.club import names
from referee.club.records import Books, Contest, Game, Kind, Record, Rename, Ruling, Share, Withdrawal, identity
from referee.game.matches import Length


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._names: dict[str, str] = dict(db.execute("SELECT key, name FROM players"))

    def players(self) -> list[str]:
        return [self._names[key] for key in sorted(self._names)]

    def enrol(self, players: Iterable[str]) -> tuple[str, ...]:
        """Checks the names of people who will meet, and gives them as the club spells them."""
        keys = []
        for name in names.distinct(players):
            keys.append(key := names.key(name))
            if key not in self._names or (self._names[key] != name and not self._has_played(key)):
                self.spell(name)
        return tuple(self._names[key] for key in keys)

    def spell(self, name: str) -> None:
        """Adds a player, or changes the case or spacing of their name."""
        self._names[names.key(name)] = name
        self._upsert("players", "key", key=names.key(name), name=name)

    def forget(self, name: str) -> None:
        """For a player whom no record names any more."""
        self.db.execute("DELETE FROM players WHERE key = ?", (names.key(name),))
        self._names.pop(names.key(name), None)

    def books(self) -> Books:
        contests = self._contests("1")[::-1]
        by_hand = [each for contest in contests for each in self.by_hand(contest.id)]
        return Books(contests, [*self.games(), *by_hand], self.renames())

    def contests(self, kind: Kind | None = None, removed: bool = False) -> list[Contest]:
        """The newest first."""
        return self._contests("? IN (kind, '') AND removed = ?", kind or "", removed)

    def contest(self, contest_id: str) -> Contest | None:
        return next(iter(self._contests("id = ?", contest_id)), None)

    def renames(self) -> list[Rename]:
        """In the order in which they were made or learnt of here."""
        return [Rename(*row) for row in self.db.execute("SELECT id, at, old, new FROM renames ORDER BY rowid")]

    def add_rename(self, rename: Rename) -> None:
        self.db.execute("INSERT INTO renames VALUES (?, ?, ?, ?)", astuple(rename))

    def games(self, player: str | None = None) -> list[Game]:
        """The oldest first."""
        if player is None:
            return self._games("1")
        return self._games("id IN (SELECT game FROM shares WHERE player = ?)", names.key(player))

    def game(self, game_id: str) -> Game | None:
        return next(iter(self._games("id = ?", game_id)), None)

    def records(self, contest_id: str) -> list[Record]:
        return [*self._games("contest = ?", contest_id), *self.by_hand(contest_id)]

    def by_hand(self, contest_id: str) -> list[Record]:
        """A contest's rulings and withdrawals."""
        records: list[Record] = []
        query = "SELECT players, winner, wins, aside, revisions FROM rulings WHERE contest = ? ORDER BY players"
        for keys, winner, wins, aside, marks in self.db.execute(query, (contest_id,)):
            players = tuple(self._names[key] for key in json.loads(keys))
            wins = tuple(json.loads(wins)) if wins else None
            winner = self._names.get(winner)
            records.append(Ruling(contest_id, players, winner, wins, aside, revisions=tuple(marks.split())))
        query = "SELECT player, at, withdrawn, revisions FROM withdrawals WHERE contest = ? ORDER BY at, rowid"
        for key, at, gone, marks in self.db.execute(query, (contest_id,)):
            records.append(Withdrawal(contest_id, self._names[key], at, bool(gone), revisions=tuple(marks.split())))
        return records

    def stored(self, fact: Contest | Record) -> Contest | Record | None:
        """The version of this fact that the club has."""
        if isinstance(fact, Contest):
            return self.contest(fact.id)
        if isinstance(fact, Game):
            return self.game(fact.id)
        return next((other for other in self.by_hand(fact.contest) if identity(other) == identity(fact)), None)

    def revise(self, fact: Contest | Record) -> None:
        """Saves a change made on this machine. Saving the same again does nothing."""
        if (old := self.stored(fact)) != fact:
            self.put(fact.superseding(old))

    def put(self, fact: Contest | Record) -> None:
        """Saves a fact just as it is."""
        for name in fact.players:
            if names.key(name) not in self._names:
                self.spell(name)
        row: dict[str, Any] = {"revisions": " ".join(fact.revisions)}
        if isinstance(fact, Contest):
            self._put_contest(fact, row)
            return
        row["contest"] = fact.contest
        if isinstance(fact, Withdrawal):
            row |= {"player": names.key(fact.player), "at": fact.at, "withdrawn": fact.withdrawn}
            self._upsert("withdrawals", "contest, player", **row)
            return
        row |= {"winner": fact.winner and names.key(fact.winner), "aside": fact.aside}
        if isinstance(fact, Ruling):
            self.delete(fact)
            wins = fact.wins and json.dumps(fact.wins)
            self._upsert("rulings", "contest, players", players=_keys(fact.players), wins=wins, **row)
            return
        plain = ("id", "played_at", "result", "certain", "seconds", "source", "call")
        self._upsert("games", "id", **row, **{column: getattr(fact, column) for column in plain})
        self.db.execute("DELETE FROM shares WHERE game = ?", (fact.id,))
        for place, share in enumerate(fact.shares):
            values = fact.id, place, names.key(share.player), share.dealt, share.cards, share.fouls
            self.db.execute("INSERT INTO shares VALUES (?, ?, ?, ?, ?, ?)", values)

    def delete(self, record: Ruling | Withdrawal) -> None:
        """Only to store it again under other names, or with them in another order."""
        if isinstance(record, Withdrawal):
            where = record.contest, names.key(record.player)
            self.db.execute("DELETE FROM withdrawals WHERE contest = ? AND player = ?", where)
            return
        for order in permutations(record.players):
            self.db.execute("DELETE FROM rulings WHERE contest = ? AND players = ?", (record.contest, _keys(order)))

    def _put_contest(self, contest: Contest, row: dict[str, Any]) -> None:
        row |= {column: getattr(contest, column) for column in ("id", "kind", "title", "created_at", "removed")}
        row |= {"length_kind": contest.length.kind, "length_games": contest.length.games}
        self._upsert("contests", "id", late_seeds=json.dumps(contest.late_seeds), **row)
        self.db.execute("DELETE FROM entrants WHERE contest = ?", (contest.id,))
        for place, (name, dealt) in enumerate(zip_longest(contest.players, contest.deal or ())):
            self.db.execute("INSERT INTO entrants VALUES (?, ?, ?, ?)", (contest.id, place, names.key(name), dealt))

    def _has_played(self, key: str) -> bool:
        query = (
            "SELECT 1 FROM shares WHERE player = :key UNION ALL"
            " SELECT 1 FROM entrants JOIN contests ON contest = id WHERE player = :key AND NOT removed"
        )
        return self.db.execute(query, {"key": key}).fetchone() is not None

    def _upsert(self, table: str, unique: str, /, **row: Any) -> None:
        changes = ", ".join(f"{column} = excluded.{column}" for column in row)
        self.db.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
            f" ON CONFLICT ({unique}) DO UPDATE SET {changes}",
            tuple(row.values()),
        )

    def _contests(self, where: str, *values: object) -> list[Contest]:
        rows = self.db.execute(
            "SELECT id, kind, title, created_at, length_kind, length_games, late_seeds, removed, revisions,"
            f" player, dealt FROM contests JOIN entrants ON contest = id WHERE {where}"
            " ORDER BY created_at DESC, contests.rowid DESC, place",
            values,
        )
        contests = []
        for head, group in groupby(rows, lambda row: row[:9]):
            contest_id, kind, title, created_at, length_kind, games, late_seeds, removed, marks = head
            keys, deal = zip(*(row[9:] for row in group), strict=True)
            players = tuple(self._names[key] for key in keys)
            rules = Length(length_kind, games), tuple(filter(None, deal)) or None
            since = tuple(json.loads(late_seeds)), bool(removed)
            contests.append(
                Contest(contest_id, kind, title, created_at, players, *rules, *since, revisions=tuple(marks.split()))
            )
        return contests

    def _games(self, where: str, *values: str) -> list[Game]:
        rows = self.db.execute(
            "SELECT id, played_at, contest, result, winner, certain, seconds, source, call, aside, revisions,"
            " player, dealt, cards, fouls FROM games"
            f" JOIN shares ON game = id WHERE {where} ORDER BY played_at, games.rowid, place",
            values,
        )
        games = []
        for head, group in groupby(rows, lambda row: row[:11]):
            game_id, played_at, contest, result, winner, certain, seconds, source, call, aside, marks = head
            shares = tuple(Share(self._names[row[11]], *row[12:]) for row in group)
            outcome = result, self._names.get(winner), bool(certain), seconds, source, call, aside
            games.append(Game(game_id, played_at, contest, shares, *outcome, revisions=tuple(marks.split())))
        return games


def _keys(players: Iterable[str]) -> str:
    return json.dumps([names.key(name) for name in players])
