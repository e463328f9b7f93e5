"""A deck as a prior: how well a card fits each of its colours and shapes, and which of them some groups would be."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from referee.vision import inks, silhouette
from referee.vision.appearance import Appearance
from referee.vision.deck import USUAL_KINDS, Deck

COLOR, SHAPE = FEATURES = range(2)

_ANY_INK, _ANY_SHAPE = 0.002, 0.57
"""The density of inks that have no word, and the likeness below which a shape is more probably another."""
_SHAPE_SHARPNESS = 13
_UNCONFIRMED, _OTHER = 0.05, 0.04
"""The odds of a kind that is only rumoured, and of one that the deck lacks, beside 1 for each of its own."""
_NAMINGS = 120
_EXPOSURES, _WARMTHS = np.meshgrid([-0.1, 0.1, 0.3, 0.5], [-0.15, 0, 0.15, 0.3, 0.45])
_OVERLOADS = np.maximum(0, _EXPOSURES.reshape(-1, 1) + _WARMTHS.reshape(-1, 1) * (-1, 0, 1))
"""The lights that may burn paper out: by how much it would pass the sensor's top in B, G and R, as logarithms."""


class Explanation(NamedTuple):
    """What one edition makes of some groups. Columns are its names, and last any other kind.

    `evidence` is a log likelihood ratio, `chances` has a row for each group, and `unseen` gives the chance of each
    light and kind for the next group.
    """

    evidence: float
    chances: np.ndarray
    unseen: np.ndarray


class Edition:
    """`odds` are its own, before any card is seen. `other` are those of a colour and a shape that it lacks."""

    def __init__(self, deck: Deck, odds: float, other: tuple[float, float] = (_OTHER, _OTHER)) -> None:
        self.deck, self.odds, self.names = deck, odds, (deck.colors, deck.shapes)
        self._priors = []
        for names, lacking in zip(self.names, other, strict=True):
            own = [_UNCONFIRMED if name in deck.unconfirmed else 1.0 for name in names]
            self._priors.append(np.array([*own, lacking + max(0, USUAL_KINDS - len(names))]))
        self._inks = np.concatenate(list(deck.inks.values()))
        self._labs = inks.to_lab(self._inks)
        self._ink_counts = np.array([len(samples) for samples in deck.inks.values()])
        self._first_inks = np.cumsum(self._ink_counts) - self._ink_counts
        self._first_drawings = np.cumsum([0, *map(len, deck.outlines.values())])[:-1]

    def fits(self, feature: int, card: Appearance, calibrated: Mapping[str, np.ndarray]) -> np.ndarray:
        """The card's likelihood for each light and kind, as logarithms. There is one light unless paper is clipped."""
        return self._shape_fits(card) if feature == SHAPE else self._ink_fits(card, calibrated)

    def _ink_fits(self, card: Appearance, calibrated: Mapping[str, np.ndarray]) -> np.ndarray:
        labs = self._labs[None]
        if card.burnt:
            gains = np.exp(_OVERLOADS * np.minimum(1, 2 * card.clipped))
            labs = inks.to_lab(np.minimum(1, self._inks * gains[:, None])).reshape(len(gains), -1, 3)
        fits = np.full((len(labs), len(self._first_inks) + 1), _ANY_INK)
        fits[:, :-1] = np.add.reduceat(_density(card.ink_lab, labs), self._first_inks, axis=1) / self._ink_counts
        for index, name in enumerate(self.deck.inks if calibrated else ()):
            if name in calibrated:
                fits[:, index] = 0.3 * fits[:, index] + 0.7 * _density(card.ink_lab, calibrated[name], 0.7).mean()
        return np.log(fits)

    def _shape_fits(self, card: Appearance) -> np.ndarray:
        shapes, spectra = self.deck.drawings
        likeness, apart = shapes @ card.shape, np.full(len(shapes), 0.15)
        near = likeness > 0.4
        standing, turned = silhouette.apart(card.spectrum, spectra[near])
        # Another printing may stand a shape otherwise, so that counts only so far.
        apart[near] = turned + np.minimum(standing - turned, 0.06) * card.upright
        fits = _SHAPE_SHARPNESS * (likeness - _ANY_SHAPE) - np.log((apart + 0.004) / 0.05)
        return np.append(np.maximum.reduceat(fits, self._first_drawings), 0)[None]

    def explain(self, feature: int, groups: Sequence[np.ndarray]) -> Explanation:
        """From each group's `fits`. No two are of one kind, so a brown that looks red is brown beside the true red."""
        priors, lights = self._priors[feature], max(map(len, groups), default=1)
        light, scores = np.arange(lights), np.full(lights, -np.log(lights))
        free, picks = np.tile(priors, (lights, 1)), np.zeros((lights, 0), int)
        for fits in groups:
            with np.errstate(divide="ignore"):
                options = scores[:, None] + np.log(free / free.sum(axis=1, keepdims=True)) + fits[light % len(fits)]
            kept = np.flatnonzero(options > options.max() - 12)
            rows, kinds = np.divmod(kept[np.argsort(-options.ravel()[kept])[:_NAMINGS]], len(priors))
            light, scores, free = light[rows], options[rows, kinds], free[rows]
            picks = np.column_stack([picks[rows], kinds])
            free[np.arange(len(rows)), kinds] *= kinds == len(priors) - 1
        evidence = float(np.logaddexp.reduce(scores))
        weights, unseen = np.exp(scores - evidence), np.zeros((lights, len(priors)))
        np.add.at(unseen, light, free * (weights / free.sum(axis=1))[:, None])
        chances = np.array([np.bincount(column, weights, len(priors)) for column in picks.T]).reshape(-1, len(priors))
        return Explanation(evidence, chances, unseen)


def _density(lab: np.ndarray, samples_lab: np.ndarray, spread: float = 1.0) -> np.ndarray:
    """Bell-shaped near a sample and heavy-tailed far off, since light does odd things."""
    return (1 + (inks.distance(lab, samples_lab) / spread) ** 2 / 9) ** -6 / spread**3


def over_lights(shares: np.ndarray, fits: np.ndarray) -> np.ndarray:
    """The likelihood of each kind, where either of the two may know of only one light."""
    return (shares * np.exp(fits)).sum(axis=0) / (len(fits) if len(shares) == 1 else 1)
