"""Opens a past game as a case, the same for the page and the commands."""

from contextlib import suppress

from referee.club.scorebook import Scorebook
from referee.errors import RefereeError
from referee.game.log import GameLog
from referee.game.span import Span
from referee.messages import _, joined
from referee.report import from_log
from referee.report.case import Case
from referee.review.past_games import PastGame


def fill(case: Case, game: PastGame, log: GameLog) -> None:
    """`case` is new, and has the game's video."""
    from_log.fill(case, log, game.video_offset_s)
    case.span = Span(max(case.span.from_s, game.span.from_s), min(case.span.to_s, game.span.to_s))
    if case.span.from_s > case.span.to_s:
        raise RefereeError(f"That time is in another game of {game.title}. `referee games` lists them.")
    case.title, case.called_live, case.first_game = game.title, game.upload is None, game.number
    case.deck_name = game.upload.deck if game.upload else ""
    case.length_s = case.video.duration_s or max(move.decided for move in case.moves)
    with suppress(RefereeError):
        book = Scorebook()
        if game.club_id and book.database.path.exists() and (entry := book.entry(game.club_id)) and entry.overruled:
            case.club_note = joined([_("The result was changed afterwards in the club's books."), entry.label])
