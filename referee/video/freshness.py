"""Tells fresh pictures from repeated ones: a slow camera padded to a faster rate, and a picture that has frozen.

A still table repeats too, and after compression neither does so exactly. Only movement tells them apart: a real hand
moves in every frame, does not stop dead at a pile, and does not change a pile between one frame and the next.
"""

import math
from collections import deque
from collections.abc import Callable
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from referee.video.thumbnail import PIXELS, Thumbnail, shows_movement

_STILL_PIXELS, _AFTERGLOW = 3, 0.05
"""A repeat differs in a few pixels, and in this share of the last change, which an encoder goes on refining."""
_PADDED_STEPS, _SMOOTH_STEPS = 4, 3
"""So many steps of a movement, each with repeats before it, show padding. So many with none show its end."""
_SLOWEST_S = 0.55
_QUICK_S = 0.08
"""At a slower rate than one frame in this time, real hands seem to jump and to stop dead."""
STALL_S = 0.5
"""A longer time without a fresh picture can hide a whole play."""
_PILE_SHARE = 0.15
_NEAR_CARDS = 0.7
_LOCAL_SHARE = 0.4
"""Where more of the picture changes, it is the light or the camera."""
_GRAINY_FRAMES, _GRAIN_SHARE, _NO_GRAIN_SHARE = 90, 0.25, 0.03


class Padding:
    """`period_s` is the time between fresh pictures in a padded video, and None in any other."""

    def __init__(self) -> None:
        self.period_s: float | None = None
        self._steps: deque[float] = deque(maxlen=2 * _PADDED_STEPS)
        self._fresh_in_a_row = 0
        self._passed_at = -math.inf

    def passes(self, t: float, changed: np.ndarray | None) -> bool:
        """Whether the camera took this frame. `changed` is None for a repeat."""
        self._fresh_in_a_row = 0 if changed is None else self._fresh_in_a_row + 1
        if changed is not None:
            self._step(t, changed)
        elif self.period_s:
            moving = bool(self._steps) and self._steps[-1] == self._passed_at
            # On a still table, one repeat in each period stands for the camera's next picture.
            if t - self._passed_at < self.period_s * (1.5 if moving else 0.95):
                return False
        self._passed_at = t
        return True

    def _step(self, t: float, changed: np.ndarray) -> None:
        if self._fresh_in_a_row > 1 or (self._steps and t - self._steps[-1] > _SLOWEST_S):
            self._steps.clear()
        if self._fresh_in_a_row > _SMOOTH_STEPS:
            self.period_s = None
        if self._fresh_in_a_row == 1 and shows_movement(changed):
            self._steps.append(t)
            if len(self._steps) >= _PADDED_STEPS:
                self.period_s = median(later - earlier for earlier, later in pairwise(self._steps))


class Freshness:
    """`piles` gives a mask on a thumbnail for each pile of the game, and none between games."""

    def __init__(self, piles: Callable[[], list[np.ndarray]]) -> None:
        self.padding = Padding()
        self.frozen = False
        self.stall: tuple[float, float] | None = None
        """From when until when there was last no fresh picture."""
        self._piles = piles
        self._last: Thumbnail | None = None
        self._fresh: Thumbnail | None = None
        self._t = self._fresh_at = -math.inf
        self._steps: deque[np.ndarray] = deque(maxlen=2)
        """What changed in the last fresh pictures that came one straight after another."""
        self._step_pixels = 0
        self._leap_from: float | None = None
        self._frames = self._grainless = 0
        self._grainy = False

    def passes(self, t: float, thumbnail: Thumbnail) -> bool:
        """Whether the frame is worth following."""
        last, last_t, self._last, self._t = self._last, self._t, thumbnail, t
        if last is None or self._fresh is None:
            self._fresh, self._fresh_at = thumbnail, t
            return True
        changed = thumbnail.changed(self._fresh)
        pixels = cv2.countNonZero(changed)
        fresh = pixels > _STILL_PIXELS + _AFTERGLOW * self._step_pixels
        grain = cv2.countNonZero(cv2.absdiff(thumbnail.grey, last.grey)) / PIXELS
        quick = t - last_t < _QUICK_S and self.padding.period_s is None
        self._frames, self._grainless = self._frames + 1, self._grainless + (grain < _GRAIN_SHARE)
        if grain >= _GRAIN_SHARE:
            self._grainy = self._frames > _GRAINY_FRAMES and self._grainless < 0.02 * self._frames
        # A hand that starts from rest gathers speed, while the first change after a freeze dwarfs the next.
        if self._leap_from is not None and self._step_pixels > 1.3 * pixels:
            self.stall = (self._leap_from, last_t)
        self._leap_from = None
        if t - last_t > STALL_S or (fresh and self.frozen):
            self.stall, self.frozen = (self._fresh_at if self.frozen else last_t, t), False
            self._fresh, self._fresh_at = thumbnail, t
        elif fresh and quick and t - self._fresh_at > STALL_S and self._on_a_pile(changed):
            self._leap_from = self._fresh_at
        if fresh:
            if last_t > self._fresh_at or self._fresh_at == t:
                self._steps.clear()
            self._steps.append(changed)
            self._fresh, self._fresh_at, self._step_pixels = thumbnail, t, pixels
        elif quick and last_t - self._fresh_at <= STALL_S < t - self._fresh_at:
            self.frozen = len(self._steps) == 2 and self._by_a_pile(self._steps[-1])
        if self._grainy and grain < _NO_GRAIN_SHARE and t - self._fresh_at > STALL_S and not thumbnail.blank:
            self.frozen = True
        passes = self.padding.passes(t, changed if fresh else None)
        return passes and not self.frozen and self._leap_from is None

    def _on_a_pile(self, changed: np.ndarray) -> bool:
        local = cv2.countNonZero(changed) < _LOCAL_SHARE * PIXELS
        return local and any(cv2.mean(changed, pile)[0] > _PILE_SHARE for pile in self._piles())

    def _by_a_pile(self, changed: np.ndarray) -> bool:
        """Whether a hand moved at or near a pile. Further out, it may simply have left the picture."""
        for pile in self._piles():
            side = 2 * round(_NEAR_CARDS * math.sqrt(cv2.countNonZero(pile))) + 1
            near = changed & cv2.dilate(pile, np.ones((side, side), np.uint8))
            if shows_movement(near) and cv2.countNonZero(changed) < _LOCAL_SHARE * PIXELS:
                return True
        return False
