"""Divides out the bands that a flickering lamp rolls over the picture of a camera with a rolling shutter.

Each line of the sensor is compared with its recent average. Bands are a wave of one length in that difference, which
spans the picture and is missing from the average. A striped cloth under a swaying camera is not missing from it.
"""

import math

import cv2
import numpy as np

_LINES = 96
_MEMORY_S, _SETTLING_FRAMES = 1.0, 5
_CALM_GAPS_S = (0.09, 0.12, 0.19)
"""Between looks at a picture with no sign of bands. They differ, so that no beat hides between them."""
_LOGS = np.log(np.arange(256, dtype=np.float32) + 4)
_TURNS = 2 * np.pi * (np.arange(_LINES) + 0.5) / _LINES
_CYCLES = np.arange(0.6, 18, 0.05)
"""The numbers of bands in a picture that are tried."""
_HARMONICS = 3
_STARTS, _ENDS = 0.03, 0.015
"""Swings of the light, as shares of it."""
_OUTLIER = 0.04
_SWAY = 0.03
"""How far a camera in the hand moves, as a share of the picture."""


def _waves(cycles: float, harmonics: int) -> np.ndarray:
    """Columns: a constant, then a cosine and a sine for each harmonic."""
    turns = [_TURNS * cycles * n for n in range(1, harmonics + 1) if cycles * n < _LINES / 3]
    return np.column_stack([np.ones(_LINES), *(wave(turn) for turn in turns for wave in (np.cos, np.sin))])


_BASES = np.concatenate([np.linalg.qr(_waves(cycles, 1))[0][:, 1:].T for cycles in _CYCLES]).astype(np.float32)


def _swings(line: np.ndarray) -> np.ndarray:
    """The amplitude of the best wave of each of _CYCLES."""
    parts = _BASES @ line
    return np.hypot(parts[::2], parts[1::2]) * math.sqrt(2 / _LINES)


def _middle(lines: np.ndarray) -> np.ndarray:
    return np.sort(lines, axis=1)[:, lines.shape[1] // 2]


def _fitted(line: np.ndarray, cycles: float) -> np.ndarray:
    """The wave in a line of changes. Where an arm lies along the bands, those lines are left out."""
    weights = np.ones(_LINES)
    for harmonics in (1, 1, 1, _HARMONICS if cycles > 1.5 else 1):
        waves = _waves(cycles, harmonics)
        weighted = waves.T * weights
        fit = waves @ np.linalg.solve(weighted @ waves + 0.01 * np.eye(len(weighted)), weighted @ line)
        weights = 1 / (1 + ((line - fit) / _OUTLIER) ** 2)
    return fit


class Debander:
    """`depth` is how far the light swings either way, as a share of it. It is 0 while there are no bands."""

    def __init__(self) -> None:
        self._start(())

    def _start(self, shape: tuple[int, ...]) -> None:
        self.depth, self._shape, self._frames, self._t = 0.0, shape, 0, -math.inf
        self._usual = self._last = np.zeros((_LINES, _LINES), np.float32)
        self._swings = np.zeros((2, len(_CYCLES)), np.float32)
        """Their recent averages, down the picture and across it: a phone that is held upright has upright bands."""
        self._gain: np.ndarray | None = None

    def steady(self, t: float, bgr: np.ndarray) -> np.ndarray:
        """The frame without its bands. If it has none, that is `bgr` itself."""
        if bgr.shape != self._shape:
            self._start(bgr.shape)
        is_calm = self._frames > _SETTLING_FRAMES and self._swings.max() < _ENDS
        if is_calm and t - self._t < _CALM_GAPS_S[self._frames % len(_CALM_GAPS_S)]:
            return bgr
        small = cv2.resize(bgr, (_LINES, _LINES), interpolation=cv2.INTER_NEAREST)
        levels = cv2.LUT(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), _LOGS)
        if not np.array_equal(levels, self._last):  # A repeated frame must come out as a repeat.
            self._see(t, levels)
        return bgr if self._gain is None else cv2.multiply(bgr, self._gain, scale=1 / 128)

    def _see(self, t: float, levels: np.ndarray) -> None:
        self._frames += 1
        share = max(1 / self._frames, min(0.2, (t - self._t) / _MEMORY_S))
        self._t, self._last, self._gain = t, levels, None
        self._usual = self._usual + share * (levels - self._usual)
        change = levels - self._usual
        for swings, lines in zip(self._swings, (change, change.T), strict=True):
            # A band spans the picture and an arm does not, so a line's change is only what most of it agrees on.
            ranked = np.sort(lines[:, 2::4], axis=1)
            agreed = np.clip(0, ranked[:, 5], ranked[:, -6])
            swings += share * (_swings(agreed) - swings)
        upright, best = divmod(int(self._swings.argmax()), len(_CYCLES))
        swing, least, self.depth = float(self._swings[upright, best]), _ENDS if self.depth else _STARTS, 0.0
        if swing < least or self._frames < _SETTLING_FRAMES:
            return
        usual, change = (self._usual.T, change.T) if upright else (self._usual, change)
        by_swaying = _swings(_middle(usual))[best] * min(1, 2 * np.pi * _CYCLES[best] * _SWAY)
        if swing > by_swaying and self._rolls(upright, best):
            self.depth = swing
            self._gain = self._undoing(_fitted(_middle(change), _CYCLES[best]), bool(upright))

    def _rolls(self, upright: int, best: int) -> bool:
        """A jolt or a change of light has swings of many lengths, and in both directions."""
        return bool(self._swings[upright, best] > 4 * np.median(self._swings) + self._swings[1 - upright].max())

    def _undoing(self, wave: np.ndarray, upright: bool) -> np.ndarray:
        """For each pixel and channel, in 128ths."""
        height, width = self._shape[:2]
        places = np.linspace(0, _LINES, width if upright else height, endpoint=False)
        line = np.clip(128.5 * np.exp(-np.interp(places, np.arange(_LINES), wave)), 0, 255).astype(np.uint8)
        lines = np.tile(np.repeat(line, 3), height) if upright else np.repeat(line, 3 * width)
        return lines.reshape(self._shape)
