"""How each feature is squeezed before a classifier takes it. The shipped classifiers were fitted to these scales."""

from collections.abc import Mapping
from math import inf, log
from typing import Literal, NamedTuple, SupportsFloat


class Scale(NamedTuple):
    """A value is held between `low` and `high`. Then `floor` is added within each logarithm."""

    low: float = -inf
    high: float = inf
    curve: Literal["straight", "log", "logit"] = "straight"
    floor: float = 0.0

    def of(self, raw: SupportsFloat) -> float:
        value = min(self.high, max(self.low, float(raw)))
        if self.curve == "straight":
            return value
        return log(value + self.floor) - (log(1 - value + self.floor) if self.curve == "logit" else 0)


def scaled(scales: Mapping[str, Scale], raw: Mapping[str, SupportsFloat]) -> dict[str, float]:
    """A feature with no scale is taken as it is."""
    if unused := scales.keys() - raw.keys():
        raise KeyError(f"there is a scale but no feature called {sorted(unused)}")
    return {name: scales[name].of(value) if name in scales else float(value) for name, value in raw.items()}


def _log(low: float = 0, high: float = inf, floor: float = 1e-4) -> Scale:
    return Scale(low, high, "log", floor)


def _logit(floor: float = 1e-4) -> Scale:
    return Scale(0, 1, "logit", floor)


USUAL_ALONE = Scale(-2, 7)
CARD = {
    "is a card": _logit(1e-3),
    "named": _logit(2e-3),
    "confirmed": _logit(0.01),
    "free looks": Scale(0, 3),
    "size": Scale(0, 0.3),
    "offset": Scale(0, 1.1),
}
INTERMEDIATE = {
    "is a card": _logit(1e-3),
    "named": _logit(5e-3),
    "looks": _log(floor=0),
    "misfit": Scale(0, 8),
    "larger": Scale(-0.2, 0.3),
    "offset": Scale(0, 1.2),
    "on old": Scale(-6, 6),
    "under new": Scale(-6, 6),
    "outlasted": Scale(-0.4, 0.2),
    "after landing": Scale(-0.3, 0.3),
    "from landing": Scale(-0.1, 0.4),
    "others": Scale(0, 2),
    "like a top": Scale(0, 8),
}
CHANGE = {
    "none landed": _log(),
    "one landed": _logit(),
    "more landed": _log(),
    "three landed": _log(floor=0.01),
    "one since seen": _logit(),
    "more since seen": _log(),
    "more since settled": _log(),
    "lifted": _logit(1e-3),
    "feinted": _logit(1e-3),
    "landing spread": _log(floor=0.02),
    "landed after seen": Scale(-0.5, 0.3),
    "unseen for": _log(0, 3, floor=0.1),
    "disturbed for": _log(0, 4, floor=0.1),
    "longest gap": _log(0.08, 1),
    "alone": Scale(-7, 7),
    "alone lately": Scale(-7, 7),
    "less alone than usual": Scale(0, 8),
    "others hidden": _log(0, 3, floor=0.3),
    "new lay": _log(0, 1, floor=0.1),
    "old lay": _log(0, 1.5, floor=0.1),
    "old unplayed": _log(floor=0.003),
    "match": Scale(0, 1),
    "same ink": Scale(0, 4),
}
SYMBOLS = {
    "has the other's count": _log(floor=1e-3),
    "misfit": Scale(0, 8),
    "mixed symbols": Scale(0, 0.6),
    "short": Scale(0, 0.3),
}
PAIR = {
    "names match": _log(),
    "names differ": _logit(),
    "counts agree": _logit(),
    "inks apart": _log(1, 12),
    "apart if faded": _log(0.5, 8),
    "hues apart": Scale(0, 1),
    "least chroma": Scale(0, 30),
    "least symbol": _log(8, 30),
    "least stroke": _log(1.5, 7),
}
