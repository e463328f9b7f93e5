"""Keeps a game's picture as it first lay, when the whole of it turns, flips or changes size."""

import math
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from referee.game.moves import Quad
from referee.video.registration import Size, boxing, is_exact, likeness, register, resizing, size_of
from referee.video.thumbnail import PIXELS, SIZE_PX, Thumbnail

_LOW_PX, _ENLARGED_PX = 300, 960
"""A stream often starts with few lines and grows. A game that opens then is followed at a size with room for that."""
_CHANGED_SHARE, _UNLIKE, _SUDDENLY, _UTTERLY_UNLIKE = 0.02, 0.55, 0.2, 0.3
_THOROUGH_EVERY_S = 1.0
_UNMOVED = np.eye(3)


class Geometry:
    """Between a source's frames, the *steady* picture that the tracker follows, and the one that is *shown*.

    The shown picture is the frame itself, boxed to the game's first size if it has another. Places are given in it.
    """

    def __init__(self, size_px: Size) -> None:
        self.size_px = self._source_px = size_px
        times = int(np.clip(round(_ENLARGED_PX / max(size_px)), 1, 3)) if min(size_px) < _LOW_PX else 1
        self._steady_px = (times * size_px[0], times * size_px[1])
        self._to_steady = resizing(size_px, self._steady_px)
        self.plain = times == 1
        """The frames are the steady pictures, as they come."""
        self._to_shown = deque([(-math.inf, np.linalg.inv(self._to_steady))], maxlen=20)
        self._backdrop: np.ndarray | None = None
        self._last: tuple[np.ndarray, Thumbnail] | None = None
        self._likeness, self._thorough_at = 1.0, -math.inf

    @property
    def has_jumped(self) -> bool:
        return len(self._to_shown) > 1

    @property
    def exact(self) -> bool:
        """The steady picture has the source's own pixels."""
        return is_exact(self._to_steady)

    @property
    def source_scale(self) -> float:
        """Pixels of the source to one of the steady picture, in the direction that has fewest."""
        return 1.0 if self.plain else 1 / float(np.linalg.norm(self._to_steady[:2, :2], 2))

    def steady(self, bgr: np.ndarray) -> np.ndarray:
        if self.plain:
            return bgr
        if self._backdrop is None:
            return cv2.warpAffine(bgr, self._to_steady[:2], self._steady_px, borderMode=cv2.BORDER_REPLICATE)
        canvas = self._backdrop.copy()
        return cv2.warpAffine(bgr, self._to_steady[:2], self._steady_px, canvas, borderMode=cv2.BORDER_TRANSPARENT)

    def shown(self, bgr: np.ndarray) -> np.ndarray:
        if size_of(bgr) == self.size_px:
            return bgr
        return cv2.warpAffine(bgr, boxing(size_of(bgr), self.size_px)[:2], self.size_px)

    def shown_quad(self, quad: Quad, t: float = math.inf) -> Quad:
        """Where a place of the steady picture was shown at that time."""
        if not quad or (self.plain and not self.has_jumped):
            return quad
        matrix = next((matrix for since, matrix in reversed(self._to_shown) if since <= t), self._to_shown[0][1])
        return tuple((round(x, 1), round(y, 1)) for x, y in _mapped(quad, matrix).tolist())

    def mask(self, quad: Quad) -> np.ndarray:
        """A place of the steady picture, on its thumbnail."""
        corners = _mapped(quad, resizing(self._steady_px, SIZE_PX)).round().astype(np.int32)
        return cv2.fillConvexPoly(np.zeros(SIZE_PX[::-1], np.uint8), corners, 1)

    def remember(self, steady: np.ndarray, thumbnail: Thumbnail) -> None:
        """What the next frame is compared with. A phone may send a few black frames as it turns."""
        if not thumbnail.blank:
            self._last = steady, thumbnail

    def may_have_jumped(self, source_px: Size, thumbnail: Thumbnail) -> bool:
        """Cheap enough for every frame."""
        if source_px != self._source_px:
            return True
        if not self._last or thumbnail.blank:
            return False
        last, before, self._likeness = self._last[1], self._likeness, 1.0
        if cv2.countNonZero(thumbnail.changed(last)) > _CHANGED_SHARE * PIXELS:
            self._likeness = likeness(thumbnail.pattern, last.pattern)
        return self._likeness < min(_UNLIKE, before - _SUDDENLY)

    def realign(self, t: float, bgr: np.ndarray, piles: Sequence[Quad]) -> bool:
        """Looks for how the frame lies on the last steady picture. Returns whether it has jumped."""
        resized, matrix = size_of(bgr) != self._source_px, None
        if self._last and not Thumbnail(bgr).blank:
            reference = self._last[0] if size_of(self._last[0]) == self._steady_px else self._whole(self._last[0])
            thorough = resized or (self._likeness < _UTTERLY_UNLIKE and t - self._thorough_at > _THOROUGH_EVERY_S)
            self._thorough_at = t if thorough else self._thorough_at
            matrix = register(bgr, reference, None if resized else self._to_steady, thorough)
        if matrix is None and not resized:
            return False
        self._source_px = size_of(bgr)
        self._to_steady = boxing(self._source_px, self._steady_px) if matrix is None else matrix
        self.plain = self._source_px == self._steady_px and np.allclose(self._to_steady, _UNMOVED, 0, 1e-6)
        self._to_shown.append((t, boxing(self._source_px, self.size_px) @ np.linalg.inv(self._to_steady)))
        self._backdrop, self._likeness = self._out_of_frame(piles), 1.0
        return True

    def _whole(self, halved: np.ndarray) -> np.ndarray:
        return cv2.resize(halved, self._steady_px)

    def _out_of_frame(self, piles: Sequence[Quad]) -> np.ndarray | None:
        """What a crop has cut off stays as it last looked, except for a pile, which must be seen to be gone."""
        back, (width, height) = np.linalg.inv(self._to_steady), self._steady_px

        def in_frame(quad: Quad) -> bool:
            corners = _mapped(quad, back)
            return bool((corners > -2).all() and (corners < np.add(self._source_px, 1)).all())

        if not self._last or in_frame(((0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1))):
            return None
        backdrop = self._whole(self._last[0])
        for quad in (quad for quad in piles if not in_frame(quad)):
            cv2.fillConvexPoly(backdrop, np.array(quad).round().astype(np.int32), cv2.mean(backdrop))
        return backdrop


def _mapped(quad: Quad, matrix: np.ndarray) -> np.ndarray:
    return np.array(quad) @ matrix[:2, :2].T + matrix[:2, 2]
