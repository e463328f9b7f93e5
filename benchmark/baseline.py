"""A few short seeded games, whose score the tests hold to the one in baseline.json."""

import json
import os
from dataclasses import replace
from pathlib import Path

from benchmark.games import mixed, play_all
from benchmark.scoring import FAULTS, SHARES, Score

PATH = Path(__file__).with_suffix(".json")


def measure() -> dict[str, int]:
    games = [(seed, replace(setup, deal=(12,) * len(setup.deal))) for seed, setup in map(mixed, range(500, 508))]
    score = sum(play_all(games, min(2, os.cpu_count() or 1)), Score())
    right = {name: score.right[name] for name in SHARES} | {f"{name} asked": score.asked[name] for name in SHARES}
    return right | {name: score.counts[name] for name in FAULTS}


def main() -> None:
    PATH.write_text(json.dumps(measure(), indent=2) + "\n")
    print(f"Wrote {PATH}")
