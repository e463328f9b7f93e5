"""What is passing over the table, on a tiny copy of each frame, with the camera's own movement taken out.

Nothing here looks at skin: an arm is whatever differs from the slowly learnt table.
"""

import cv2
import numpy as np

from referee.vision import crops, motion

CARD_CELLS = 14
"""A card's length on the tiny copy."""
_LEAST_CHANGE = 0.055
_ABSORB_S = 0.7
"""Whatever lies still for this long becomes part of the table."""
_OPPONENTS = np.array([(0.25, 0.5, 0.25), (-1, 0, 1), (-0.5, 1, -0.5)], np.float32)
_LEAST_SHIFT = 0.3
_SURVEY_S = 0.15
_DRIFT_S = 0.05
"""How often a camera that has lately moved is followed, until it plainly moves again."""
_ASTIR_ABOVE = 0.03
_AROUND = np.ones((3, 3), np.uint8)


class Movement:
    def __init__(self, bgr: np.ndarray, card_px: float, t: float) -> None:
        self.shrink = card_px / CARD_CELLS
        self._size = tuple(max(8, round(length / self.shrink)) for length in bgr.shape[1::-1])
        self._t, black = t, 4 + 0.09 * crops.brightest(bgr[::3, ::3])
        self._logs = np.log(np.arange(256, dtype=np.float32) + black)
        self._table, self._previous = self._tiny(bgr), self._tiny(bgr)
        self._still_s = np.zeros(self._size[::-1], np.float32)
        self._landmarks: np.ndarray | None = None
        self._landmarks_t = self._shifted_t = self._followed_t = -np.inf
        self._unsteady = False
        self._change = np.zeros_like(self._table)
        self._survey()

    def _tiny(self, bgr: np.ndarray) -> np.ndarray:
        width, height = self._size
        self._double = cv2.blur(cv2.resize(bgr, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR), (3, 3))
        return cv2.LUT(cv2.resize(self._double, (width, height), interpolation=cv2.INTER_AREA), self._logs)

    def _survey(self) -> None:
        """Along the table's own edges, a slip of a fraction of a cell looks like change."""
        edges = _strongest(cv2.morphologyEx(self._table, cv2.MORPH_GRADIENT, _AROUND))
        self._allowance, self._surveyed_t = 0.12 * edges, self._t
        self._sharpest = np.flatnonzero(edges > 0.5 * edges.max())

    def update(self, t: float, bgr: np.ndarray) -> np.ndarray | None:
        """Returns how the picture has shifted, as a 2 x 3 matrix on full-size pixels, if it has."""
        tiny, step_s, self._t = self._tiny(bgr), t - self._t, t
        drifting = t - self._shifted_t < 2 and t - self._followed_t > _DRIFT_S
        shift = self._follow_camera(tiny) if self._unsteady or drifting else None
        if shift is not None or t - self._surveyed_t > _SURVEY_S:
            self._survey()
        tiny -= self._light_change(tiny)
        change = tiny - self._table
        difference = _strongest(np.abs(change))
        threshold = max(_LEAST_CHANGE, 3.5 * float(_middle(difference[::3, ::3].ravel()))) + self._allowance
        covered = cv2.morphologyEx((difference > threshold).view(np.uint8), cv2.MORPH_OPEN, _AROUND[:2, :2])
        stirred = _strongest(cv2.absdiff(tiny, self._previous)) > threshold
        # Arms hide some of the table's edges, but only a moving camera disturbs most of them.
        disturbed = np.count_nonzero((difference > self._allowance).take(self._sharpest))
        self._unsteady = bool(disturbed > 0.3 * len(self._sharpest))
        self._still_s += step_s
        self._still_s *= cv2.dilate(stirred.view(np.uint8), _AROUND) == 0
        self._change = change
        cv2.accumulateWeighted(tiny, self._table, min(1.0, 3 * step_s), 1 - covered)
        cv2.copyTo(tiny, covered * (self._still_s > _ABSORB_S), self._table)
        self._previous = tiny
        return shift

    def crop(self, centre_px: np.ndarray, foreshortening: np.ndarray) -> np.ndarray:
        """The latest frame near a place, as `referee.vision.motion` takes it."""
        grid = (motion.crop_grid(centre_px, foreshortening) + 0.5) / np.float32(self.shrink)
        colors = cv2.remap(self._double, 2 * grid - 0.5, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
        change = cv2.remap(self._change, grid - 0.5, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
        return cv2.merge([colors, *_unlike_the_table(change)])

    def astir(self, centre_px: np.ndarray, reach_cards: float) -> bool:
        """Whether anything much has moved near a place since the frame before."""
        (x, y), cells = (round(part / self.shrink) for part in centre_px.tolist()), round(reach_cards * CARD_CELLS)
        rows, columns = (slice(max(0, at - cells), max(0, at + cells)) for at in (y, x))
        near = self._still_s[rows, columns]
        return near.size - cv2.countNonZero(near) >= _ASTIR_ABOVE * near.size

    def _light_change(self, tiny: np.ndarray) -> np.ndarray:
        """Exposure and white balance move the whole picture, and flicker moves whole rows or columns of it."""
        change = tiny - self._table
        overall = _middle(change[::4, ::4].reshape(-1, 3))
        green = cv2.extractChannel(change, 1) - overall[1]
        # An arm can fill most of a row, so a band counts only if nearly all of the row agrees on it.
        bands = _agreed(green[:, ::3])[:, None] + _agreed(green[::3].T)
        return cv2.merge([bands + level for level in overall])

    def _follow_camera(self, tiny: np.ndarray) -> np.ndarray | None:
        before, after, self._followed_t = _gray(self._table), _gray(tiny), self._t
        if self._t - self._landmarks_t > 0.5:
            self._landmarks, self._landmarks_t = cv2.goodFeaturesToTrack(before, 40, 0.02, 5), self._t
        if self._landmarks is None or len(self._landmarks) < 6:
            return None
        start = self._landmarks
        end, found, _ = cv2.calcOpticalFlowPyrLK(before, after, start, start.copy(), winSize=(9, 9), maxLevel=2)
        steady = sum(max(pair) < _LEAST_SHIFT for pair in cv2.absdiff(end, start)[:, 0].tolist())
        if steady > 0.5 * len(start) or np.count_nonzero(found) < 6:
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


def _agreed(changes: np.ndarray) -> np.ndarray:
    """For each row, its median if the middle three fifths of it agree, and else the one of those nearest zero."""
    length = changes.shape[1]
    ranked = np.sort(changes, axis=1)[:, [length // 5, length // 2, -1 - length // 5]]
    low, middle, high = np.minimum(np.maximum(ranked, -0.2), 0.2).T
    return np.where(high - low < 0.06, middle, np.minimum(np.maximum(low, 0), high))


def _unlike_the_table(change: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much brighter than the table, and how different from it in tint, in 8 bits."""
    brighter, redder, greener = cv2.split(cv2.transform(change, _OPPONENTS))
    # Square roots keep a pale sleeve on a pale table in sight.
    brighter = np.maximum(128 + np.copysign(100 * np.sqrt(np.abs(brighter) + 0.01) - 10, brighter), 0)
    tint = cv2.convertScaleAbs(np.sqrt(cv2.magnitude(redder, greener) + 0.01), alpha=250, beta=-25)
    return cv2.convertScaleAbs(brighter), tint


def _gray(log_bgr: np.ndarray) -> np.ndarray:
    green = cv2.extractChannel(log_bgr, 1)
    return cv2.convertScaleAbs(green, alpha=80, beta=128 - 80 * cv2.mean(green)[0])
