"""Explains a change of a pile's top card: who put it there, when, and whether another card came first."""

from dataclasses import dataclass, replace

import numpy as np

from referee.tracking import likeness
from referee.tracking.arms import Reach, bearing_of, turn_between
from referee.tracking.pile import Change, PileWatch, Stay
from referee.tracking.seats import Seats

_FLIGHT_S = 0.08
"""From an arm's arrival at a pile to its card's landing."""
_LONG_HIDDEN_S = 1.2
_PLAIN_REACH = 0.4


@dataclass(frozen=True)
class Visit:
    """A card's landing. It has no `stay` if the card was never seen, and no `reach` if no arm was."""

    t: float
    stay: Stay | None
    reach: Reach | None
    contested: bool = False
    """Another player's arm could have brought it."""
    after_gap: bool = False
    suspect_gap: bool = False
    """There is some sign of an unseen card: too little to withhold `legal`, and too much to accuse."""


def _came_from(stay: Stay, between: list[Stay], card_px: float) -> float | None:
    """The bearing from which a card was seen to arrive."""
    offsets = [
        other.centre_px - stay.centre_px
        for other in between
        if 0 < stay.times[0] - other.times[-1] < 0.25 and likeness.ink_gap(other.best, stay.best) < 2.5
    ]
    offsets = [offset for offset in offsets if np.linalg.norm(offset) > 0.06 * card_px]
    return bearing_of(offsets[-1]) if offsets else None


def _bringer(stay: Stay, between: list[Stay], reaches: list[Reach], card_px: float) -> list[tuple[float, Reach]]:
    """The arms that may have brought a card, with their merits, best first."""
    heading, merits = _came_from(stay, between, card_px), []
    for reach in reaches:
        lead_s = stay.times[0] - reach.t
        merit = reach.strength * np.exp(-max(0, lead_s - 0.12) / 0.5 - max(0, -lead_s) / 0.04)
        merit *= 0.6 if reach.elsewhere > 1.2 * reach.strength else 1
        if heading is not None:
            merit *= np.exp(0.8 * (np.cos(turn_between(heading, reach.bearing)) - 1))
        merits.append((float(merit), reach))
    return sorted(merits, key=lambda pair: -pair[0])


def was_uncovered(change: Change, old: Stay, card_px: float) -> bool:
    """Whether the new top was there all along: the old one was seen leaving, and the new one was not seen arriving."""
    stay = change.stay
    leaving = any(
        other.times[0] > change.since
        and other.best[0].card.touched > 0.5
        and likeness.ink_gap(other.best, old.best)
        < 2
        < likeness.ink_gap(other.best, stay.best) + (old.best[0].count != stay.best[0].count) * 2
        and np.linalg.norm(other.centre_px - old.centre_px) > 0.1 * card_px
        and other.best[0].count == old.best[0].count
        for other in change.between
    )
    delivered = sum(look.card.touched > 0.5 for look in stay.looks) > 2
    return change.handled and leaving and not delivered and change.since - old.times[0] > 0.7


def explain(change: Change, pile: PileWatch, old: Stay, reaches: list[Reach], seats: Seats) -> list[Visit]:
    """The landings that a change implies, in order. `reaches` leave out the arm that brought the old top."""
    stay, reaches = change.stay, [reach for reach in reaches if seats.plausible(reach.bearing)]
    last = _landing(stay, change, reaches, pile, seats)
    others = [r for r in reaches if r is not last.reach and change.since - 0.02 < r.t < last.t]
    strangers = [other for other in change.between if _is_stranger(other, change, old, pile)]
    rested = [other for other in strangers if len(other.looks) > 1]
    firm = [r for r in others if r.strength > max(_PLAIN_REACH, 1.2 * r.elsewhere) and r.t < last.t - 0.12]
    suspect = bool(strangers) or any(r.strength > max(0.25, 0.8 * r.elsewhere) for r in others)
    suspect = suspect or last.reach is None or stay.times[0] - change.since > _LONG_HIDDEN_S
    last = replace(last, after_gap=bool(rested or firm), suspect_gap=suspect)
    if firm and (landed := [other for other in rested if _lies_flat(other, pile)]):
        first = _landing(landed[-1], change, others, pile, seats)
        return [replace(first, suspect_gap=True), last]
    return [last]


def _landing(stay: Stay, change: Change, reaches: list[Reach], pile: PileWatch, seats: Seats) -> Visit:
    merits = _bringer(stay, change.between, reaches, pile.card_px)
    if not merits or merits[0][0] < 0.03:
        return Visit(max(change.since, stay.times[0] - _FLIGHT_S), stay, None)
    merit, reach = merits[0]
    contested = any(m > 0.6 * merit and not seats.same_player(r.bearing, reach.bearing) for m, r in merits)
    return Visit(max(change.since, min(stay.times[0], reach.t + 2 * _FLIGHT_S)), stay, reach, contested)


def _lies_flat(stay: Stay, pile: PileWatch) -> bool:
    """A card held over the pile is nearer the camera, and so looks larger."""
    near = np.linalg.norm(stay.centre_px - pile.centre_px) < 0.35 * pile.card_px
    return bool(near and stay.best[0].card.card_px < 1.05 * pile.card_px)


def _is_stranger(other: Stay, change: Change, old: Stay, pile: PileWatch) -> bool:
    """A third card, seen well enough over the pile between the other two."""
    look, new = other.best[0], change.stay
    between = change.since < other.times[-1] < new.times[0]
    if not between or look.card.is_card < 0.9 or look.card.hidden > 0.45 or look.card.moving > 0.4:
        return False
    if np.linalg.norm(other.centre_px - pile.centre_px) > 0.55 * pile.card_px:
        return False

    def resembles(known: Stay) -> bool:
        recounted = (
            len(other.looks) > 1
            and look.card.hidden < 0.1
            and look.card.touched < 0.5
            and look.counts[known.best[0].count - 1] < 0.02
        )
        blurred = len(other.looks) == 1 or look.card.hidden > 0.15
        alike = likeness.ink_gap(other.best, known.best) < 3.5 and (
            blurred or likeness.shape_likeness(other.best, known.best) > 0.3
        )
        return (alike and not recounted) or likeness.apart(other.quad, known.quad) < 0.04

    return not resembles(new) and not resembles(old)
