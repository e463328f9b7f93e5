"""Notices a picture without colour: black and white, tinted, sepia or infrared.

In all of these a pixel's tint follows from its brightness, so colour is whatever departs from that line.
"""

import math
from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from referee.messages import _
from referee.video.thumbnail import PIXELS, SIZE_PX, Thumbnail, shows_movement

ADVICE = _(
    "The picture has no colour, so no foul is called. "
    "Switch off the camera's night mode or filter, or switch on another lamp."
)
_LEAST_TINT, _LEAST_LEVELS = 0.07, 6
"""As a share of white, and in levels. The palest coloured ink has about twice this."""
_STRONG_TINT = 0.2
"""In levels of tint for each level of brightness."""
_MIDDLE = np.s_[12:-12, 16:-16]
_EDGE_SHARE = 0.01
"""Cameras print their name and clock along the edges, perhaps in colour. Only more than this counts there."""
_FEW_PIXELS, _SOME_PIXELS = 2, 6
_CHECK_S = 0.2
_STEADY_S = 0.5
_MOVEMENT_S = {False: 0.3, True: 1.5}
"""For how long hands may move without showing any colour, by whether this camera has ever shown some."""


def is_colourless(frames: Iterable[np.ndarray]) -> bool:
    """For BGR pictures of cards, not all of which are grey."""
    shown = [thumbnail for thumbnail in map(Thumbnail, frames) if not thumbnail.blank]
    return bool(shown) and all(np.count_nonzero(_coloured(thumbnail)) < _SOME_PIXELS for thumbnail in shown)


def _coloured(thumbnail: Thumbnail) -> np.ndarray:
    unclipped = cv2.inRange(thumbnail.bgr, (3, 3, 3), (251, 251, 251))
    ycc = cv2.cvtColor(thumbnail.bgr, cv2.COLOR_BGR2YCrCb)
    sample = ycc[::3, ::3][unclipped[::3, ::3] > 0].astype(np.float32)
    mean = sample.mean(axis=0) if len(sample) else np.full(3, 128.0)
    products = (sample - mean).T @ (sample[:, 0] - mean[0])
    off_line = np.column_stack([-products[1:] / (products[0] + 1), np.eye(2)])
    tint = cv2.transform(ycc.astype(np.float32), np.column_stack([off_line, -off_line @ mean]))
    # Video stores tint more coarsely than brightness, so a strong one bleeds over every outline.
    bleed = max(0.0, float(np.hypot(*off_line[:, 0])) - _STRONG_TINT)
    outlines = cv2.morphologyEx(ycc[..., 0], cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    least = max(_LEAST_LEVELS, _LEAST_TINT * thumbnail.white) + np.float32(bleed) * outlines
    coloured = cv2.magnitude(*cv2.split(tint)) > least
    coloured &= unclipped > 0
    if np.count_nonzero(coloured) > _EDGE_SHARE * PIXELS:
        return coloured
    middle = np.zeros_like(coloured)
    middle[_MIDDLE] = coloured[_MIDDLE]
    return middle


class ColourWatch:
    """Grey cards on a grey table show no colour either. So it is `lost` only once colour that lay on the table has
    vanished, or hands have come and gone without any.
    """

    def __init__(self) -> None:
        self.lost = self.in_sight = False
        self._losses: deque[tuple[float, float]] = deque(maxlen=50)
        self._checked_at = self._seen_at = -math.inf
        self._checked: Thumbnail | None = None
        self._coloured_since = np.full(SIZE_PX[::-1], np.inf)
        self._steady, self._movement_s = False, 0.0

    def see(self, t: float, thumbnail: Thumbnail, urgent: bool = False) -> None:
        """Looks a few times a second, and whenever it is `urgent`."""
        step_s = t - self._checked_at
        if thumbnail.blank or thumbnail is self._checked or not (urgent or step_s >= _CHECK_S):
            return
        earlier, self._checked, self._checked_at = self._checked, thumbnail, t
        coloured = _coloured(thumbnail)
        count = int(np.count_nonzero(coloured))
        self.in_sight = count >= _SOME_PIXELS
        if self.in_sight:
            self._coloured_since = np.where(coloured, np.minimum(self._coloured_since, t), np.inf)
            self._steady = bool(np.count_nonzero(self._coloured_since < t - _STEADY_S) >= _SOME_PIXELS)
            if self.lost:
                self._losses[-1] = (self._losses[-1][0], t)
            self.lost, self._seen_at, self._movement_s = False, t, 0.0
        elif count <= _FEW_PIXELS and not self.lost:
            self._coloured_since.fill(np.inf)
            if earlier and shows_movement(thumbnail.changed(earlier)):
                self._movement_s += min(step_s, 2 * _CHECK_S)
            if self._steady or self._movement_s > _MOVEMENT_S[self._seen_at > -math.inf]:
                self.lost = True
                self._losses.append((self._seen_at, math.inf))

    def lacking(self, from_t: float, to_t: float) -> bool:
        """Whether the picture was without colour at any time in between."""
        return any(lost_at < to_t and from_t < back_at for lost_at, back_at in self._losses)

    def switched(self, from_t: float, to_t: float) -> bool:
        """Whether the colour went or came back in between."""
        return any(from_t - _CHECK_S <= at <= to_t for loss in self._losses for at in loss)
