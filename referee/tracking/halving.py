"""Follows large cards on a picture of half the size.

The networks take a card at 77 pixels, so little is lost, and most of the time on a large picture goes on fetching its
pixels from memory.
"""

from statistics import median

import numpy as np

from referee.video.picture import WORTH_HALVING_PIXELS, halve
from referee.vision.inspector import inspect
from referee.vision.symbols import Look, describe

_LARGE_CARD_PX = 220
"""Half of this still leaves the symbols large enough to accuse by."""


def at_half_size(bgr: np.ndarray, looks: list[Look]) -> tuple[np.ndarray, list[Look]] | None:
    """The picture and the same cards in it, or None if they should be left as they are."""
    if bgr[..., 0].size <= WORTH_HALVING_PIXELS or median(look.card.card_px for look in looks) < _LARGE_CARD_PX:
        return None
    small = halve(bgr)
    again = [describe(small, inspect(small, look.quad / 2, rounds=1)) for look in looks]
    same = [seen for seen, look in zip(again, looks, strict=True) if seen and seen.count == look.count]
    return (small, same) if len(same) == len(looks) else None
