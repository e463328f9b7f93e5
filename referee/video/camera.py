"""Webcams: listing them, choosing one by number or name, and saying why one will not open."""

import os
import sys
import time
from collections import Counter
from dataclasses import dataclass
from typing import Any

import cv2

from referee.errors import RefereeError
from referee.messages import _, joined
from referee.video.feed import Shots
from referee.video.hotplug import notice_cameras

_WANTED = {cv2.CAP_PROP_FRAME_WIDTH: 1280, cv2.CAP_PROP_FRAME_HEIGHT: 720, cv2.CAP_PROP_FPS: 30}
_FAILED_READS = 10
"""One failed read is not the end (opencv#15352)."""
_PERMISSION_S = 20.0
"""How long macOS's question may take to answer."""
NO_CAMERA = _("No camera was found. Plug one in, or use a phone with `referee watch --phone`.")


@dataclass(frozen=True)
class Listing:
    number: int
    name: str
    path: str
    index: int
    """What OpenCV opens it by. This includes the back end, since each numbers the cameras in its own way."""
    is_phone: bool = False
    """A Mac lists its owner's iPhone, wherever that lies. It is opened only if it is chosen, or the only camera."""


def cameras() -> list[Listing]:
    """Numbered as by OpenCV's usual back end. A second camera of the same name becomes `Name (2)`.

    On Windows, those that only DirectShow knows follow: most virtual cameras and phone apps (obs-studio#3717).
    """
    from cv2_enumerate_cameras import enumerate_cameras

    notice_cameras()
    usual = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
    devices = [(camera.index, usual + camera.index, camera) for camera in enumerate_cameras(usual)]
    devices.sort(key=lambda device: device[0])
    if sys.platform == "win32":
        listed = {device[2].name for device in devices}
        others = [camera for camera in enumerate_cameras(cv2.CAP_DSHOW) if camera.name not in listed]
        first = devices[-1][0] + 1 if devices else 0
        devices += [(number, cv2.CAP_DSHOW + camera.index, camera) for number, camera in enumerate(others, first)]
    found, seen = [], Counter[str]()
    for number, index, camera in devices:
        seen[camera.name] += 1
        name = camera.name if seen[camera.name] == 1 else f"{camera.name} ({seen[camera.name]})"
        found.append(Listing(number, name, camera.path or "", index, _is_phone(camera.path)))
    return found


def _is_phone(unique_id: str | None) -> bool:
    if sys.platform != "darwin":
        return False
    from AVFoundation import AVCaptureDevice

    device = AVCaptureDevice.deviceWithUniqueID_(unique_id)
    return bool(device and device.isContinuityCamera())


def choose(wanted: str | None, remembered: str | None = None) -> Listing:
    """`wanted` is a number, a name or part of one. Without it: the remembered camera if present, or else the first."""
    present = cameras()
    if not present:
        unknown = "" if wanted is None else _("There is no file or camera called {name}.", name=repr(wanted))
        raise RefereeError(joined([unknown, NO_CAMERA]))
    if wanted is None:
        return min(present, key=lambda camera: (camera.name != remembered, camera.is_phone))
    if wanted.isdecimal():
        fitting = [camera for camera in present if camera.number == int(wanted)]
    else:
        fitting = [camera for camera in present if wanted.casefold() == camera.name.casefold() or wanted == camera.path]
        fitting = fitting or [camera for camera in present if wanted.casefold() in camera.name.casefold()]
    if len(fitting) == 1:
        return fitting[0]
    choices = ", ".join(f"{camera.number} ({camera.name})" for camera in fitting or present)
    if fitting:
        problem = _("Several cameras fit {name}.", name=repr(wanted))
    else:
        problem = _("There is no file or camera called {name}.", name=repr(wanted))
    raise RefereeError(joined([problem, _("Choose from: {choices}.", choices=choices)]))


class Camera:
    """Found again by name at each connection, because numbers shift on replugging (opencv#4269).

    A `patient` one waits for the answer to macOS's question, for a caller that will not try again.
    """

    frozen_s = 2.0

    def __init__(self, name: str, patient: bool = False) -> None:
        self.label, self._patient = name, patient

    def connect(self) -> Shots:
        listing = next((camera for camera in cameras() if camera.name == self.label), None)
        if listing is None:
            raise RefereeError(_("The camera {name} is not plugged in.", name=self.label))
        patience_s = _PERMISSION_S if sys.platform == "darwin" and self._patient else 0.0
        self._patient, until = False, time.monotonic() + patience_s
        logs: Any = getattr(cv2.utils, "logging", cv2)  # OpenCV 4.12 keeps this at its top level.
        logs.setLogLevel(0)
        while (capture := _open(listing.index)) is None:
            if time.monotonic() >= until:
                raise RefereeError(_why_not(listing))
            time.sleep(1)
        return _shots(capture)


def _open(index: int) -> cv2.VideoCapture | None:
    capture = cv2.VideoCapture(index)
    if capture.isOpened():
        # Uncompressed HD gives 5 to 10 frames a second over USB 2 (opencv#9540).
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        for setting, value in _WANTED.items():
            capture.set(setting, value)
        if any(capture.read()[0] for _attempt in range(3)):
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
    if sys.platform == "darwin":
        return _(
            "The camera {name} is forbidden or busy. Allow your terminal in System Settings > Privacy & Security > "
            "Camera. Close any video call or camera app that is using it.",
            name=camera.name,
        )
    if sys.platform == "win32":
        return _(
            "The camera {name} is busy or forbidden. Close any video call or camera app that is using it, "
            "and allow desktop apps in Settings > Privacy & security > Camera.",
            name=camera.name,
        )
    if camera.path and not os.access(camera.path, os.R_OK | os.W_OK):
        return _(
            "You may not use the camera {name} ({path}). Join the `video` group and log in again.",
            name=camera.name,
            path=camera.path,
        )
    return _(
        "The camera {name} is busy. Close any video call or camera app that is using it, and try again.",
        name=camera.name,
    )
