"""What was measured of one card, from all the looks at it. It holds no picture of the table and belongs to no deck."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.vision.symbols import Look

MOST_HIDDEN = 0.2
"""A card that is more covered than this may have symbols out of sight, and is not named."""
_SURELY_A_CARD = 0.9


@dataclass(frozen=True, eq=False)
class Appearance:
    """`counts` are the chances of 1 to 5. They add up to less than one if it may be no card, or none of those."""

    counts: np.ndarray
    ink_lab: np.ndarray
    shape: np.ndarray
    paper_bgr: np.ndarray

    @classmethod
    def of(cls, looks: Sequence[Look]) -> "Appearance":
        """There must be a look. If none shows the card whole, every count has no chance."""
        whole = [look for look in looks if look.card.hidden < MOST_HIDDEN]
        looks = whole or looks
        # One frame with a hand or a shadow in it should not outvote the rest.
        every = np.array([look.counts for look in looks])
        counts = np.exp(np.log(every + 1e-4).mean(axis=0))
        counts *= every.sum(axis=1).max() / counts.sum()
        counts *= bool(whole) * min(1.0, max(look.card.is_card for look in looks) / _SURELY_A_CARD) ** 2
        return cls(counts, mean_ink(looks), mean_shape(looks), looks[-1].card.paper_bgr)

    def shape_likeness(self, other: "Appearance") -> float:
        return float(self.shape @ other.shape)


def mean_ink(looks: Sequence[Look]) -> np.ndarray:
    """In CIELAB."""
    return looks[0].ink_lab if len(looks) == 1 else np.add.reduce([look.ink_lab for look in looks]) / len(looks)


def mean_shape(looks: Sequence[Look]) -> np.ndarray:
    if len(looks) == 1:
        return looks[0].shape
    total = np.add.reduce([look.shape for look in looks])
    return total / np.linalg.norm(total)
