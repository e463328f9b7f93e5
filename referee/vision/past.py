"""An earlier frame of the same table. What has changed since then tells a new card from the heap beneath it."""

from dataclasses import dataclass, field

import numpy as np

from referee.vision import crops


@dataclass(frozen=True)
class Past:
    """`from_now` is the 3 x 3 matrix from the present frame's pixels to this one's."""

    bgr: np.ndarray
    from_now: np.ndarray = field(default_factory=lambda: np.eye(3))

    def shifted(self, matrix: np.ndarray) -> "Past":
        """After the picture has moved by a 2 x 3 matrix."""
        return Past(self.bgr, self.from_now @ np.linalg.inv(np.vstack([matrix, (0, 0, 1)])))

    def sample(self, to_image: np.ndarray, size: tuple[int, int], shrink: float) -> np.ndarray:
        return crops.sample(self.bgr, self.from_now @ to_image, size, shrink)

    def card_window(self, quad: np.ndarray) -> np.ndarray:
        return crops.card_window(self.bgr, crops.transform(self.from_now, quad))
