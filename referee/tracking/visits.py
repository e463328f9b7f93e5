"""Explains a change of a pile's top card: who put it there, when, and whether another card came first."""

from dataclasses import dataclass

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


def explain(change: Change, pile: PileWatch, old: Stay | None, reaches: list[Reach], seats: Seats) -> list[Visit]:
    """The landings that a change implies, in order. `reaches` leave out the arm that brought the old top."""
    stay, reaches = change.stay, [reach for reach in reaches if seats.plausible(reach.bearing)]
    merits = _bringer(stay, change.between, reaches, pile.card_px)
    merit, reach = merits[0] if merits and merits[0][0] > 0.03 else (0.0, None)
    t = max(change.since, min(stay.times[0], reach.t + 2 * _FLIGHT_S) if reach else stay.times[0] - _FLIGHT_S)
    contested = reach is not None and any(m > 0.6 * merit and not seats.same_player(r.bearing, reach.bearing) for m, r in merits)
    others = [r for r in reaches if r is not reach and change.since - 0.1 < r.t < stay.times[0] - 0.03]
    strangers = [
        other
        for other in change.between
        if change.since < other.times[-1] and other.times[0] < stay.times[0] and _is_stranger(other, stay, old, pile)
    ]
    plain_others = [r for r in others if r.strength > max(_PLAIN_REACH, 1.2 * r.elsewhere) and r.t < t - 0.1]
    suspect = bool(strangers) or any(r.strength > max(0.25, 0.8 * r.elsewhere) for r in others)
    suspect = suspect or reach is None or stay.times[0] - change.since > _LONG_HIDDEN_S
    last = Visit(t, stay, reach, contested, bool(strangers or plain_others), suspect)
    return [last]


def _is_stranger(other: Stay, new: Stay, old: Stay | None, pile: PileWatch) -> bool:
    """A third card, seen well enough over the pile."""
    look = other.best[0]
    if look.card.is_card < 0.9 or look.card.hidden > 0.45 or look.card.moving > 0.6:
        return False
    if np.linalg.norm(other.centre_px - pile.centre_px) > 0.55 * pile.card_px:
        return False

    def resembles(known: Stay) -> bool:
        recounted = look.card.hidden < 0.12 and look.counts[known.best[0].count - 1] < 0.02
        return likeness.same_symbols(other.best, known.best) and not recounted

    return not any(resembles(known) for known in (new, old) if known)
