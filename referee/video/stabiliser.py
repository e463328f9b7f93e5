"""Keeps a game's picture as it first lay, however the camera moves or the picture turns, flips or changes size."""

import math
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from referee.game.moves import Quad
from referee.video.camera_motion import CameraMotion
from referee.video.registration import Size, boxing, mapped, size_of
from referee.video.thumbnail import Thumbnail
from referee.views import Picture, moved

_LOW_PX, _ENLARGED_PX, _MOST_ENLARGED = 300, 960, 3
"""A stream often starts with few lines and grows. A game that opens then is followed at a size with room for that."""
_CUT_OFF = 0.15
"""The share of a card that may lie beyond the picture."""
_REMEMBERED, _ROUNDING = 600, 1e-8


class Stabiliser:
    """Between the pictures that it is given, the *steady* one that the detectors follow, and the one that is *shown*.

    The shown picture is the frame itself, boxed to the game's first size if it has another. `shrink` is how many times
    smaller than their frames the pictures are.
    """

    def __init__(self, shown_px: Size, shrink: int = 1) -> None:
        self.shown_px, self._shrink = shown_px, shrink
        width, height = shown_px[0] // shrink, shown_px[1] // shrink
        times = np.clip(round(_ENLARGED_PX / max(shown_px)), 1, _MOST_ENLARGED) if min(shown_px) < _LOW_PX else 1
        self._steady_px = int(times * width), int(times * height)
        self._to_shown: deque[tuple[float, np.ndarray]] = deque(maxlen=_REMEMBERED)
        self.motion = CameraMotion((width, height), self._steady_px)
        self._take_matrix(-math.inf)

    def _take_matrix(self, t: float) -> None:
        self._to_steady, picture_px = self.motion.to_steady, self.motion.picture_px
        self._from_steady = cv2.invert(self._to_steady)[1]
        self._plain = picture_px == self._steady_px and np.abs(self._to_steady - np.eye(3)).max() < _ROUNDING
        self._to_shown.append((t, boxing(picture_px, self.shown_px) @ self._from_steady))
        self._scale = 1 / float(cv2.SVDecomp(self._to_steady[:2, :2])[0].max())

    @property
    def has_moved(self) -> bool:
        return len(self._to_shown) > 1

    @property
    def source_scale(self) -> float:
        """Pixels of the camera to one of the steady picture, in the direction that has fewest."""
        return self._shrink * self._scale

    def steady(
        self, t: float, bgr: np.ndarray, tops: Sequence[np.ndarray] | None, shrink: int = 1
    ) -> tuple[Picture, Thumbnail]:
        """`tops` are the quads of the top cards that were in place in the last steady picture. None between games."""
        thumbnail, self._shrink = Thumbnail(bgr), shrink
        if tops is None:
            self.motion.rest()
        elif not thumbnail.blank:  # A phone may send a few black frames as it turns.
            self.motion.follow(t, bgr, thumbnail, tops)
        if self.motion.to_steady is not self._to_steady:
            self._take_matrix(t)
        if self._plain and size_of(bgr) == self._steady_px:
            return bgr, thumbnail
        steady = moved(bgr, self._from_steady, self._steady_px)
        return steady, Thumbnail(steady)

    def resized(self, t: float) -> None:
        """The frame at `t` was recorded at another size than the last, though it is given at the same."""
        self.motion.moved_t = self.motion.jumped_t = t

    def shown(self, bgr: np.ndarray) -> np.ndarray:
        if size_of(bgr) == self.shown_px:
            return bgr
        return cv2.warpAffine(bgr, boxing(size_of(bgr), self.shown_px)[:2], self.shown_px)

    def shown_quad(self, quad: np.ndarray, t: float = math.inf) -> Quad:
        """Where a place of the steady picture was shown at that time."""
        matrix = next((matrix for since, matrix in reversed(self._to_shown) if since <= t), self._to_shown[0][1])
        return as_quad(mapped(quad, matrix))

    def shows(self, quad: np.ndarray) -> bool:
        """Whether a place of the steady picture is still in sight."""
        if self._plain:
            return True
        corners = mapped(quad, self._from_steady)
        beyond_px = np.maximum(-corners, corners - self.motion.picture_px).max()
        return bool(beyond_px < _CUT_OFF * np.ptp(corners, axis=0).max())


def as_quad(corners: np.ndarray) -> Quad:
    return tuple((round(x, 1), round(y, 1)) for x, y in corners.tolist())
