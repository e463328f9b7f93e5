"""Follows a moving camera by the optical flow of landmarks on the table, from a key frame to the present one.

On a bare table, most corners are on hands and on the cards that they hold. So the camera is believed to have moved only
if landmarks on the piles say so too, or nearly all the others do.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from referee.video.registration import small_grey
from referee.video.thumbnail import SIZE_PX

_SIDE_PX = 320
_LOGS = np.log(np.arange(256, dtype=np.float32) + 24)
_GRAIN, _SHADING, _CONTRAST, _MIDDLE = (3, 3), (15, 15), 300, 128
_FAINT_LEVELS = 12
"""Strong corners count for no more than this, so that the table's grain is not outshone by a striped sleeve."""
_FAINTEST, _BLOCK_PX = 0.01, 5
_ON_A_PILE, _PILE_APART_PX, _PILE_MARGIN = 12, 5, 1.3
_ON_THE_TABLE, _TABLE_APART_PX = 36, 20
_FEWEST, _FEWEST_ON_PILES, _MANY = 6, 3, 16
_FEWEST_TO_START, _SHARE_TO_START = 10, 0.6
"""More must agree that a still camera has moved."""
_WINDOW, _LEVELS, _MOST_ERROR = (13, 13), 3, 20
_ENOUGH = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)
_STILL_PX, _AGREEING_PX = 0.3, 0.7
_LEAST_SHIFT_PX = {True: 0.2, False: 0.6}
"""By whether the camera is known to be moving."""


class Plane:
    """A small grey copy of a picture without its light and shade."""

    def __init__(self, bgr: np.ndarray) -> None:
        grey, self._from_picture = small_grey(bgr, _SIDE_PX)
        self._to_picture = cv2.invert(self._from_picture)[1]
        logs = cv2.LUT(cv2.GaussianBlur(grey, _GRAIN, 0), _LOGS)
        self.pixels = cv2.addWeighted(logs, _CONTRAST, cv2.blur(logs, _SHADING), -_CONTRAST, _MIDDLE, dtype=cv2.CV_8U)

    def flow(
        self, points: np.ndarray, other: "Plane", to_other: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where a matrix between the two pictures would put the points, where they are, and which were found."""
        guess = cv2.transform(points, (self._from_picture @ to_other @ self._to_picture)[:2])
        end, found, error = cv2.calcOpticalFlowPyrLK(
            self.pixels, other.pixels, points, guess.copy(), winSize=_WINDOW, maxLevel=_LEVELS, criteria=_ENOUGH,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )  # fmt: skip
        return guess, end, (found.ravel() > 0) & (error.ravel() < _MOST_ERROR)

    def corners(self, piles: Sequence[np.ndarray]) -> tuple[list[np.ndarray], np.ndarray]:
        """Those at each of the piles, whose quads are given in the picture, and those elsewhere."""
        elsewhere, at_piles = np.ones_like(self.pixels), []
        for quad in piles:
            wider = quad.mean(axis=0) + _PILE_MARGIN * (quad - quad.mean(axis=0))
            outline = cv2.transform(wider[None], self._from_picture[:2]).round().astype(np.int32)
            mask = cv2.fillConvexPoly(np.zeros_like(elsewhere), outline, 1)
            at_piles.append(_corners(self.pixels, _ON_A_PILE, _PILE_APART_PX, mask))
            elsewhere[mask > 0] = 0
        faint = self.pixels.clip(_MIDDLE - _FAINT_LEVELS, _MIDDLE + _FAINT_LEVELS)
        return at_piles, _corners(faint, _ON_THE_TABLE, _TABLE_APART_PX, elsewhere)

    def on_picture(self, matrix: np.ndarray) -> np.ndarray:
        return self._to_picture @ np.vstack([matrix, (0, 0, 1)]) @ self._from_picture


class Fix(NamedTuple):
    """`to_key` takes the picture to the key frame's, and `support` is the share of the landmarks that agree."""

    to_key: np.ndarray
    support: float
    moved: bool


def _apart_px(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.linalg.norm(a - b, axis=2).ravel()


def _corners(pixels: np.ndarray, most: int, apart_px: int, mask: np.ndarray) -> np.ndarray:
    found = cv2.goodFeaturesToTrack(pixels, most, _FAINTEST, apart_px, mask=mask, blockSize=_BLOCK_PX)
    return np.zeros((0, 1, 2), np.float32) if found is None else found


class KeyFrame:
    def __init__(self, plane: Plane, piles: Sequence[np.ndarray], earlier: tuple[Plane, np.ndarray] | None) -> None:
        """`piles` are the quads of the tops in plain sight.

        Any other corner must have lain in the same place in the `earlier` plane, by that matrix, if there is one.
        """
        at_piles, others = plane.corners(piles)
        if earlier and len(others):
            guess, end, found = plane.flow(others, *earlier)
            others = others[found & (_apart_px(end, guess) < _AGREEING_PX)]
        self.plane, self._landmarks = plane, np.concatenate([*at_piles, others])
        self.piles, self._ends = len(piles), np.cumsum([len(corners) for corners in at_piles], dtype=int)
        self._at_piles = np.arange(len(self._landmarks)) < len(self._landmarks) - len(others)
        self._on_thumbnail = tuple((self._landmarks[:, 0] * SIZE_PX / plane.pixels.shape[::-1]).astype(int).T[::-1])

    def stirred(self, changed: np.ndarray) -> float:
        """The share of its landmarks at which a thumbnail has changed, for the pile where that is least."""
        near = cv2.dilate(changed, None)[self._on_thumbnail]  # type: ignore[call-overload]
        return min((float(part.mean()) for part in np.split(near, self._ends)[:-1] if len(part)), default=0.0)

    def locate(self, plane: Plane, to_key: np.ndarray, moving: bool) -> Fix | None:
        """From a guess at the matrix, which is kept if it fits. None if the landmarks are not there."""
        total, least_px = len(self._landmarks), _LEAST_SHIFT_PX[moving]
        if total < _FEWEST:
            return None
        guess, end, found = self.plane.flow(self._landmarks, plane, cv2.invert(to_key)[1])
        start, guess, end, at_piles = self._landmarks[found], guess[found], end[found], self._at_piles[found]
        still = _apart_px(end, guess) < max(_STILL_PX, least_px)
        if len(end) >= _FEWEST and still.sum() < total / 2:
            matrix, inliers = cv2.estimateAffinePartial2D(end, start, ransacReprojThreshold=_AGREEING_PX)
            if matrix is not None and _is_the_camera(agree := inliers.ravel() > 0, still, at_piles, moving):
                moved = bool(np.median(_apart_px(cv2.transform(guess, matrix), start)[agree]) > least_px)
                return Fix(plane.on_picture(matrix) if moved else to_key, agree.sum() / total, moved)
        return Fix(to_key, still.sum() / total, False) if (still * (1 + at_piles)).sum() >= _FEWEST else None


def _is_the_camera(agree: np.ndarray, still: np.ndarray, at_piles: np.ndarray, moving: bool) -> bool:
    """An arm moves some landmarks and leaves others, and so does a pile that is pushed. A camera moves them all."""
    against = still & ~agree
    vouched = (agree & at_piles).sum() >= _FEWEST_ON_PILES or agree.sum() >= _MANY
    unopposed = (against & at_piles).sum() < _FEWEST_ON_PILES and against.sum() < agree.sum() / 2
    enough = agree.sum() >= (_FEWEST if moving else max(_FEWEST_TO_START, _SHARE_TO_START * len(agree)))
    return bool(enough and vouched and unopposed)
