"""The stills and pile stories with depth, which are kept in a folder beside the flat ones."""

from pathlib import Path

from fixtures.depth.snapshots import pile_stories, snapshots
from training import comparer, pool

FOLDER = "depth"
SHARDS, STORY_SHARDS, SHARD_GAMES = 16, 28, 50
_FIRST_SEED, _FIRST_STORY_SEED = 2_000_000, 3_000_000


def _seeds(first: int, shard: int) -> range:
    return range(first + shard * SHARD_GAMES, first + (shard + 1) * SHARD_GAMES)


def render_shard(folder: Path, shard: int) -> None:
    (folder := folder / FOLDER).mkdir(exist_ok=True)
    pool.store(folder, shard, (still for seed in _seeds(_FIRST_SEED, shard) for still in snapshots(seed)))


def render_stories(folder: Path, shard: int) -> None:
    (folder := folder / FOLDER).mkdir(exist_ok=True)
    stories = (story for seed in _seeds(_FIRST_STORY_SEED, shard) for story in pile_stories(seed))
    comparer.store(folder, shard, stories)
