"""Explains a change of a pile's top card: who put it there, when, and whether another card came first."""

from dataclasses import dataclass, replace

import numpy as np

from referee.tracking import glimpses, likeness, order, signs, weighing
from referee.tracking.arms import Reach
from referee.tracking.layers import Change
from referee.tracking.pile import PileWatch
from referee.tracking.stay import Stay

_SURE, _FIRM, _FAINT = 0.85, 0.7, 0.3


@dataclass(frozen=True)
class Visit:
    """A card's landing. It has no `stay` if the card was never seen, and no `reach` if no arm was."""

    t: float
    stay: Stay | None
    reach: Reach | None
    contested: bool = False
    """Another arm could have brought it."""
    after_gap: bool = False
    brought: bool = False
    """The arm was seen to bring it, so it is no feint and no card uncovered by a takeback."""
    most_spotted: float = 0.0
    """See `weighing.most_spotted`."""

    @property
    def suspect_gap(self) -> bool:
        """There is some sign of an unseen card: too little to withhold `legal`, and too much to accuse."""
        return self.most_spotted == 0


def _merit(reach: Reach, landed: tuple[float, float], flight: Reach | None) -> float:
    """How well an arm fits a card that landed between those times."""
    arrived, left = reach.span
    too_late, too_soon = max(0, arrived - landed[1]), max(0, landed[0] - left)
    fit = np.exp(-too_late / 0.04 - too_soon / 0.08) * (1 - 0.9 * reach.withdrew(landed))
    if flight:
        fit *= np.exp(1.2 * (np.cos(reach.bearing - flight.bearing) - 1))
    return float(reach.strength * fit * (1 - 0.8 * reach.passing) * (0.15 if reach.spent else 1))


def _bringer(reaches: list[Reach], landed: tuple[float, float], flight: Reach | None) -> tuple[Reach | None, bool]:
    """The arm that brought the card, and whether that is contested. Of two cards, the later lies on top."""
    merits = sorted(((_merit(reach, landed, flight), reach) for reach in reaches), key=lambda pair: -pair[0])
    if not merits or merits[0][0] < (0.08 if flight else 0.01):
        return flight, flight is not None
    (most, best), rest = merits[0], merits[1:]
    rivals = [r for merit, r in rest if merit > 0.35 * most and r.strength > 0.55 and r.passing <= best.passing + 0.15]
    return max([best, *rivals], key=lambda r: r.let_go_t + r.span[1]), any(merit > 0.3 * most for merit, _ in rest)


def _landing_t(reach: Reach | None, landed: tuple[float, float]) -> float:
    return float(np.clip(reach.let_go_t if reach else landed[1], *landed))


def _emptied(reach: Reach, least_strength: float, most_laden: float) -> bool:
    """Whether it came with a card and left without one."""
    return reach.strength > least_strength and reach.came_laden > 0.6 and reach.left_laden < most_laden


def _could_land(change: Change, reach: Reach | None) -> tuple[float, float]:
    """A card that lands beside the top hides none of its symbols, and is noticed only once the hand has gone."""
    if reach is None or reach.spent or change.aloft or reach.strength < _FIRM or reach.left_laden > 0.15:
        return change.landed
    beside = change.old.plain_from < reach.span[0] and change.stay.times[0] <= change.since
    return (reach.span[0], change.landed[1]) if beside else change.landed


def _still_holding(change: Change, reach: Reach) -> bool:
    """A card that pauses over one pile may go on to the other. A pale glove does not show on it."""
    touched = min(look.card.touched for look in change.stay.looks) > 0.1
    never_let_go = len(reach.laden) > 3 and min(reach.laden) > 0.7
    return reach.withdrew(change.landed) > 0.5 and (touched or never_let_go)


def _may_be_held(change: Change, reach: Reach) -> bool:
    """A feint looks like a play in the pictures, and is too rare for its signs to be weighed."""
    unseen = not change.aloft and (reach.strength < 0.45 or glimpses.lifted(change))
    return reach.spent or unseen or _still_holding(change, reach)


def _surely_brought(change: Change, pile: PileWatch, reach: Reach | None) -> bool:
    """Lifting a card off one that was never seen looks much like playing that one."""
    if reach is None or _may_be_held(change, reach):
        return False
    if pile.layers[-1].on_unknown and not change.aloft:
        return reach.came_laden > 0.6 and reach.left_laden < 0.6 and len(reach.times) > 1
    return bool(change.aloft) or not (reach.came_laden < 0.15 or reach.left_laden > 0.5 > reach.came_laden)


def _overtaken(change: Change, reach: Reach, reaches: list[Reach]) -> bool:
    """Whether another hand came in time to be the true bringer. That too is rare, so only plain pictures clear it."""
    (arrived, left), seen_t = reach.span, change.stay.plain_from

    def in_time(other: Reach) -> bool:
        if other.strength > _FAINT:
            return change.landed[1] <= other.span[0] < seen_t + 0.04 * (other.strength > 0.5)
        # A toss from afar is faint. It can land once a slap is lifted, or sooner if the pictures leave room for it.
        return other.came_laden > 0.8 and (arrived if change.alone < order.LIKELY else left) < other.span[0] <= seen_t

    others = (other for other in reaches if other is not reach and not other.spent and other.passing < 1)
    return change.alone <= order.SURELY and any(map(in_time, others))


def _weighed(change: Change, pile: PileWatch, reach: Reach | None, reaches: list[Reach]) -> float:
    """A witness that is sure of another card is never outweighed, since the others can all be blind at once."""
    if reach is None or _may_be_held(change, reach) or _overtaken(change, reach, reaches):
        return 0.0
    seen = signs.gather(change, pile, reach, reaches)
    sure = change.alone < order.SURELY_NOT or max(seen.other_hand, seen.earlier_hand) > _SURE
    return 0.0 if sure else min(_SURE, weighing.most_spotted(seen))


def _plainly_laid(visit: Visit, change: Change) -> bool:
    """Whether a card that was never free of fingers still accounts for all the time between the old top and the new."""
    if not (visit.stay and visit.reach and _emptied(visit.reach, 0.8, 0.08)):
        return False
    brief = change.landed[1] - visit.stay.times[-1] < 0.3 and change.stay.plain_from - change.since < 0.8
    return brief and len(visit.stay.looks) > 2 and not glimpses.outlasted(visit.stay, change)


def uncovered(change: Change, pile: PileWatch, reaches: list[Reach]) -> bool:
    """Whether a card that the pile was not known to hold was there all along, under one that has been taken back."""
    fresh = [r for r in reaches if not r.spent and r.strength > 0.5 and r.times[-1] > change.since]
    if len(fresh) != 1 or len(pile.layers) < 2 or change.aloft or change.alone > order.SURELY:
        return False
    hand, lower = fresh[0], pile.layers[-2].stay
    expected = pile.layers[-1].on_unknown or lower is None or likeness.same_symbols(change.stay.best, lower.best)
    handled = (change.since - hand.span[0] > 0.12) + glimpses.seen_leaving(change, pile.card_px)
    came_empty = (hand.came_laden < 0.3 and hand.surely_came_laden < 0.7) - (hand.came_laden > 0.7)
    return handled > 0 and handled + came_empty + (hand.left_laden > 0.5) + expected >= 3


def explain(change: Change, pile: PileWatch, reaches: list[Reach]) -> list[Visit]:
    """The landings that a change implies, in order."""
    strangers = glimpses.strangers(change, pile)
    holders = {stay: reach for stay in strangers if (reach := glimpses.holder(stay, reaches, pile))}
    fresh = [r for r in reaches if not r.spent and r.passing < 1 and r.span[1] > change.since]
    players = [r for r in fresh if r.strength > _FAINT and r.left_laden < 0.5]
    feints = {reach for stay, reach in holders.items() if glimpses.withdrawn(stay, reach, players)}
    reach, contested = _bringer([r for r in reaches if r not in feints], change.landed, glimpses.flight(change, pile))
    t, others = _landing_t(reach, _could_land(change, reach)), [r for r in fresh if r is not reach]
    earlier, gap = [], False
    for other in sorted(others, key=lambda other: other.span[0]):
        firm = other.strength > _FIRM and other.span[1] > change.glimpsed and other.passing < 0.3
        if not firm or other in feints or other.span[0] >= change.landed[1]:
            continue
        held = [stay for stay, holder in holders.items() if holder is other]
        stay = glimpses.laid_down(held, pile) if other in players else None
        gap |= stay is None and other.left_laden < 0.85
        if stay or _emptied(other, 0.88, 0.08):
            earlier.append(Visit(_time_before(other, change, t), stay, other))
    brought, most_spotted = _surely_brought(change, pile, reach), _weighed(change, pile, reach, reaches)
    top = Visit(t, change.stay, reach, contested, gap, brought, 0 if gap or earlier else most_spotted)
    return _by_the_pictures(earlier, top, change, others)


def _time_before(reach: Reach | None, change: Change, t: float) -> float:
    return _landing_t(reach, (change.since, max(change.since, t - 0.03)))


def _by_the_pictures(earlier: list[Visit], top: Visit, change: Change, others: list[Reach]) -> list[Visit]:
    """Checks the arms' account against how the pile has changed. An accusation needs both, or very plain pictures."""
    middle, glimpsed = change.middle, any(visit.stay for visit in earlier)
    if middle and (glimpsed or change.alone < order.DOUBTFUL):
        reach = earlier[-1].reach if earlier else max(others, key=lambda other: other.strength, default=None)
        t = earlier[-1].t if earlier else _time_before(reach, change, min(top.t, middle.stay.times[0] + 0.03))
        under = Visit(t, middle.stay, reach, after_gap=len(earlier) > 1)
        agreed = len(earlier) == len(others) == 1 and earlier[0].stay is middle.stay
        plain = agreed and top.brought and _plainly_laid(under, change)
        under = replace(under, brought=plain, most_spotted=0.5 * (plain and middle.on_old > order.DOUBTFUL))
        top = replace(top, after_gap=False, most_spotted=0.5 * (plain and middle.under_new > order.LIKELY))
        return [*earlier[:-1], under, top]
    if change.alone > order.LIKELY and not glimpsed:
        return [replace(top, after_gap=False)]
    gap = top.after_gap
    if change.alone < order.SURELY_NOT and not earlier:
        gap |= any(other.strength > 0.5 for other in others)
        hands = [other for other in others if _emptied(other, _FIRM, 0.5) and other.span[0] < change.landed[1]]
        earlier = [Visit(_time_before(hand, change, top.t), None, hand) for hand in hands[:1]]
    return [*earlier, replace(top, after_gap=gap)]
