"""The former name of `referee.club.scorebook`."""

from referee.club.scorebook import ChangesLaterRounds, Fixture, Suggestion
from referee.club.scorebook import Scorebook as Table

__all__ = ["ChangesLaterRounds", "Fixture", "Suggestion", "Table"]
