"""Once a game's cards have been named again, compares them again, each by its fullest reading."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.game.cards import Belief
from referee.game.moves import Reading, Reread, Sighting
from referee.tracking import classifiers
from referee.tracking.records import CardReading, TopChange

_Place = tuple[int, float]
"""A pile, and when a card on it was best seen. That is how a `Reading` names its card."""


class Pair(NamedTuple):
    card: CardReading
    beneath: CardReading
    raced: bool


class FullReadings:
    """A card is read as it lands, and again from all its time on top when the next one comes."""

    def __init__(self) -> None:
        self._places: dict[int, _Place] = {}
        self._fullest: dict[int, CardReading] = {}

    def note(self, pile: int, change: TopChange) -> None:
        for card in (change.old, change.new, *([change.intermediate.card] if change.intermediate else [])):
            self._places.setdefault(card.track, (pile, card.sighting.seen_at))
        self._fullest[change.old.track] = change.old

    def fullest(self, card: CardReading) -> CardReading:
        return self._fullest.get(card.track, card)

    def renamed(self, card: CardReading, names: dict[_Place, Belief]) -> CardReading:
        """The fullest, under the name that the whole game gives it."""
        card, name = self.fullest(card), names.get(self._places[card.track])
        return replace(card, guess=name) if name and name.candidates else card


def names_in(reread: Reread) -> dict[_Place, Belief]:
    return {(card.pile, card.seen_at): card.belief for card in reread.cards}


class SecondLook(FullReadings):
    """Remembers the cards that the judge has been told of."""

    def __init__(self, opening: Sequence[Sighting]) -> None:
        super().__init__()
        self._told = list(enumerate(opening))
        self._claimed: list[tuple[int, Sighting, Pair | None]] = []

    def told(self, pile: int, card: Sighting) -> None:
        self._told.append((pile, card))

    def claimed(self, pile: int, card: Sighting, pair: Pair | None) -> None:
        """For a card whose seat was sought."""
        self._claimed.append((pile, card, pair))

    def completed(self, reread: Reread, seats: Sequence[tuple[str | None, float]]) -> Reread:
        """Of the cards that were named again, those that the judge knows. `seats` has one for each `claimed`."""
        names = names_in(reread)
        found = {(pile, card.seen_at): (None, 0.0, None) for pile, card in self._told if card.quad} | {
            (pile, card.seen_at): (seat, chance if seat else 0.0, self._distinct(pair, names) if pair else None)
            for (pile, card, pair), (seat, chance) in zip(self._claimed, seats, strict=True)
            if card.quad
        }
        return replace(reread, cards=tuple(Reading(*at, name, *found[at]) for at, name in names.items() if at in found))

    def _distinct(self, pair: Pair, names: dict[_Place, Belief]) -> float | None:
        """None if either has no name, or was counted otherwise later, when another card may have been read."""
        card, beneath = self.renamed(pair.card, names), self.renamed(pair.beneath, names)
        agree = all(self.fullest(each).counts.argmax() == each.counts.argmax() for each in (pair.card, pair.beneath))
        named = card.guess.card and beneath.guess.card
        return classifiers.distinct(card, beneath, pair.raced) if agree and named else None
