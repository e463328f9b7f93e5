"""Renders a pool of pictures, trains the six networks on it, and writes them, the built-in decks and the weights."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path

from referee.vision import finder
from training import arms, comparer, editions, fit, pool, spotter, weighing

DATA = Path(__file__).parents[1] / "referee" / "data"
STEPS = {
    "finder": 18_000,
    "describer": 18_000,
    "inspector": 40_000,
    "arms": 20_000,
    "comparer": 22_000,
    "spotter": 20_000,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument(
        "--pool", type=Path, default=Path("build/pool"), help="keeps 40 GB of pictures, and checkpoints"
    )
    parser.add_argument("--out", type=Path, default=DATA, help="where the networks go")
    parser.add_argument("--effort", type=float, default=1, help="a multiple of the usual number of steps")
    options = parser.parse_args()
    for folder in (options.pool, options.out):
        folder.mkdir(parents=True, exist_ok=True)

    def job(name: str) -> tuple[str, Path, int, Path]:
        return name, options.pool, max(1, round(STEPS[name] * options.effort)), options.out / f"{name}.onnx"

    # A fork of a process that has run OpenCV's threads can hang.
    with ProcessPoolExecutor(2, get_context("spawn")) as workers:
        list(workers.map(pool.render_shard, repeat(options.pool), range(len(pool.SCENES))))
        list(workers.map(arms.render_shard, repeat(options.pool), range(arms.SHARDS)))
        list(workers.map(comparer.render_shard, repeat(options.pool), range(comparer.SHARDS)))
        list(workers.map(spotter.render_shard, repeat(options.pool), range(spotter.SHARDS)))
        finding = workers.submit(fit.fit, *job("finder"))
        others = [workers.submit(fit.fit, *job(name)) for name in ("describer", "arms", "spotter")]
        finding.result()
        # The inspector learns to refuse what the finder in referee/data gets wrong.
        pool.mine(options.pool, lambda bgr: [guess.quad for guess in finder.anywhere(bgr, 300, 60)])
        for training in (workers.submit(fit.fit, *job("inspector")), *others):
            training.result()
        workers.submit(fit.fit, *job("comparer")).result()  # It starts from the inspector.
    editions.write()
    # New workers, which load the new networks from referee/data.
    with ProcessPoolExecutor(2, get_context("spawn")) as workers:
        games = workers.map(weighing.cases_of, repeat(options.pool), weighing.GAMES)
        weighing.write([case for cases in games for case in cases], options.out / "weights.json")


if __name__ == "__main__":
    main()
