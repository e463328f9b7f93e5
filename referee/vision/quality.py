"""What the light and the lens did to one straightened card."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

Fault = Literal["blur", "glare", "shadow"]
CLIPPED_LEVEL = 248
"""Pure white comes back from a video decoder as about 251."""
BLURRED, _SOFT = 0.045, 0.033
"""Widths of an edge, in card lengths: beyond reading, and enough to explain a doubt."""
SHADED, _EVEN = 0.8, 0.9
_VEILED = 0.15
FACE = np.s_[17:87, 15:57]
"""The part of a card's window that is clear of its edge."""


def _range(levels: np.ndarray) -> tuple[float, float]:
    ranked = np.sort(levels, kind="stable" if levels.dtype == np.uint8 else None)  # Each is the quicker for its type.
    return float(ranked[len(ranked) // 20]), float(ranked[-1 - len(ranked) // 20])


def _pixels(bgr: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """As `bgr[mask]`, in a fraction of the time."""
    return bgr.reshape(-1, 3).compress(mask.ravel(), axis=0)


@dataclass(frozen=True, eq=False)
class Quality:
    """`window` and `ink` are an `Inspection`'s, with a symbol in sight. The ink is darkest in `channel`."""

    window: np.ndarray
    ink: np.ndarray
    channel: int

    @cached_property
    def _near_ink(self) -> np.ndarray:
        return cv2.dilate((self.ink > 0.5).view(np.uint8), np.ones((5, 5), np.uint8)) > 0

    @cached_property
    def _paper(self) -> np.ndarray:
        """The bare pixels, (n, 3)."""
        bare = _pixels(self.window[FACE], ~self._near_ink[FACE])
        return bare if len(bare) else self.window[FACE].reshape(-1, 3)

    @cached_property
    def _core(self) -> np.ndarray:
        return cv2.erode((self.ink > 0.5).view(np.uint8), np.ones((3, 3), np.uint8)) > 0

    @property
    def plain_ink_bgr(self) -> np.ndarray | None:
        """The ink over the paper, straight from the pixels. None where the light is uneven or the ink too thin."""
        if self.shade < SHADED or not self._core.any():
            return None
        both = _pixels(self.window, self._core), self._paper
        ink, paper = (np.sort(some, 0, "stable")[len(some) // 2] for some in both)
        return np.minimum(1.1, ink / np.maximum(paper, 1)).astype(np.float32)

    @cached_property
    def clipped(self) -> np.ndarray:
        return np.count_nonzero(self._paper >= CLIPPED_LEVEL, axis=0) / len(self._paper)

    @cached_property
    def shade(self) -> float:
        """The dimmest paper's level over the brightest's."""
        dimmest, brightest = _range(self._paper[:, 1])
        return dimmest / max(1.0, brightest)

    @cached_property
    def blur(self) -> float:
        """How far a symbol's edge is smeared, in card lengths: its contrast over its steepest slope."""
        plane = self.window[..., self.channel].astype(np.float32)
        darkest, lightest = _range(plane[self._near_ink])
        steepest = _range(np.hypot(*np.gradient(plane))[self._near_ink])[1]
        contrast = (lightest - darkest) * (self.shade if self.shade < SHADED else 1)  # A shadow adds contrast.
        return contrast / max(1.0, steepest) / 77 / 1.6

    @property
    def _veiled(self) -> bool:
        """Glare lightens ink more than paper, and a shadow darkens paper more than ink."""
        plane, core = self.window[..., self.channel], self._core
        if self.shade > _EVEN or not core.any():  # Ink may be uneven as it was printed, and paper is not.
            return False
        (darkest, palest), (dimmest, brightest) = _range(plane[core]), _range(self._paper[:, self.channel])
        return palest - darkest > max(brightest - dimmest, _VEILED * brightest)

    def fault(self, doubtful: bool) -> Fault | None:
        """With `doubtful`, the card was hard to read, and a lesser fault is taken to be the cause."""
        if self.blur > (_SOFT if doubtful and self.shade > SHADED else BLURRED):
            return "blur"
        if not doubtful:
            return None
        if self._veiled or (self.clipped.max() > 0.3 and self.shade > SHADED):
            return "glare"
        return "shadow" if self.shade < SHADED else None
