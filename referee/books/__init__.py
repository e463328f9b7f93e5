"""Keeps the games' records and the club in step. It is all that a table, a replay or a review needs of the club.

Any thread may call these. They wait for the disk, so keep them off the frame loop. Each may raise RefereeError.
"""

from referee.books.changing import change, check, count, sync
from referee.books.fixtures import Fixture, Table, open_matches, score
from referee.books.reading import Entry, Way, entry, evening, known_players, named, suggested_deal, ways_to_count
from referee.club.history import Suggestion
from referee.club.questions import NeedsConfirmation

__all__ = [
    "Entry", "Fixture", "NeedsConfirmation", "Suggestion", "Table", "Way", "change", "check", "count", "entry",
    "evening", "known_players", "named", "open_matches", "score", "suggested_deal", "sync", "ways_to_count",
]  # fmt: skip
