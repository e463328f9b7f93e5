"""Streams 720p30 games to `referee watch`, with the page open and recording on, and measures what that costs.

    python -m benchmark.live --minutes 30

Linux only, since it reads the referee's processor time and memory from /proc. The browser's own are not counted.
"""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import cv2
from playwright.sync_api import Page, sync_playwright

from benchmark.loopback import jpeg, mjpeg_camera
from fixtures.film import Film, Setup
from referee.video.file import VideoFile

SIZE_PX, FPS = (1280, 720), 30
MOST_CORES, MOST_DROPPED, MOST_GROWTH = 1.0, 0.01, 0.05
_SAMPLE_S = 2.0
_DEALING_S = 5
"""The cards lie face down for this long between games."""


def _game(video: Path | None) -> list[bytes]:
    frames = VideoFile(video) if video else Film(1, Setup(SIZE_PX, FPS, deal=(15, 15), gather="stir")).frames()
    pictures = [jpeg(cv2.resize(bgr, SIZE_PX)) for _, bgr in frames]
    there_and_back = pictures[: FPS // 3] + pictures[FPS // 3 : 0 : -1]
    return list(itertools.islice(itertools.cycle(there_and_back), _DEALING_S * FPS)) + pictures


def _usage(pid: int) -> tuple[float, float]:
    """Processor seconds so far, and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def _frames_judged(page: Page) -> tuple[int, int]:
    """How many the referee has been through, and how many it says that it dropped."""
    page.wait_for_selector("#health:not(:empty)")
    state = page.evaluate("import('/static/link.js').then(({session}) => session.state)")
    return state["frames"], state["health"]["dropped"]


def measure(pictures: list[bytes], seconds: float, scratch: Path) -> dict[str, float]:
    def camera() -> Iterator[bytes]:
        began = time.monotonic()
        for number in itertools.count():
            time.sleep(max(0.0, began + number / FPS - time.monotonic()))
            yield pictures[number % len(pictures)]

    folders = {f"XDG_{kind}_HOME": str(scratch) for kind in ("DATA", "CONFIG")}
    with mjpeg_camera(camera) as address, sync_playwright() as browsers, (scratch / "calls").open("w") as calls:
        page = browsers.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        command = [sys.executable, "-m", "referee", "watch", address, "--json", "--record", "--port", "0"]
        command += ["--library-size", "0.5", "--deal", "15,15", "--names", "One", "Two"]
        with subprocess.Popen(
            command, stdout=calls, stderr=subprocess.PIPE, text=True, env=os.environ | folders
        ) as run:
            try:
                assert run.stderr
                page.goto(next(line.split()[-1] for line in run.stderr if line.startswith("The page is at")))
                (first, _), began, samples = _frames_judged(page), time.monotonic(), [_usage(run.pid)]
                while time.monotonic() - began < seconds:
                    page.wait_for_timeout(_SAMPLE_S * 1000)
                    samples.append(_usage(run.pid))
                (last, dropped), took_s = _frames_judged(page), time.monotonic() - began
            finally:
                run.terminate()
    events = [json.loads(line)["event"] for line in (scratch / "calls").read_text().splitlines()]
    # The first quarter is left out, because buffers and caches are still filling.
    quarter, megabytes = max(1, len(samples) // 4), [size for _, size in samples]
    # The page's count of frames may be half a second old. Any shortfall beyond that was lost on the way.
    missing = max(dropped, (took_s - 0.5) * FPS - (last - first))
    return {
        "minutes": took_s / 60,
        "games": events.count("start"),
        "plays": events.count("play"),
        "recorded_mb": sum(video.stat().st_size for video in scratch.rglob("*.mp4")) / 1e6,
        "cores": (samples[-1][0] - samples[0][0]) / took_s,
        "dropped": missing / (took_s * FPS),
        "early_mb": median(megabytes[quarter : 2 * quarter]),
        "late_mb": median(megabytes[-quarter:]),
    }


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=30.0, help="how long to run (default: 30)")
    parser.add_argument("--video", type=Path, help="loop this game instead of rendering one")
    options = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as scratch:
        found = measure(_game(options.video), max(options.minutes * 60, _SAMPLE_S), Path(scratch))
    print(
        "live, 720p30, page open, recording: {minutes:.1f} minutes, {games} games, {plays} plays,"
        " {recorded_mb:.0f} MB kept; {cores:.2f} cores, {dropped:.2%} of frames dropped,"
        " memory {early_mb:.0f} MB in the second quarter and {late_mb:.0f} MB in the last".format(**found)
    )
    flat = found["late_mb"] <= found["early_mb"] * (1 + MOST_GROWTH)
    worked = found["plays"] > 0 and found["recorded_mb"] > 0
    return 0 if worked and flat and found["cores"] <= MOST_CORES and found["dropped"] < MOST_DROPPED else 1


if __name__ == "__main__":
    sys.exit(main())
