"""A track is one card, detected in one place over several frames. Cards are compared here without their names."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Protocol

import numpy as np

from referee.tracking.parameters import Chance, Distance, Hidden, Likeness, Pile, Time
from referee.tracking.records import Detection
from referee.vision import crops, inks

_MOST_DETECTIONS = 16
_NEARLY_AS_CLEAR = 0.06


class Symbols(Protocol):
    @property
    def ink_lab(self) -> np.ndarray: ...
    @property
    def shape(self) -> np.ndarray: ...


def apart(a: np.ndarray, b: np.ndarray) -> float:
    """The mean distance between the corners of two quads, in card lengths, whichever end they start from."""
    others = b.tolist()
    gaps = [min([math.dist(corner, other) for other in others]) for corner in a.tolist()]
    return sum(gaps) / len(gaps) / max(1.0, crops.card_length(a))


def ink_gap(a: Sequence[Symbols], b: Sequence[Symbols]) -> float:
    return float(inks.distance(*(np.add.reduce([seen.ink_lab for seen in card]) / len(card) for card in (a, b))))


def shape_likeness(a: Sequence[Symbols], b: Sequence[Symbols]) -> float:
    first, second = (np.add.reduce([seen.shape for seen in card]) for card in (a, b))
    return float(first @ second) / math.sqrt((first @ first) * (second @ second))


def same_symbols(a: Sequence[Symbols], b: Sequence[Symbols]) -> bool:
    """Of one ink and one shape, as nearly as a glimpse can tell."""
    return shape_likeness(a, b) > Likeness.ONE_SHAPE and ink_gap(a, b) < Likeness.ONE_INK


def same_card(seen: Detection, card: Sequence[Detection]) -> bool:
    return seen.count == card[0].count and same_symbols([seen], card)


def identical(seen: Detection, card: Sequence[Detection]) -> bool:
    """As alike as two plain looks at one card."""
    alike = ink_gap([seen], card) < Likeness.SAME_INK and shape_likeness([seen], card) > Likeness.SAME_SHAPE
    return alike and seen.count == card[0].count


def may_be(seen: Detection, card: Sequence[Detection]) -> bool:
    """Fingers spoil a glimpse's count, and a blur spoils its shape too."""
    if ink_gap([seen], card) > Likeness.ANOTHER_INK:
        return False
    reshaped = seen.moving < Chance.LOW and shape_likeness([seen], card) < Likeness.ANOTHER_SHAPE
    fewer = seen.count < card[0].count and seen.hidden > Hidden.SYMBOL
    recounted = seen.moving < Chance.EVEN and seen.counts[card[0].count - 1] < 1 - Chance.NEAR_CERTAIN and not fewer
    return seen.hidden > Hidden.SHAPELESS or not (reshaped or recounted)


@dataclass(eq=False)
class Track:
    """A card in the air makes a new track in every frame. `best` are its clearest detections, in order."""

    times: list[float]
    detections: list[Detection]
    number: int = field(default_factory=count().__next__)
    best: list[Detection] = field(init=False)

    def __post_init__(self) -> None:
        self._rank()

    def add(self, t: float, seen: Detection) -> None:
        if len(self.detections) >= _MOST_DETECTIONS:
            del self.times[Pile.LOOKS], self.detections[Pile.LOOKS]
        self.times.append(t)
        self.detections.append(seen)
        self._rank()

    def _rank(self) -> None:
        ranked = sorted(self.detections, key=lambda seen: seen.occlusion)[: Pile.LOOKS]
        self.best = [seen for seen in ranked if seen.occlusion < ranked[0].occlusion + _NEARLY_AS_CLEAR]

    @property
    def last(self) -> Detection:
        return self.detections[-1]

    @property
    def quad(self) -> np.ndarray:
        return self.last.quad

    @property
    def occlusion(self) -> float:
        return self.best[0].occlusion

    @property
    def seen_at(self) -> float:
        return self.times[self.detections.index(self.best[0])]

    def free(self, frames: int = 1) -> bool:
        return len(self.detections) >= frames and all(seen.free for seen in self.detections[-frames:])

    def being_let_go(self) -> bool:
        """Whether a finger has all but slid off while the card stayed put, as a held card would not."""
        last, before = self.last, self.detections[-Pile.LOOKS : -1]
        if len(before) < 2 or last.hidden > Hidden.TRACE or last.is_card < Chance.NEAR_CERTAIN:
            return False
        pressed = max(before, key=lambda seen: seen.hidden)
        return pressed.hidden > Hidden.FINGERTIP and apart(pressed.quad, last.quad) < Distance.STILL

    def coincides(self, seen: Detection, share: float = 1 / 2) -> bool:
        """Whether that share of the symbols lie in the same places. They mark a card more exactly than its corners."""
        found, known, near_px = seen.symbols_px.tolist(), self.last.symbols_px.tolist(), Distance.STILL * seen.card_px
        in_place = sum(any(math.dist(symbol, other) < near_px for other in known) for symbol in found)
        return in_place >= max(1, share * max(len(found), len(known)) - 1 / 2)

    def continues(self, t: float, seen: Detection) -> bool:
        """A card in the hand is taken on trust, unless there was time for another to land in the same place."""
        if apart(seen.quad, self.quad) > 2 * Distance.SAME_PLACE or not self.coincides(seen):
            return False
        trusted = (seen.handled or self.last.handled) and t - self.times[-1] < Time.FLIGHT
        return trusted or same_symbols([seen], self.best)

    def last_aloft(self, earlier: Sequence["Track"]) -> "Track | None":
        """The last glimpse of this card on its way in. A blur shows no shape, so a lookalike nearby spoils it."""
        alike = [
            other
            for other in earlier
            if other.times[0] < self.times[0]
            and other.best[0].is_card > Chance.LIKELY
            and other.best[0].hidden < Hidden.MUCH
            and other.best[0].count == self.best[0].count
            and ink_gap(other.best, self.best) < Likeness.BLURRED_INK
        ]
        sharp = (other.best for other in alike if other.best[0].moving < 1 - Chance.SURE)
        if any(shape_likeness(seen, self.best) < Likeness.ANOTHER_SHAPE for seen in sharp):
            return None
        recent = [one for one in alike if 0 < self.times[0] - one.times[-1] < Time.FLIGHT and one._bound_for(self)]
        return max(recent, key=lambda other: other.times[-1], default=None)

    def _bound_for(self, rest: "Track") -> bool:
        """Whether it had yet to get there. Two outlines of a card at rest can differ, so a near one must be blurred."""
        return apart(self.quad, rest.quad) > (1 if self.last.moving > Chance.EVEN else 2) * Distance.SAME_PLACE
