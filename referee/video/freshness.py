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
_PATIENCE = {True: 1.5, False: 0.95}
"""The periods after which a repeat stands for the camera's next picture, by whether something was moving."""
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
_LEAP = 1.3
"""A hand that starts from rest gathers speed, while the first change after a freeze is this many times the next."""
_CALM_S = 0.1
_BESIDE = np.ones((9, 9), np.uint8)
_GRAINY_FRAMES, _FEW_GRAINLESS = 90, 0.02
Masks = Callable[[], list[np.ndarray]]
_GRAIN_SHARE, _NO_GRAIN_SHARE = 0.25, 0.03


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
            if t - self._passed_at < self.period_s * _PATIENCE[moving]:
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
    def __init__(self) -> None:
        self.frozen = False
        self.moved = self.identical = False
        """Whether the latest frame differs plainly from the last fresh one, or not at all from the one before."""
        self.padding = Padding()
        self.stalled_t = -math.inf
        """When fresh pictures last came again after a stall."""
        self._last: Thumbnail | None = None
        self._t = self._fresh_at = -math.inf
        self._steps: deque[np.ndarray] = deque(maxlen=2)
        """What changed in the last fresh pictures that came one straight after another."""
        self._leapt = self._stopped_dead = self._grainy = False
        self._step_pixels = self._frames = self._grainless = 0

    def passes(self, t: float, thumbnail: Thumbnail, piles: Masks) -> bool:
        """Whether the frame is worth following. `piles` gives a mask for each pile of the game, if there is one."""
        last, last_t, self._last, self._t = self._last, self._t, thumbnail, t
        if last is None:
            self._fresh, self._calm, self._fresh_at = thumbnail, thumbnail, t
            return True
        changed = thumbnail.changed(self._fresh)
        pixels = cv2.countNonZero(changed)
        self.moved = pixels > _STILL_PIXELS + _AFTERGLOW * self._step_pixels
        grain = self._grain(thumbnail, last)
        quick = t - last_t < _QUICK_S and self.padding.period_s is None
        stalled = t - last_t > STALL_S or (self.moved and self.frozen)
        if stalled or (self._leapt and self._step_pixels > _LEAP * pixels):
            self.stalled_t, self.frozen = t, False
        from_rest = self.moved and quick and not stalled and t - self._fresh_at > STALL_S
        self._leapt = from_rest and pixels < _LOCAL_SHARE * PIXELS and _on_a_pile(changed, piles())
        if self.moved or stalled:
            if last_t > self._fresh_at or stalled:
                self._steps.clear()
            self._steps.append(changed)
            self._fresh, self._fresh_at, self._step_pixels, self._stopped_dead = thumbnail, t, pixels, False
        elif last_t == self._fresh_at:
            self._stopped_dead = len(self._steps) == 2 and self._stops_by_a_pile(thumbnail, piles())
        if t - self._fresh_at > _CALM_S and not self._stopped_dead:
            self._calm = thumbnail
        if t - self._fresh_at > STALL_S:
            no_grain = self._grainy and grain < _NO_GRAIN_SHARE and not thumbnail.blank
            self.frozen |= no_grain or (self._stopped_dead and quick and grain < _GRAIN_SHARE)
        # A padded video changes all at once. A slow creep adds up to as much, a little in each frame.
        passes = self.padding.passes(t, thumbnail.changed(last) if self.moved else None)
        repeat = self._stopped_dead and self.identical and t - self._fresh_at <= STALL_S
        return passes and not (self.frozen or repeat or self._leapt)

    def _grain(self, thumbnail: Thumbnail, last: Thumbnail) -> float:
        """The share of pixels that differ at all. A noisy camera has frozen if it loses its grain, and only then."""
        grain = cv2.countNonZero(cv2.absdiff(thumbnail.grey, last.grey)) / PIXELS
        self._frames, self._grainless = self._frames + 1, self._grainless + (grain < _GRAIN_SHARE)
        if grain >= _GRAIN_SHARE:
            self._grainy = self._frames > _GRAINY_FRAMES and self._grainless < _FEW_GRAINLESS * self._frames
        self.identical = grain == 0
        return grain

    def _stops_by_a_pile(self, thumbnail: Thumbnail, piles: list[np.ndarray]) -> bool:
        """Whether a hand was moving at or near a pile, and is still in the picture."""
        if not piles or self._step_pixels >= _LOCAL_SHARE * PIXELS:
            return False
        side, step = 2 * round(_NEAR_CARDS * math.sqrt(cv2.countNonZero(piles[0]))) + 1, self._steps[-1]
        if not shows_movement(step & cv2.dilate(np.maximum.reduce(piles), np.ones((side, side), np.uint8))):
            return False
        return shows_movement(thumbnail.changed(self._calm) & cv2.dilate(step, _BESIDE))


def _on_a_pile(changed: np.ndarray, piles: list[np.ndarray]) -> bool:
    return any(cv2.mean(changed, pile)[0] > _PILE_SHARE for pile in piles)
