"""Notices when a camera fails, for a moment, to show what is going on."""

import numpy as np

_LAPSE_S = 0.2
"""A quick hand can come and go in this time."""
_DARK = 0.35
"""A share of the light in the last frame that was used."""
_PATIENCE_S = 3.0
"""After this, a dark or still picture is taken to be how the table now looks."""


class Lapses:
    def __init__(self) -> None:
        self.ended_at = -np.inf
        """When the picture last came back after frames that were missing, dark or frozen."""
        self._sample, self._light = b"", 0.0
        self._used_at = self._changed_at = -np.inf

    def shows(self, t: float, bgr: np.ndarray, hands_moving: bool) -> bool:
        """Whether to use a frame. The very same picture again is a still table, unless hands have stopped dead."""
        pixels = bgr[::12, ::12]
        sample, light = pixels.tobytes(), float(pixels.mean())
        repeated = sample == self._sample
        if t - self._used_at < _PATIENCE_S and (light < _DARK * self._light or (repeated and hands_moving)):
            return False
        if not repeated:
            self.ended_at = t if t - self._changed_at > _LAPSE_S else self.ended_at
            self._changed_at = t
        self._sample, self._light, self._used_at = sample, light, t
        return True
