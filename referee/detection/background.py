"""What is passing over the table, by background subtraction on a tiny copy of each frame.

Nothing here looks at skin: an arm is whatever differs from the slowly learnt table. Levels are logarithms.
"""

import cv2
import numpy as np

from referee.views import Picture, drawn, resized
from referee.vision import crops, motion

_CARD_CELLS, _LEAST_CELLS = 14, 8
"""A card's length on the tiny copy, and the least of its sides."""
_BLACK_LEVELS, _BLACK_SHARE = 4, 0.09
_LEAST_CHANGE, _NOISES, _EDGE_SLIP = 0.055, 3.5, 0.12
"""A change must exceed the first, and that many times the usual one, and then that share of any edge at its place."""
_LEARNING_S, _ABSORB_S = 1 / 3, 0.7
"""The bare table is learnt at the first rate. Whatever lies still for the second becomes part of it."""
_SURVEY_S = 0.15
_ASTIR_ABOVE = 0.03
_SAMPLE, _COARSE_SAMPLE = np.s_[::3], np.s_[::4]
_MOST_BAND, _AGREEMENT, _DISSENT = 0.2, 0.06, 5
"""A row's change is a band of flicker if all but one part in `_DISSENT`, at each end, agree on it."""
_AROUND = np.ones((3, 3), np.uint8)
_OPPONENTS = np.array([(0.25, 0.5, 0.25), (-1, 0, 1), (-0.5, 1, -0.5)], np.float32)
_FLOOR, _BRIGHTNESS_GAIN, _TINT_GAIN, _MIDDLE = 0.01, 100, 250, 128


class Background:
    def __init__(self, bgr: Picture, card_px: float, t: float) -> None:
        self._shrink = card_px / _CARD_CELLS
        self._size = tuple(max(_LEAST_CELLS, round(length / self._shrink)) for length in bgr.shape[1::-1])
        black = _BLACK_LEVELS + _BLACK_SHARE * crops.brightest(drawn(bgr)[_SAMPLE, _SAMPLE])
        self._t, self._logs = t, np.log(np.arange(256, dtype=np.float32) + black)
        self._table, self._previous = self._tiny(bgr), self._tiny(bgr)
        self._still_s = np.zeros(self._size[::-1], np.float32)
        self._change = np.zeros_like(self._table)
        self._survey()

    def _tiny(self, bgr: Picture) -> np.ndarray:
        width, height = self._size
        larger = resized(bgr, (2 * width, 2 * height))
        self._double = cv2.blur(larger, _AROUND.shape)
        return cv2.LUT(cv2.resize(self._double, (width, height), interpolation=cv2.INTER_AREA), self._logs)

    def _survey(self) -> None:
        """Along the table's own edges, a slip of a fraction of a cell looks like change."""
        edges = _strongest(cv2.morphologyEx(self._table, cv2.MORPH_GRADIENT, _AROUND))
        self._allowance, self._surveyed_t = _EDGE_SLIP * edges, self._t

    def update(self, t: float, bgr: Picture) -> None:
        tiny, step_s, self._t = self._tiny(bgr), t - self._t, t
        if t - self._surveyed_t > _SURVEY_S:
            self._survey()
        tiny -= self._light_change(tiny)
        self._change = tiny - self._table
        difference = _strongest(np.abs(self._change))
        usual = float(_middle(difference[_SAMPLE, _SAMPLE].ravel()))
        threshold = max(_LEAST_CHANGE, _NOISES * usual) + self._allowance
        covered = cv2.morphologyEx((difference > threshold).view(np.uint8), cv2.MORPH_OPEN, _AROUND[:2, :2])
        stirred = _strongest(cv2.absdiff(tiny, self._previous)) > threshold
        self._still_s += step_s
        self._still_s *= cv2.dilate(stirred.view(np.uint8), _AROUND) == 0
        cv2.accumulateWeighted(tiny, self._table, min(1.0, step_s / _LEARNING_S), 1 - covered)
        cv2.copyTo(tiny, covered * (self._still_s > _ABSORB_S), self._table)
        self._previous = tiny

    def crop(self, centre_px: np.ndarray, foreshortening: np.ndarray) -> np.ndarray:
        """The latest frame near a place, as `referee.vision.motion` takes it."""
        grid = (motion.crop_grid(centre_px, foreshortening) + 1 / 2) / np.float32(self._shrink)
        colors = cv2.remap(self._double, 2 * grid - 1 / 2, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
        change = cv2.remap(self._change, grid - 1 / 2, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
        return cv2.merge([colors, *_unlike_the_table(change)])

    def astir(self, centre_px: np.ndarray, reach_cards: float) -> bool:
        """Whether anything much has moved near a place since the frame before."""
        (x, y), cells = (round(part / self._shrink) for part in centre_px.tolist()), round(reach_cards * _CARD_CELLS)
        rows, columns = (slice(max(0, at - cells), max(0, at + cells)) for at in (y, x))
        near = self._still_s[rows, columns]
        return near.size - cv2.countNonZero(near) >= _ASTIR_ABOVE * near.size

    def _light_change(self, tiny: np.ndarray) -> np.ndarray:
        """Exposure and white balance move the whole picture, and flicker moves whole rows or columns of it."""
        change = tiny - self._table
        overall = _middle(np.concatenate(change[_COARSE_SAMPLE, _COARSE_SAMPLE]))
        green = cv2.extractChannel(change, 1) - overall[1]
        bands = _agreed(green[:, _SAMPLE])[:, None] + _agreed(green[_SAMPLE].T)
        return cv2.merge([bands + level for level in overall])


def _strongest(channels: np.ndarray) -> np.ndarray:
    blue, green, red = cv2.split(channels)
    return cv2.max(cv2.max(blue, green), red)


def _middle(values: np.ndarray) -> np.ndarray:
    return np.sort(values, axis=0)[len(values) // 2]


def _agreed(changes: np.ndarray) -> np.ndarray:
    """For each row, its median if most of it agrees, and else what is nearest zero. An arm can fill most of a row."""
    length = changes.shape[1]
    ranked = np.sort(changes, axis=1)[:, [length // _DISSENT, length // 2, -1 - length // _DISSENT]]
    low, middle, high = np.minimum(np.maximum(ranked, -_MOST_BAND), _MOST_BAND).T
    return np.where(high - low < _AGREEMENT, middle, np.minimum(np.maximum(low, 0), high))


def _unlike_the_table(change: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much brighter than the table, and how different in tint, in 8 bits. Roots keep a pale sleeve in sight."""
    brighter, redder, greener = cv2.split(cv2.transform(change, _OPPONENTS))
    lighter, tint = (
        np.sqrt(size + _FLOOR) - _FLOOR ** (1 / 2) for size in (np.abs(brighter), cv2.magnitude(redder, greener))
    )
    lighter = np.maximum(_MIDDLE + np.copysign(_BRIGHTNESS_GAIN * lighter, brighter), 0)
    return cv2.convertScaleAbs(lighter), cv2.convertScaleAbs(tint, alpha=_TINT_GAIN)
