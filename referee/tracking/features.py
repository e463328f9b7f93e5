"""Records as the named numbers that the change and pair classifiers take. Nothing here decides.

Both are fitted to filmed games by `training/deciding.py`, so a new feature means fitting them again.
"""

import cmath
import math
from typing import SupportsFloat

import numpy as np

from referee.tracking import scales
from referee.tracking.parameters import Chance
from referee.tracking.records import CardReading, Intermediate, Observation
from referee.tracking.scales import scaled
from referee.vision import inks
from referee.vision.motion import BEARINGS

Features = dict[str, float]
_LEEWAY_S = 0.04
"""A card can land between two crops."""
_PUSH_FADES_S = 0.6
_ALIKE_SHAPE, _ALIKE_INK, _ALL_ONE_SHAPE = 0.5, 3, 0.9
_FULL_TINT_PX, _LEAST_TINT, _FADINGS = 8, 0.2, 6
"""A stroke that wide keeps all of its tint, and the thinnest keeps that share."""
_FIRST_ALONE = (4.5, 4.5)
"""A new table counts as having shown two cards of the usual kind."""
_COSINES = np.cos(BEARINGS[:, None] - BEARINGS)


def _named(prefix: str, features: Features) -> Features:
    return {f"{prefix} {name}": value for name, value in features.items()}


def _ink_gap(a: CardReading, b: CardReading) -> float:
    return float(inks.distance(a.appearance.ink_lab, b.appearance.ink_lab))


def _shapes_alike(a: CardReading, b: CardReading) -> float:
    """Their silhouettes can tell two like shapes apart, but make unlike ones no more so."""
    first, second = a.appearance, b.appearance
    return min(float(first.shape @ second.shape), max(0.0, first.shape_likeness(second)))


def _card(card: CardReading) -> Features:
    seen = card.clarity
    raw = {
        "is a card": seen.is_card,
        "named": card.guess.confidence,
        "confirmed": card.confirmed,
        "free looks": seen.free_looks,
        "hidden": math.sqrt(seen.hidden),
        "touched": seen.touched,
        "moving": seen.moving,
        "size": abs(seen.size - 1),
        "offset": seen.offset,
        "rivals": bool(card.rivals),
    }
    return scaled(scales.CARD, raw)


def _intermediate(observed: Observation) -> Features:
    """All are 0 if no third card was glimpsed."""
    change, motion = observed.change, observed.motion
    third = change.intermediate or Intermediate(change.new, None, None, 0)
    card = third.card
    raw = {
        "seen": 1,
        "is a card": card.clarity.is_card,
        "named": card.guess.confidence,
        "fits the old": card.guess.chances(change.old.guess)[0],
        "looks": card.clarity.looks,
        "hidden": card.clarity.hidden,
        "touched": card.clarity.touched,
        "moving": card.clarity.moving,
        "misfit": card.clarity.misfit_px,
        "larger": card.clarity.size - 1,
        "offset": card.clarity.offset,
        "on old": third.on_old or 0,
        "under new": third.under_new or 0,
        "outlasted": card.last_t - motion.last.t,
        "after landing": card.last_t - motion.previous.t,
        "from landing": max(card.first_t - motion.previous.t, motion.previous.t - card.last_t),
        "others": third.others,
        "like a top": min(_ink_gap(card, change.old), _ink_gap(card, change.new)),
    }
    return scaled(scales.INTERMEDIATE, raw) if change.intermediate else dict.fromkeys(raw, 0.0)


def landed(observed: Observation) -> list[float]:
    """The motion network's chances that none, one, two or more cards landed since the old top lay whole."""
    chances: list[float] = observed.motion.landed[
        observed.motion.step_at(observed.change.intact_t - _LEEWAY_S)
    ].tolist()
    return chances


class UsualAlone:
    """What the comparer says at this table of a card that came alone. It says less where cards slip or edges fade."""

    def __init__(self) -> None:
        self._log_odds = list(_FIRST_ALONE)

    @property
    def log_odds(self) -> float:
        return float(np.mean(self._log_odds))

    def note(self, observed: Observation) -> None:
        """Call it once for each change, when that has been weighed."""
        if landed(observed)[1] > Chance.SURE:
            self._log_odds.append(scales.USUAL_ALONE.of(max(observed.change.alone)))


def of_change(observed: Observation, old_unplayed: float, usual_alone: float) -> Features:
    """`old_unplayed` is the chance that none `landed` at the change before. See `UsualAlone` for the other."""
    change, motion = observed.change, observed.motion
    old, new, cards = change.old, change.new, motion.landed
    since, intact, settled = (
        motion.step_at(t - _LEEWAY_S) for t in (change.since_t, change.intact_t, change.old_settled_t)
    )
    same_shape = old.appearance.shape_likeness(new.appearance) > _ALIKE_SHAPE
    raw: dict[str, SupportsFloat] = {
        "none landed": cards[intact, 0],
        "one landed": cards[intact, 1],
        "more landed": cards[intact, 2:].sum(),
        "three landed": cards[intact, -1],
        "one since seen": cards[since, 1],
        "more since seen": cards[since, 2:].sum(),
        "more since settled": cards[settled, 2:].sum(),
        "lifted": motion.lifted[intact],
        "feinted": motion.feinted[intact],
        "landing spread": motion.last.spread_s,
        "landed after seen": motion.last.t - new.first_t,
        "other side": motion.last.bearings @ _COSINES @ motion.previous.bearings,
        "unseen for": new.first_t - change.since_t,
        "disturbed for": observed.seen_t - change.intact_t,
        "longest gap": np.diff(motion.times[intact:]).max(initial=0),
        "lapse": change.lapse_t > change.intact_t,
        "alone": change.alone[0],
        "alone lately": change.alone[1],
        "usually alone": usual_alone,
        "less alone than usual": usual_alone - max(change.alone),
        "overlap": change.overlap,
        "lay there": change.lay_there,
        "arrived": change.arrived_mm is not None,
        "old moved": change.old_moved,
        "just beneath": change.buried == 1,
        "deeper": change.buried > 1,
        "elsewhere": change.elsewhere,
        "pushed": math.exp(min(0, change.pushed_t - new.first_t) / _PUSH_FADES_S),
        "others hidden": new.last_t - change.others_seen_t,
        "new lay": observed.seen_t - new.first_t,
        "old lay": change.since_t - old.first_t,
        "old unplayed": old_unplayed,
        "match": new.guess.chances(old.guess)[0],
        "same ink": _ink_gap(old, new),
        "same symbols": same_shape and _ink_gap(old, new) < _ALIKE_INK,
    }
    each = _named("old", _card(old)) | _named("new", _card(new)) | _named("third", _intermediate(observed))
    return scaled(scales.CHANGE, raw) | each


def _symbols(card: CardReading, other: CardReading) -> Features:
    seen = card.clarity
    raw = {
        "has the other's count": card.other_counts[other.counts.argmax()],
        "rival matches": max((rival.guess.chances(other.guess)[0] for rival in card.rivals), default=0.0),
        "misfit": seen.misfit_px,
        "mixed symbols": _ALL_ONE_SHAPE - seen.sameness,
        "joined": seen.joined,
        "short": 1 - seen.size,
    }
    return _card(card) | scaled(scales.SYMBOLS, raw)


def _apart_if_faded(a: CardReading, b: CardReading) -> float:
    """Video stores tint coarsely, so the thinner symbol may be the other's ink with some of its strength lost."""
    thin, thick = sorted((a, b), key=lambda card: card.clarity.stroke_px)
    kept = np.linspace(np.clip(thin.clarity.stroke_px / _FULL_TINT_PX, _LEAST_TINT, 1), 1, _FADINGS)
    thin_lab, thick_lab = thin.appearance.ink_lab, thick.appearance.ink_lab
    faded = np.column_stack([np.full_like(kept, thin_lab[0]), np.outer(kept, thick_lab[1:])])
    return float(inks.distance(thin_lab, faded).min())


def of_pair(a: CardReading, b: CardReading) -> Features:
    """Fingers and poor outlines lose symbols more often than they add them, so the card with fewer comes first."""
    fewer, more = sorted((a, b), key=lambda card: card.counts.argmax())
    match, mismatch = a.guess.chances(b.guess)
    hues = [complex(*card.appearance.ink_lab[1:].tolist()) for card in (a, b)]
    raw: dict[str, SupportsFloat] = {
        "names match": match,
        "names differ": mismatch,
        "counts agree": a.counts @ b.counts,
        "counts apart": more.counts.argmax() - fewer.counts.argmax(),
        "inks apart": _ink_gap(a, b),
        "apart if faded": _apart_if_faded(a, b),
        "hues apart": abs(cmath.phase(hues[0] * hues[1].conjugate())),
        "least chroma": min(map(abs, hues)),
        "shapes alike": _shapes_alike(a, b),
        "least symbol": min(a.clarity.symbol_px, b.clarity.symbol_px),
        "least stroke": min(a.clarity.stroke_px, b.clarity.stroke_px),
    }
    return scaled(scales.PAIR, raw) | _named("fewer", _symbols(fewer, more)) | _named("more", _symbols(more, fewer))
