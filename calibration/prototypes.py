"""Chooses the few samples that stand for each ink and each shape in a deck file."""

from collections.abc import Mapping, Sequence

import numpy as np

from calibration.specimens import Specimen
from referee.vision import inks
from referee.vision.deck import Deck

Groups = Mapping[str, Sequence[Specimen]]

_MOST_INKS = 12
_MOST_OUTLINES = 4


def build_deck(name: str, colors: Groups, shapes: Groups) -> Deck:
    return Deck(
        name,
        {color: ink_samples(np.array([card.seen.ink_bgr for card in cards])) for color, cards in colors.items()},
        {shape: _outlines(shape, shapes) for shape in shapes},
    )


def ink_samples(inks_bgr: np.ndarray) -> np.ndarray:
    """The most typical first, because it is the swatch; then others at even steps from near it to far."""
    lab = inks.to_lab(inks_bgr)
    apart = inks.distance(lab[:, None], lab[None])
    order = np.argsort(apart[apart.sum(axis=1).argmin()], kind="stable")
    return inks_bgr[order[np.linspace(0, len(order) - 1, min(len(order), _MOST_INKS)).round().astype(int)]]


def _outlines(shape: str, shapes: Groups) -> list[np.ndarray]:
    """The outline most like all the cards, then those that help the cards still fitted worst.

    One that is more like another shape's cards than its own is a bad tracing or a wrong label, and is left out.
    """
    cards = shapes[shape]
    drawn = np.array([card.drawn for card in cards])
    likeness = drawn @ np.array([card.seen.shape for card in cards]).T
    for other in (other for other in shapes if other != shape):
        astray = (drawn @ np.array([card.seen.shape for card in shapes[other]]).T).mean(axis=1) > likeness.mean(axis=1)
        likeness[astray] -= 1
    chosen = [int(likeness.mean(axis=1).argmax())]
    while len(chosen) < _MOST_OUTLINES:
        gains = np.maximum(0, likeness - likeness[chosen].max(axis=0)).mean(axis=1)
        if gains.max() < 0.005:
            break
        chosen.append(int(gains.argmax()))
    return [cards[index].outline for index in chosen]
