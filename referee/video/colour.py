"""Notices a picture without colour: black and white, tinted, sepia or infrared.

In all of these a pixel's tint follows from its brightness, so colour is whatever departs from that.
"""

import cmath
import math
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from referee.video.thumbnail import PIXELS, SIZE_PX, Thumbnail, shows_movement

_LEAST_TINT, _LEAST_LEVELS = 0.07, 6
_STRONG_TINT, _STRONG_LEVELS = 0.2, 32
"""Each as a share of white, and in levels. The palest coloured ink has about twice the first."""
_MIDDLE = np.s_[12:-12, 16:-16]
_EDGE_SHARE = 0.01
"""Cameras print their name and clock along the edges, perhaps in colour. Thin strokes count there only above this."""
_FEW_PIXELS, _SOME_PIXELS, _STRAY_PIXELS, _MANY_PIXELS = 2, 6, 12, 40
_CHECK_S = 0.2
_STEADY_S, _FADED_S = 0.5, 3.0
_MOVEMENT_S = {False: 0.3, True: 1.0}
"""For how long hands may move without showing any colour, by whether this camera has ever shown some."""
_MAY_BE_SKIN = 0.25
"""How much of that time counts while the hands show a tint that could be their own."""
_VIVID_CHROMA, _ANOTHER_HUE, _AS_LIGHT = 18, math.radians(45), 20
"""In CIELAB."""


class Ink(NamedTuple):
    """That of a card which has lain untouched since `t`. `tint` is a* + i b* of CIELAB, against its paper."""

    t: float
    lightness: float
    tint: complex

    @property
    def vivid(self) -> bool:
        return abs(self.tint) > _VIVID_CHROMA

    def is_unlike(self, other: "Ink") -> bool:
        """In a way that no filter leaves: it gives all inks one hue, and those that are as light one tint."""
        if self.vivid and other.vivid:
            return abs(cmath.phase(self.tint / other.tint)) > _ANOTHER_HUE
        return abs(self.lightness - other.lightness) < _AS_LIGHT and abs(self.tint - other.tint) > 2 * _VIVID_CHROMA


def is_colourless(frames: Iterable[np.ndarray]) -> bool:
    """For BGR pictures of cards, not all of which are grey."""
    shown = [thumbnail for thumbnail in map(Thumbnail, frames) if not thumbnail.blank]
    return bool(shown) and all(np.count_nonzero(_coloured(thumbnail)) <= _STRAY_PIXELS for thumbnail in shown)


def _coloured(thumbnail: Thumbnail, pale_too: bool = False) -> np.ndarray:
    """Pale colour that has a brightness to itself may be a filter's tint of the middle tones, or may be a hand.

    It counts only with `pale_too`, or on a table that is plain grey.
    """
    ycc = cv2.cvtColor(thumbnail.bgr, cv2.COLOR_BGR2YCrCb)
    unclipped = cv2.inRange(thumbnail.bgr, (3, 3, 3), (251, 251, 251)) > 0
    tint = _off_the_line(ycc, unclipped) * unclipped
    strong = tint > max(_STRONG_LEVELS, _STRONG_TINT * thumbnail.white)
    if np.count_nonzero(plain := _without_captions(strong)) >= _MANY_PIXELS:
        return plain
    tone, *table_tint = np.median(ycc[::4, ::4], axis=(0, 1))
    grey_table = 0.25 < tone / thumbnail.white < 0.75 and math.dist(table_tint, (128, 128)) < _LEAST_LEVELS
    pale = tint if pale_too or grey_table else np.minimum(tint, _off_the_curve(ycc))
    tinted = pale > max(_LEAST_LEVELS, _LEAST_TINT * thumbnail.white)
    # Video stores tint more coarsely than brightness, so it bleeds over every outline.
    return _without_captions(strong | (tinted & thumbnail.flat()))


def _off_the_line(ycc: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """How far each pixel's tint is from the straight line that best fits tint to brightness."""
    sample = ycc[::4, ::4][usable[::4, ::4]].astype(np.float32)
    mean = sample.mean(axis=0) if len(sample) else np.full(3, 128.0)
    products = (sample - mean).T @ (sample[:, 0] - mean[0])
    residue = np.column_stack([-products[1:] / (products[0] + 1), np.eye(2)])
    return cv2.magnitude(*cv2.split(cv2.transform(ycc.astype(np.float32), np.column_stack([residue, -residue @ mean]))))


def _off_the_curve(ycc: np.ndarray) -> np.ndarray:
    """How far each pixel's tint is from the mean of those that are as bright."""
    tones, *tints = ycc.reshape(-1, 3).T
    tones = tones // 8
    pixels = np.maximum(1, np.bincount(tones))
    return np.hypot(*(tint - (np.bincount(tones, tint) / pixels)[tones] for tint in tints)).reshape(ycc.shape[:2])


def _without_captions(coloured: np.ndarray) -> np.ndarray:
    if np.count_nonzero(coloured) > _EDGE_SHARE * PIXELS:
        return coloured
    kept = cv2.morphologyEx(coloured.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0
    kept[_MIDDLE] = coloured[_MIDDLE]
    return kept


class ColourWatch:
    """Grey cards on a grey table show no colour either. So it is `lost` only once colour that lay on the table has
    vanished, or hands have come and gone without any.

    On a plain table the only colour may be symbols that are too small for a thumbnail, so the cards bear witness too:
    by their inks, and by `close_ups` of them.
    """

    def __init__(self) -> None:
        self.lost = self.in_sight = False
        self._losses: deque[tuple[float, float]] = deque(maxlen=50)
        self._checked_at = self._seen_at = self._proved_at = -math.inf
        self._count = math.inf
        self._checked: Thumbnail | None = None
        self._coloured_since = np.full(SIZE_PX[::-1], np.inf)
        self._steady, self._movement_s = np.zeros(SIZE_PX[::-1], bool), 0.0

    def see(
        self, t: float, thumbnail: Thumbnail, inks: Sequence[Ink] = (), urgent: bool = False,
        close_ups: Iterable[Thumbnail] = (),
    ) -> None:  # fmt: skip
        """Looks a few times a second, and whenever it is `urgent`."""
        step_s = t - self._checked_at
        if thumbnail is self._checked and not self.in_sight and self._is_vouched_for(t, inks):
            self._in_colour(t)
        if thumbnail.blank or thumbnail is self._checked or not (urgent or step_s >= _CHECK_S):
            return
        earlier, self._checked, self._checked_at = self._checked, thumbnail, t
        coloured = _coloured(thumbnail)
        count = int(np.count_nonzero(coloured))
        # Compression leaves a few stray pixels. Just after little colour was seen, those few may be real.
        stray = count <= np.clip(self._count / 10, _FEW_PIXELS, _STRAY_PIXELS)
        self.in_sight = count >= (2 * _STRAY_PIXELS if self.lost else _SOME_PIXELS) and not stray
        if self.in_sight or any(np.count_nonzero(_coloured(near)) >= _MANY_PIXELS for near in close_ups):
            self._proved_at = t
        if self._is_vouched_for(t, inks) or self._proved_at == t:
            self._coloured_since = np.where(coloured, np.minimum(self._coloured_since, t), np.inf)
            self._steady, self._count = self._coloured_since < t - _STEADY_S, count
            self._in_colour(t)
        elif stray and not self.lost:
            self._coloured_since.fill(np.inf)
            self._steady &= ~coloured
            if earlier:
                self._allow_for_hands(thumbnail, earlier, min(step_s, 2 * _CHECK_S))
            vanished = np.count_nonzero(self._steady) >= _SOME_PIXELS
            if vanished or self._movement_s > _MOVEMENT_S[self._seen_at > -math.inf]:
                self.lost = True
                self._losses.append((self._seen_at, math.inf))

    def _is_vouched_for(self, t: float, inks: Sequence[Ink]) -> bool:
        """A filter would have changed a coloured card that lay there before it came."""
        if any(a.is_unlike(b) for a, b in combinations(inks, 2)):
            self._proved_at = t
        return any(ink.vivid and ink.t <= self._proved_at for ink in inks)

    def _in_colour(self, t: float) -> None:
        if self.lost:
            self._losses[-1] = (self._losses[-1][0], t)
        self.lost, self.in_sight, self._seen_at, self._movement_s = False, True, t, 0.0

    def _allow_for_hands(self, thumbnail: Thumbnail, earlier: Thumbnail, step_s: float) -> None:
        if not shows_movement(changed := thumbnail.changed(earlier)):
            return
        if np.count_nonzero(_coloured(thumbnail, pale_too=True)) < _MANY_PIXELS:
            self._movement_s += step_s
        else:
            self._movement_s = 0.0 if self._seen_at > -math.inf else self._movement_s + _MAY_BE_SKIN * step_s
        otherwise_alike = np.median(cv2.absdiff(thumbnail.bgr, earlier.bgr).max(axis=2)) < _LEAST_LEVELS
        if otherwise_alike and np.count_nonzero(changed[self._steady]) > np.count_nonzero(self._steady) / 2:
            self._steady.fill(False)  # It was covered or taken away.

    @property
    def faded(self) -> bool:
        """The picture showed colour a moment ago and shows none now, though that may be no fault."""
        return not self.in_sight and self._checked_at - self._seen_at < _FADED_S

    def lacking(self, from_t: float, to_t: float) -> bool:
        """Whether the picture was without colour at any time in between."""
        return any(lost_at < to_t and from_t < back_at for lost_at, back_at in self._losses)
