"""Pictures of a pile's last moments, kept in case a foul has to be checked against them."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from referee.vision import crops, spotter
from referee.vision.past import Past

_KEPT_S = 2.0
_CLEAR_STEP_S = 0.12


def _cut(centre_px: np.ndarray, card_px: float) -> tuple[np.ndarray, tuple[int, int], float]:
    """How to sample the spotter's window. One is cut at every look, so it averages over two pixels at the most."""
    return spotter.window_to_image(centre_px, card_px), (spotter.SIDE, spotter.SIDE), min(card_px / spotter.CARD_PX, 2)


@dataclass(frozen=True)
class Footage:
    """One change of a pile's top. The pile was at `centre_px`, with cards `card_px` long."""

    centre_px: np.ndarray
    card_px: float
    table: np.ndarray
    clear: list[Past]
    """The last frames in which the old top seemed whole."""
    moments: list[tuple[float, np.ndarray]]
    """The time and the spotter's window of each frame that was looked at since then."""

    def window(self, picture: Past) -> np.ndarray:
        return picture.sample(*_cut(self.centre_px, self.card_px))

    def in_window(self, points_px: np.ndarray) -> np.ndarray:
        return crops.transform(np.linalg.inv(spotter.window_to_image(self.centre_px, self.card_px)), points_px)


class Reel:
    """Serves from one play to the next. It outlasts a takeback, in case that was none."""

    def __init__(self) -> None:
        self._clear: deque[tuple[int, Past]] = deque(maxlen=2)
        self._moments: deque[tuple[float, np.ndarray]] = deque()

    def saw_top(self, t: float, bgr: np.ndarray) -> None:
        """Every pile keeps the first frame of each step of the clock, so that they mostly share them."""
        step = int(t / _CLEAR_STEP_S)
        if not self._clear or self._clear[-1][0] != step:
            self._clear.append((step, Past(bgr)))

    def looked(self, t: float, bgr: np.ndarray, centre_px: np.ndarray, card_px: float) -> None:
        self._moments.append((t, crops.sample(bgr, *_cut(centre_px, card_px))))
        while t - self._moments[0][0] > _KEPT_S:
            self._moments.popleft()

    def shift(self, back: np.ndarray) -> None:
        self._clear = deque(((step, picture.shifted(back)) for step, picture in self._clear), self._clear.maxlen)

    def footage(self, since: float, centre_px: np.ndarray, card_px: float, table: np.ndarray) -> Footage:
        moments = [(t, window) for t, window in self._moments if t >= since]
        return Footage(centre_px, card_px, table, [picture for _, picture in self._clear], moments)
