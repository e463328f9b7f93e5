"""Walks through a video's frames, giving each the time that a player shows, and noticing damage."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av
from av.video.frame import VideoFrame

from referee.video.compat import HAS_INDEX, with_transfer
from referee.video.container import length_s, open_video, origin_s, rate_of
from referee.video.structure import State, state_of

_MISSING_S = 1.0
"""An MP4 whose pictures end this much before its index says was cut short."""
_HOLE_FRAMES = 3.5
_JUMP_BACK_S, _JUMP_ON_S = 1.0, 60.0
"""Clocks jump where recordings were joined end to end."""
_FAST_FPS = 48
_ONE_THREAD_PX_PER_S = 130e6
"""A little more than 1080p at 60 frames a second."""
_WIDEST_SKIP_S = 0.036
_SETTLING_S, _AMPLE_PX = 1.5, 800
_SAMPLED_AT, _KEY_FRAME_WITHIN = (0.2, 0.5, 0.8), 300
LARGE_PIXELS = 4_000_000
"""Few frames above this size are held at once."""


class Shot(NamedTuple):
    t: float
    frame: VideoFrame


class Damage(NamedTuple):
    """No picture could be trusted after `from_s`, until `to_s` or, with None, ever again."""

    from_s: float
    to_s: float | None


class Decoder:
    """One pass over a file. Close it afterwards."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._container, self.stream = open_video(path)
        self._format, self._step_s = self._container.format.name, 1 / rate_of(self.stream)
        self._tick_s = float(self.stream.time_base or 0)
        codec = self.stream.codec_context
        self.first_px = (codec.width, codec.height) if codec.width and codec.height else None
        # Each thread holds frames of its own. A fixed number bounds the memory, and makes every machine alike.
        codec.thread_type = "AUTO"
        # Sharing the work costs more of it, and on two cores it keeps the referee's own thread waiting.
        codec.thread_count = 1 if codec.width * codec.height < _ONE_THREAD_PX_PER_S * self._step_s else 2

    def close(self) -> None:
        self._container.close()

    def shots(self, start_s: float, every_frame: bool) -> Iterator[Shot | Damage]:
        """The sound frames from somewhere before `start_s`, in rising time.

        Without `every_frame`, fast H.264 leaves undecoded the frames that no other is built on, which halves the
        work. That stops as soon as it leaves too few.
        """
        codec, shift_s = self.stream.codec_context, -origin_s(self._container)
        self._seek(start_s - shift_s if start_s > 0 else 0)
        if skipping := not every_frame and codec.name == "h264" and self._step_s < 1 / _FAST_FPS:
            codec.skip_frame = "NONREF"
        last: Shot | None = None
        broken, t = False, -self._step_s
        for frame in self._frames():
            if frame is None or frame.is_corrupt:
                broken, t = True, t + self._step_s
                continue
            stamp_s, next_s, last_s = self._stamp_s(frame), t + self._step_s, last.t if last else -self._step_s
            t = next_s if stamp_s is None else stamp_s + shift_s
            if last and (t < last_s - _JUMP_BACK_S or (t > next_s + _JUMP_ON_S and "mpeg" in self._format)):
                shift_s, t = shift_s + next_s - t, next_s
            gap = t - last_s > _HOLE_FRAMES * self._step_s
            broken = broken or (gap and last is not None and self._state == "holed")
            if broken and not frame.key_frame:
                continue
            if broken and gap:
                yield Damage(max(last_s, 0.0), t)
            if skipping and last and t - last_s > _WIDEST_SKIP_S:
                skipping, codec.skip_frame = False, "DEFAULT"
            last, broken = Shot(max(t, last_s + 1e-4, 0.0), frame), False
            yield last
        if broken or self._state == "cut-short" or (last and self._ends_early(last)):
            yield Damage(last.t if last else 0.0, None)

    @cached_property
    def _state(self) -> State:
        return state_of(self._path, self._format)

    def entrances_s(self) -> list[float]:
        """The times, in order, at which `shots` is known to be able to begin without decoding what came before."""
        first_s = origin_s(self._container)
        if not HAS_INDEX or not self._seek(first_s + 1):  # Matroska reads its index at the first seek.
            return []
        index, stamps = self.stream.index_entries, [-(2**62)]
        while (at := index.search_timestamp(stamps[-1] + 1, backward=False)) >= 0 and index[at].timestamp > stamps[-1]:
            stamps.append(index[at].timestamp)
        return [stamp * self._tick_s - first_s for stamp in stamps[1:]]

    def settled_px(self) -> tuple[int, int] | None:
        """The size after the first moments or, if that is small, the largest of a few from all through the file."""
        sizes: list[tuple[int, int]] = []
        with suppress(av.FFmpegError, IndexError):
            sizes += self._sizes(deque(self._key_frames(round(_SETTLING_S / self._step_s)), maxlen=1))
            first_s, seconds = origin_s(self._container), length_s(self._container) if self._tick_s else None
            for share in _SAMPLED_AT if not sizes or max(sizes[0]) < _AMPLE_PX else ():
                if seconds:
                    self._container.seek(int((first_s + share * seconds) / self._tick_s), stream=self.stream)
                keys = self._key_frames(_KEY_FRAME_WITHIN)  # With no stated length, from its first half minute.
                sizes += self._sizes(islice(keys, 1) if seconds else deque(keys, maxlen=1))
        return max(sizes, key=math.prod, default=None)

    def _key_frames(self, among: int) -> Iterator[av.Packet]:
        return (packet for packet in islice(self._container.demux(self.stream), among) if packet.is_keyframe)

    def _sizes(self, keys: Iterable[av.Packet]) -> Iterator[tuple[int, int]]:
        codec = self.stream.codec_context
        for key in keys:
            yield from ((frame.width, frame.height) for frame in codec.decode(key) + codec.decode(None))
            codec.flush_buffers()

    def _seek(self, stamp_s: float) -> bool:
        """Other containers seek to the wrong place, or to a frame that cannot be decoded, so they are read through."""
        if stamp_s > 0 and self._tick_s and ("mp4" in self._format or "matroska" in self._format):
            with suppress(av.FFmpegError):
                self._container.seek(int(stamp_s / self._tick_s), stream=self.stream)
                return True
        return False

    def _stamp_s(self, frame: VideoFrame) -> float | None:
        """An AVI stores no times of showing, and those that FFmpeg makes up are out of order."""
        ticks = frame.dts if self._format == "avi" and self.stream.codec_context.has_b_frames else frame.pts
        return None if ticks is None or not self.stream.time_base else float(ticks * self.stream.time_base)

    def _ends_early(self, last: Shot) -> bool:
        if "mp4" not in self._format or not self.stream.duration or not self.stream.time_base:
            return False
        return (self.stream.duration - last.frame.duration) * self.stream.time_base > last.t + _MISSING_S

    def _frames(self) -> Iterator[VideoFrame | None]:
        """None stands for a frame that could not be read."""
        torn = range(0)  # Frames come out some time after their packets go in, so these are known by timestamp.
        try:
            for packet in self._container.demux(self.stream):
                if packet.dts is not None and (packet.is_corrupt or packet.dts < torn.start):
                    torn = range(packet.dts, (packet.pts or packet.dts) + 1) if packet.is_corrupt else range(0)
                try:
                    frames = packet.decode()
                except av.FFmpegError:
                    yield None
                    continue
                for frame in frames:
                    yield None if frame.pts is not None and frame.pts in torn else with_transfer(frame, self.stream)
        except (av.FFmpegError, IndexError):  # PyAV raises the latter when damage looks like a new stream.
            yield None
