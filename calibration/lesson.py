"""What was learnt from some cards."""

from dataclasses import dataclass, field

from calibration.prototypes import Groups, build_deck
from referee.vision.deck import Deck


@dataclass(frozen=True)
class Lesson:
    """Every card is in one group of `colors` and one of `shapes`. `notes` are sentences on what was left out."""

    colors: Groups
    shapes: Groups
    notes: list[str] = field(default_factory=list)

    def deck(self, name: str) -> Deck:
        return build_deck(name, self.colors, self.shapes)
