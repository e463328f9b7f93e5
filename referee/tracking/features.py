"""Evidence as the numbers that the history and pair networks take. Nothing here decides.

Both are small, and are fitted to filmed games by `training/deciding.py`, so a new feature means fitting them again.
"""

import cmath
import math
from typing import SupportsFloat

import numpy as np

from referee.tracking.evidence import CardReading, Stranger, TopChange
from referee.vision import inks, search
from referee.vision.motion import BEARINGS, Motion

Features = dict[str, float]
_FULL_TINT_PX = 8
"""A stroke this wide keeps all of its tint."""


def _clip(value: SupportsFloat, low: float, high: float) -> float:
    return min(high, max(low, float(value)))


def _log(chance: float, floor: float = 1e-4) -> float:
    return math.log(max(0.0, chance) + floor)


def _logit(chance: float, floor: float = 1e-4) -> float:
    return _log(chance, floor) - _log(1 - chance, floor)


def _named(prefix: str, features: Features) -> Features:
    return {f"{prefix} {name}": value for name, value in features.items()}


def _card(card: CardReading) -> Features:
    seen = card.clarity
    return {
        "is a card": _logit(seen.is_card, 1e-3),
        "named": _logit(card.guess.confidence, 2e-3),
        "confirmed": _logit(card.confirmed, 0.01),
        "free looks": min(3, seen.free_looks),
        "hidden": math.sqrt(seen.hidden),
        "touched": seen.touched,
        "moving": seen.moving,
        "size": _clip(abs(seen.size - 1), 0, 0.3),
        "offset": _clip(seen.offset, 0, 1),
        "rivals": bool(card.rivals),
    }


def _stranger(change: TopChange, motion: Motion) -> Features:
    """All are 0 if no third card was glimpsed."""
    stranger = change.stranger or Stranger(change.new, None, None, 0)
    card, on_old, under_new = stranger.card, stranger.on_old, stranger.under_new
    features = {
        "seen": 1,
        "is a card": _logit(card.clarity.is_card, 1e-3),
        "named": _logit(card.guess.confidence, 5e-3),
        "fits the old": card.guess.chances(change.old.guess)[0],
        "looks": math.log(card.clarity.looks),
        "hidden": card.clarity.hidden,
        "touched": card.clarity.touched,
        "moving": card.clarity.moving,
        "misfit": _clip(card.clarity.misfit_px, 0, 8),
        "larger": _clip(card.clarity.size - 1, -0.2, 0.3),
        "offset": _clip(card.clarity.offset, 0, 1.2),
        "on old": _clip(on_old or 0, -6, 6),
        "under new": _clip(under_new or 0, -6, 6),
        "outlasted": _clip(card.last_t - motion.last.t, -0.4, 0.2),
        "after landing": _clip(card.last_t - motion.previous.t, -0.3, 0.3),
        "from landing": _clip(max(card.first_t - motion.previous.t, motion.previous.t - card.last_t), -0.1, 0.4),
        "others": min(2, stranger.others),
        "like a top": _clip(min(inks.distance(card.ink_lab, top.ink_lab) for top in (change.old, change.new)), 0, 8),
    }
    return features if change.stranger else dict.fromkeys(features, 0.0)


def unplayed(change: TopChange, motion: Motion) -> float:
    """The motion network's chance that no card landed."""
    return float(motion.landed[motion.step_at(change.intact_t - 0.04), 0])


def of_change(change: TopChange, motion: Motion, seen_t: float, old_unplayed: float) -> Features:
    """The new top was last seen in place at `seen_t`. `old_unplayed` is `unplayed` for the change before."""
    old, new, times = change.old, change.new, motion.times
    since, intact, settled = (motion.step_at(t - 0.04) for t in (change.since_t, change.intact_t, change.old_settled_t))
    landed, sides = motion.landed, (motion.last.bearings, motion.previous.bearings)
    return {
        "none landed": _log(landed[intact, 0]),
        "one landed": _logit(landed[intact, 1]),
        "more landed": _log(landed[intact, 2:].sum()),
        "three landed": _log(landed[intact, 3], 0.01),
        "one since seen": _logit(landed[since, 1]),
        "more since seen": _log(landed[since, 2:].sum()),
        "more since settled": _log(landed[settled, 2:].sum()),
        "lifted": _logit(motion.lifted[intact], 1e-3),
        "feinted": _logit(motion.feinted[intact], 1e-3),
        "landing spread": _log(motion.last.spread_s, 0.02),
        "landed after seen": _clip(motion.last.t - new.first_t, -0.5, 0.3),
        "other side": float(sides[0] @ np.cos(BEARINGS[:, None] - BEARINGS) @ sides[1]),
        "unseen for": _log(_clip(new.first_t - change.since_t, 0, 3), 0.1),
        "disturbed for": _log(_clip(seen_t - change.intact_t, 0, 4), 0.1),
        "longest gap": _log(_clip(np.diff(times[intact:]).max(initial=0), 0.08, 1)),
        "lapse": change.lapse_t > change.intact_t,
        "alone": _clip(change.alone[0], -7, 7),
        "alone lately": _clip(change.alone[1], -7, 7),
        "overlap": search.overlap(np.array(old.sighting.quad), np.array(new.sighting.quad)),
        "arrived": change.arrived_t is not None,
        "old moved": change.old_moved,
        "just beneath": change.buried == 1,
        "deeper": change.buried > 1,
        "elsewhere": change.elsewhere,
        "pushed": math.exp(min(0, change.pushed_t - new.first_t) / 0.6),
        "others hidden": _log(_clip(new.last_t - change.others_seen_t, 0, 3), 0.3),
        "new lay": _log(_clip(seen_t - new.first_t, 0, 1), 0.1),
        "old lay": _log(_clip(change.since_t - old.first_t, 0, 1.5), 0.1),
        "old unplayed": _log(old_unplayed, 0.003),
        "match": _clip(new.guess.chances(old.guess)[0], 0, 1),
        "same ink": _clip(inks.distance(old.ink_lab, new.ink_lab), 0, 4),
        "same symbols": float(old.shape @ new.shape > 0.5 and inks.distance(old.ink_lab, new.ink_lab) < 3),
        **_named("old", _card(old)),
        **_named("new", _card(new)),
        **_named("stranger", _stranger(change, motion)),
    }


def _symbols(card: CardReading, other: CardReading) -> Features:
    seen = card.clarity
    return _card(card) | {
        "has the other's count": _log(card.other_counts[other.counts.argmax()], 1e-3),
        "rival matches": max((rival.guess.chances(other.guess)[0] for rival in card.rivals), default=0.0),
        "misfit": _clip(seen.misfit_px, 0, 8),
        "mixed symbols": _clip(0.9 - seen.sameness, 0, 0.6),
        "joined": seen.joined,
        "short": _clip(1 - seen.size, 0, 0.3),
    }


def _apart_if_faded(a: CardReading, b: CardReading) -> float:
    """Video stores tint coarsely, so the thinner symbol may be the other's ink with some of its strength lost."""
    thin, thick = sorted((a, b), key=lambda card: card.clarity.stroke_px)
    kept = np.linspace(_clip(thin.clarity.stroke_px / _FULL_TINT_PX, 0.2, 1), 1, 6)
    faded = np.column_stack([np.full_like(kept, thin.ink_lab[0]), np.outer(kept, thick.ink_lab[1:])])
    return float(inks.distance(thin.ink_lab, faded).min())


def of_pair(a: CardReading, b: CardReading) -> Features:
    """Fingers and poor outlines lose symbols more often than they add them, so the card with fewer comes first."""
    fewer, more = sorted((a, b), key=lambda card: card.counts.argmax())
    match, mismatch = a.guess.chances(b.guess)
    hues = [complex(*card.ink_lab[1:].tolist()) for card in (a, b)]
    return {
        "names match": _log(match),
        "names differ": _logit(mismatch),
        "counts agree": _logit(a.counts @ b.counts),
        "counts apart": int(more.counts.argmax() - fewer.counts.argmax()),
        "inks apart": _log(_clip(inks.distance(a.ink_lab, b.ink_lab), 1, 12)),
        "apart if faded": _log(_clip(_apart_if_faded(a, b), 0.5, 8)),
        "hues apart": _clip(abs(cmath.phase(hues[0] * hues[1].conjugate())), 0, 1),
        "least chroma": _clip(min(map(abs, hues)), 0, 30),
        "shapes alike": float(a.shape @ b.shape),
        "least symbol": _log(_clip(min(a.clarity.symbol_px, b.clarity.symbol_px), 8, 30)),
        "least stroke": _log(_clip(min(a.clarity.stroke_px, b.clarity.stroke_px), 1.5, 7)),
        **_named("fewer", _symbols(fewer, more)),
        **_named("more", _symbols(more, fewer)),
    }
