"""The one transform for the camera. It keeps a game's picture as it first lay, however the camera or the picture moves.

A sway, a bump, a pan or a zoom is followed by optical flow. When that is lost, as the picture turns, flips, jumps or
changes size, it is found again by registration.
"""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from referee.game.moves import Quad
from referee.video.flow import KeyFrame, Plane
from referee.video.registration import Size, boxing, is_exact, likeness, register, resizing, size_of
from referee.video.thumbnail import PIXELS, Thumbnail

_LOW_PX, _ENLARGED_PX, _MOST_ENLARGED = 300, 960, 3
"""A stream often starts with few lines and grows. A game that opens then is followed at a size with room for that."""
_IDLE_S, _ALERT_S = 0.4, 1.0
"""A still camera is checked this often, and one that moved within the second time at every frame."""
_KEY_S, _KEY_SUPPORT, _KEY_MOVE = 0.7, 0.5, 0.04
"""A key frame is renewed when few of its landmarks are left, or the picture has moved by that share of its size."""
_STIRRED, _UPSET = 0.3, 0.7
"""Shares of the landmarks that change in one frame: enough to check the camera, and to suspect a jump."""
_CHANGED_SHARE, _UNLIKE, _SUDDENLY, _UTTERLY_UNLIKE = 0.02, 0.55, 0.2, 0.15
_SEARCH_S, _LOST_S = 0.5, 2.0
"""How often a lost picture is searched for thoroughly, and for how long."""
_UNMOVED, _FAR, _CUT_OFF = 0.0008, 0.06, 0.15
"""The first two are shares of the picture's size, and the last of a card's."""
_REMEMBERED = 600
_IDENTITY = np.eye(3)


class _Picture(NamedTuple):
    t: float
    bgr: np.ndarray
    thumbnail: Thumbnail


def _likeness(a: _Picture, b: _Picture, changed: np.ndarray) -> float:
    few = cv2.countNonZero(changed) <= _CHANGED_SHARE * PIXELS
    return 1.0 if few else likeness(a.thumbnail.pattern, b.thumbnail.pattern)


class Stabiliser:
    """Between the pictures that it is given, the *steady* one that the detectors follow, and the one that is *shown*.

    The shown picture is the frame itself, boxed to the game's first size if it has another. `shrink` is how many times
    smaller than their frames the pictures are.
    """

    def __init__(self, shown_px: Size, shrink: int = 1) -> None:
        self.shown_px, self._shrink = shown_px, shrink
        width, height = self._picture_px = shown_px[0] // shrink, shown_px[1] // shrink
        times = np.clip(round(_ENLARGED_PX / max(shown_px)), 1, _MOST_ENLARGED) if min(shown_px) < _LOW_PX else 1
        self._steady_px = int(times * width), int(times * height)
        self._to_shown: deque[tuple[float, np.ndarray]] = deque(maxlen=_REMEMBERED)
        self._set(-math.inf, resizing(self._picture_px, self._steady_px))
        self._at_first = self._at_rest = self._to_steady
        self.moved_t = self.jumped_t = -math.inf
        """When the camera last moved far, and when the picture last jumped to other pixels."""
        self._key: KeyFrame | None = None
        self._last: _Picture | None = None
        self._likeness, self._had_tops = 1.0, False
        self._followed_t = self._shifted_t = self._upset_t = self._searched_t = -math.inf

    def _set(self, t: float, to_steady: np.ndarray) -> None:
        self._to_steady = to_steady
        self._plain = self._picture_px == self._steady_px and np.allclose(to_steady, _IDENTITY)
        self._to_shown.append((t, boxing(self._picture_px, self.shown_px) @ np.linalg.inv(to_steady)))
        self._scale = 1 / float(np.linalg.norm(to_steady[:2, :2], 2))

    @property
    def has_moved(self) -> bool:
        return len(self._to_shown) > 1

    @property
    def source_scale(self) -> float:
        """Pixels of the camera to one of the steady picture, in the direction that has fewest."""
        return self._shrink * self._scale

    def steady(
        self, t: float, bgr: np.ndarray, tops: Sequence[np.ndarray] | None, shrink: int = 1
    ) -> tuple[np.ndarray, Thumbnail]:
        """What the camera has turned away from is filled with the picture's edge.

        `tops` are the quads of the top cards that were in place in the last steady picture, or None between games.
        """
        thumbnail, self._shrink = Thumbnail(bgr), shrink
        if tops is None:
            self._key = None
        elif not thumbnail.blank:  # A phone may send a few black frames as it turns.
            self._follow(_Picture(t, bgr, thumbnail), tops)
        if self._plain and size_of(bgr) == self._steady_px:
            return bgr, thumbnail
        steady = cv2.warpAffine(bgr, self._to_steady[:2], self._steady_px, borderMode=cv2.BORDER_REPLICATE)
        return steady, Thumbnail(steady)

    def resized(self, t: float) -> None:
        """The frame at `t` was recorded at another size than the last, though it is given at the same."""
        self.moved_t = self.jumped_t = t

    def shown(self, bgr: np.ndarray) -> np.ndarray:
        if size_of(bgr) == self.shown_px:
            return bgr
        return cv2.warpAffine(bgr, boxing(size_of(bgr), self.shown_px)[:2], self.shown_px)

    def shown_quad(self, quad: np.ndarray, t: float = math.inf) -> Quad:
        """Where a place of the steady picture was shown at that time."""
        matrix = next((matrix for since, matrix in reversed(self._to_shown) if since <= t), self._to_shown[0][1])
        return as_quad(_mapped(quad, matrix))

    def shows(self, quad: np.ndarray) -> bool:
        """Whether a place of the steady picture is still in sight."""
        if self._plain:
            return True
        corners = _mapped(quad, np.linalg.inv(self._to_steady))
        beyond_px = np.maximum(-corners, corners - self._picture_px).max()
        return bool(beyond_px < _CUT_OFF * np.ptp(corners, axis=0).max())

    def _follow(self, now: _Picture, tops: Sequence[np.ndarray]) -> None:
        t, key, last, self._last = now.t, self._key, self._last, now
        if tops and key and last:
            self._located = last
        if size_of(now.bgr) != self._picture_px:
            found = register(now.bgr, self._located.bgr, thorough=True) if key else None
            to_steady = boxing(size_of(now.bgr), self._steady_px) if found is None else self._to_steady @ found
            self._jump(now, to_steady, tops)
            self.moved_t = t
        elif not (key and last):
            self._rekey(now, Plane(now.bgr), tops)
        else:
            changed = now.thumbnail.changed(last.thumbnail)
            stirred, before, self._likeness = key.stirred(changed), self._likeness, _likeness(now, last, changed)
            upset = stirred > _UPSET or self._likeness < min(_UNLIKE, before - _SUDDENLY)
            wary = upset or (self._upset_t > self._located.t and t - self._upset_t < _LOST_S)
            vanished = self._had_tops and not tops
            due = t - self._shifted_t < _ALERT_S or t - self._followed_t > _IDLE_S or stirred > _STIRRED
            if (due or wary or vanished) and not self._flow(now, key, tops, wary):
                self._search(now, upset, tops)
        self._had_tops = bool(tops)
        if self._apart(self._to_steady, self._at_rest) > _FAR:
            self.moved_t, self._at_rest = t, self._to_steady

    def _rekey(
        self, now: _Picture, plane: Plane, tops: Sequence[np.ndarray], earlier: tuple[Plane, np.ndarray] | None = None
    ) -> None:
        back = np.linalg.inv(self._to_steady)
        self._key, self._key_to_steady = KeyFrame(plane, [_mapped(top, back) for top in tops], earlier), self._to_steady
        self._located, self._key_t, self._followed_t = now, now.t, now.t

    def _flow(self, now: _Picture, key: KeyFrame, tops: Sequence[np.ndarray], wary: bool) -> bool:
        """Whether it found the picture. If that may have jumped, a few landmarks that seem still are not enough."""
        plane, to_key = Plane(now.bgr), np.linalg.inv(self._key_to_steady) @ self._to_steady
        fix, self._followed_t = key.locate(plane, to_key, now.t - self._shifted_t < _ALERT_S), now.t
        if fix and wary and not fix.moved and fix.support < _KEY_SUPPORT / 2:
            return False
        if fix:
            self._located = now
        if fix and fix.moved:
            self._shifted_t, to_key = now.t, fix.to_key
            self._set(now.t, self._snapped(self._key_to_steady @ to_key))
        thin = len(tops) > key.piles or not fix or fix.support < _KEY_SUPPORT
        worn = thin and tops and now.t - self._key_t > _KEY_S
        if (worn and (fix or not self._has_jumped(now))) or self._apart(to_key, _IDENTITY) > _KEY_MOVE:
            self._rekey(now, plane, tops, (key.plane, to_key))
        return fix is not None

    def _has_jumped(self, now: _Picture) -> bool:
        """Against the last picture whose place is known."""
        return _likeness(now, self._located, now.thumbnail.changed(self._located.thumbnail)) < _UNLIKE

    def _search(self, now: _Picture, upset: bool, tops: Sequence[np.ndarray]) -> None:
        """The landmarks are gone. If they went at once, as `upset` says, the picture may have jumped."""
        sudden = upset and self._upset_t <= self._located.t
        self._upset_t = now.t if sudden else self._upset_t
        lost = self._upset_t > self._located.t and now.t - self._upset_t < _LOST_S and not tops
        thorough = (lost or (sudden and self._likeness < _UTTERLY_UNLIKE)) and now.t - self._searched_t > _SEARCH_S
        if (sudden or thorough) and self._has_jumped(now):
            self._searched_t = now.t if thorough else self._searched_t
            if (found := register(now.bgr, self._located.bgr, thorough)) is not None:
                self._jump(now, self._to_steady @ found, tops)

    def _jump(self, now: _Picture, to_steady: np.ndarray, tops: Sequence[np.ndarray]) -> None:
        self._picture_px, self._shifted_t = size_of(now.bgr), now.t
        self._set(now.t, self._snapped(to_steady))
        self.jumped_t = self.jumped_t if is_exact(self._to_steady) else now.t
        self._rekey(now, Plane(now.bgr), tops)

    def _snapped(self, to_steady: np.ndarray) -> np.ndarray:
        """A picture that is back where it began is passed on untouched."""
        return self._at_first if self._apart(to_steady, self._at_first) < _UNMOVED else to_steady

    def _apart(self, a: np.ndarray, b: np.ndarray) -> float:
        """The farthest that two matrices put a corner of the picture apart, as a share of its size."""
        if a is b:
            return 0.0
        width, height = self._picture_px
        corners = np.array([(0, 0), (width, 0), (0, height), (width, height)])
        return float(np.abs(_mapped(corners, a - b)).max()) / max(self._steady_px)


def as_quad(corners: np.ndarray) -> Quad:
    return tuple((round(x, 1), round(y, 1)) for x, y in corners.tolist())


def _mapped(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return points @ matrix[:2, :2].T + matrix[:2, 2]
