"""The cards that a pile is believed to hold, and a change of its top one."""

from dataclasses import dataclass, field

import numpy as np

from referee.game.cards import Belief, Card
from referee.tracking import likeness
from referee.tracking.arms import Reach
from referee.tracking.footage import Footage
from referee.tracking.stay import SAME_PLACE, Stay
from referee.vision import crops
from referee.vision.past import Past
from referee.vision.symbols import Look

DEEPEST_TAKEBACK = 3
_DEEPEST_KNOWN = 10
"""Takebacks can follow one another."""


@dataclass
class Layer:
    """A card in the pile. One that was covered before it could be read has no `stay`."""

    stay: Stay | None
    belief: Belief = field(default_factory=Belief)
    on_unknown: bool = False
    """The card beneath it may never have been seen."""
    reach: Reach | None = None
    """The arm that brought it."""
    brought: bool = True
    """That arm was seen to leave it there. If not, it may only have been held over the pile."""
    rivals: list[Look] = field(default_factory=list)
    """See `glimpses.rivals`."""


@dataclass(frozen=True)
class Middle:
    """A glimpsed card, and the log odds that it lay directly on the old top and directly under the new."""

    stay: Stay
    on_old: float
    under_new: float


@dataclass(frozen=True)
class Change:
    """`stay` is now on top in place of `old`, and `between` is what was glimpsed meanwhile."""

    stay: Stay
    old: Stay
    between: list[Stay]
    since: float
    """When the old top was last seen whole."""
    glimpsed: float
    """Until when each of its symbols was still seen, if not all at once."""
    landed: tuple[float, float]
    """The change happened after the first time and by the second."""
    lifted: int
    """How many cards must have been lifted off if this one was in the pile already, else 0."""
    aloft: Stay | None = None
    """The last glimpse of the new card on its way in."""
    alone: float = 0.0
    """The log odds, from the pile's pictures, that the new card lies directly on the old."""
    middle: Middle | None = None
    footage: Footage | None = None

    @property
    def glimpses(self) -> list[Stay]:
        """Those of `between` that were still in sight after the old top was last seen whole."""
        return [stay for stay in self.between if stay.times[-1] > self.since]


@dataclass(frozen=True)
class Cover:
    """How the places of two cards looked just before the upper one landed."""

    lower: Stay
    upper: Stay
    patterns: list[np.ndarray]

    @classmethod
    def of(cls, lower: Stay, upper: Stay, past: Past) -> "Cover":
        quads = (crops.transform(past.from_now, stay.quad) for stay in (lower, upper))
        return cls(lower, upper, [likeness.thumbnail(past.bgr, quad) for quad in quads])

    def differs(self, bgr: np.ndarray, limit: float) -> bool:
        """Whether either place looks otherwise now."""
        places = zip((self.lower, self.upper), self.patterns, strict=True)
        return any(likeness.change(likeness.thumbnail(bgr, stay.quad), then) > limit for stay, then in places)


def forget_the_buried(layers: list[Layer]) -> None:
    """Keeps memory flat however deep a pile grows. A card's name is kept, but not the looks that gave it."""
    for layer in layers[:-_DEEPEST_KNOWN]:
        layer.stay, layer.rivals = None, []
    for layer in layers[-_DEEPEST_KNOWN : -DEEPEST_TAKEBACK - 1]:
        if layer.stay:
            layer.stay.picture = None


def depth_of(stay: Stay, card: Card | None, layers: list[Layer]) -> int:
    """How deep in the pile this card was buried, or 0. It lies where it lay, unless the pile was disturbed."""
    for depth, layer in enumerate(layers[-2 : -2 - DEEPEST_TAKEBACK : -1], 1):
        if layer.stay is None:
            continue
        look, named = stay.looks[-1], card is not None and card == layer.belief.card
        in_place = layer.stay.coincides(look, 0.85) and likeness.same_symbols([look], layer.stay.best)
        if in_place or (named and (depth == 1 or likeness.apart(stay.quad, layer.stay.quad) < SAME_PLACE)):
            return depth
    return 0
