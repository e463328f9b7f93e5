"""The installed command's time and memory, start-up included. Needs a Unix system."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import av
import cv2

from fixtures.film import write_game

_RUNS = 5
"""One run's time on a shared machine can be out by half."""


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.wall_s:.1f} s ({self.cpu_s:.1f} s of processor), peak memory {self.peak_mb:.0f} MB"


def replay(*arguments: object) -> Cost:
    """A small launcher measures it, since a child inherits its parent's peak memory."""
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    began = time.perf_counter()
    command = [sys.executable, "-c", launcher, sys.executable, "-m", "referee", "replay", *map(str, arguments)]
    cpu_s, peak = map(float, subprocess.check_output(command).split())
    return Cost(time.perf_counter() - began, cpu_s, peak / (1e6 if sys.platform == "darwin" else 1e3))


def typical(*arguments: object) -> Cost:
    """The median of each figure over several replays."""
    return Cost(*map(median, zip(*(replay(*arguments) for _ in range(_RUNS)), strict=True)))


def decode(video: Path) -> tuple[float, float]:
    """How long OpenCV takes to decode it, and how long it lasts."""
    began, capture, frames = time.perf_counter(), cv2.VideoCapture(str(video)), 0
    while capture.read()[0]:
        frames += 1
    return time.perf_counter() - began, frames / capture.get(cv2.CAP_PROP_FPS)


def _repeated(video: Path, times: int, length_s: float) -> Path:
    longer = video.with_stem("longer")
    with av.open(str(longer), "w") as out:
        with av.open(str(video)) as source:
            stream = out.add_stream_from_template(source.streams.video[0])
        for turn in range(times):
            with av.open(str(video)) as source:
                for packet in source.demux(video=0):
                    if packet.pts is not None and packet.dts is not None and packet.time_base:
                        offset = round(turn * length_s / packet.time_base)
                        packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                        out.mux(packet)
    return longer


def main() -> None:
    room: dict[str, Any] = {"deal": (16, 16), "trouble": "none", "harshness": 0.3, "gather": "stir"}
    with tempfile.TemporaryDirectory() as folder:
        full, plain = Path(folder, "1080p60.mp4"), Path(folder, "720p30.mp4")
        write_game(full, 1, size_px=(1920, 1080), fps=60, **room)
        write_game(plain, 1, size_px=(1280, 720), **room)
        print(f"{os.cpu_count()} cores")
        ratios = sorted(replay(full, "--json").wall_s / decode(full)[0] for _ in range(_RUNS))
        print(f"1080p60: replay takes {median(ratios):.2f} x decoding alone ({ratios[0]:.2f} to {ratios[-1]:.2f})")
        short, length_s = typical(plain, "--json"), decode(plain)[1]
        print(f"720p30: {short.cpu_s / length_s:.0%} of one core at real pace, {short.peak_mb:.0f} MB")
        long = replay(_repeated(plain, 10, length_s), "--json")
        print(f"Ten times as long: {long.wall_s / short.wall_s:.1f} x the time, {long.peak_mb:.0f} MB")
