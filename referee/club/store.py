"""Records to rows and back, within one transaction. Rows hold a name's key, and records its latest spelling."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any

from referee.club import names
from referee.club.records import Contest, Game, Kind, Record, Ruling, Share, Withdrawal, identity, new_id
from referee.game.matches import Length


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._names: dict[str, str] = dict(db.execute("SELECT key, name FROM players"))

    def players(self) -> list[str]:
        return [self._names[key] for key in sorted(self._names)]

    def enrol(self, players: Iterable[str], respell: bool = True) -> tuple[str, ...]:
        """Checks the names of people who will meet, and gives them as the club now spells them."""
        keys = []
        for name in names.distinct(players):
            keys.append(key := names.key(name))
            if key not in self._names or (respell and self._names[key] != name):
                self._names[key] = name
                self._upsert("players", "key", key=key, name=name)
        return tuple(self._names[key] for key in keys)

    def contests(self, kind: Kind | None = None) -> list[Contest]:
        """The newest first."""
        return self._contests("? IN (kind, '')", kind or "")

    def contest(self, contest_id: str) -> Contest | None:
        return next(iter(self._contests("id = ?", contest_id)), None)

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
        query = "SELECT players, winner, wins, revisions FROM rulings WHERE contest = ? ORDER BY players"
        for keys, winner, wins, marks in self.db.execute(query, (contest_id,)):
            players = tuple(self._names[key] for key in json.loads(keys))
            wins = tuple(json.loads(wins)) if wins else None
            records.append(Ruling(contest_id, players, self._names.get(winner), wins, revisions=tuple(marks.split())))
        query = "SELECT player, at, withdrawn, revisions FROM withdrawals WHERE contest = ? ORDER BY at, rowid"
        for key, at, gone, marks in self.db.execute(query, (contest_id,)):
            records.append(Withdrawal(contest_id, self._names[key], at, bool(gone), revisions=tuple(marks.split())))
        return records

    def stored(self, record: Record) -> Record | None:
        """The version of this record that the club has."""
        if isinstance(record, Game):
            return self.game(record.id)
        return next((other for other in self.by_hand(record.contest) if identity(other) == identity(record)), None)

    def add(self, contest: Contest) -> None:
        row = contest.id, contest.kind, contest.title, contest.created_at, contest.length.kind, contest.length.games
        self.db.execute("INSERT INTO contests VALUES (?, ?, ?, ?, ?, ?)", row)
        for place, name in enumerate(contest.players):
            dealt = contest.deal[place] if place < len(contest.deal or ()) else None
            self.db.execute("INSERT INTO entrants VALUES (?, ?, ?, ?)", (contest.id, place, names.key(name), dealt))

    def revise(self, record: Record) -> None:
        """Saves a change made on this machine. Saving the same again does nothing."""
        if (old := self.stored(record)) != record:
            self.put(replace(record, revisions=(*(old.revisions if old else ()), new_id())))

    def put(self, record: Record) -> None:
        """Saves a record just as it is."""
        row: dict[str, Any] = {"contest": record.contest, "revisions": " ".join(record.revisions)}
        if isinstance(record, Withdrawal):
            row |= {"player": names.key(record.player), "at": record.at, "withdrawn": record.withdrawn}
            self._upsert("withdrawals", "contest, player", **row)
            return
        row["winner"] = record.winner and names.key(record.winner)
        if isinstance(record, Ruling):
            keys = json.dumps([names.key(name) for name in record.players])
            wins = record.wins and json.dumps(record.wins)
            self._upsert("rulings", "contest, players", players=keys, wins=wins, **row)
            return
        plain = ("id", "played_at", "result", "certain", "seconds", "source", "call")
        self._upsert("games", "id", **row, **{column: getattr(record, column) for column in plain})
        self.db.execute("DELETE FROM shares WHERE game = ?", (record.id,))
        for place, share in enumerate(record.shares):
            values = record.id, place, names.key(share.player), share.dealt, share.cards, share.fouls
            self.db.execute("INSERT INTO shares VALUES (?, ?, ?, ?, ?, ?)", values)

    def _upsert(self, table: str, unique: str, /, **row: Any) -> None:
        changes = ", ".join(f"{column} = excluded.{column}" for column in row)
        self.db.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
            f" ON CONFLICT ({unique}) DO UPDATE SET {changes}",
            tuple(row.values()),
        )

    def _contests(self, where: str, *values: str) -> list[Contest]:
        rows = self.db.execute(
            "SELECT id, kind, title, created_at, length_kind, length_games, player, dealt FROM contests"
            f" JOIN entrants ON contest = id WHERE {where} ORDER BY created_at DESC, contests.rowid DESC, place",
            values,
        )
        contests = []
        for (contest_id, kind, title, created_at, *length), group in groupby(rows, lambda row: row[:6]):
            keys, deal = zip(*(row[6:] for row in group), strict=True)
            players = tuple(self._names[key] for key in keys)
            deal = tuple(filter(None, deal)) or None
            contests.append(Contest(contest_id, kind, title, created_at, players, Length(*length), deal))
        return contests

    def _games(self, where: str, *values: str) -> list[Game]:
        rows = self.db.execute(
            "SELECT id, played_at, contest, result, winner, certain, seconds, source, call, revisions,"
            " player, dealt, cards, fouls FROM games"
            f" JOIN shares ON game = id WHERE {where} ORDER BY played_at, games.rowid, place",
            values,
        )
        games = []
        for head, group in groupby(rows, lambda row: row[:10]):
            game_id, played_at, contest, result, winner, certain, seconds, source, call, marks = head
            shares = tuple(Share(self._names[row[10]], *row[11:]) for row in group)
            outcome = result, self._names.get(winner), bool(certain), seconds, source, call
            games.append(Game(game_id, played_at, contest, shares, *outcome, revisions=tuple(marks.split())))
        return games
