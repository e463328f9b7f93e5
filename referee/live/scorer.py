"""What a table knows of the club: the match to play, the scores, and a fair deal."""

from collections.abc import Sequence

from referee import books
from referee.books import Entry, Fixture, Suggestion
from referee.live.game import Game


class Scorer:
    """Any thread may read it. Its methods wait for the disk, and may raise RefereeError."""

    def __init__(self, club: books.Table) -> None:
        self.fixture: Fixture | None = None
        """The match to play next."""
        self.entries: dict[str, Entry] = {}
        self.scores: dict[str, Fixture] = {}
        """The match of each game that has one, as it now stands."""
        self.evening: dict[str, int] = {}
        """The games that each of the players at the table has won against the others, in the last hours."""
        self.suggestion: Suggestion | None = None
        self.known_players: list[str] = []
        self._club = club

    def ask_for_match(self) -> None:
        self.fixture = self._club.next()

    def follow(self, games: Sequence[Game]) -> None:
        """`games` are the latest that have been saved."""
        self.entries = {game.id: entry for game in games if (entry := books.entry(game.id))}
        scores = ((game, books.score(game.id)) for game in games if game.fixture or game.id in self.entries)
        self.scores = {game.id: score for game, score in scores if score}

    def reckon(self, players: Sequence[str], next_players: Sequence[str]) -> None:
        """This reads the players' whole histories."""
        self.evening = dict(zip(players, books.evening(players), strict=True)) if players and all(players) else {}
        two = len(next_players) == 2 and all(next_players)
        self.suggestion = books.suggested_deal(next_players) if two else None
        self.known_players = books.known_players()

    def close(self) -> None:
        self._club.close()
