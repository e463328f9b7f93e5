"""Learns a deck from cards with no labels."""

from collections.abc import Sequence

import numpy as np

from calibration import names
from calibration.grouping import group_inks, group_shapes, join_unproven, without_strays
from calibration.lesson import Lesson
from calibration.specimens import Specimen
from referee.messages import _
from referee.vision import inks
from referee.vision.appearance import Seen

MOST_CARDS = 600
"""Ten times a deck. More would add time and nothing else."""
_MOST_GROUPS = 16


def learn(cards: Sequence[Specimen]) -> Lesson:
    """There must be at least one card."""
    cards = cards[:MOST_CARDS]
    # The traced outline is free of the ink's colour and the table's light, and the look is free of tracing errors.
    shapes = _unit(np.array([card.seen.shape + card.drawn for card in cards]))
    inks_bgr = np.array([card.seen.ink_bgr for card in cards])
    by_shape = group_shapes(shapes, Seen([card.seen for card in cards]).standing_otherwise())
    shape_of = {index: number for number, group in enumerate(by_shape) for index in group}
    figures = [(card.seen.count, shape_of[index]) for index, card in enumerate(cards)]
    by_ink = join_unproven(group_inks(inks_bgr), inks_bgr, figures)
    by_ink, by_shape = (without_strays(groups)[:_MOST_GROUPS] for groups in (by_ink, by_shape))
    kept = set().union(*by_ink) & set().union(*by_shape)
    by_ink, by_shape = (
        [some for group in groups if (some := sorted(kept & set(group)))] for groups in (by_ink, by_shape)
    )
    color_names = names.color_names(inks.to_lab(np.array([np.median(inks_bgr[group], axis=0) for group in by_ink])))
    shape_names = names.shape_names([[cards[index].seen for index in group] for group in by_shape])
    strays = [card for index, card in enumerate(cards) if index not in kept]

    def named(words: list[str], groups: list[list[int]]) -> dict[str, list[Specimen]]:
        return {word: [cards[i] for i in group] for word, group in sorted(zip(words, groups, strict=True))}

    notes = [_("Cards left out, as unlike all the others: {n}.", n=len(strays))] if strays else []
    return Lesson(named(color_names, by_ink), named(shape_names, by_shape), notes, strays)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
