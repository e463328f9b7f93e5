"""Explains a change of a pile's top card: who put it there, when, and whether another card came first."""

from dataclasses import dataclass

import numpy as np

from referee.tracking import glimpses
from referee.tracking.arms import Reach
from referee.tracking.pile import Change, PileWatch
from referee.tracking.stay import Stay

_FLIGHT_S = 0.07
"""From a hand's arrival at a pile to its card's landing."""
_LONG_HIDDEN_S = 1.2
_FIRM, _FAINT = 0.7, 0.3


@dataclass(frozen=True)
class Visit:
    """A card's landing. It has no `stay` if the card was never seen, and no `reach` if no arm was."""

    t: float
    stay: Stay | None
    reach: Reach | None
    contested: bool = False
    """Another arm could have brought it."""
    after_gap: bool = False
    suspect_gap: bool = False
    """There is some sign of an unseen card: too little to withhold `legal`, and too much to accuse."""


def _withdrew(reach: Reach, landed: tuple[float, float]) -> float:
    """Arms are judged a frame late, so a quick hand whose card has only just landed still seems to hold it."""
    arrived, left = reach.span
    return 0.0 if left - arrived < 0.2 and landed[1] - 0.12 <= left <= landed[1] + 0.03 else reach.left_laden


def _merit(reach: Reach, landed: tuple[float, float]) -> float:
    """How well an arm fits a card that landed between those times."""
    arrived, left = reach.span
    too_late, too_soon = max(0, arrived + 0.03 - landed[1]), max(0, landed[0] - left)
    fit = np.exp(-too_late / 0.04 - too_soon / 0.08) * (1 - 0.9 * _withdrew(reach, landed))
    return float(reach.strength * fit * (1 - 0.8 * reach.passing) * (0.15 if reach.spent else 1))


def _bringer(reaches: list[Reach], landed: tuple[float, float]) -> tuple[Reach | None, bool]:
    """The arm that brought the card, and whether that is contested. Of two cards, the later lies on top."""
    merits = sorted(((_merit(reach, landed), reach) for reach in reaches), key=lambda pair: -pair[0])
    if not merits or merits[0][0] < 0.02:
        return None, False
    (most, best), rest = merits[0], merits[1:]
    rivals = [best, *(reach for merit, reach in rest if merit > 0.35 * most and reach.passing <= best.passing + 0.25)]
    return max(rivals, key=lambda reach: sum(reach.span)), any(merit > 0.3 * most for merit, _ in rest)


def _landing_t(reach: Reach | None, landed: tuple[float, float]) -> float:
    return float(np.clip(reach.span[0] + _FLIGHT_S if reach else landed[1] - _FLIGHT_S, *landed))


def uncovered(change: Change, pile: PileWatch, reaches: list[Reach]) -> bool:
    """Whether a card that the pile was not known to hold was there all along, under one that has been taken back."""
    fresh = [r for r in reaches if not r.spent and r.strength > _FIRM and r.times[-1] > change.since]
    if len(fresh) != 1 or len(pile.layers) < 2:
        return False
    signs = fresh[0].left_laden > 0.5, pile.layers[-1].on_unknown, glimpses.seen_leaving(change, pile.card_px)
    return sum(signs) + (fresh[0].came_laden < 0.3) >= 3


def explain(change: Change, pile: PileWatch, reaches: list[Reach]) -> list[Visit]:
    """The landings that a change implies, in order."""
    strangers = glimpses.strangers(change, pile)
    holders = {stay: reach for stay in strangers if (reach := glimpses.holder(stay, reaches, pile))}
    feints = {reach for stay, reach in holders.items() if glimpses.withdrawn(stay, reach, reaches)}
    reach, contested = _bringer([r for r in reaches if r not in feints], change.landed)
    t = _landing_t(reach, change.landed)
    others = [r for r in reaches if r is not reach and not r.spent and r.passing < 1 and r.span[0] < change.landed[1]]
    suspect = any(others or other.free(2) for other in strangers if other.times[0] < change.landed[1])
    suspect |= reach is None or reach.spent or reach.came_laden < 0.15 or reach.left_laden > 0.5 > reach.came_laden
    suspect |= change.landed[1] - change.since > _LONG_HIDDEN_S
    suspect |= any(r.strength > _FAINT and r.span[1] > change.since for r in others)
    earlier = []
    for other in sorted(others, key=lambda other: other.span[0]):
        firm = other.strength > _FIRM and other.span[1] > change.glimpsed and other.passing < 0.3
        if firm and other.left_laden < 0.5 and other not in feints:
            lying = [stay for stay, holder in holders.items() if holder is other and glimpses.lay_flat(stay, pile)]
            its_t = _landing_t(other, (change.since, max(change.since, t - 0.03)))
            earlier.append(Visit(its_t, max(lying, key=lambda s: len(s.looks), default=None), other, suspect_gap=True))
    last = Visit(t, change.stay, reach, contested, any(visit.stay is None for visit in earlier), suspect)
    return [*filter(_left_a_card, earlier), last]


def _left_a_card(visit: Visit) -> bool:
    reach = visit.reach
    emptied = reach is not None and reach.strength > 0.85 and reach.left_laden < 0.1 and reach.came_laden > 0.6
    return emptied or visit.stay is not None
