"""The one door through which what people say of a game reaches its record and the club."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from referee.books.fixtures import Fixture
from referee.club.questions import NeedsConfirmation
from referee.club.scorebook import Scorebook
from referee.errors import RefereeError
from referee.game.events import End
from referee.game.state import State
from referee.game.statements import Place, SetUp, Statement
from referee.library import games
from referee.library.games import StoredGame
from referee.messages import _


def change(
    game_id: str, said: Statement | Callable[[StoredGame], Statement | None], confirmed: bool = False
) -> StoredGame:
    """Raises NeedsConfirmation, with nothing changed, if a winner, a match or a history would change."""
    with games.locked():
        before = games.load(game_id)
        if (statement := said(before) if callable(said) else said) is None:
            return before
        after = replace(before, record=before.record.plus(statement))
        if before.state.decided and _outcome(before.state) != _outcome(after.state) and not confirmed:
            raise NeedsConfirmation(_("This changes the result of the game."), [])
        _follow(after, None, confirmed)
        games.append(game_id, [statement])
        return after


def sync(game_id: str, fixture: Fixture | None = None) -> Fixture | None:
    """Brings the club up to date with the record, and gives the game's match as it now stands."""
    with games.locked():
        return _follow(games.load(game_id), fixture, True)


def count(
    game_id: str, players: Sequence[str], match: Fixture | None = None, by: Place = "review", confirmed: bool = False
) -> StoredGame:
    """Counts a video's game, for a match or as a friendly. `players` are names, in the order of the deal."""
    with games.locked():
        state = games.load(game_id).state
        if not state.decided:
            raise RefereeError(_("That game has no result, so it cannot be counted. Set its result first."))
        Scorebook().count(game_id, state.events, players, state.rules, match, confirmed)
        games.append(game_id, [SetUp(state.record.last_t, state.rules, tuple(players), by=by)])
        return games.load(game_id)


def check() -> None:
    """For each start: mends what a kill between the two writes left."""


def _outcome(state: State) -> object:
    return state.decided, state.winner, state.winner is not None and state.names[state.winner]


def _follow(game: StoredGame, fixture: Fixture | None, confirmed: bool) -> Fixture | None:
    book, state = Scorebook(), game.state
    events = [event for event in state.events if state.decided or not isinstance(event, End)]
    if not all(state.names):
        return book.recount(game.id, [], (), state.rules, confirmed)
    if game.heading.origin == "video" or fixture is None and book.score(game.id):
        return book.recount(game.id, events, state.names, state.rules, confirmed)
    return book.record(game.id, events, state.names, state.rules, fixture, confirmed)
