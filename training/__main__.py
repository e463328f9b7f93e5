"""Rebuilds the networks from nothing, in a folder of their own. Run it again to go on after an interruption."""

import argparse
import filecmp
import hashlib
import json
import os
import shutil
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path

from benchmark import games
from benchmark.traps import TRAPS
from referee.vision import networks
from training import clips, comparer, deciding, editions, jobs, pool, with_depth

DATA = Path(__file__).parents[1] / "referee" / "data"
RECORD = "training.json"
_DECIDING = ("history", "pair")
_CLIP_GAMES = {True: 256, False: 768}
"""Flat, and with depth."""
_FIT_GAMES, _GIVEN_UP_GAMES, _DECIDING_STEPS = 416, 72, 4000


def _workers() -> Executor:
    """New ones load the networks as they now are. A fork of a process that has run OpenCV's threads can hang.

    They never import a package's `__main__`, so give them no function of this file.
    """
    return ProcessPoolExecutor(2, get_context("spawn"))


def _render(names: list[str], folder: Path, refining: bool) -> None:
    flat, deep = jobs.REFINING_SHARDS if refining else (len(pool.SCENES), with_depth.SHARDS)
    with _workers() as workers:
        if {"finder", "describer", "inspector"} & set(names):
            list(workers.map(pool.render_shard, repeat(folder), range(flat)))
            list(workers.map(with_depth.render_shard, repeat(folder), range(deep)))
        if "comparer" in names:
            list(workers.map(comparer.render_shard, repeat(folder), range(flat if refining else comparer.SHARDS)))
            stories = deep if refining else with_depth.STORY_SHARDS
            list(workers.map(with_depth.render_stories, repeat(folder), range(stories)))
        for is_flat, count in _CLIP_GAMES.items() if "motion" in names else ():
            list(workers.map(clips.film_clips, repeat(folder), range(count), repeat(is_flat)))


def _fit_deciding(out: Path) -> None:
    with _workers() as workers:
        rows = list(workers.map(deciding.rows_of_game, map(games.standard, games.SEEDS["fit"][:_FIT_GAMES])))
        rows += workers.map(deciding.rows_of_game, map(games.given_up, games.SEEDS["fit"][-_GIVEN_UP_GAMES:]))
        rows += workers.map(deciding.rows_of_trap, TRAPS.values())
    deciding.fit(rows, _DECIDING_STEPS, out)


def _ship(out: Path, names: list[str], command: str) -> None:
    """A refined network's record holds that of the one which it started from."""
    record = json.loads((DATA / RECORD).read_text())
    for name in names:
        if filecmp.cmp(out / f"{name}.onnx", DATA / f"{name}.onnx", shallow=False):
            continue
        run = {"command": command, **json.loads((out / f"{name}.json").read_text())}
        if run.get("refined"):
            started_as = hashlib.sha256((DATA / f"{name}.onnx").read_bytes()).hexdigest()
            run["from"] = {"sha256": started_as, **record[name]}
        shutil.copy(out / f"{name}.onnx", DATA)
        record[name] = run
    (DATA / RECORD).write_text(json.dumps(record, indent=2) + "\n")
    editions.write()


def _command(options: argparse.Namespace) -> str:
    """Without the folders, which change nothing in the networks."""
    words = [
        "python run.py train",
        *["--refine"] * options.refine,
        *(["--only", *options.only] if options.only else []),
    ]
    return " ".join(words + [f"--effort {options.effort:g}"] * (options.effort != 1))


def main() -> None:
    refinable = ", ".join(jobs.REFINING_STEPS)
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*jobs.STEPS, *_DECIDING], help="take the rest as shipped")
    parser.add_argument("--refine", action="store_true", help=f"go on from the shipped {refinable}, and keep near them")
    parser.add_argument("--pool", type=Path, default=Path("build/pool"), help="keeps 45 GB of pictures; 10 to refine")
    parser.add_argument("--out", type=Path, default=Path("build/networks"), help="gets networks and checkpoints")
    parser.add_argument("--effort", type=float, default=1, help="a multiple of the usual number of steps")
    parser.add_argument("--ship", action="store_true", help="then copy them into referee/data, with the decks")
    options = parser.parse_args()
    usual_steps, asked = jobs.REFINING_STEPS if options.refine else jobs.STEPS, set(options.only or ())
    if asked - {*usual_steps, *_DECIDING}:
        parser.error(f"--refine works for {refinable}")
    names = [name for name in usual_steps if name in (asked or usual_steps)]
    for folder in (options.pool, options.out):
        folder.mkdir(parents=True, exist_ok=True)
    for name in {*jobs.STEPS, *_DECIDING} - set(names):
        shutil.copy(DATA / f"{name}.onnx", options.out)
    start = DATA if options.refine else None
    os.environ[networks.FOLDER_VARIABLE] = str(start or options.out)
    _render(names, options.pool, options.refine)
    for stage in (("finder", "describer"), ("inspector", "motion"), ("comparer",)):
        todo = [name for name in stage if name in names]
        steps = [max(1, round(usual_steps[name] * options.effort)) for name in todo]
        with _workers() as workers:
            list(workers.map(jobs.train, todo, repeat(options.pool), steps, repeat(options.out), repeat(start)))
    os.environ[networks.FOLDER_VARIABLE] = str(options.out)
    # These two weigh what the others say, so they hold only for the networks they were fitted with, or ones kept near.
    if not options.refine or asked & set(_DECIDING):
        _fit_deciding(options.out)
        names += _DECIDING
    if options.ship:
        _ship(options.out, names, _command(options))
    else:
        print(f"To measure them, set {networks.FOLDER_VARIABLE}={options.out} and run the benchmark.")


if __name__ == "__main__":
    main()
