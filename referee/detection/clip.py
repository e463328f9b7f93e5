"""The last seconds of one pile, and what the motion network makes of them as a change of top grows older."""

from collections import deque

import numpy as np

from referee.tracking.parameters import Time
from referee.tracking.records import Observation, TopChange
from referee.vision import motion

_LEAD_S, _KEPT_S = 0.5, 8.0
"""A clip begins at least this long before the old top was disturbed, but no longer ago than the second."""


class Clip:
    def __init__(self) -> None:
        self._crops: deque[tuple[float, np.ndarray]] = deque()
        self._foreshortening = np.eye(2)
        self._change: TopChange | None = None
        self._changed_t, self._wait = 0.0, 0

    def add(self, t: float, crop: np.ndarray, foreshortening: np.ndarray) -> None:
        self._crops.append((t, crop))
        self._foreshortening = foreshortening
        while t - self._crops[0][0] > _KEPT_S:
            self._crops.popleft()

    def begin(self, t: float, change: TopChange) -> None:
        self._change, self._changed_t, self._wait = change, t, 0

    def drop(self) -> None:
        """The change needs no more watching."""
        self._change = None

    def due(self, t: float, seen_t: float) -> Observation | None:
        """At each of `Time.WEIGHINGS`. The new top was last seen at `seen_t`."""
        return self._observe(seen_t, self._wait) if t - self._changed_t >= Time.WEIGHINGS[self._wait] else None

    def close(self, seen_t: float) -> Observation | None:
        return self._observe(seen_t, len(Time.WEIGHINGS) - 1)

    def _observe(self, seen_t: float, wait: int) -> Observation | None:
        if not (change := self._change):
            return None
        self._change, self._wait = (change, wait + 1) if wait + 1 < len(Time.WEIGHINGS) else (None, 0)
        # It also goes back to when the old top came, since a card can land beside that one and not disturb it.
        from_t = min(change.intact_t - _LEAD_S, change.old_settled_t - Time.BLINK)
        shown = [(t, crop) for t, crop in self._crops if from_t <= t <= seen_t] or [self._crops[-1]]
        times, crops = zip(*shown, strict=True)
        hands = motion.watch(times, crops, self._foreshortening, (change.since_t, change.new.first_t))
        return Observation(change, hands, seen_t, wait)
