"""Where each thing that is known of a card comes from."""

from dataclasses import dataclass
from typing import Literal

from referee.game.statements import Place

Source = Literal["seen", "inferred", "dealt", "said"]
"""In rising order of rank. `dealt` is what showed when the piles were dealt out again."""


@dataclass(frozen=True)
class Fact:
    source: Source = "seen"
    by: Place | None = None
    """Where it was said."""
    how: str = ""
    """A sentence for the report, on how it became known."""


SEEN = Fact()


@dataclass(frozen=True)
class Facts:
    """Only a landing that was seen has a time and a picture, and only a card that was not said has a confidence."""

    landing: Fact = SEEN
    card: Fact = SEEN
    seat: Fact = SEEN
    link: Fact = SEEN
    """That it lay directly on the card beneath."""
    verdict: Fact = SEEN
