"""Webcams: listing them, choosing one by number or name, and saying why one will not open."""

import os
import sys
import time
from dataclasses import dataclass

# Without this, Windows takes 20 s to open a camera (opencv#17687). It is read when OpenCV is first imported.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")

import cv2  # noqa: E402

from referee.errors import RefereeError  # noqa: E402
from referee.video.feed import Shots  # noqa: E402

_WANTED = {cv2.CAP_PROP_FRAME_WIDTH: 1280, cv2.CAP_PROP_FRAME_HEIGHT: 720, cv2.CAP_PROP_FPS: 30}
_FAILED_READS = 10
"""One failed read is not the end (opencv#15352)."""
_PERMISSION_S = 20.0
"""How long macOS's question may take to answer."""
NO_CAMERA = "No camera was found. Plug one in, or use a phone with `referee watch --phone`."


@dataclass(frozen=True)
class Listing:
    number: int
    name: str
    path: str = ""


def cameras() -> list[Listing]:
    """Numbered as by OpenCV's usual back end. A second camera of the same name becomes `Name (2)`."""
    from cv2_enumerate_cameras import enumerate_cameras

    native = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
    found, seen = [], []
    for camera in sorted(enumerate_cameras(native), key=lambda camera: camera.index):
        seen.append(camera.name)
        name = camera.name if seen.count(camera.name) == 1 else f"{camera.name} ({seen.count(camera.name)})"
        found.append(Listing(camera.index, name, camera.path or ""))
    return found


def choose(wanted: str | None, remembered: str | None = None) -> Listing:
    """`wanted` is a number, a name or part of one. Without it: the remembered camera if present, or else the first."""
    present = cameras()
    if not present:
        raise RefereeError(
            NO_CAMERA if wanted is None else f"There is no file or camera called {wanted!r}. {NO_CAMERA}"
        )
    if wanted is None:
        return next((camera for camera in present if camera.name == remembered), present[0])
    if wanted.isdecimal():
        fitting = [camera for camera in present if camera.number == int(wanted)]
    else:
        fitting = [camera for camera in present if wanted.casefold() == camera.name.casefold() or wanted == camera.path]
        fitting = fitting or [camera for camera in present if wanted.casefold() in camera.name.casefold()]
    if len(fitting) == 1:
        return fitting[0]
    choices = ", ".join(f"{camera.number} ({camera.name})" for camera in fitting or present)
    problem = "Several cameras fit" if fitting else "There is no file or camera called"
    raise RefereeError(f"{problem} {wanted!r}. Choose from: {choices}.")


class Camera:
    """Found again by name at each connection, because numbers shift on replugging (opencv#4269)."""

    frozen_s = 2.0

    def __init__(self, name: str) -> None:
        self.label = name
        self._asked = False

    def connect(self) -> Shots:
        listing = next((camera for camera in cameras() if camera.name == self.label), None)
        if listing is None:
            raise RefereeError(f"The camera {self.label} is not plugged in. `referee cameras` lists those that are.")
        patience_s = _PERMISSION_S if sys.platform == "darwin" and not self._asked else 0.0
        self._asked, until = True, time.monotonic() + patience_s
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        while (capture := _open(listing.number)) is None:
            if time.monotonic() >= until:
                raise RefereeError(_why_not(listing))
            time.sleep(1)
        return _shots(capture)


def _open(number: int) -> cv2.VideoCapture | None:
    capture = cv2.VideoCapture(number)
    if capture.isOpened():
        # Uncompressed HD gives 5 to 10 frames a second over USB 2 (opencv#9540).
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        for setting, value in _WANTED.items():
            capture.set(setting, value)
        if any(capture.read()[0] for _ in range(3)):
            return capture
    capture.release()
    return None


def _shots(capture: cv2.VideoCapture) -> Shots:
    failures = 0
    try:
        while failures < _FAILED_READS:
            ok, bgr = capture.read()
            failures = 0 if ok else failures + 1
            if ok:
                yield time.monotonic(), bgr
            else:
                time.sleep(0.03)
    finally:
        capture.release()


def _why_not(camera: Listing) -> str:
    busy = "Close any video call or camera app that is using it"
    if sys.platform == "darwin":
        setting = "System Settings > Privacy & Security > Camera"
        return f"The camera {camera.name} is forbidden or busy. Allow your terminal in {setting}. {busy}."
    if sys.platform == "win32":
        setting = "Settings > Privacy & security > Camera"
        return f"The camera {camera.name} is busy or forbidden. {busy}, and allow desktop apps in {setting}."
    if camera.path and not os.access(camera.path, os.R_OK | os.W_OK):
        return f"You may not use the camera {camera.name} ({camera.path}). Join the `video` group and log in again."
    return f"The camera {camera.name} is busy. {busy}, and try again."
