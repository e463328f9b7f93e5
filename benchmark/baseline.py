"""A few short seeded games with many fouls, whose score the tests hold to the one in baseline.json."""

import json
import os
from dataclasses import replace
from pathlib import Path

from benchmark.games import Game, mixed, play_all
from benchmark.scoring import FAULTS, SHARES, Score

PATH = Path(__file__).with_suffix(".json")


def _short(seed: int) -> Game:
    setup = mixed(seed)[1]
    habits = replace(setup.habits, fouls=0.3, takebacks=0.2, patience=0)
    return seed, replace(setup, deal=(24 // len(setup.deal),) * len(setup.deal), fps=15, habits=habits)


def measure() -> dict[str, int]:
    score = sum(play_all(map(_short, range(500, 508)), min(2, os.cpu_count() or 1)), Score())
    right = {name: score.right[name] for name in SHARES} | {f"{name} asked": score.asked[name] for name in SHARES}
    return right | {name: score.counts[name] for name in FAULTS}


def main() -> None:
    PATH.write_text(json.dumps(measure(), indent=2) + "\n")
    print(f"Wrote {PATH}")
