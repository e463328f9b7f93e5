"""What the club knows of a game and of its players."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import permutations
from typing import NamedTuple

from referee.books.fixtures import Fixture, open_matches
from referee.club import names
from referee.club.database import Database
from referee.club.history import Suggestion
from referee.club.official import official_games
from referee.club.scorebook import Entry as Entry
from referee.club.scorebook import Scorebook
from referee.game.state import State


class Way(NamedTuple):
    """A way to count a game: for a match, or with None as a friendly, with the players in the order of the deal."""

    match: Fixture | None
    names: tuple[str, ...]

    @property
    def key(self) -> list[str | None]:
        return [self.match.contest if self.match else None, *self.names]


def named(state: State) -> State:
    """With the names that its players have today."""
    return state


def entry(game_id: str) -> Entry | None:
    return Scorebook().entry(game_id)


def ways_to_count(state: State) -> list[Way]:
    """Names that were given rule out every other match and seating."""
    typed = named(state).names
    ways = [
        Way(match, seated)
        for match in open_matches()
        if len(match.players) == state.players
        for seated in permutations(match.players)
        if all(names.key(given) in ("", names.key(name)) for given, name in zip(typed, seated, strict=True))
    ]
    return [*ways, Way(None, typed)] if all(typed) else ways


def evening(players: Sequence[str]) -> tuple[int, ...]:
    """How many games each has won, of those that just these players have had in the last few hours."""
    since = (datetime.now(UTC) - timedelta(hours=6)).isoformat()
    with Database().reading() as store:
        games = [g for g in official_games(store) if g.played_at > since and names.same_people(g.players, players)]
    return tuple(sum(names.key(game.winner or "") == names.key(name) for game in games) for name in players)


def suggested_deal(players: Sequence[str]) -> Suggestion | None:
    return Scorebook().suggested_deal(players)


def known_players() -> list[str]:
    return Scorebook().known_players()
