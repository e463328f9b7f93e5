"""Writes H.264 in MP4 that plays in any browser and on any phone."""

from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av
import cv2
import numpy as np
from av.video.frame import VideoFrame

_TICK = Fraction(1, 90000)
_BT601, _BT709, _LIMITED_RANGE = 6, 1, 1


def fitted(size_px: tuple[int, int], longest_px: int) -> tuple[int, int]:
    """No larger than `longest_px`, and even both ways, as H.264 needs."""
    scale = min(1.0, longest_px / max(size_px))
    width, height = (max(2, round(side * scale) // 2 * 2) for side in size_px)
    return width, height


def resized(bgr: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    """Always a copy."""
    return cv2.resize(
        bgr, size_px, interpolation=cv2.INTER_AREA if bgr.shape[1] >= 2 * size_px[0] else cv2.INTER_LINEAR
    )


class Mp4Writer:
    """Frames keep their own times, however uneven. Close it to finish the file."""

    def __init__(self, target: Path | BinaryIO, size_px: tuple[int, int], fps: float, crf: int = 23) -> None:
        on_disk = isinstance(target, Path)
        name = str(target.absolute()) if isinstance(target, Path) else target
        self.container = av.open(name, "w", "mp4", options={"movflags": "+faststart"} if on_disk else {})
        self.size_px = size_px
        options = {"crf": str(crf), "preset": "veryfast" if on_disk else "superfast", "g": "30", "bf": "0"}
        if not on_disk:  # A report's clips are cut beside the referee, where time counts for more than size.
            options |= {"threads": "1", "x264-params": "subme=0:partitions=none:aq-mode=0:weightp=0:scenecut=0"}
        self._stream = self.container.add_stream("libx264", Fraction(fps).limit_denominator(1001), options)
        codec = self._stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = size_px, "yuv420p"
        codec.time_base, codec.colorspace, codec.color_range = _TICK, _BT601, _LIMITED_RANGE
        codec.color_primaries = codec.color_trc = _BT709
        self._last_pts, self._frame_ticks = -1, round(1 / fps / _TICK)

    def write(self, t: float, bgr: np.ndarray) -> None:
        """`bgr` has the writer's size."""
        yuv: np.ndarray = cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_I420)
        frame = VideoFrame.from_numpy_buffer(yuv, format="yuv420p")
        frame.pts = self._last_pts = max(self._last_pts + 1, round(t / _TICK))
        frame.time_base = _TICK
        self._mux(frame)

    def close(self) -> None:
        with self.container:
            self._mux(None)

    def _mux(self, frame: VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._frame_ticks  # Or players drop the last frame.
            self.container.mux(packet)
