"""Carries out what the review page asks. A correction is saved, and reaches the club if the game counts there."""

from itertools import permutations
from typing import NamedTuple

from referee.club import names as naming
from referee.club.scorebook import Fixture, Scorebook
from referee.errors import RefereeError
from referee.game.corrections import AddCard, Correction, SetUp
from referee.game.log import GameLog
from referee.live.correcting import Command, correction_from
from referee.messages import _
from referee.review.past_games import PastGame
from referee.vision.deck import Deck


class Way(NamedTuple):
    """A way to count a game: for a match, or with None as a friendly, with the players in the order of the deal."""

    match: Fixture | None
    names: tuple[str, ...]

    @property
    def key(self) -> list[str | None]:
        return [self.match.contest if self.match else None, *self.names]


def ways_to_count(log: GameLog, book: Scorebook) -> list[Way]:
    """Names that were given rule out every other match and seating."""
    typed = log.names if len(log.names) == log.players else ("",) * log.players
    ways = [
        Way(match, names)
        for match in book.open_matches()
        if len(match.players) == log.players
        for names in permutations(match.players)
        if all(naming.key(given) in ("", naming.key(name)) for given, name in zip(typed, names, strict=True))
    ]
    return [*ways, Way(None, typed)] if all(typed) else ways


def carry_out(command: Command, game: PastGame, book: Scorebook, deck: Deck) -> None:
    """Raises RefereeError with nothing changed. Its kind ChangesLaterRounds asks for the command again, `confirmed`."""
    log, confirmed = game.log(), command.get("confirmed") is True
    now = max(move.decided for move in log.moves)
    if command.get("do") == "count":
        word = _count(command, game, log, book, now, confirmed)
    elif word := correction_from(command, log, now, deck):
        log.amend(word)
        if isinstance(word, AddCard) and not any(getattr(e, "move", None) == len(log.moves) - 1 for e in log.events):
            raise RefereeError(
                _("By the count, the game was over by then. Check the deal, or choose an earlier frame.")
            )
        if game.club_id:
            book.recount(game.club_id, log.events, log.names if all(log.names) else (), log.rules, confirmed)
    if word:
        game.save(word)


def _count(
    command: Command, game: PastGame, log: GameLog, book: Scorebook, now: float, confirmed: bool
) -> Correction | None:
    """Gives the correction that names the players, if the match has supplied their names."""
    if game.club_id is None:
        raise RefereeError(_("This game was saved as it was played. If its match lacks it, enter it under Club."))
    way = next((way for way in ways_to_count(log, book) if way.key == command.get("way")), None)
    if way is None:
        raise RefereeError(_("That match is no longer open."))
    book.count(game.club_id, log.events, way.names, log.rules, way.match, confirmed)
    game.set_keep(True)
    return None if way.names == log.names else SetUp(now, log.rules, way.names)
