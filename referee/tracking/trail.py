"""The last seconds of a pile in small pictures, in which symbols are glimpsed between fingers.

They show when a card landed, even though a hand hid most of it until much later.
"""

from collections import deque

import numpy as np

from referee.vision import crops
from referee.vision.finder import Neighbourhood

_KEPT_S = 3.0
_HALF = 4
_SAME_BELOW = 0.4
"""The difference between two views of a symbol, as a share of its own contrast, under which it has not changed."""


class Trail:
    def __init__(self) -> None:
        self._views: deque[tuple[float, np.ndarray]] = deque()
        self._to_image = np.eye(3)

    def add(self, t: float, view: Neighbourhood) -> None:
        self._views.append((t, view.now))
        self._to_image = view.to_image
        while t - self._views[0][0] > _KEPT_S:
            self._views.popleft()

    def sightings(
        self, symbols_px: np.ndarray, wanted: np.ndarray, unlike: np.ndarray, since: float
    ) -> list[list[float]]:
        """For each symbol that the picture `wanted` shows and `unlike` does not, when it was in sight since then."""
        times = np.array([t for t, _ in self._views if t > since])
        pictures = np.array([wanted, unlike, *(view for t, view in self._views if t > since)])
        places = crops.transform(np.linalg.inv(self._to_image), symbols_px).round().astype(int)
        found = []
        for x, y in np.clip(places, _HALF, len(wanted) - _HALF - 1):
            patches = np.log(pictures[:, y - _HALF : y + _HALF + 1, x - _HALF : x + _HALF + 1] + np.float32(20))
            patches -= patches.mean(axis=(1, 2), keepdims=True)
            gaps = np.sqrt(np.square(patches - patches[0]).sum(axis=(1, 2, 3)) / (np.square(patches[0]).sum() + 1e-6))
            if gaps[1] > 1.5 * _SAME_BELOW:
                found.append(times[gaps[2:] < _SAME_BELOW].tolist())
        return found
