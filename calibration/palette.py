"""The inks that a room shows, named after a deck's, and the profile that records them."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import scipy

from calibration.diagnosis import VEILED_WHERE_BRIGHT
from calibration.grouping import CLOSE, group_inks
from calibration.prototypes import ink_samples
from calibration.room import Room
from referee.vision import inks
from referee.vision.deck import Deck
from referee.vision.profile import Profile

_STRANGE = 4.5
_MARGIN = 4.0
"""In squared distance: how much worse the next best way of naming all the inks must be."""


@dataclass(frozen=True)
class Ink:
    """`name` is None when it is none of the deck's, or could be either of two. `raw_bgr` is as the camera gave it."""

    name: str | None
    samples: np.ndarray
    raw_bgr: np.ndarray

    @property
    def swatch(self) -> str:
        return inks.to_hex(self.samples[0])

    @property
    def raw_swatch(self) -> str:
        return inks.to_hex(self.raw_bgr / inks.PAPER_LEVEL)


def palette(room: Room, deck: Deck) -> list[Ink]:
    """Cards under glare are left out: the profile is of the room, and not of one spot in it."""
    fair = zip(room.cards, room.veils, strict=True)
    looks = [card.look for card, veil in fair if card.look and veil < VEILED_WHERE_BRIGHT]
    if not looks:
        return []
    seen = np.array([look.ink_bgr for look in looks])
    raw = seen * [look.card.paper_bgr for look in looks]
    groups = group_inks(seen)
    samples = [ink_samples(seen[group]) for group in groups]
    names = _names(inks.to_lab(np.array([np.median(some, axis=0) for some in samples])), deck)
    found = list(map(Ink, names, samples, (np.median(raw[group], axis=0) for group in groups)))
    return sorted(found, key=lambda ink: deck.colors.index(ink.name) if ink.name else len(deck.colors))


def _names(labs: np.ndarray, deck: Deck) -> list[str | None]:
    """Names all the inks at once. A brown that looks red by itself is plainly brown beside the true red."""
    printed = [inks.to_lab(samples) for samples in deck.inks.values()]
    costs = np.array([[inks.distance(lab, samples).min() ** 2 for samples in printed] for lab in labs])
    costs = np.hstack([costs, np.full((len(labs), len(labs)), _STRANGE**2)])
    rows, columns = scipy.optimize.linear_sum_assignment(costs)
    names: list[str | None] = []
    for row, column in zip(rows, columns, strict=True):
        without = costs.copy()
        without[row, column] = np.inf if column < len(printed) else costs[row, column]
        next_best = without[scipy.optimize.linear_sum_assignment(without)].sum()
        is_clear = next_best - costs[rows, columns].sum() > _MARGIN
        # One ink in light and in shade can fall into two groups, and the second must not take another ink's name.
        nearest = int(costs[row].argmin())
        rivals = [labs[other] for other, taken in zip(rows, columns, strict=True) if taken == nearest and other != row]
        is_own = all(inks.distance(labs[row], rival) > CLOSE for rival in rivals)
        names.append(deck.colors[column] if is_clear and is_own else None)
    return names


def closest_pair(found: list[Ink]) -> tuple[Ink, Ink, float] | None:
    labs = [inks.to_lab(ink.samples[0])[0] for ink in found]
    pairs = [(found[a], found[b], float(inks.distance(labs[a], labs[b]))) for a, b in combinations(range(len(labs)), 2)]
    return min(pairs, key=lambda pair: pair[2], default=None)


def make_profile(room: Room, found: list[Ink], deck: Deck) -> Profile:
    samples = {ink.name: ink.samples for ink in found if ink.name}
    papers = np.array([card.paper_bgr for card in room.cards])
    return Profile(papers, samples, {name: deck.swatch(name) for name in samples})
