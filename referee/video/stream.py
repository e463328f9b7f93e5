"""A network camera: MJPEG or single JPEGs over http, or whatever else FFmpeg reads over http or rtsp."""

import errno
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from typing import Any

import av
from av.container import InputContainer

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.messages import _, joined
from referee.video import address, mjpeg
from referee.video.compat import open_input, with_transfer
from referee.video.container import LONGEST_SIDE_PX
from referee.video.feed import SILENCE_S, Shots, SourceClock
from referee.video.picture import Developer

_CONNECT_S = 8.0
_SNAPSHOT_EVERY_S = 0.04
_HEAD_BYTES = 4096
_TEXT = re.compile(rb"[\t\r\n -~]*")
_NO_VIDEO = _("There is no video at that address. Give the stream's own address, which often ends in /video.")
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

    def __init__(self, typed: str) -> None:
        parts = address.parse(typed)
        self._address, self.label = parts.geturl(), address.label(parts)

    def connect(self) -> Shots:
        with ExitStack() as opened:
            source: str | _Download = self._address
            if self._address.startswith("http"):
                download = opened.enter_context(closing(self._download()))
                if download.holds_jpegs:
                    opened.pop_all()
                    return self._jpegs(download)
                if download.is_a_page:
                    raise self._unopenable(_NO_VIDEO)
                if download.needs_its_address:
                    download.close()
                else:
                    source = download  # Some servers take only one connection.
            container = opened.enter_context(self._open(source))
            if not container.streams.video:
                raise RefereeError(
                    _("{source} sends no video. Give the address of the camera's video stream.", source=self.label)
                )
            if container.format.name.endswith("_pipe"):
                raise RefereeError(
                    _(
                        "{source} is a still picture, and not a JPEG. Give the address of the camera's video stream.",
                        source=self.label,
                    )
                )
            return _video(container, opened.pop_all())

    def _open(self, source: Any, form: str | None = None) -> InputContainer:
        options = _OPTIONS | ({"raw_packet_size": "65536"} if form else {})
        try:
            return open_input(source, options, format=form, timeout=(_CONNECT_S, 2 * SILENCE_S))
        except (av.FFmpegError, OSError) as error:
            raise self._unopenable(_cause(error)) from None

    def _unopenable(self, cause: str) -> RefereeError:
        return RefereeError(joined([_("Cannot open the stream {source}.", source=self.label), cause]))

    def _download(self) -> "_Download":
        return _Download(self._open(self._address, "data"))

    def _jpegs(self, download: "_Download") -> Shots:
        """They have no timestamps of their own. An address that gives just one is asked again and again."""
        while True:
            asked_at, pictures = time.monotonic(), 0
            with closing(download):
                for jpeg in mjpeg.split(iter(download.read, b"")):
                    taken_at, pictures = time.monotonic(), pictures + 1
                    if (bgr := mjpeg.decode_jpeg(jpeg)) is not None:
                        yield taken_at, bgr
            if pictures != 1:
                return
            time.sleep(max(0.0, asked_at + _SNAPSHOT_EVERY_S - time.monotonic()))
            download = self._download()


class _Download:
    """The bytes of an http answer as they come. FFmpeg's client does the passwords, redirects and encryption."""

    def __init__(self, container: InputContainer) -> None:
        self._container, self._chunks = container, _chunks(container)
        head = b""
        while (text := _text_length(head)) + 8 > len(head) and len(head) < _HEAD_BYTES:
            if not (chunk := next(self._chunks, b"")):
                break
            head += chunk
        self._unread = head
        self.holds_jpegs = head.startswith(mjpeg.START, text) or head.lstrip().startswith(b"--")
        self.is_a_page = head.lstrip().lower().startswith((b"<!doctype html", b"<html"))
        self.needs_its_address = head.startswith(b"#EXTM3U") or text == len(head) or head[4:8] == b"ftyp"
        """A playlist names other addresses, and an MP4 may have its index at the end."""

    def read(self, most: int = 1 << 20) -> bytes:
        self._unread = self._unread or next(self._chunks, b"")
        chunk, self._unread = self._unread[:most], self._unread[most:]
        return chunk

    def close(self) -> None:
        self._container.close()


def _chunks(container: InputContainer) -> Iterator[bytes]:
    with suppress(av.FFmpegError, OSError):
        yield from (bytes(packet) for packet in container.demux() if packet.size)


def _text_length(head: bytes) -> int:
    return len(text[0]) if (text := _TEXT.match(head)) else 0


def _cause(error: Exception) -> str:
    if isinstance(error, av.error.HTTPUnauthorizedError | av.error.HTTPForbiddenError):
        return _("It refused entry. Put its user and password in the address, as USER:PASSWORD@HOST.")
    if isinstance(error, av.error.InvalidDataError | av.error.HTTPNotFoundError):
        return _NO_VIDEO
    if isinstance(error, av.error.HTTPError):
        reason = _("it answers with an error")
    elif isinstance(error, av.error.ExitError):
        reason = _("no answer")
    elif getattr(error, "errno", None) == errno.EIO:  # FFmpeg's word for an unknown name, and for a failed handshake.
        reason = _("that address cannot be reached")
    else:
        reason = cause_of(error)
    return _("Check the address, and that the camera is on and on this network ({reason}).", reason=reason)


def _video(container: InputContainer, opened: ExitStack) -> Shots:
    clock, developer, size_px = SourceClock(), None, None
    with opened, suppress(av.FFmpegError, OSError):
        for packet in container.demux(video=0):
            try:
                frames = packet.decode()
            except av.error.InvalidDataError:
                continue  # Joined between key frames, or a packet was damaged.
            for frame in frames:
                assert isinstance(frame, av.VideoFrame)
                if developer is None or size_px != (frame.width, frame.height):
                    developer, size_px = Developer(frame, None), (frame.width, frame.height)
                taken_at = time.monotonic() if frame.pts is None else clock.taken_at(frame.time)
                time.sleep(max(0.0, taken_at - time.monotonic() - 0.5))  # A file on a web server arrives all at once.
                yield taken_at, developer.bgr(with_transfer(frame, container.streams.video[0]))
