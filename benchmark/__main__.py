"""Runs the measurements of docs/figures.md. With no part named, it runs them all, which takes about two hours."""

import argparse
import importlib
import os
import sys

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmark import camerawork, confidence, games, limits, mishaps, piles, speed, stages, whole_games  # noqa: E402
from benchmark.scoring import Score  # noqa: E402

_OWN_COMMAND_LINE = ("live", "report", "profiles", "balance", "editions", "checked", "reviewing", "hearing")
_PARTS = ("stages", "confidence", "games", "limits", "mishaps", "camerawork", "piles", "speed", *_OWN_COMMAND_LINE)


def _stages() -> None:
    counts = stages.finding_and_reading(100)
    print(f"Finding piles: {counts['found']}/{counts['tops']} found, {counts['invented']} invented")
    print(f"Reading: {counts['right']}/{counts['tops']} right, {counts['wrong']} wrong, {counts['unread']} unread")
    counts = stages.order(60)
    print(
        f"Order: {counts['indirect doubted']}/{counts['indirect']} unseen cards and takebacks noticed,"
        f" {counts['direct doubted']}/{counts['direct']} plain plays doubted"
    )
    print(f"Verdicts: {sum(map(stages.verdicts, range(100)), Score())}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(_PARTS) + "; or baseline, to renew it")
    parser.add_argument("--games", type=int, default=100, help="each holds about 30 legal plays")
    parser.add_argument("--seeds", choices=games.SEEDS, default="blind", help="look at mistakes only in `study`")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("-v", "--verbose", action="store_true", help="list each mistake")
    options = parser.parse_args()
    if unknown := set(options.parts) - {*_PARTS, "baseline"}:
        parser.error(f"there is no part called {unknown.pop()}")
    if options.verbose and options.seeds == "blind":
        parser.error("the blind seeds are only ever scored in total. Add --seeds study to see mistakes")
    seeds = games.SEEDS[options.seeds]
    del sys.argv[1:]
    runners = {
        "stages": _stages,
        "games": lambda: whole_games.main(seeds[: options.games], options.jobs, options.verbose),
        "limits": lambda: limits.main(2, options.jobs),
        "confidence": lambda: confidence.main(seeds[: options.games]),
        "mishaps": lambda: mishaps.main(seeds[:4], options.jobs),
        "camerawork": lambda: camerawork.main(seeds[:4], options.jobs),
        "piles": lambda: piles.main(seeds[: options.games // 2], options.jobs, options.verbose),
        "speed": speed.main,
    }
    for part in options.parts or _PARTS:
        print(f"\n## {part}", flush=True)
        (runners.get(part) or importlib.import_module(f"benchmark.{part}").main)()


if __name__ == "__main__":
    main()
