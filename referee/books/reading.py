"""What the club knows of a game and of its players."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import permutations
from typing import NamedTuple

import msgspec

from referee.books import links
from referee.books.changing import named_in
from referee.books.fixtures import Fixture, open_matches
from referee.club import history, names, words
from referee.club.database import Database
from referee.club.official import official_in
from referee.club.records import now
from referee.errors import RefereeError
from referee.game.state import State
from referee.messages import _

_AN_EVENING = timedelta(hours=6)


@dataclass(frozen=True)
class Entry:
    """What the club's books say of one game. One that does not `count` may be counted anew."""

    label: str
    """`Counted in “Club night”: Ann won.`"""
    winner: str | None
    counts: bool = True


class Way(NamedTuple):
    """A way to count a game: for a match, or with None as a friendly, with the players in the order of the deal."""

    match: Fixture | None
    names: tuple[str, ...]

    @property
    def key(self) -> list[str | None]:
        return [self.match.contest if self.match else None, *self.names]


def named(state: State) -> State:
    """With the names that its players have today. If the club cannot be read, it keeps those of its record."""
    with suppress(RefereeError):
        if any(state.names) and Database().path.exists():
            with Database().reading() as store:
                return named_in(store, state, links.link_of(store, state.id) or links.Link(now()))
    return state


def todays_names() -> dict[str, tuple[str, ...]]:
    """The names in each record, by its id, as `named` would give them."""
    with Database().reading() as store:
        rows = store.db.execute("SELECT game, json_extract(body, '$.players') FROM links")
        return {
            game: tuple(each and store.roster.name(each) for each in msgspec.json.decode(ids)) for game, ids in rows
        }


def counted() -> set[str]:
    """The ids of the games that count, or that will once they are confirmed."""
    with Database().reading() as store:
        return {game.id for game in store.games_since("") if game.result in ("win", "tie")}


def entry(game_id: str) -> Entry | None:
    """None for a game that the club has no result for."""
    with Database().reading() as store:
        if (game := store.game(game_id)) is None or game.result == "unfinished":
            return None
        contest = store.contest(game.contest)
        official = official_in(contest, store.records(contest.id)) if contest else [game]
    if game.result == "void":
        return Entry(_("This game was struck out under Club."), None, counts=False)
    if contest and (game.aside or contest.removed):
        return Entry(_("This game no longer counts for “{title}”.", title=contest.title), game.winner, counts=False)
    if game.waiting:
        return Entry(_("This game will count once its result is confirmed."), None)
    if contest is None:
        return Entry(_("Counted as a friendly: {outcome}.", outcome=words.outcome(game)), game.winner)
    if not any((each.id, each.winner) == (game.id, game.winner) for each in official):
        return Entry(_("In “{title}”, the result of the whole match outranks this game.", title=contest.title), None)
    return Entry(_("Counted in “{title}”: {outcome}.", title=contest.title, outcome=words.outcome(game)), game.winner)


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
    with Database().reading() as store:
        recent = store.games_since((datetime.now(UTC) - _AN_EVENING).isoformat())
    winners = [
        names.key(game.winner or "") for game in recent if game.stands and names.same_people(game.players, players)
    ]
    return tuple(winners.count(names.key(name)) for name in players)


def suggested_deal(players: Sequence[str]) -> history.Suggestion | None:
    """`.deal` is in the order of `players`, and `str` explains it. None until both have a refereed game."""
    with Database().reading() as store, suppress(RefereeError):
        return history.suggest(store, players)
    return None


def known_players() -> list[str]:
    with Database().reading() as store:
        return sorted((each.name for each in history.everyone(store)), key=names.key)
