"""Samples and loss for the comparer, which is shown one pile at two moments."""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from fixtures.canvas import pose
from fixtures.heaps import MOMENTS, Moment, pile_story
from fixtures.stills import HAND
from referee.vision import comparer, crops
from training.hard_light import any_light, lit
from training.inspector import jostle
from training.lesson import Lesson
from training.networks import Comparer
from training.pool import FIRST_STOCK

SHARDS, SHARD_STORIES = 8, 500
_CELLS = (comparer.WINDOW[0] // 4, comparer.WINDOW[1] // 4)
_STEPS_BACK, _ODDS = (1, 2, 3, -1), (0.5, 0.4, 0.04, 0.06)


@dataclass
class Story:
    """The fields of `fixtures.heaps.Moment`, each for all the moments."""

    pictures: np.ndarray
    owners: np.ndarray
    stacks: list[tuple[int, ...]]
    quads: list[np.ndarray]


def render_shard(folder: Path, shard: int) -> None:
    seeds = range(shard * SHARD_STORIES, (shard + 1) * SHARD_STORIES)
    store(folder, shard, (pile_story(seed, FIRST_STOCK + shard // 6) for seed in seeds))


def store(folder: Path, shard: int, stories: Iterable[list[Moment]]) -> None:
    """Unless that shard is there already."""
    if (folder / f"{shard}.stories").exists():
        return
    cv2.setNumThreads(1)
    index = []
    with (folder / f"{shard}.moments").open("wb") as pixels:
        for story in stories:
            index.append((pixels.tell(), len(story[0].owner), [m.stack for m in story], [m.quad_px for m in story]))
            pixels.writelines([*(m.bgr.tobytes() for m in story), *(m.owner.tobytes() for m in story)])
    (folder / f"{shard}.stories").write_bytes(pickle.dumps(index))


def load(folder: Path) -> list[Story]:
    stories = []
    for path in sorted(folder.glob("*.stories")):
        pixels = np.asarray(np.memmap(path.with_suffix(".moments"), np.uint8, "r"))
        for start, side, stacks, quads in pickle.loads(path.read_bytes()):
            middle, end = start + 3 * MOMENTS * side**2, start + 4 * MOMENTS * side**2
            pictures, owners = (
                pixels[start:middle].reshape(-1, side, side, 3),
                pixels[middle:end].reshape(-1, side, side),
            )
            stories.append(Story(pictures, owners, stacks, quads))
    return stories


class ComparerLesson(Lesson):
    inputs = {"x": (10, 120, 88)}
    batch, plain = 32, 22

    def __init__(self) -> None:
        super().__init__()
        self.network = Comparer()

    def sample(self, story: Story, rng: Generator, hard: bool) -> tuple[np.ndarray, ...] | None:
        last = int(rng.integers(MOMENTS))
        first = last - int(rng.choice(_STEPS_BACK, p=_ODDS))
        if not 0 <= first < MOMENTS:
            return None
        stack, earlier = story.stacks[last], story.stacks[first]
        quad = jostle(story.quads[last], rng, rng.choice([0.008, 0.015, 0.03]))
        quad = quad[[1, 0, 3, 2]] if rng.random() < 0.5 else quad
        to_image, shrink = comparer.window_to_image(quad), crops.card_length(quad) / 77
        slip_px = rng.choice([0, 0.15, 0.15, 0.4, 1])
        middle = np.array(comparer.WINDOW) / 2
        slipped = to_image @ pose(middle + rng.normal(0, slip_px, 2), rng.normal(0, slip_px / 80)) @ pose(-middle)
        now = crops.sample(story.pictures[last], to_image, comparer.WINDOW, shrink)
        before = crops.sample(story.pictures[first], slipped, comparer.WINDOW, shrink)
        if hard:
            light = any_light(now, rng, 77, crops.paper_among(now[::4, ::4]))
            now, before = lit(now, light, rng), lit(before, light, rng, rng.random())
        image = comparer.planes(now, before)
        if rng.random() < 0.25:  # Flicker, or a lamp on one side.
            across = np.add.outer(*(np.arange(side) * rng.normal(0, 0.04) for side in comparer.WINDOW[::-1]))
            image[3:] *= 1 + rng.uniform(0, 0.12) * np.sin(across + rng.uniform(0, 7), dtype=np.float32)
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        owners = [cv2.warpPerspective(story.owners[i], to_image, comparer.WINDOW, flags=flags) for i in (last, first)]
        is_now, was = np.array(owners, np.uint8)
        came, gone = np.zeros((2, 256), bool)
        came[list(set(stack) - set(earlier))], gone[list(set(earlier) - set(stack))] = True, True
        came[stack[-1]] = stack[-1] in earlier  # The top is a stray only if it is not new.
        stray = (came[is_now] | (gone[was] & (is_now != stack[-1]))) & (is_now != HAND) & (was != HAND)
        strays = cv2.resize(stray.astype(np.float32), _CELLS, interpolation=cv2.INTER_AREA)
        channels = rng.permutation(3) if rng.random() < 0.15 else np.arange(3)
        return comparer.with_novelty(image[[*channels, *channels + 3]]), np.array(stack[:-1] == earlier), strays

    def forward(self, image: Tensor, alone: Tensor, strays: Tensor) -> dict[str, Tensor]:
        verdict, seen = (out.float() for out in self.network(image))
        return {
            "alone": F.binary_cross_entropy_with_logits(verdict, alone),
            "strays": 10 * F.binary_cross_entropy_with_logits(seen, strays),
            **self.kept(image, [verdict], [0.3]),
        }
