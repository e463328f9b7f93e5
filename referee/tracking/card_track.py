"""A card track: one card, seen in one place over several frames."""

import math
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from referee.tracking import likeness
from referee.vision import crops
from referee.vision.reader import MOST_HIDDEN
from referee.vision.reference_frame import ReferenceFrame
from referee.vision.symbols import Look

ENOUGH_LOOKS = 4
SAME_PLACE = 0.12
AT_REST = 0.3
"""The chance of motion below which a glimpse may be of a card that has landed."""
_STILL = 0.02
"""The most that a card at rest seems to move between two frames, in card lengths."""
_LAPSE_S = 0.25


def is_free(look: Look) -> bool:
    """Whether it shows a card whole, with no finger on it."""
    return look.card.touched < 0.35 and look.card.hidden < MOST_HIDDEN and look.card.is_card > 0.8


def hindrance(look: Look) -> float:
    card = look.card
    return card.hidden + 0.1 * (card.moving + card.touched) + 0.01 * card.misfit_px


@dataclass(eq=False)
class CardTrack:
    """A card in the air makes a new track in every frame. `quad` follows the camera; the looks' own quads do not."""

    times: list[float]
    looks: list[Look]
    quad: np.ndarray
    picture: ReferenceFrame | None = None
    """The pile with this card on it: when it came to rest there or was last pushed, or else at its best glimpse."""
    rivals: list[Look] = field(default_factory=list)
    """Other cards that could pass for the top when this one came to rest."""
    number: int = field(default_factory=count().__next__)

    @classmethod
    def of(cls, t: float, look: Look) -> "CardTrack":
        return cls([t], [look], look.quad)

    @property
    def best(self) -> list[Look]:
        """The least hindered looks."""
        ranked = sorted(self.looks, key=hindrance)[:ENOUGH_LOOKS]
        return [look for look in ranked if hindrance(look) < hindrance(ranked[0]) + 0.06]

    @property
    def least_hindrance(self) -> float:
        return min(map(hindrance, self.looks))

    @property
    def seen_at(self) -> float:
        return self.times[self.looks.index(self.best[0])]

    @property
    def centre_px(self) -> np.ndarray:
        return crops.centre_of(self.quad)

    @property
    def symbols_px(self) -> np.ndarray:
        return self.looks[-1].symbols_px + crops.centre_of(self.quad - self.looks[-1].quad)

    def keep_picture(self, bgr: np.ndarray) -> None:
        """Of the frame of the latest look, if that is the plainest so far and may show the card lying down."""
        card = self.looks[-1].card
        if card.hidden < MOST_HIDDEN and card.is_card > 0.9 and hindrance(self.looks[-1]) <= self.least_hindrance:
            self.picture = ReferenceFrame(bgr).near(self.quad) if card.moving < AT_REST else None

    def free(self, frames: int = 1) -> bool:
        return len(self.looks) >= frames and all(map(is_free, self.looks[-frames:]))

    def being_let_go(self) -> bool:
        """Whether a finger has all but slid off while the card stayed put, as a held card would not."""
        last, before = self.looks[-1], self.looks[-4:-1]
        if len(before) < 2 or last.card.hidden > 0.02 or last.card.is_card < 0.98:
            return False
        pressed = max(before, key=lambda look: look.card.hidden)
        return pressed.card.hidden > 0.04 and likeness.apart(pressed.quad, last.quad) < _STILL

    def add(self, t: float, look: Look) -> None:
        if len(self.looks) >= 4 * ENOUGH_LOOKS:
            del self.times[ENOUGH_LOOKS], self.looks[ENOUGH_LOOKS]
        self.times.append(t)
        self.looks.append(look)
        self.quad = look.quad

    def coincides(self, look: Look, share: float) -> bool:
        """Whether that share of the symbols lie in the same places. They mark a card more exactly than its corners."""
        seen, known, near_px = look.symbols_px.tolist(), self.symbols_px.tolist(), _STILL * look.card.card_px
        in_place = sum(any(math.dist(symbol, other) < near_px for other in known) for symbol in seen)
        return in_place >= max(1, share * max(len(seen), len(known)) - 0.5)

    def last_aloft(self, earlier: list["CardTrack"]) -> "CardTrack | None":
        """The last glimpse of this card on its way in. A blur shows no shape, so a lookalike nearby spoils it."""
        best = self.best
        alike = [
            other
            for other in earlier
            if other.times[0] < self.times[0]
            and other.best[0].card.is_card > 0.8
            and other.best[0].card.hidden < 0.3
            and other.best[0].count == best[0].count
            and likeness.ink_gap(other.best, best) < 2.5
        ]
        sharp = (other.best for other in alike if other.best[0].card.moving < 0.1)
        if any(likeness.shape_likeness(seen, best) < 0.3 for seen in sharp):
            return None
        recent = [other for other in alike if 0 < self.times[0] - other.times[-1] < 0.25 and other._bound_for(self)]
        return max(recent, key=lambda other: other.times[-1], default=None)

    def _bound_for(self, rest: "CardTrack") -> bool:
        """Whether it had yet to get there. Two outlines of a card at rest can differ, so a near one must be blurred."""
        blurred = self.looks[-1].card.moving > 0.5
        return likeness.apart(self.quad, rest.quad) > (1 if blurred else 2) * SAME_PLACE

    def continues(self, t: float, look: Look) -> bool:
        """A hindered look is taken on trust, unless there was time for another card to land in the same place."""
        if likeness.apart(look.quad, self.quad) > 2 * SAME_PLACE or not self.coincides(look, 0.5):
            return False
        last = self.looks[-1]
        hindered = max(look.card.touched, last.card.touched, look.card.moving, last.card.moving) > 0.5
        return (hindered and t - self.times[-1] < _LAPSE_S) or likeness.same_symbols([look], self.best)
