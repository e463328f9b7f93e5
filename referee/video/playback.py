"""Notices a clip that was exported in slow motion, by the speed of the hands."""

import math
from collections import deque

import cv2
import numpy as np

from referee.video.thumbnail import Thumbnail, shows_movement

_EVERY_S = 0.15
_FEWEST, _MOST = 24, 48
"""How many frames with movement a verdict rests on."""
_OF_A_HAND, _OF_A_GAME = 75, 90
"""Percentiles: of the speeds in one frame, and of those over many."""
_SLOWEST_MM_S = 380
"""A real dealer's hands reach 900, and the slowest simulated player's 500."""


class PlaybackSpeed:
    def __init__(self) -> None:
        self.slowed = False
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOpticalFlow_PRESET_ULTRAFAST)
        self._flow.setFinestScale(1)
        self._speeds_mm_s: deque[float] = deque(maxlen=_MOST)
        self._last: tuple[float, Thumbnail] | None = None
        self._measured_t = -math.inf

    def see(self, t: float, thumbnail: Thumbnail, to_mm: np.ndarray) -> None:
        """Give it each fresh picture. `to_mm` takes a step on the thumbnail to one on the table."""
        last, self._last = self._last, (t, thumbnail)
        if not last or t - self._measured_t < _EVERY_S or t - last[0] > _EVERY_S / 2:
            return
        if shows_movement(changed := thumbnail.changed(last[1])):
            steps_px = self._flow.calc(last[1].grey, thumbnail.grey, None)[changed > 0]  # type: ignore[call-overload]
            self._speeds_mm_s.append(np.percentile(np.hypot(*to_mm @ steps_px.T), _OF_A_HAND) / (t - last[0]))
            quickest = np.percentile(self._speeds_mm_s, _OF_A_GAME)
            self.slowed, self._measured_t = bool(len(self._speeds_mm_s) >= _FEWEST and quickest < _SLOWEST_MM_S), t
