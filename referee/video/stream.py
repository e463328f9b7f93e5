"""A network camera: MJPEG over http, or whatever else FFmpeg reads over http or rtsp."""

import time
from urllib.parse import urlsplit

import av
import cv2
import numpy as np
from av.container import InputContainer

from referee.errors import RefereeError
from referee.video.container import ANY_METADATA, LONGEST_SIDE_PX
from referee.video.feed import SILENCE_S, Shots, SourceClock
from referee.video.picture import Developer

SCHEMES = ("http", "https", "rtsp", "rtsps")
_CONNECT_S = 8.0
_OPTIONS = {
    # Probing would hold back the first seconds, and every call would be that late until the backlog cleared.
    "probesize": "32",
    "analyzeduration": "1",
    "fpsprobesize": "0",
    "rtsp_transport": "tcp",
    "http_proxy": "",
    # A camera on a home network signs its own certificate, so there is nobody to vouch for it.
    "tls_verify": "0",
    "protocol_whitelist": "http,https,tcp,tls,rtsp,rtsps,rtp,udp,crypto",
    "max_pixels": str(LONGEST_SIDE_PX**2),
}


class Stream:
    frozen_s = 10.0
    """Compression can smooth a still table into identical frames, so this is longer than a stall."""

    def __init__(self, address: str) -> None:
        try:
            parts = urlsplit(address)
            usable = parts.scheme in SCHEMES and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise RefereeError(
                "That is not a stream's address. It should look like http://HOST/video or rtsp://HOST/live."
            )
        self._address = parts.geturl()
        self.label = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"  # Without any password.

    def connect(self) -> Shots:
        try:
            container = av.open(self._address, options=_OPTIONS, timeout=(_CONNECT_S, 2 * SILENCE_S), **ANY_METADATA)
        except (av.FFmpegError, OSError) as error:
            raise RefereeError(f"Cannot open the stream {self.label}: {_cause(error)}") from None
        if not container.streams.video:
            container.close()
            raise RefereeError(f"{self.label} sends no video. Give the address of the camera's video stream.")
        return _shots(container)


def _cause(error: Exception) -> str:
    if isinstance(error, av.error.HTTPUnauthorizedError | av.error.HTTPForbiddenError):
        return "it refused entry. Put its user and password in the address, as USER:PASSWORD@HOST."
    if isinstance(error, av.error.InvalidDataError | av.error.HTTPNotFoundError):
        return "there is no video at that address. Give the stream's own address, which often ends in /video."
    reason = "no answer" if isinstance(error, av.error.ExitError) else getattr(error, "strerror", error)
    return f"{reason}. Check the address, and that the camera is on and on this network."


def _shots(container: InputContainer) -> Shots:
    with container:
        try:
            yield from _jpegs(container) if container.format.name == "mpjpeg" else _video(container)
        except (av.FFmpegError, OSError):
            return


def _jpegs(container: InputContainer) -> Shots:
    """MJPEG has no timestamps of its own, and OpenCV decodes it faster."""
    for packet in container.demux(video=0):
        taken_at = time.monotonic()
        if packet.size and (bgr := decode_jpeg(bytes(packet))) is not None:
            yield taken_at, bgr


def _video(container: InputContainer) -> Shots:
    clock, developer = SourceClock(), None
    for packet in container.demux(video=0):
        try:
            frames = packet.decode()
        except av.error.InvalidDataError:
            continue  # Joined between key frames, or a packet was damaged.
        for frame in frames:
            assert isinstance(frame, av.VideoFrame)
            developer = developer or Developer(frame, None)
            taken_at = time.monotonic() if frame.pts is None else clock.taken_at(frame.time)
            time.sleep(max(0.0, taken_at - time.monotonic() - 0.5))  # A file on a web server arrives all at once.
            yield taken_at, developer.bgr(frame)


def decode_jpeg(jpeg: bytes) -> np.ndarray | None:
    try:
        return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        return None
