"""Keeps the games' records and the club in step. It is all that a table, a replay or a review needs of the club.

Any thread may call these. They wait for the disk, so keep them off the frame loop. Each may raise RefereeError.
"""

from referee.books.changing import change, check, count, sync, writing
from referee.books.fixtures import Fixture, Table, open_matches, score
from referee.books.reading import (
    Entry,
    Way,
    counted,
    entry,
    evening,
    known_players,
    named,
    suggested_deal,
    todays_names,
    ways_to_count,
)
from referee.club.changes import NeedsConfirmation
from referee.club.history import Suggestion

__all__ = [
    "Entry", "Fixture", "NeedsConfirmation", "Suggestion", "Table", "Way", "change", "check", "count", "counted",
    "entry", "evening", "known_players", "named", "open_matches", "score", "suggested_deal", "sync", "todays_names",
    "ways_to_count", "writing",
]  # fmt: skip
