"""A past game in one line, for the list on the page and for `referee games`."""

from dataclasses import dataclass

from referee.errors import RefereeError
from referee.game import words
from referee.game.events import End
from referee.game.figures import figures
from referee.messages import _
from referee.report.from_log import names_of, players_result
from referee.review.past_games import PastGame


@dataclass(frozen=True)
class Summary:
    """`fouls` and `corrections` are None if the game's log cannot be read."""

    game: PastGame
    result: str
    end: End | None = None
    names: tuple[str, ...] = ()
    fouls: int | None = None
    corrections: int | None = None

    @property
    def readable(self) -> bool:
        return self.fouls is not None


def summary_of(game: PastGame) -> Summary:
    try:
        log = game.log()
    except RefereeError:
        return Summary(game, _("Its log cannot be read."))
    if log.end and log.players_result:
        result = players_result(log.end.result, log.end.winner, names_of(log))
    elif log.end and log.end.result != "unfinished":
        result = words.call(log.end, names_of(log)).what
    else:
        result = _("Unfinished.")
    return Summary(game, result, log.end, log.names, sum(row.fouls for row in figures(log.events)), len(log.actions))
