"""Matches as a table sees them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from filelock import BaseFileLock

from referee.club import conflicts, order_of_play, words
from referee.club.database import Database
from referee.club.standings import Match, Standing, load
from referee.club.store import Store
from referee.messages import _, capitalised, joined


@dataclass(frozen=True)
class Fixture:
    """A match at a table. `players`, `wins` and `deal` are in the order of the seats, clockwise from the bottom."""

    contest: str
    title: str
    """`Club night, Semi-final, best of 3`, or `Best of 5`."""
    players: tuple[str, ...]
    wins: tuple[int, ...]
    deal: tuple[int, ...] | None
    winner: str | None
    champion: str | None
    seating: str
    """`Ann sits at the bottom of the picture, Bo at the top.`"""
    summary: str
    """`Ann leads 1–0.`, or `Bo won 2–1. Bo is the champion.`"""
    note: str = ""
    """What else the table should know: that a tournament waits, or that the result is in dispute."""
    ids: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "ids"}


class Table:
    """Tables on one machine get different numbers and different matches. Nothing is opened until it is needed."""

    def __init__(self) -> None:
        self.database = Database()
        self._claim: tuple[int, BaseFileLock] | None = None
        self._claiming = threading.Lock()
        self._seated: dict[str, str] = {}

    @property
    def number(self) -> int:
        with self._claiming:
            self._claim = self._claim or self.database.claim_table()
            return self._claim[0]

    def close(self) -> None:
        with self._claiming:
            if self._claim:
                self._claim[1].release()
            self._claim = None

    def next(self) -> Fixture | None:
        """The match to play here now, with its score so far. Cheap enough to ask every second or two."""
        number = self.number
        with self.database.writing() as store:
            found = order_of_play.take_next(store, number, self.database.table_in_use)
            return fixture(store, *found) if found else None

    def current(self, players: Sequence[str]) -> tuple[str, ...]:
        """The names of those at this table, following any that were changed under Club since it last asked."""
        with self.database.reading() as store:
            roster = store.roster
            ids = [self._seated.get(name) or next(iter(roster.ids(name)), None) for name in players]
            self._seated = {name: player for name, player in zip(players, ids, strict=True) if player}
            today = tuple(roster.name(player) if player else name for name, player in zip(players, ids, strict=True))
            if roster.doubled(self._seated.values()):
                return tuple(players)
        self._seated |= {name: player for name, player in zip(today, ids, strict=True) if player}
        return today


def open_matches() -> list[Fixture]:
    """Every match that a recorded game could be counted for, the newest first."""
    with Database().reading() as store:
        every = [load(store, contest.id) for contest in store.contests()]
        return [fixture(store, standing, match, notes=False) for standing in every for match in standing.ready]


def score(game_id: str) -> Fixture | None:
    """The match that a game was played for, as it stands now."""
    with Database().reading() as store:
        return fixture_of(store, game_id)


def fixture_of(store: Store, game_id: str) -> Fixture | None:
    if not (game := store.game(game_id)) or not (contest := store.contest(game.contest)) or contest.removed:
        return None
    standing = load(store, contest.id)
    return fixture(store, standing, match) if (match := standing.between(game.players)) else None


def fixture(store: Store, standing: Standing, match: Match, notes: bool = True) -> Fixture:
    contest, length = standing.contest, str(standing.contest.length)
    knockout = contest.kind == "tournament"
    title = joined([contest.title, match.stage, length], ", ") if knockout else capitalised(length)
    champion = standing.champion if knockout else None
    summary = joined(
        words.sentence(each) for each in (words.state(match), champion and words.progress(standing)) if each
    )
    waiting = notes and order_of_play.interrupted(store, contest)
    disputed = notes and conflicts.find(store, contest.id)
    note = joined(
        [
            _("“{title}” is put aside. Take it up again under Club.", title=waiting.title) if waiting else None,
            _("Another laptop has a different result. Settle that under Club.") if disputed else None,
        ]
    )
    wins, seating = match.wins or (0,) * len(match.players), words.seating(match)
    ids = tuple(contest.ids[contest.players.index(name)] for name in match.players)
    return Fixture(
        contest.id, title, match.players, wins, contest.deal, match.winner, champion, seating, summary, note, ids
    )
