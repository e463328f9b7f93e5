"""Remembers the things on a table that only look like cards, so that no search spends time on them twice."""

from typing import NamedTuple

import numpy as np

from referee.detection import templates
from referee.tracking.parameters import Distance
from referee.tracking.tracks import apart
from referee.vision.inspector import Inspection, inspect

_NO_CARD = 0.05
_TRUSTED_S = 2.0


class _Thing(NamedTuple):
    t: float
    quad: np.ndarray
    pattern: np.ndarray
    seen: Inspection


class Clutter:
    def __init__(self) -> None:
        self._things: list[_Thing] = []

    def inspect(self, t: float, bgr: np.ndarray, quad: np.ndarray) -> Inspection:
        """As the inspector, but what was lately found to be no card, and has not changed, gets the same answer."""
        self._things = [thing for thing in self._things if t - thing.t < _TRUSTED_S]
        for thing in self._things:
            if apart(thing.quad, quad) >= Distance.SAME_PLACE:
                continue
            if templates.change(templates.pattern(bgr, thing.quad), thing.pattern) < templates.UNCHANGED:
                return thing.seen
        seen = inspect(bgr, quad)
        if seen.is_card < _NO_CARD:
            self._things.append(_Thing(t, quad, templates.pattern(bgr, quad), seen))
        return seen
