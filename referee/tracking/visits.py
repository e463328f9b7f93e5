"""Explains a change of a pile's top card: who put it there, when, and whether another card came first."""

from dataclasses import dataclass, replace

import numpy as np

from referee.tracking import glimpses, likeness, order
from referee.tracking.arms import Reach
from referee.tracking.layers import Change
from referee.tracking.pile import PileWatch
from referee.tracking.stay import Stay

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
    brought: bool = False
    """The arm was seen to bring it, so it is no feint and no card uncovered by a takeback."""


def _withdrew(reach: Reach, landed: tuple[float, float]) -> float:
    """Arms are judged a frame late, so a quick hand whose card has only just landed still seems to hold it."""
    arrived, left = reach.span
    return 0.0 if left - arrived < 0.2 and landed[1] - 0.12 <= left <= landed[1] + 0.03 else reach.left_laden


def _merit(reach: Reach, landed: tuple[float, float], flight: Reach | None) -> float:
    """How well an arm fits a card that landed between those times."""
    arrived, left = reach.span
    too_late, too_soon = max(0, arrived - landed[1]), max(0, landed[0] - left)
    fit = np.exp(-too_late / 0.04 - too_soon / 0.08) * (1 - 0.9 * _withdrew(reach, landed))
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


def _emptied(reach: Reach, least_strength: float, most_laden: float, came_above: float = 0.6) -> bool:
    """Whether it came with a card and left without one."""
    return reach.strength > least_strength and reach.came_laden > came_above and reach.left_laden < most_laden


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
    return _withdrew(reach, change.landed) > 0.5 and (touched or never_let_go)


def _surely_brought(change: Change, pile: PileWatch, reach: Reach | None) -> bool:
    """Lifting a card off one that was never seen looks much like playing that one."""
    if reach is None or reach.spent or _still_holding(change, reach):
        return False
    if not change.aloft and (reach.strength < 0.45 or glimpses.lifted(change)):
        return False
    if pile.layers[-1].on_unknown and not change.aloft:
        return reach.came_laden > 0.6 and reach.left_laden < 0.6 and len(reach.times) > 1
    return bool(change.aloft) or not (reach.came_laden < 0.15 or reach.left_laden > 0.5 > reach.came_laden)


def _unaccounted(change: Change, reach: Reach, reaches: list[Reach]) -> bool:
    """Whether anything happened at the pile besides that arm bringing one card."""
    (arrived, left), seen_t = reach.span, change.stay.plain_from
    if reach.came_twice:
        return True
    if arrived - change.glimpsed > 0.4 or change.landed[1] - left > 0.25 or seen_t - change.since > 1.2:
        return True
    if change.aloft and change.aloft.times[-1] - max(arrived, reach.let_go_t) > 0.25:
        return True  # The card was still on its way in long after this hand had let go of one.
    for other in (r for r in reaches if r is not reach and not r.spent and r.passing < 1):
        if other.strength <= _FAINT:
            # A toss from afar is faint. It can land once a slap is lifted, or sooner if the pictures leave room for it.
            if other.came_laden > 0.8 and (arrived if change.alone < order.LIKELY else left) < other.span[0] <= seen_t:
                return True
            continue
        meanwhile = other.span[1] > change.since and other.span[0] < seen_t + 0.04 * (other.strength > 0.5)
        # It may have left a card so like the top as to be taken for it. A slap hardly shows the card that it brings.
        emptied = _emptied(other, _FIRM, 0.15, came_above=0.3)
        if meanwhile or (other.span[0] < seen_t and emptied and other.passing < 0.3):
            return True
    return False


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
    brought = _surely_brought(change, pile, reach)
    suspect = reach is None or not brought or _unaccounted(change, reach, reaches)
    sooner = (other for other in strangers if other.times[0] < change.landed[1])
    suspect |= any(others or other.free(2) or glimpses.lay_free(other) for other in sooner)
    earlier, gap = [], False
    for other in sorted(others, key=lambda other: other.span[0]):
        firm = other.strength > _FIRM and other.span[1] > change.glimpsed and other.passing < 0.3
        if not firm or other in feints or other.span[0] >= change.landed[1]:
            continue
        held = [stay for stay, holder in holders.items() if holder is other]
        stay = glimpses.laid_down(held, pile) if other in players else None
        gap |= stay is None and other.left_laden < 0.85
        if stay or _emptied(other, 0.88, 0.08):
            earlier.append(Visit(_time_before(other, change, t), stay, other, suspect_gap=True))
    suspect |= change.alone < (order.UNLIKELY if _no_room(change, reach, reaches) else order.DOUBTFUL)
    return _by_the_pictures(earlier, Visit(t, change.stay, reach, contested, gap, suspect, brought), change, others)


def _no_room(change: Change, reach: Reach | None, reaches: list[Reach]) -> bool:
    """Whether there was hardly the time or the hand for a second card. Cards that slip can then look like one."""
    others = (r for r in reaches if r is not reach and not r.spent and r.passing < 1 and r.strength > 0.5)
    return change.stay.plain_from - change.since < 0.35 and all(r.span[1] < change.old.times[0] for r in others)


def _time_before(reach: Reach | None, change: Change, t: float) -> float:
    return _landing_t(reach, (change.since, max(change.since, t - 0.03)))


def _by_the_pictures(earlier: list[Visit], top: Visit, change: Change, others: list[Reach]) -> list[Visit]:
    """Checks the arms' account against how the pile has changed. An accusation needs both, or very plain pictures."""
    middle, glimpsed = change.middle, any(visit.stay for visit in earlier)
    if middle and (glimpsed or change.alone < order.DOUBTFUL):
        reach = earlier[-1].reach if earlier else max(others, key=lambda other: other.strength, default=None)
        t = earlier[-1].t if earlier else _time_before(reach, change, min(top.t, middle.stay.times[0] + 0.03))
        under = Visit(t, middle.stay, reach, after_gap=len(earlier) > 1, suspect_gap=True)
        agreed = len(earlier) == len(others) == 1 and earlier[0].stay is middle.stay
        plain = agreed and top.brought and _plainly_laid(under, change)
        under = replace(under, suspect_gap=not (plain and middle.on_old > order.DOUBTFUL), brought=plain)
        top = replace(top, after_gap=False, suspect_gap=not (plain and middle.under_new > order.LIKELY))
        return [*earlier[:-1], under, top]
    if change.alone > order.LIKELY and not glimpsed:
        cleared = change.alone > order.SURELY and top.brought and not top.after_gap
        return [replace(top, after_gap=False, suspect_gap=(top.suspect_gap or top.after_gap) and not cleared)]
    gap = top.after_gap
    if change.alone < order.SURELY_NOT and not earlier:
        gap |= any(other.strength > 0.5 for other in others)
        hands = [other for other in others if _emptied(other, _FIRM, 0.5) and other.span[0] < change.landed[1]]
        earlier = [Visit(_time_before(hand, change, top.t), None, hand, suspect_gap=True) for hand in hands[:1]]
    return [*earlier, replace(top, after_gap=gap, suspect_gap=top.suspect_gap or bool(earlier))]
