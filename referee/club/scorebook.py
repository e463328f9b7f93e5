"""All that a live table or a replay needs of the club: who plays next, where a result goes, and a fair deal.

    book = Scorebook()
    fixture = book.next()                  # None for a friendly. Ask between games, and hold it during one.
    fixture = book.record(game_id, events, fixture.players, rules, fixture)
    say(fixture.summary)

Any thread may call these. They wait for the disk, so keep them off the frame loop. Each may raise RefereeError.
"""

import sqlite3
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from referee.club import conflicts, history, names, order_of_play, organising, renames, results, table_numbers, words
from referee.club.database import Database
from referee.club.history import Suggestion
from referee.club.later_rounds import ChangesLaterRounds
from referee.club.official import official_in
from referee.club.records import Contest, Game, now
from referee.club.refereed import game_from, video_game_id
from referee.club.standings import Match, Standing, load
from referee.club.store import Store
from referee.errors import RefereeError
from referee.game.events import Event
from referee.game.rules import Rules
from referee.messages import _, capitalised, joined

__all__ = ["ChangesLaterRounds", "Entry", "Fixture", "Scorebook", "Suggestion", "video_game_id"]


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

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Entry:
    """What the club's books say of one game."""

    label: str
    """`Counted in “Club night”: Ann won.`"""
    winner: str | None
    overruled: bool
    """The club's result is not the one that the referee sent: it was corrected under Club, or no longer counts."""
    counts: bool = True
    """If not, it may be counted anew."""


class Scorebook:
    """Tables on one machine get different numbers and different matches. Nothing is opened until it is needed."""

    def __init__(self, database: Database | None = None) -> None:
        self.database = database or Database()
        self._claim: tuple[int, sqlite3.Connection] | None = None
        self._claiming = threading.Lock()
        self._opened_at = now()

    @property
    def number(self) -> int:
        with self._claiming:
            self._claim = self._claim or table_numbers.claim(self.database.path.parent)
            return self._claim[0]

    def close(self) -> None:
        with self._claiming:
            if self._claim:
                self._claim[1].close()
            self._claim = None

    def next(self) -> Fixture | None:
        """The match to play here now, with its score so far. Cheap enough to ask every second or two."""
        number = self.number
        with self.database.writing() as store:
            found = order_of_play.take_next(store, number, self.database.table_in_use)
            return _fixture(store, *found) if found else None

    def start_match(
        self, players: Sequence[str], games: int = 3, most_wins: bool = False, deal: tuple[int, ...] | None = None
    ) -> Fixture:
        number, length = self.number, ("most-wins" if most_wins else "best-of", games)
        with self.database.writing() as store:
            standing = organising.create(store, "match", players, length=length, deal=deal, table=number)
            return _fixture(store, standing, standing.matches[0])

    def record(
        self,
        game_id: str,
        events: Sequence[Event],
        players: Sequence[str],
        rules: Rules,
        fixture: Fixture | None = None,
        confirmed: bool = False,
    ) -> Fixture | None:
        """Saves a game for good, and gives its match as it now stands, or None for a friendly.

        `game_id` is unique among all machines; the same id again amends the game, and without an `End` among the
        `events` it stops counting. `players` are real names in the order of the deal; if they are not the fixture's
        players, in some order, the game is a friendly. An amendment that would set aside a later round's result
        raises ChangesLaterRounds, unless `confirmed`.
        """
        with self.database.writing() as store:
            players = self._enrol(store, players)
            if len(players) not in (2, 3):
                raise RefereeError(f"A game has two or three players, not {len(players)}.")
            in_match = fixture and set(players) == set(self._enrol(store, fixture.players))
            game = game_from(game_id, events, players, rules, fixture.contest if fixture and in_match else None, "live")
            results.record(store, game, confirmed)
            return _fixture_of(store, game)

    def open_matches(self) -> list[Fixture]:
        """Every match that a recorded game could be counted for, the newest first."""
        with self.database.reading() as store:
            every = [load(store, contest.id) for contest in store.contests()]
            return [_fixture(store, standing, match, notes=False) for standing in every for match in standing.ready]

    def count(
        self,
        game_id: str,
        events: Sequence[Event],
        players: Sequence[str],
        rules: Rules,
        fixture: Fixture | None = None,
        confirmed: bool = False,
    ) -> Fixture | None:
        """Counts a game from a recording, because someone has said that it should. Otherwise it is like `record`.

        A game that counts for one match is refused for any other. Counting it again for its own amends it.
        """
        contest = fixture.contest if fixture else None
        with self.database.writing() as store:
            game = game_from(game_id, events, self._enrol(store, players), rules, contest, "recording")
            if not game.finished:
                raise RefereeError(_("That game has no result, so it cannot be counted. Set its result first."))
            results.count_recorded(store, [game], confirmed)
            return _fixture_of(store, game)

    def recount(
        self, game_id: str, events: Sequence[Event], players: Sequence[str], rules: Rules, confirmed: bool = False
    ) -> Fixture | None:
        """Amends a game after a correction, and does nothing to one that was never saved.

        With no `players`, it keeps those that it has. With others than its match's, it becomes a friendly.
        """
        with self.database.writing() as store:
            if (old := store.game(game_id)) is None:
                return None
            players = self._enrol(store, players) or old.players
            contest = old.contest if set(players) == set(old.players) else None
            game = game_from(game_id, events, players, rules, contest, "live" if old.source == "live" else "recording")
            results.record(store, game, confirmed)
            return _fixture_of(store, game)

    def score(self, game_id: str) -> Fixture | None:
        """The match that a game was saved for, as it stands now."""
        with self.database.reading() as store:
            game = store.game(game_id)
            return _fixture_of(store, game) if game else None

    def entry(self, game_id: str) -> Entry | None:
        """None for a game that the club has no result for."""
        with self.database.reading() as store:
            if (game := store.game(game_id)) is None or game.result == "unfinished":
                return None
            contest = store.contest(game.contest) if game.contest else None
            games = official_in(contest, store.records(contest.id)) if contest else [game] * game.finished
        official = next((each for each in games if each.id == game_id), None)
        if official is None:
            return Entry(_("The club no longer counts this game."), None, True, counts=False)
        outcome = words.outcome(official)
        if contest is None:
            label = _("Counted as a friendly: {outcome}.", outcome=outcome)
        elif official.aside or contest.removed:
            label = _("This game no longer counts for “{title}”.", title=contest.title)
            return Entry(label, official.winner, True, counts=False)
        else:
            label = _("Counted in “{title}”: {outcome}.", title=contest.title, outcome=outcome)
        return Entry(label, official.winner, official.corrected)

    def suggested_deal(self, players: Sequence[str]) -> Suggestion | None:
        """`.deal` is in the order of `players`, and `str` explains it. None until both have a refereed game."""
        with self.database.reading() as store:
            try:
                return history.suggest(store, players)
            except RefereeError:
                return None

    def known_players(self) -> list[str]:
        with self.database.reading() as store:
            return sorted((each.name for each in history.everyone(store)), key=names.key)

    def _enrol(self, store: Store, players: Sequence[str]) -> tuple[str, ...]:
        """A table still has the old name of someone who was renamed while it was running."""
        since, known = [each for each in store.renames() if each.at >= self._opened_at], store.players()
        return store.enrol(name if names.find(name, known) else renames.follow(name, since) for name in players)


def _fixture(store: Store, standing: Standing, match: Match, notes: bool = True) -> Fixture:
    contest, length = standing.contest, str(standing.contest.length)
    knockout = contest.kind == "tournament"
    title = joined([contest.title, match.stage, length], ", ") if knockout else capitalised(length)
    champion = standing.champion if knockout else None
    said = [words.state(match), champion and words.progress(standing)]
    summary = joined(words.sentence(each) for each in said if each)
    wins, note = match.wins or (0,) * len(match.players), _note(store, contest) if notes else ""
    seating = words.seating(match)
    return Fixture(contest.id, title, match.players, wins, contest.deal, match.winner, champion, seating, summary, note)


def _note(store: Store, contest: Contest) -> str:
    waiting, disputed = order_of_play.interrupted(store, contest), conflicts.find(store, contest.id)
    return joined(
        [
            _("“{title}” is put aside. Take it up again under Club.", title=waiting.title) if waiting else None,
            _("Another laptop has a different result. Settle that under Club.") if disputed else None,
        ]
    )


def _fixture_of(store: Store, game: Game) -> Fixture | None:
    standing = load(store, game.contest) if game.contest else None
    match = standing and standing.between(game.players)
    return _fixture(store, standing, match) if standing and match and not standing.contest.removed else None
