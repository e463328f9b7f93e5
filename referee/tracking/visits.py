"""Explains a change of a pile's top card: who put it there, when, and whether another card came first."""

from dataclasses import dataclass

import numpy as np

from referee.tracking import likeness
from referee.tracking.arms import Reach
from referee.tracking.pile import Change, PileWatch
from referee.tracking.stay import Stay
from referee.vision.symbols import Look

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


def _merit(reach: Reach, landed: tuple[float, float]) -> float:
    """How well an arm fits a card that landed between those times."""
    arrived, left = reach.span
    too_late, too_soon = max(0, arrived + 0.03 - landed[1]), max(0, landed[0] - left)
    fit = np.exp(-too_late / 0.04 - too_soon / 0.08)
    # The arms are judged a frame late, so a card that has only just landed still counts as being in the air.
    withdrew = reach.left_laden * (left > landed[1] + 0.03 or left < landed[1] - 0.12)
    return float(reach.strength * fit * (1 - 0.9 * withdrew) * (1 - 0.8 * reach.passing) * (0.15 if reach.spent else 1))


def _bringer(reaches: list[Reach], landed: tuple[float, float]) -> tuple[Reach | None, bool]:
    """The arm that brought the card, and whether that is contested. Of two cards, the later lies on top."""
    merits = sorted(((_merit(reach, landed), reach) for reach in reaches), key=lambda pair: -pair[0])
    if not merits or merits[0][0] < 0.02:
        return None, False
    rivals = [reach for merit, reach in merits if merit > 0.4 * merits[0][0]]
    return max(rivals, key=lambda reach: reach.span[0]), len(merits) > 1 and merits[1][0] > 0.3 * merits[0][0]


def _landing_t(reach: Reach | None, landed: tuple[float, float]) -> float:
    return float(np.clip(reach.span[0] + _FLIGHT_S if reach else landed[1] - _FLIGHT_S, *landed))


def lifter(change: Change, reaches: list[Reach]) -> Reach | None:
    """The hand that came empty and left with a card, if that is all that happened at the pile."""
    fresh = [r for r in reaches if not r.spent and r.strength > _FIRM and r.times[-1] > change.since]
    return fresh[0] if len(fresh) == 1 and fresh[0].came_laden < 0.3 and fresh[0].left_laden > 0.5 else None


def seen_leaving(change: Change, card_px: float) -> bool:
    """Whether the old top was glimpsed in a hand, away from where it had lain."""
    old, new = change.old.best, change.stay.best

    def is_old(seen: list[Look]) -> bool:
        unlike_new = likeness.ink_gap(seen, new) > 2 or seen[0].count != new[0].count
        return likeness.ink_gap(seen, old) < 2 and seen[0].count == old[0].count and unlike_new

    return any(
        other.times[0] > change.since
        and other.best[0].card.touched > 0.5
        and np.linalg.norm(other.centre_px - change.old.centre_px) > 0.1 * card_px
        and is_old(other.best)
        for other in change.between
    )


def explain(change: Change, pile: PileWatch, reaches: list[Reach]) -> list[Visit]:
    """The landings that a change implies, in order."""
    reach, contested = _bringer(reaches, change.landed)
    t = _landing_t(reach, change.landed)
    others = [r for r in reaches if r is not reach and not r.spent and r.passing < 1 and r.span[0] < t]
    strangers = [other for other in change.between if _is_stranger(other, change, pile)]
    suspect = (
        any(others or other.free(2) for other in strangers)
        or reach is None
        or reach.came_laden < 0.1 < reach.left_laden
    )
    suspect |= change.landed[1] - change.since > _LONG_HIDDEN_S
    suspect |= any(r.strength > _FAINT and r.span[1] > change.since for r in others)
    firm = [r for r in others if r.strength > _FIRM and r.span[1] > change.glimpsed]
    firm = [r for r in firm if r.left_laden < 0.5 and r.passing < 0.3]
    earlier = [_covered(r, t, strangers, change, pile) for r in sorted(firm, key=lambda r: r.span[0])]
    unseen = any(visit.stay is None for visit in earlier)
    return [
        *(v for v in earlier if v.stay or _left_a_card(v)),
        Visit(t, change.stay, reach, contested, unseen, suspect),
    ]


def _left_a_card(visit: Visit) -> bool:
    reach = visit.reach
    return reach is not None and reach.strength > 0.9 and reach.left_laden < 0.1 and reach.came_laden > 0.7


def _covered(reach: Reach, covered_t: float, strangers: list[Stay], change: Change, pile: PileWatch) -> Visit:
    """What an arm did whose card, if it had one, was covered before the hand had left it."""
    t = _landing_t(reach, (change.since, max(change.since, covered_t - 0.03)))
    lying = [s for s in strangers if len(s.looks) > 1 and s.times[-1] > t and _lies_flat(s, pile)]
    return Visit(t, lying[-1] if lying else None, reach, suspect_gap=True)


def _lies_flat(stay: Stay, pile: PileWatch) -> bool:
    """A card held over the pile is nearer the camera, and so looks larger."""
    near = np.linalg.norm(stay.centre_px - pile.centre_px) < 0.45 * pile.card_px
    return bool(near and stay.best[0].card.card_px < 1.05 * pile.card_px)


def _is_stranger(other: Stay, change: Change, pile: PileWatch) -> bool:
    """A third card, seen well enough over the pile between the other two."""
    best, card = other.best, other.best[0].card
    between = change.since < other.times[-1] < change.landed[1]
    if not between or card.is_card < 0.9 or card.hidden > 0.45 or card.moving > 0.4:
        return False
    if np.linalg.norm(other.centre_px - pile.centre_px) > 0.55 * pile.card_px:
        return False

    def resembles(known: Stay) -> bool:
        plain = len(other.looks) > 1 and card.hidden < 0.15
        recounted = plain and card.touched < 0.5 and best[0].counts[known.best[0].count - 1] < 0.02
        reshaped = plain and likeness.shape_likeness(best, known.best) < 0.3
        alike = likeness.ink_gap(best, known.best) < 3.5 and not (recounted or reshaped)
        return alike or likeness.apart(other.quad, known.quad) < 0.04

    return not resembles(change.stay) and not resembles(change.old)
