"""An earlier frame of the same table. What has changed since then tells a new card from the heap beneath it."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from referee.views import Picture, kept_near
from referee.vision import crops


@dataclass(frozen=True, eq=False)
class ReferenceFrame:
    bgr: Picture
    _last: dict[Hashable, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    def near(self, quad: np.ndarray) -> "ReferenceFrame":
        """A copy of only what lies near a quad."""
        return ReferenceFrame(kept_near(self.bgr, crops.centre_of(quad), 1.4 * np.ptp(quad, axis=0).max()))

    def sample(self, to_image: np.ndarray, size: tuple[int, int], shrink: float) -> np.ndarray:
        """A pile asks for the same one frame after frame, so the last is kept. Do not change it."""
        if (key := (to_image.tobytes(), size, shrink)) not in self._last:
            self._last.clear()
            self._last[key] = crops.sample(self.bgr, to_image, size, shrink)
        return self._last[key]

    def card_window(self, quad: np.ndarray) -> np.ndarray:
        return crops.card_window(self.bgr, quad)
