"""A decoded frame that is converted only at the size that is asked for."""

import numpy as np
from av.video.frame import VideoFrame

from referee.video.frame import Frame
from referee.video.picture import Developer, halve


class LazyFrame:
    """`asked` is whether the whole, and whether the half, has been asked for."""

    def __init__(self, t: float, decoded: VideoFrame, developer: Developer) -> None:
        self.t, self.asked, self._developer = t, (False, False), developer
        self.size_px = developer.shown_px
        self._half: np.ndarray | None = None
        # A decoded frame is large, so it is kept only if the half can be made straight from it.
        self._decoded = decoded if developer.halves_quickly(decoded) else None
        self._whole = developer.bgr(decoded) if self._decoded is None else None

    def convert(self, whole: bool, half: bool) -> None:
        """Doing this ahead of time, on another thread, changes no pixel."""
        decoded = self._decoded
        if whole:
            self._converted()
        if half and self._half is None:
            self._half = self._developer.half(decoded) if decoded else halve(self._converted())

    def _converted(self) -> np.ndarray:
        if self._whole is None:
            assert self._decoded
            self._whole = self._developer.bgr(self._decoded)
        return self._whole

    @property
    def bgr(self) -> np.ndarray:
        self.asked = (True, self.asked[1])
        return self._converted()

    @property
    def frame(self) -> Frame:
        return Frame(self.t, self.bgr)

    @property
    def half(self) -> np.ndarray:
        self.asked = (self.asked[0], True)
        self.convert(whole=False, half=True)
        assert self._half is not None
        return self._half
