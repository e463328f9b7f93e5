"""A few short seeded games, flat and with depth, with fouls and stalls. The tests hold their score to baseline.json."""

import json
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmark.games import Game, in_parallel, mixed, play, standard
from benchmark.scoring import FAULTS, SHARES, Score

PATH = Path(__file__).with_suffix(".json")
_GAMES = {"flat": (mixed, (500, 504, 505, 508)), "depth": (standard, (530, 565, 605))}
"""They are kept apart because depth needs the simulator's `film` extra."""
_QUALITIES = (80, 79, 81)
"""Of the JPEG frames. Processors round differently, so the baseline is the worst of films that differ as little."""


def _short(game: Game) -> Game:
    seed, setup = game
    habits = replace(setup.habits, fouls=0.3, takebacks=0.2, patience=1)
    return seed, replace(setup, deal=(22 // len(setup.deal),) * len(setup.deal), fps=15, gather=None, habits=habits)


def measure(kind: str, quality: int = _QUALITIES[0]) -> dict[str, int]:
    game_of, seeds = _GAMES[kind]
    games = map(_short, map(game_of, seeds))
    score = sum(in_parallel(partial(play, quality=quality), games, min(2, os.cpu_count() or 1)), Score())
    right = {name: score.right[name] for name in SHARES} | {f"{name} asked": score.asked[name] for name in SHARES}
    return right | {name: score.counts[name] for name in FAULTS}


def setbacks(kind: str) -> dict[str, tuple[int, int]]:
    """What is worse than the baseline, or was not asked as often: then, and now."""
    was, now = json.loads(PATH.read_text())[kind], measure(kind)
    worse = (name for name in was if (now[name] > was[name] if name in FAULTS else now[name] < was[name]))
    return {name: (was[name], now[name]) for name in worse}


def _worst(kind: str) -> dict[str, int]:
    runs = [measure(kind, quality) for quality in _QUALITIES]
    return {name: (max if name in FAULTS else min)(run[name] for run in runs) for name in runs[0]}


def main() -> None:
    PATH.write_text(json.dumps({kind: _worst(kind) for kind in _GAMES}, indent=2) + "\n")
    print(f"Wrote {PATH}")
