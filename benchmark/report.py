"""Times replay and its evidence on a rendered minute of 720p: `python -m benchmark.report`.

Each figure is of the whole command in a new process, start-up included. Those of the calls and the report are medians.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmark.speed import replay, typical
from fixtures.film import write_game
from referee.video.encoding import Mp4Writer, resized
from referee.video.file import VideoFile

REPORT_MB, REPORT_S, MEMORY_MB = 15, 15, 400
_SEED = 3
_MINUTE_S, _LARGE_S = 60.0, 6.0


def rescale(source: Path, path: Path, size_px: tuple[int, int], seconds: float) -> None:
    """A shorter game is played again to fill the time."""
    video, start_s = VideoFile(source), 0.0
    writer = Mp4Writer(path, size_px, video.fps)
    while start_s < seconds:
        for t, bgr in VideoFile(source, 0, seconds - start_s):
            writer.write(start_s + t, resized(bgr, size_px))
        start_s += t + 1 / video.fps
    writer.close()


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--video", type=Path, help="a game to use in place of a rendered one")
    source = parser.parse_args(argv).video
    with tempfile.TemporaryDirectory() as scratch:
        minute, large, page = (Path(scratch, name) for name in ("minute.mp4", "large.mp4", "report.html"))
        if source is None:
            write_game(source := Path(scratch, "game.mp4"), _SEED, size_px=(1280, 720), fps=30)
        rescale(source, minute, (1280, 720), _MINUTE_S)
        rescale(source, large, (3840, 2160), _LARGE_S)
        print(f"one minute of 720p, calls only: {typical(minute, '--json')}", flush=True)
        report, report_mb = typical(minute, "--report", page), page.stat().st_size / 1e6
        clips = page.read_text(encoding="utf-8").count("<video")
        print(f"with the report: {report}; {report_mb:.1f} MB with {clips} clips", flush=True)
        print(f"with the annotated video: {replay(minute, '--annotate', Path(scratch, 'calls.mp4'))}", flush=True)
        memory = replay(large, "--json")
        print(f"{_LARGE_S:.0f} s of 4K, calls only: {memory}")
    passed = report_mb < REPORT_MB and report.wall_s < REPORT_S and memory.peak_mb < MEMORY_MB
    print(f"targets ({REPORT_MB} MB, {REPORT_S} s, {MEMORY_MB} MB of memory): {'met' if passed else 'MISSED'}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
