"""What was learnt from some cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from calibration.prototypes import Groups, build_deck
from calibration.specimens import Specimen
from referee.game.cards import Card
from referee.vision.deck import Deck


@dataclass(frozen=True)
class Lesson:
    """Every card but the `strays` is in one group of `colors` and one of `shapes`. `notes` say what was left out."""

    colors: Groups
    shapes: Groups
    notes: Sequence[str] = ()
    strays: Sequence[Specimen] = ()

    @cached_property
    def cards(self) -> dict[Specimen, Card]:
        shape_of = {card: shape for shape, cards in self.shapes.items() for card in cards}
        return {
            card: Card(card.seen.count, color, shape_of[card]) for color, cards in self.colors.items() for card in cards
        }

    def deck(self, name: str) -> Deck:
        return build_deck(name, self.colors, self.shapes)
