"""Estimates the one matrix from the camera's present picture to the picture as a game first saw it.

A sway, a bump, a pan or a zoom is followed by optical flow. When that is lost, as the picture turns, flips, jumps or
changes size, it is found again by registration.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from referee.video.flow import KeyFrame, Plane
from referee.video.registration import Size, boxing, is_exact, likeness, mapped, register, resizing, size_of
from referee.video.thumbnail import PIXELS, Thumbnail

_IDLE_S, _ALERT_S = 0.4, 1.0
"""A still camera is checked this often, and one that moved within the second time at every frame."""
_KEY_S, _KEY_SUPPORT, _KEY_MOVE = 0.7, 0.5, 0.04
"""A key frame is renewed when few of its landmarks are left, or the picture has moved by that share of its size."""
_STIRRED, _UPSET = 0.3, 0.7
"""Shares of the landmarks that change in one frame: enough to check the camera, and to suspect a jump."""
_CHANGED_SHARE, _UNLIKE, _SUDDENLY, _UTTERLY_UNLIKE = 0.02, 0.55, 0.2, 0.15
_SEARCH_S, _LOST_S = 0.5, 2.0
"""How often a lost picture is searched for thoroughly, and for how long."""
_SWEEP = 0.015
"""A camera that moves by this share of the picture in one frame may outrun the flow."""
_OUTRUN_S = 0.3
"""After moving by half of that, for how long a picture that the flow has lost is searched for thoroughly."""
_UNMOVED, _FAR = 0.0008, 0.06
"""Shares of the picture's size."""
_IDENTITY = np.eye(3)


class _Picture(NamedTuple):
    t: float
    bgr: np.ndarray
    thumbnail: Thumbnail


def _likeness(a: _Picture, b: _Picture, changed: np.ndarray) -> float:
    few = cv2.countNonZero(changed) <= _CHANGED_SHARE * PIXELS
    return 1.0 if few else likeness(a.thumbnail.pattern, b.thumbnail.pattern)


class CameraMotion:
    """`to_steady` takes a picture of `picture_px` to one of `steady_px`. It is a new array whenever it changes."""

    def __init__(self, picture_px: Size, steady_px: Size) -> None:
        self.picture_px, self._steady_px = picture_px, steady_px
        self.to_steady = self._at_first = self._at_rest = resizing(picture_px, steady_px)
        self.moved_t = self.jumped_t = -math.inf
        """When the camera last moved far, and when the picture last jumped to other pixels."""
        self._key: KeyFrame | None = None
        self._last: _Picture | None = None
        self._likeness, self._had_tops = 1.0, False
        self._followed_t = self._shifted_t = self._swept_t = self._upset_t = self._searched_t = -math.inf
        self._drifted_t = -math.inf

    def rest(self) -> None:
        """The next picture that is followed need not look like the last."""
        self._key = None

    def follow(self, t: float, bgr: np.ndarray, thumbnail: Thumbnail, tops: Sequence[np.ndarray]) -> None:
        """`tops` are the quads of the top cards that were in place in the last steady picture."""
        now = _Picture(t, bgr, thumbnail)
        key, last, self._last = self._key, self._last, now
        if tops and key and last:
            self._located = last
        if size_of(now.bgr) != self.picture_px:
            found = register(now.bgr, self._located.bgr, thorough=True) if key else None
            to_steady = boxing(size_of(now.bgr), self._steady_px) if found is None else self.to_steady @ found
            self._jump(now, to_steady, tops)
            self.moved_t = t
        elif not (key and last):
            self._rekey(now, Plane(now.bgr), tops)
        else:
            self._check(now, last, key, tops)
        self._had_tops = bool(tops)
        if self._apart(self.to_steady, self._at_rest) > _FAR:
            self.moved_t, self._at_rest = t, self.to_steady

    def _check(self, now: _Picture, last: _Picture, key: KeyFrame, tops: Sequence[np.ndarray]) -> None:
        """The thumbnails say whether the flow is worth its time, and whether the picture may have jumped."""
        t = now.t
        changed = now.thumbnail.changed(last.thumbnail)
        stirred, before, self._likeness = key.stirred(changed), self._likeness, _likeness(now, last, changed)
        upset = stirred > _UPSET or self._likeness < min(_UNLIKE, before - _SUDDENLY)
        upset |= self._swept_t == last.t
        wary = upset or (self._upset_t > self._located.t and t - self._upset_t < _LOST_S)
        vanished = self._had_tops and not tops
        due = t - self._shifted_t < _ALERT_S or t - self._followed_t > _IDLE_S or stirred > _STIRRED
        if (due or wary or vanished) and not self._flow(now, key, tops, wary):
            self._search(now, upset, tops)

    def _rekey(
        self, now: _Picture, plane: Plane, tops: Sequence[np.ndarray], earlier: tuple[Plane, np.ndarray] | None = None
    ) -> None:
        back, self._key_tops = np.linalg.inv(self.to_steady), tops
        self._key, self._key_to_steady = KeyFrame(plane, [mapped(top, back) for top in tops], earlier), self.to_steady
        self._located, self._key_t, self._followed_t = now, now.t, now.t

    def _flow(self, now: _Picture, key: KeyFrame, tops: Sequence[np.ndarray], wary: bool) -> bool:
        """Whether it found the picture. If that may have jumped, a few landmarks that seem still are not enough."""
        plane, to_key = Plane(now.bgr), cv2.invert(self._key_to_steady)[1] @ self.to_steady
        fix, self._followed_t = key.locate(plane, to_key, now.t - self._shifted_t < _ALERT_S), now.t
        if fix and wary and not fix.moved and fix.support < _KEY_SUPPORT / 2:
            return False
        if fix:
            self._located = now
        if fix and fix.moved:
            self._swept_t = now.t if self._apart(fix.to_key, to_key) > _SWEEP else self._swept_t
            self._drifted_t = now.t if self._apart(fix.to_key, to_key) > _SWEEP / 2 else self._drifted_t
            self._shifted_t, to_key = now.t, fix.to_key
            self.to_steady = self._snapped(self._key_to_steady @ to_key)
        thin = len(tops) > key.piles or not fix or fix.support < _KEY_SUPPORT
        worn = thin and tops and now.t - self._key_t > _KEY_S
        if (worn and (fix or not self._has_jumped(now))) or self._apart(to_key, _IDENTITY) > _KEY_MOVE:
            self._rekey(now, plane, tops or self._key_tops, (key.plane, to_key))
        return fix is not None

    def _has_jumped(self, now: _Picture) -> bool:
        """Against the last picture whose place is known."""
        return _likeness(now, self._located, now.thumbnail.changed(self._located.thumbnail)) < _UNLIKE

    def _search(self, now: _Picture, upset: bool, tops: Sequence[np.ndarray]) -> None:
        """The landmarks are gone. If they went at once, as `upset` says, the picture may have jumped.

        A camera that was sweeping or zooming goes on doing so, and is found most easily before it has gone far.
        """
        sudden = upset and self._upset_t <= self._located.t
        self._upset_t = now.t if sudden else self._upset_t
        lost = self._upset_t > self._located.t and now.t - self._upset_t < _LOST_S and not tops
        thorough = (lost or (sudden and self._likeness < _UTTERLY_UNLIKE)) and now.t - self._searched_t > _SEARCH_S
        outrun = now.t - self._drifted_t < _OUTRUN_S and now.t - self._searched_t > _OUTRUN_S / 3
        thorough |= outrun
        if outrun or ((sudden or thorough) and self._has_jumped(now)):
            self._searched_t = now.t if thorough else self._searched_t
            if (found := register(now.bgr, self._located.bgr, thorough)) is not None:
                self._jump(now, self.to_steady @ found, tops)

    def _jump(self, now: _Picture, to_steady: np.ndarray, tops: Sequence[np.ndarray]) -> None:
        self.picture_px, self._shifted_t = size_of(now.bgr), now.t
        self.to_steady = self._snapped(to_steady)
        self.jumped_t = self.jumped_t if is_exact(self.to_steady) else now.t
        self._rekey(now, Plane(now.bgr), tops)

    def _snapped(self, to_steady: np.ndarray) -> np.ndarray:
        """A picture that is back where it began is passed on untouched."""
        return self._at_first if self._apart(to_steady, self._at_first) < _UNMOVED else to_steady

    def _apart(self, a: np.ndarray, b: np.ndarray) -> float:
        """The farthest that two matrices put a corner of the picture apart, as a share of its size."""
        if a is b:
            return 0.0
        width, height = self.picture_px
        corners = np.array([(0, 0), (width, 0), (0, height), (width, height)])
        return float(np.abs(mapped(corners, a - b)).max()) / max(self._steady_px)
