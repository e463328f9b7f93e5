"""The deck that a game has shown: to draw its cards with, and to know it again."""

from collections.abc import Sequence

import numpy as np

from referee.vision import silhouette
from referee.vision.appearance import Appearance
from referee.vision.deck import USUAL_KINDS, Deck, merge
from referee.vision.edition import COLOR, SHAPE
from referee.vision.naming import Naming

_MOST_INKS, _MOST_OUTLINES = 8, 8
_LIKE_ENOUGH = 0.07
"""A drawing whose silhouette is this near to the cards' is neater than a tracing of them."""


def shown_by(naming: Naming, known: Deck) -> Deck:
    """Every group so far. `known` has the drawings to choose from, and the inks that burnt-out paper would falsify."""
    colors, shapes = {}, {}
    for group, name in enumerate(naming.names[COLOR]):
        cards = naming.typical(COLOR, group)
        fair = [card for card in cards if not card.burnt]
        measured = np.array([card.ink_bgr for card in (fair or cards)[:_MOST_INKS]])
        colors[name] = measured if fair else known.inks.get(name, measured)
    for group, name in enumerate(naming.names[SHAPE]):
        shapes[name] = _outlines(naming.typical(SHAPE, group), known.outlines.get(name, []))
    return Deck(known.name, colors, shapes)


def beside(shown: Deck, known: Sequence[Deck]) -> Deck:
    """With the `known` decks' other names too, as unconfirmed once there are cards. It has the first one's name."""
    every, seen = merge([shown, *known]), {*shown.colors, *shown.shapes}
    return Deck(
        known[0].name,
        {name: samples[: 2 * _MOST_INKS] for name, samples in every.inks.items()},
        {name: outlines[:_MOST_OUTLINES] for name, outlines in every.outlines.items()},
        tuple(name for name in (*every.colors, *every.shapes) if seen and name not in seen),
    )


def _outlines(cards: list[Appearance], drawings: list[np.ndarray]) -> list[np.ndarray]:
    traced = silhouette.outline([card.form for card in cards[:6]])
    if not drawings:
        return [traced]
    apart = silhouette.apart(cards[0].spectrum, silhouette.spectrum(silhouette.of_outlines(drawings)))[0]
    return [drawings[apart.argmin()], traced][:: 1 if apart.min() < _LIKE_ENOUGH else -1]


def is_whole(naming: Naming) -> bool:
    """Whether there are plainly six colours and six shapes. A stray card is of no group, or of one by itself."""
    sure = ((grouping.groups > 0.9).sum(axis=1) for grouping in naming.groupings)
    return all(len(sizes) >= USUAL_KINDS and (sizes > 1).sum() == USUAL_KINDS for sizes in sure)


def without_strays(naming: Naming, deck: Deck) -> Deck:
    colors, shapes = (
        [name for name, group in zip(names, grouping.groups, strict=True) if (group > 0.9).sum() > 1]
        for names, grouping in zip(naming.names, naming.groupings, strict=True)
    )
    return Deck(deck.name, {name: deck.inks[name] for name in colors}, {name: deck.outlines[name] for name in shapes})
