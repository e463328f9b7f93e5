"""The last seconds of one pile, as the motion network takes them."""

from collections import deque

import numpy as np

from referee.tracking.evidence import PileFrame, TopChange
from referee.vision import motion

_LEAD_S, _KEPT_S = 0.5, 8.0
"""A clip begins at least this long before the old top was disturbed, but no longer ago than the second."""
_SETTLING_S = 0.15
"""It also goes back to when the old top came, since a card can land beside that one and not disturb it."""


class Clip:
    def __init__(self) -> None:
        self._crops: deque[tuple[float, np.ndarray]] = deque()
        self._foreshortening = np.eye(2)

    def add(self, t: float, frame: PileFrame) -> None:
        if frame.crop is not None:
            self._crops.append((t, frame.crop))
            self._foreshortening = frame.foreshortening
            while t - self._crops[0][0] > _KEPT_S:
                self._crops.popleft()

    def watch(self, change: TopChange, until_t: float) -> motion.Motion:
        from_t = min(change.intact_t - _LEAD_S, change.old_settled_t - _SETTLING_S)
        shown = [(t, crop) for t, crop in self._crops if from_t <= t <= until_t] or [self._crops[-1]]
        times, crops = zip(*shown, strict=True)
        return motion.watch(times, crops, self._foreshortening, (change.since_t, change.new.first_t))
