"""What was measured of one card, and how strongly that says that two cards share an ink or a shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from referee.vision import inks, silhouette
from referee.vision.symbols import Look

MOST_HIDDEN = 0.2
"""A card that is more covered than this may have symbols out of sight, and is not named."""
_SURELY_A_CARD = 0.9
_ASKEW = 0.025
_BURNT = 0.3
"""The share of clipped paper at which a channel is burnt out."""
_STROKES_PX = (3.5, 5.0)
"""The pixels of a stroke thinner than the first are mostly paper, and from the second on they show its ink."""
_COVERAGE = 0.9
"""How much of its ink's depth the middle of a symbol keeps, once the lens has blurred paper into it."""


@dataclass(frozen=True, eq=False)
class Appearance:
    """It holds no picture and belongs to no deck. The fields are those of `Look`, over all the looks at the card.

    `counts` add up to less than one if it may be no card. `form` and `askew` are from `silhouette.of_look`.
    `tint_lab` is the ink for comparing cards in one light: a mean of the describer and the pixels, which err apart.
    """

    counts: np.ndarray
    ink_lab: np.ndarray
    tint_lab: np.ndarray
    ink_bgr: np.ndarray
    paper_bgr: np.ndarray
    clipped: np.ndarray
    shape: np.ndarray
    sameness: float
    form: np.ndarray
    askew: float
    legible: float

    @classmethod
    def of(cls, looks: Sequence[Look]) -> "Appearance":
        """The best look comes first. If none shows the card whole, no count has a chance."""
        return cls._of(tuple(looks))

    @classmethod
    @lru_cache(16)
    def _of(cls, looks: Sequence[Look]) -> "Appearance":
        whole = [look for look in looks if look.card.hidden < MOST_HIDDEN]
        looks = whole or looks
        # One frame with a hand or a shadow in it should not outvote the rest.
        every = np.array([look.counts for look in looks])
        counts = np.exp(np.log(every + 1e-4).mean(axis=0))
        counts *= every.sum(axis=1).max() / counts.sum()
        is_card = min(1.0, max(look.card.is_card for look in looks) / _SURELY_A_CARD) ** 2
        described, clipped = np.mean([look.ink_bgr for look in looks], axis=0), looks[0].clipped
        pixels = described + np.interp(looks[0].stroke_px, _STROKES_PX, (0, 1)) * (_ink_in_pixels(looks[0]) - described)
        # The describer strengthens a faint tint. Burnt-out paper tints gray, which it then takes for brown or yellow.
        ink_bgr = pixels if clipped.max() >= _BURNT else described
        ink_lab, tint_lab = inks.to_lab(np.array([ink_bgr, (ink_bgr + pixels) / 2]))
        shape = np.add.reduce([look.shape for look in looks])
        plainest = max(looks, key=lambda look: look.sameness)
        return cls(
            counts * bool(whole) * is_card, ink_lab, tint_lab, ink_bgr, looks[-1].card.paper_bgr, clipped,
            shape / np.linalg.norm(shape), plainest.sameness, *silhouette.of_look(plainest),
            is_card * max(look.legible for look in looks),
        )  # fmt: skip

    @property
    def count(self) -> int:
        return int(self.counts.argmax()) + 1

    @cached_property
    def burnt(self) -> bool:
        return bool(self.clipped.max() >= _BURNT)

    @cached_property
    def hidden_channels(self) -> np.ndarray:
        """Those in which the ink is burnt out too, so that two inks may differ there unseen."""
        return (self.clipped >= _BURNT) & (self.ink_bgr > 0.95)

    @property
    def upright(self) -> bool:
        """Whether its symbols all stand one way."""
        return self.askew < _ASKEW

    @cached_property
    def spectrum(self) -> np.ndarray:
        return silhouette.spectrum(self.form)

    def shape_likeness(self, other: "Appearance") -> float:
        """As the dot product of two `shape`s, but lower for a square and a diamond."""
        unlike = unlike_as_they_stand(*silhouette.apart(self.spectrum, other.spectrum))
        return float(self.shape @ other.shape - unlike * (self.upright and other.upright))


class Seen:
    """Some cards, to compare another with. Evidence is a likelihood ratio for "the same", as a logarithm.

    The coefficients are logistic fits to pairs of cards in rendered games, from `benchmark.looks`.
    """

    def __init__(self, cards: Sequence[Appearance]) -> None:
        self.cards = cards
        self._tints = np.array([card.tint_lab for card in cards])
        self._burnt = np.array([card.burnt for card in cards])
        self._hidden = np.array([card.hidden_channels for card in cards])
        self._shapes = np.array([card.shape for card in cards])
        self._spectra = np.array([card.spectrum for card in cards])
        self._sameness = np.array([card.sameness for card in cards])
        self._legible = np.array([card.legible for card in cards])
        # An edition that turns its symbols at random has no use for both a square and a diamond.
        self._turned = sum(not card.upright for card in cards) > len(cards) / 8

    def same_ink(self, card: Appearance) -> np.ndarray:
        if not self.cards:
            return np.zeros(0)
        apart = np.log1p(inks.distance(card.tint_lab, self._tints) ** 2)
        hidden = (self._hidden & card.hidden_channels).sum(axis=1)
        if_burnt = 6.9 - 1.5 * hidden - (2.45 - 0.3 * hidden) * apart
        return self._if_legible(card, np.where(self._burnt | card.burnt, if_burnt, 9.2 - 3.45 * apart))

    def same_shape(self, card: Appearance) -> np.ndarray:
        if not self.cards:
            return np.zeros(0)
        standing, turned = silhouette.apart(card.spectrum, self._spectra)
        standing = turned if self._turned or not card.upright else standing
        likeness = self._shapes @ card.shape - unlike_as_they_stand(standing, turned)
        muddle = np.log(1.05 - np.minimum(self._sameness, card.sameness))
        return self._if_legible(
            card, np.maximum(-7, 10.8 * likeness - 1.7 * np.log(turned + 0.004) + 1.3 * muddle - 9.2)
        )

    def standing_otherwise(self) -> np.ndarray:
        """`unlike_as_they_stand` for each pair."""
        pairs = (silhouette.apart(card.spectrum, self._spectra) for card in self.cards)
        return np.array([unlike_as_they_stand(*pair) for pair in pairs]) * (not self._turned)

    def _if_legible(self, card: Appearance, evidence: np.ndarray) -> np.ndarray:
        """A spoilt look says little either way."""
        return evidence * self._legible * card.legible


def unlike_as_they_stand(standing: np.ndarray, turned: np.ndarray) -> np.ndarray:
    """From `silhouette.apart`: what to take off the likeness of two shapes that are alike only if one is turned."""
    return np.clip(12 * (standing - turned - 0.005), 0, 0.4)


def _ink_in_pixels(look: Look) -> np.ndarray:
    """As `Look.ink_bgr`, with nothing inferred."""
    depth = cv2.distanceTransform((look.card.ink > 0.5).view(np.uint8), cv2.DIST_L2, 3)
    ink = np.median(look.card.window[depth >= depth.max() / 2], axis=0) / look.card.paper_bgr
    return np.clip(1 - (1 - ink) / _COVERAGE, 0, 1.1)
