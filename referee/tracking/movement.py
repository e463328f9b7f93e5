"""What is passing over the table, on a tiny copy of each frame, with the camera's own movement taken out.

Nothing here looks at skin: an arm is whatever differs from the slowly learnt table.
"""

import cv2
import numpy as np

from referee.tracking import arms
from referee.vision import crops

CARD_CELLS = 14
"""A card's length on the tiny copy."""
_LEAST_CHANGE = 0.055
_ABSORB_S = 0.7
"""Whatever lies still for this long becomes part of the table."""
_OPPONENTS = np.array([(0.25, 0.5, 0.25), (-1, 0, 1), (-0.5, 1, -0.5)], np.float32)
_LEAST_SHIFT = 0.3


class Movement:
    def __init__(self, bgr: np.ndarray, card_px: float, t: float) -> None:
        self.shrink = card_px / CARD_CELLS
        self._size = tuple(max(8, round(length / self.shrink)) for length in bgr.shape[1::-1])
        self._t, self._black = t, 4 + 0.09 * crops.brightest(bgr[::3, ::3])
        self._table, self._previous = self._tiny(bgr), self._tiny(bgr)
        self._still_s = np.zeros(self._size[::-1], np.float32)
        self._landmarks: np.ndarray | None = None
        self._landmarks_t = self._shifted_t = -np.inf
        self._unsteady = False
        self._latest = self._planes(self._table)

    def _tiny(self, bgr: np.ndarray) -> np.ndarray:
        width, height = self._size
        double = cv2.resize(bgr, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
        return cv2.log(
            cv2.resize(cv2.blur(double, (3, 3)), (width, height), interpolation=cv2.INTER_AREA).astype(np.float32)
            + self._black
        )

    def update(self, t: float, bgr: np.ndarray) -> np.ndarray | None:
        """Returns how the picture has shifted, as a 2 x 3 matrix on full-size pixels, if it has."""
        tiny, step_s, self._t = self._tiny(bgr), t - self._t, t
        shift = self._follow_camera(tiny) if self._unsteady else None
        tiny = tiny - self._light_change(tiny)
        difference = _strongest(cv2.absdiff(tiny, self._table))
        # Along the table's own edges, a slip of a fraction of a cell looks like change.
        edges = _strongest(cv2.morphologyEx(self._table, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
        threshold = max(_LEAST_CHANGE, 3.5 * float(_middle(difference[::3, ::3].ravel()))) + 0.12 * edges
        covered = cv2.morphologyEx((difference > threshold).view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        stirred = _strongest(cv2.absdiff(tiny, self._previous)) > threshold
        # Arms hide some of the table's edges, but only a moving camera disturbs most of them.
        landmarks = edges > 0.5 * edges.max()
        self._unsteady = np.count_nonzero(landmarks & (difference > 0.12 * edges)) > 0.3 * landmarks.sum()
        self._unsteady |= t - self._shifted_t < 2
        self._still_s += step_s
        self._still_s[cv2.dilate(stirred.view(np.uint8), np.ones((3, 3), np.uint8)) > 0] = 0
        self._latest = self._planes(tiny)
        cv2.accumulateWeighted(tiny, self._table, min(1.0, 3 * step_s), (covered == 0).view(np.uint8))
        cv2.copyTo(tiny, covered * (self._still_s > _ABSORB_S), self._table)
        self._previous = tiny
        return shift

    def around(self, centre_px: np.ndarray, table: np.ndarray, side: int = arms.SIDE) -> np.ndarray:
        """The latest frame as the arms network takes it, near a place of that `pose.foreshortening`."""
        return arms.surroundings(self._latest, (centre_px + 0.5) / self.shrink - 0.5, table / self.shrink, side)

    def _planes(self, tiny: np.ndarray) -> np.ndarray:
        """Brightness, how much brighter than the table, and how different from it in tint, in 8 bits."""
        brighter, redder, greener = cv2.split(cv2.transform(tiny - self._table, _OPPONENTS))
        brightness = cv2.extractChannel(tiny, 1)
        brightness = 60 * (brightness - brightness.max()) + 250
        # Square roots keep a pale sleeve on a pale table in sight.
        brighter = 128 + 100 * np.copysign(cv2.sqrt(np.abs(brighter) + 0.01) - 0.1, brighter)
        tint = 250 * (cv2.sqrt(cv2.magnitude(redder, greener) + 0.01) - 0.1)
        return cv2.convertScaleAbs(cv2.max(cv2.merge([brightness, brighter, tint]), 0.0))

    def _light_change(self, tiny: np.ndarray) -> np.ndarray:
        """Exposure and white balance move the whole picture, and flicker moves whole rows or columns of it."""
        change = tiny - self._table
        overall = _middle(change[::4, ::4].reshape(-1, 3))
        green = np.clip(change[..., 1] - overall[1], -0.2, 0.2)
        rows = np.sort(green[:, ::3], axis=1)
        columns = np.sort(green[::3], axis=0)
        # An arm can fill most of a row, so a band counts only if nearly all of the row agrees on it.
        bands = _agreed(rows.T)[:, None] + _agreed(columns)[None, :]
        return cv2.merge([bands.astype(np.float32) + level for level in overall])

    def _follow_camera(self, tiny: np.ndarray) -> np.ndarray | None:
        before, after = (_gray(image) for image in (self._table, tiny))
        if self._t - self._landmarks_t > 0.5:
            self._landmarks, self._landmarks_t = cv2.goodFeaturesToTrack(before, 40, 0.02, 5), self._t
        if self._landmarks is None or len(self._landmarks) < 6:
            return None
        start = self._landmarks
        end, found, _ = cv2.calcOpticalFlowPyrLK(before, after, start, start.copy(), winSize=(9, 9), maxLevel=2)
        if np.mean(np.abs(end - start).max(axis=2) < _LEAST_SHIFT) > 0.5 or found.sum() < 6:
            return None
        shift, agree = cv2.estimateAffinePartial2D(
            start[found > 0], end[found > 0], ransacReprojThreshold=0.5, maxIters=100
        )
        if shift is None or agree.sum() < max(6, 0.4 * len(start)):
            return None

        def moved(image: np.ndarray, flags: int) -> np.ndarray:
            return cv2.warpAffine(image, shift, self._size, flags=flags, borderMode=cv2.BORDER_REPLICATE)

        self._table, self._previous = (moved(image, cv2.INTER_CUBIC) for image in (self._table, self._previous))
        self._still_s = moved(self._still_s, cv2.INTER_NEAREST)
        self._landmarks, self._shifted_t = cv2.transform(start, shift), self._t
        return np.column_stack([shift[:, :2], shift[:, 2] * self.shrink])


def _strongest(channels: np.ndarray) -> np.ndarray:
    blue, green, red = cv2.split(channels)
    return cv2.max(cv2.max(blue, green), red)


def _middle(values: np.ndarray) -> np.ndarray:
    return np.sort(values, axis=0)[len(values) // 2]


def _agreed(ordered: np.ndarray) -> np.ndarray:
    """For each column of sorted values, the one nearest zero of its middle three fifths."""
    low, high = ordered[len(ordered) // 5], ordered[-1 - len(ordered) // 5]
    return np.where(high - low < 0.06, ordered[len(ordered) // 2], np.clip(0, low, high))


def _gray(log_bgr: np.ndarray) -> np.ndarray:
    green = cv2.extractChannel(log_bgr, 1)
    return cv2.convertScaleAbs(green, alpha=80, beta=128 - 80 * cv2.mean(green)[0])
