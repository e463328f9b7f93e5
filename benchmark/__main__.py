"""Runs the measurements of docs/figures.md. With no part named, it runs them all, which takes about two hours."""

import argparse
import importlib
import os
import sys
from collections import Counter
from collections.abc import Callable

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmark import games, limits, mishaps, speed, stages  # noqa: E402
from benchmark.scoring import Score  # noqa: E402

_OWN_COMMAND_LINE = ("live", "report", "profiles", "balance")
_PARTS = ("stages", "games", "races", "limits", "mishaps", "speed", *_OWN_COMMAND_LINE)


def _stages() -> None:
    counts = stages.finding_and_reading(100)
    print(f"Finding piles: {counts['found']}/{counts['tops']} found, {counts['invented']} invented")
    print(f"Reading: {counts['right']}/{counts['tops']} right, {counts['wrong']} wrong, {counts['unread']} unread")
    counts = sum(map(stages.arms, range(1000, 1004)), Counter[str]())
    print(f"Arms: {counts['noticed']}/{counts['visits']} visits noticed, {counts['invented']} invented")
    counts = stages.order(60)
    print(
        f"Order: {counts['indirect doubted']}/{counts['indirect']} unseen cards and takebacks noticed,"
        f" {counts['direct doubted']}/{counts['direct']} plain plays doubted"
    )
    print(f"Verdicts: {sum(map(stages.verdicts, range(100)), Score())}")


def _games(kind: Callable[[int], games.Game], count: int, options: argparse.Namespace) -> None:
    total, seeds = Score(), range(options.seed, options.seed + count)
    for seed, score in zip(seeds, games.play_all(map(kind, seeds), options.jobs), strict=True):
        total += score
        print(f"game {seed}: {score}", flush=True)
        for mistake in score.mistakes if options.verbose else ():
            print("   ", *mistake)
    accused, legal = total.counts["accused"], total.counts["legal plays"]
    print(f"All: {total}")
    in_sight, fair = total.counts["unverified in sight"], total.asked["fouls"] + total.asked["cleared"]
    print(f"Unverified: {total.counts['unverified']}, and {in_sight} of the {fair} plays with both cards in sight")
    print(f"{accused} false accusations in {legal} legal plays: under {games.upper_bound(accused, legal):.3%} (95%)")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(_PARTS) + "; or baseline, to renew it")
    parser.add_argument("--games", type=int, default=200, help="200 hold over 10,000 legal plays; races take a fifth")
    parser.add_argument("--seed", type=int, default=15000, help="the first game's; lower ones are for tuning")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("-v", "--verbose", action="store_true", help="list each mistake")
    options = parser.parse_args()
    if unknown := set(options.parts) - {*_PARTS, "baseline"}:
        parser.error(f"there is no part called {unknown.pop()}")
    del sys.argv[1:]
    runners = {
        "stages": _stages,
        "games": lambda: _games(games.mixed, options.games, options),
        "races": lambda: _games(games.racing, max(1, options.games // 5), options),
        "limits": lambda: limits.main(2, options.jobs),
        "mishaps": lambda: mishaps.main(range(options.seed, options.seed + 12), options.jobs),
        "speed": speed.main,
    }
    for part in options.parts or _PARTS:
        print(f"\n## {part}", flush=True)
        (runners.get(part) or importlib.import_module(f"benchmark.{part}").main)()


if __name__ == "__main__":
    main()
