"""The stills and pile stories with depth, which are kept in a folder beside the flat ones."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from fixtures.depth.snapshots import snapshots
from fixtures.heaps import Moment
from fixtures.stills import Still
from training import comparer, pool

FOLDER = "depth"
SHARDS, SHARD_GAMES = 16, 50
_FIRST_SEED = 2_000_000


def render_shard(folder: Path, shard: int) -> None:
    (folder := folder / FOLDER).mkdir(exist_ok=True)
    if (folder / f"{shard}.stories").exists():
        return
    cv2.setNumThreads(1)
    stories: list[list[Moment]] = []

    def stills() -> Iterator[Still]:
        for number in range(shard * SHARD_GAMES, (shard + 1) * SHARD_GAMES):
            taken, told = snapshots(_FIRST_SEED + number)
            stories.extend(told)
            yield from taken

    pool.store(folder, shard, stills())
    comparer.store(folder, shard, stories)
