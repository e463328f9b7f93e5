"""Records as fragmented MP4, which plays up to its last half second however the writing stopped."""

import os
from collections import deque
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from referee.video.frame import Frame

_MILLISECONDS = Fraction(1, 1000)
_KEY_FRAME_EVERY = 30
_LEAD_IN_S = 3.0
_MUXING = {"movflags": "empty_moov+default_base_moof", "frag_duration": "400000", "flush_packets": "1"}


class RollingMp4:
    """Always encoding, and holding the last few seconds, so that a file can begin before the game was noticed."""

    def __init__(self, width: int, height: int) -> None:
        self.size_px = (width, height)
        self._encoder = av.CodecContext.create("libx264", "w")
        _configure(self._encoder, self.size_px)
        self._lead_in: deque[list[av.Packet]] = deque()
        self._file: _File | None = None
        self._last_ms = -1

    @property
    def begins_at(self) -> float:
        """The time of the first frame that a file opened now would hold."""
        return (self._lead_in[0][0].pts or 0) / 1000

    def add(self, frame: Frame) -> None:
        even = frame.bgr[: self._encoder.height, : self._encoder.width]
        yuv: np.ndarray = cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_numpy_buffer(yuv, format="yuv420p")
        self._last_ms = max(self._last_ms + 1, round(frame.t * 1000))
        picture.pts, picture.time_base = self._last_ms, _MILLISECONDS
        for packet in self._encoder.encode(picture):
            if packet.is_keyframe:
                self._lead_in.append([])
            self._lead_in[-1].append(packet)
            while len(self._lead_in) > 1 and (self._lead_in[1][0].pts or 0) <= (frame.t - _LEAD_IN_S) * 1000:
                self._lead_in.popleft()
            if self._file:
                self._file.write(packet)

    def open(self, path: Path) -> None:
        self._file = _File(path, self.size_px, round(self.begins_at * 1000))
        for group in self._lead_in:
            for packet in group:
                self._file.write(packet)

    def sync(self) -> None:
        """Puts what has been written beyond the reach of a power cut."""
        if self._file:
            with self._file.path.open("rb+") as written:
                os.fsync(written.fileno())

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.container.close()


class _File:
    def __init__(self, path: Path, size_px: tuple[int, int], first_ms: int) -> None:
        self.path, self._first_ms = path, first_ms
        self.container = av.open(os.path.abspath(path), "w", format="mp4", options=_MUXING)
        self._stream = self.container.add_stream("libx264", time_base=_MILLISECONDS)
        assert isinstance(self._stream, av.VideoStream)
        _configure(self._stream.codec_context, size_px)  # This encoder only supplies the file's header.

    def write(self, packet: av.Packet) -> None:
        copy = av.Packet(bytes(packet))  # Muxing changes a packet, and this one may also lead in the next game.
        copy.pts = copy.dts = (packet.pts or 0) - self._first_ms
        copy.duration = 33
        copy.time_base, copy.stream, copy.is_keyframe = _MILLISECONDS, self._stream, packet.is_keyframe
        self.container.mux(copy)


def _configure(encoder: av.CodecContext, size_px: tuple[int, int]) -> None:
    assert isinstance(encoder, av.VideoCodecContext)
    encoder.width, encoder.height = (side - side % 2 for side in size_px)
    encoder.pix_fmt, encoder.time_base, encoder.framerate = "yuv420p", _MILLISECONDS, Fraction(30)
    encoder.gop_size, encoder.thread_count = _KEY_FRAME_EVERY, 1
    encoder.colorspace = 6  # BT.601, which is what OpenCV's conversion gives. Players would guess BT.709.
    # A fixed quantiser spares x264 its look at each frame's complexity, which is a fifth of its time.
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "qp": "22"}
