"""Small live pictures from the cameras that are not in use, for as long as a page keeps asking for them."""

import threading
import time
from contextlib import closing

import cv2

from referee.errors import RefereeError
from referee.video.camera import Camera

_WIDTH_PX = 320
_GAP_S = 0.15
_WANTED_S = 2.0
_RELEASE_S = 25.0
"""Windows can take 20 s to open a camera, and it cannot be released before that."""


class _Preview:
    def __init__(self, name: str) -> None:
        self.jpeg: bytes | None = None
        self.problem = ""
        self.wanted_until = time.monotonic() + _WANTED_S
        self.thread = threading.Thread(target=self._film, args=(name,), name="preview", daemon=True)
        self.thread.start()

    def _film(self, name: str) -> None:
        due = 0.0
        try:
            with closing(Camera(name).connect()) as shots:
                for taken_at, bgr in shots:
                    if time.monotonic() > self.wanted_until:
                        return
                    if taken_at >= due:
                        due, scale = taken_at + _GAP_S, _WIDTH_PX / bgr.shape[1]
                        small = cv2.resize(bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
                        self.jpeg = cv2.imencode(".jpg", small)[1].tobytes()
        except RefereeError as error:
            self.problem = str(error)


class Previews:
    """Belongs to the server's thread, apart from `wait_for_release`."""

    def __init__(self) -> None:
        self._open: dict[str, _Preview] = {}

    def picture(self, name: str) -> bytes | None:
        """None while the camera is opening. Raises RefereeError if it could not, and tries again at the next call."""
        preview = self._open.get(name)
        if preview and preview.problem:
            del self._open[name]
            raise RefereeError(preview.problem)
        if not (preview and preview.thread.is_alive()):
            preview = self._open[name] = _Preview(name)
        preview.wanted_until = time.monotonic() + _WANTED_S
        return preview.jpeg

    def wait_for_release(self, name: str | None = None) -> None:
        """Of that camera, or of all. Most systems let only one reader have a camera."""
        leaving = [preview for camera, preview in list(self._open.items()) if name in (None, camera)]
        for preview in leaving:
            preview.wanted_until = 0.0
        for preview in leaving:
            preview.thread.join(_RELEASE_S if name else _WANTED_S)
