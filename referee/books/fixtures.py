"""Matches as a table sees them."""

from referee.club.scorebook import Fixture as Fixture
from referee.club.scorebook import Scorebook

Table = Scorebook


def open_matches() -> list[Fixture]:
    """Every match that a recorded game could be counted for, the newest first."""
    return Scorebook().open_matches()


def score(game_id: str) -> Fixture | None:
    """The match that a game was played for, as it stands now."""
    return Scorebook().score(game_id)
