"""Walks through a video's frames, giving each the time that a player shows, and noticing damage."""

from collections.abc import Iterator
from typing import NamedTuple

import av
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

_MISSING_S = 1.0
"""A file whose pictures end this much before its index says was cut short."""


class Shot(NamedTuple):
    t: float
    frame: VideoFrame


class Damage(NamedTuple):
    """No picture could be trusted after `from_s`, until `to_s` or, with None, ever again."""

    from_s: float
    to_s: float | None


def origin_s(container: InputContainer) -> float:
    """The timestamp that a player shows as 0:00."""
    return (container.start_time or 0) / av.time_base


def rate_of(stream: VideoStream) -> float:
    """The frames a second that the file claims."""
    rates = (stream.average_rate, stream.guessed_rate)
    return next((float(rate) for rate in rates if rate and rate < 1000), 30.0)


def length_s(container: InputContainer) -> float | None:
    """Only a claim, and a browser's WebM makes none."""
    return container.duration / av.time_base if container.duration and container.duration > 0 else None


def decode(container: InputContainer, stream: VideoStream, start_s: float = 0.0) -> Iterator[Shot | Damage]:
    """Every sound frame from the key frame before `start_s`, in rising time."""
    stream.thread_type = "AUTO"
    step_s, shift_s = 1 / rate_of(stream), -origin_s(container)
    if start_s > 0 and stream.time_base:
        container.seek(int((start_s - shift_s) / stream.time_base), stream=stream)
    last_s, broken = -step_s, False
    for frame in _frames(container, stream):
        if frame is None or frame.is_corrupt or (broken and not frame.key_frame):
            broken = True
            continue
        t = last_s + step_s if frame.pts is None else frame.time + shift_s
        if t <= last_s:
            shift_s, t = shift_s + last_s + step_s - t, last_s + step_s
        if broken:
            yield Damage(max(last_s, 0.0), t)
        last_s, broken = t, False
        yield Shot(max(t, 0.0), frame)
    claimed_s = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else None
    if broken or last_s < (claimed_s or 0) - _MISSING_S:
        yield Damage(max(last_s, 0.0), None)


def _frames(container: InputContainer, stream: VideoStream) -> Iterator[VideoFrame | None]:
    """None stands for a frame that could not be read."""
    try:
        for packet in container.demux(stream):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                yield None
    except av.FFmpegError:
        yield None
