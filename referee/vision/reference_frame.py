"""An earlier frame of the same table. What has changed since then tells a new card from the heap beneath it."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from referee.vision import crops


@dataclass(frozen=True, eq=False)
class ReferenceFrame:
    """`from_now` is the 3 x 3 matrix from the present frame's pixels to this one's."""

    bgr: np.ndarray
    from_now: np.ndarray = field(default_factory=lambda: np.eye(3))
    _last: dict[Hashable, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    def near(self, quad: np.ndarray) -> "ReferenceFrame":
        """A copy of only what lies near a quad in the present frame."""
        middle, reach_px = crops.centre_of(crops.transform(self.from_now, quad)), 1.4 * np.ptp(quad, axis=0).max()
        size = np.array(self.bgr.shape[1::-1])
        left, top = np.clip(middle - reach_px, 0, size - 1).astype(int).tolist()
        right, bottom = np.clip(middle + reach_px, (left + 1, top + 1), size).astype(int).tolist()
        return ReferenceFrame(self.bgr[top:bottom, left:right].copy(), crops.scaling(1, (-left, -top)) @ self.from_now)

    def sample(self, to_image: np.ndarray, size: tuple[int, int], shrink: float) -> np.ndarray:
        """A pile asks for the same one frame after frame, so the last is kept. Do not change it."""
        if (key := (to_image.tobytes(), size, shrink)) not in self._last:
            self._last.clear()
            self._last[key] = crops.sample(self.bgr, self.from_now @ to_image, size, shrink)
        return self._last[key]

    def card_window(self, quad: np.ndarray) -> np.ndarray:
        return crops.card_window(self.bgr, crops.transform(self.from_now, quad))
