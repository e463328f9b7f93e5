"""Rebuilds the networks from nothing, in a folder of their own. Run it again to go on after an interruption."""

import argparse
import json
import os
import shutil
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path

from benchmark import games
from benchmark.saved import saved
from benchmark.traps import TRAPS
from referee.vision import networks
from training import clips, comparer, deciding, editions, jobs, pool, with_depth

DATA = Path(__file__).parents[1] / "referee" / "data"
RECORD = "training.json"
_DECIDING = ("history", "pair")
_CLIP_GAMES = {True: 256, False: 768}
"""Flat, and with depth."""
_FIT_GAMES, _GIVEN_UP_GAMES, _DECIDING_STEPS = 340, 72, 1500
_TRAP_WEIGHT = 3.0


def _workers() -> Executor:
    """New ones load the networks as they now are. A fork of a process that has run OpenCV's threads can hang."""
    return ProcessPoolExecutor(2, get_context("spawn"))


def _render(names: list[str], folder: Path) -> None:
    with _workers() as workers:
        if {"finder", "describer", "inspector"} & set(names):
            list(workers.map(pool.render_shard, repeat(folder), range(len(pool.SCENES))))
        if "comparer" in names:
            list(workers.map(comparer.render_shard, repeat(folder), range(comparer.SHARDS)))
        if set(jobs.REFINABLE) & set(names):
            list(workers.map(with_depth.render_shard, repeat(folder), range(with_depth.SHARDS)))
        for flat, count in _CLIP_GAMES.items() if "motion" in names else ():
            list(workers.map(clips.film_clips, repeat(folder), range(count), repeat(flat)))


def _rows(game: games.Game) -> tuple[deciding.Rows, deciding.Rows]:
    return deciding.rows_of(saved(game))


def _trap_rows(trap: tuple[games.Game, float]) -> tuple[deciding.Rows, deciding.Rows]:
    return deciding.rows_of(saved(trap[0], until_s=trap[1]), _TRAP_WEIGHT)


def _ship(out: Path, names: list[str]) -> None:
    record = json.loads((DATA / RECORD).read_text())
    for name in names:
        shutil.copy(out / f"{name}.onnx", DATA)
        record[name] = json.loads((out / f"{name}.json").read_text())
    (DATA / RECORD).write_text(json.dumps(record, indent=2) + "\n")
    editions.write()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*jobs.STEPS, *_DECIDING], help="take the rest as shipped")
    parser.add_argument("--refine", action="store_true", help=f"go on from the shipped {', '.join(jobs.REFINABLE)}")
    parser.add_argument("--pool", type=Path, default=Path("build/pool"), help="keeps 35 GB of pictures")
    parser.add_argument("--out", type=Path, default=Path("build/networks"), help="gets networks and checkpoints")
    parser.add_argument("--effort", type=float, default=1, help="a multiple of the usual number of steps")
    parser.add_argument("--ship", action="store_true", help="then copy them into referee/data, with the decks")
    options = parser.parse_args()
    names = [name for name in jobs.STEPS if name in (options.only or jobs.STEPS)]
    if options.refine and set(options.only or ()) - {*jobs.REFINABLE, *_DECIDING}:
        parser.error(f"--refine works for {', '.join(jobs.REFINABLE)}")
    names = [name for name in names if name in jobs.REFINABLE or not options.refine]
    start = DATA if options.refine else None
    for folder in (options.pool, options.out):
        folder.mkdir(parents=True, exist_ok=True)
    for name in set(jobs.STEPS) - set(names):
        shutil.copy(DATA / f"{name}.onnx", options.out)
    os.environ[networks.FOLDER_VARIABLE] = str(options.out)
    _render(names, options.pool)
    for stage in (("finder", "describer"), ("inspector", "motion"), ("comparer",)):
        todo = [name for name in stage if name in names]
        steps = [max(1, round(jobs.STEPS[name] * options.effort)) for name in todo]
        with _workers() as workers:
            list(workers.map(jobs.train, todo, repeat(options.pool), steps, repeat(options.out), repeat(start)))
    # These two weigh what the others say, so they hold only for the networks that they were fitted with.
    with _workers() as workers:
        rows = list(workers.map(_rows, map(games.standard, games.SEEDS["fit"][:_FIT_GAMES])))
        rows += workers.map(_rows, map(games.given_up, games.SEEDS["fit"][-_GIVEN_UP_GAMES:]))
        rows += workers.map(_trap_rows, TRAPS.values())
    deciding.fit(rows, _DECIDING_STEPS, options.out)
    if options.ship:
        _ship(options.out, [*names, *_DECIDING])
    else:
        print(f"To measure them, set {networks.FOLDER_VARIABLE}={options.out} and run the benchmark.")


if __name__ == "__main__":
    main()
