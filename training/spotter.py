"""Samples and loss for the spotter, cut from short filmed games.

Any card can stand for one that was never seen: the pictures before and after are then taken from either side of it.
"""

import pickle
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F

from fixtures.art import CORNERS_MM
from fixtures.canvas import pose, project
from fixtures.film import Film, Setup
from fixtures.script import FLIP_S, Habits
from fixtures.stills import HAND
from referee.vision import crops, spotter
from training.networks import Spotter

SHARDS, SHARD_FILMS = 14, 50
FIRST_SEED = 2_000_000
_STORED = spotter.SIDE + 12
_CELLS = (spotter.SIDE // 4,) * 2
_TELLING_INK_PX = (12, 30)
"""How much ink shows a card that lies on the pile, and one in the air. A sliver of white paper shows nothing."""
_AT_REST = 0.96
"""The share of the top card that is in sight when the referee takes the pile's picture."""


@dataclass
class Clip:
    """One pile through one game. Cards are known by their labels in `Film.owner`.

    For each frame: `pixels` has the picture with the owners as a fourth channel, `stacks` the cards that lie there,
    and `plain` whether the top one is in plain sight. `bound` are all the cards that are ever held over this pile.
    """

    pixels: np.ndarray
    stacks: list[tuple[int, ...]]
    plain: np.ndarray
    bound: list[int]


def _clips(seed: int) -> list[Clip]:
    rng = np.random.default_rng(seed)
    card_px, habits = rng.uniform(48, 85), Habits(pace_s=rng.uniform(0.55, 0.9), fouls=0.12, patience=0)
    deal, side = (9, 9, 9) if rng.random() < 0.15 else (14, 14), int(3.3 * card_px) // 4 * 4
    fps, tilt = int(rng.choice([12, 15, 15, 20])), rng.uniform(0, 55)
    film = Film(seed, Setup((side, side), fps, deal, card_px, tilt, harshness=rng.uniform(0.2, 1), habits=habits))
    film.optics.quality = int(rng.integers(65, 96))
    acts = film.script.acts
    lengths = [
        crops.card_length(project(film.view, CORNERS_MM + home)) * rng.uniform(0.94, 1.06) for home in film.homes
    ]
    frames: list[list[tuple[np.ndarray, tuple[int, ...], bool]]] = [[] for _ in film.homes]
    for t, bgr in takewhile(lambda frame: frame[0] < acts[-1].t + 0.6, film.frames(FLIP_S + 0.8)):
        for pile, home, length, kept in zip(film.piles, film.homes, lengths, frames, strict=True):
            to_image = spotter.window_to_image(project(film.view, home)[0], length, _STORED)
            picture = crops.sample(bgr, film.camera_shift(t) @ to_image, (_STORED,) * 2, length / spotter.CARD_PX)
            flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
            owner = cv2.warpAffine(film.owner, to_image[:2], (_STORED,) * 2, flags=flags)
            stack = tuple(laid.label for laid in pile)
            kept.append((np.dstack([picture, owner]), stack, film.uncovered(pile[-1]) > _AT_REST))
    clips = []
    for index, kept in enumerate(frames):
        pixels, stacks, plain = zip(*kept, strict=True)
        bound = [label for label, act in enumerate(acts, 1) if act.pile == index and act.kind != "takeback"]
        clips.append(Clip(np.array(pixels), list(stacks), np.array(plain), bound))
    return clips


def render_shard(folder: Path, shard: int) -> None:
    if (index_path := folder / f"{shard}.reels").exists():
        return
    cv2.setNumThreads(1)
    index = []
    with (folder / f"{shard}.frames").open("wb") as pixels:
        for seed in range(FIRST_SEED + shard * SHARD_FILMS, FIRST_SEED + (shard + 1) * SHARD_FILMS):
            for clip in _clips(seed):
                pixels.write(clip.pixels.tobytes())
                index.append(replace(clip, pixels=np.zeros(0)))
    index_path.write_bytes(pickle.dumps(index))


def load(folder: Path) -> list[Clip]:
    clips = []
    for path in sorted(folder.glob("*.reels")):
        pixels = np.asarray(np.memmap(path.with_suffix(".frames"), np.uint8, "r")).reshape(-1, _STORED, _STORED, 4)
        for clip in pickle.loads(path.read_bytes()):
            clips.append(replace(clip, pixels=pixels[: len(clip.stacks)]))
            pixels = pixels[len(clip.stacks) :]
    return clips


def _moments(clip: Clip, rng: Generator) -> tuple[int, int, int] | None:
    """The indices of a frame and of plain ones before and after it, mostly one card apart."""
    plain = np.flatnonzero(clip.plain).tolist()
    if not (arrivals := [n for n in range(1, len(plain)) if clip.stacks[plain[n]] != clip.stacks[plain[n - 1]]]):
        return None
    arrival = arrivals[rng.integers(len(arrivals))]
    after = plain[min(arrival + int(rng.integers(3)), len(plain) - 1)]
    stack, skipping = clip.stacks[after], rng.random() < 0.55
    beneath = (stack[:-2], stack[:-3]) if skipping else (stack[:-1], stack[:-2], stack[:-3])
    for lower in beneath:
        if earlier := [index for index in plain[:arrival] if clip.stacks[index] == lower]:
            first = earlier[min(int(rng.integers(4)), len(earlier) - 1)]
            return int(rng.integers(max(first, earlier[-1] - 2), after)), first, after
    return None


def _ink(picture: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """What is darker than the paper around it, and not at the edge of a card or a finger."""
    weakest = np.minimum.reduce(cv2.split(picture)[:3])
    paper = cv2.morphologyEx(weakest, cv2.MORPH_CLOSE, np.ones((13, 13), np.uint8))
    return (weakest < 0.8 * paper) & (cv2.morphologyEx(owner, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) == 0)


class Lesson(nn.Module):
    batch = 32

    def __init__(self) -> None:
        super().__init__()
        self.network = Spotter()

    def sample(self, clip: Clip, rng: Generator) -> tuple[np.ndarray, ...] | None:
        if (moments := _moments(clip, rng)) is None:
            return None
        then, before, after = moments
        owner, stacks = cv2.extractChannel(clip.pixels[then], 3), clip.stacks
        if clip.plain[then] and not (owner == HAND).any() and rng.random() < 0.7:
            return None
        kinds = np.zeros((256, 4), np.uint8)
        kinds[clip.bound, 1], kinds[list(stacks[then]), :2] = 255, (255, 0)
        kinds[list(stacks[before])], kinds[stacks[after][-1]], kinds[HAND] = 0, (0, 0, 255, 0), (0, 0, 0, 255)
        passing = _ink(clip.pixels[then], owner) & (owner != cv2.extractChannel(clip.pixels[after], 3))
        marks = kinds.take(owner * (passing | (owner == HAND)), axis=0)
        mirror, turn = rng.choice([-1, 1]), rng.normal(0, 0.05) + rng.integers(4) * np.pi / 2
        scale, middle = rng.uniform(0.95, 1.05), (_STORED - 1) / 2 + rng.uniform(-6, 6, 2)

        def cut(image: np.ndarray, slip_px: float = 0) -> np.ndarray:
            where = pose(
                middle + rng.normal(0, slip_px, 2), turn + rng.normal(0, slip_px / 60), (scale * mirror, scale)
            )
            to_stored = (where @ pose((-(spotter.SIDE - 1) / 2,) * 2))[:2]
            how = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpAffine(image, to_stored, (spotter.SIDE,) * 2, flags=how, borderMode=cv2.BORDER_REPLICATE)

        slip_px = rng.choice([0, 0, 0.2, 0.5, 1.2])
        mixing = np.eye(4)[rng.permutation(3) if rng.random() < 0.3 else np.arange(3)]
        pictures = [cv2.transform(cut(clip.pixels[n], slip_px * (n != then)), mixing) for n in moments]
        cells = cv2.resize(cut(marks), _CELLS, interpolation=cv2.INTER_AREA) / np.float32(255)
        third = np.clip(16 * cells.sum(axis=(0, 1))[:2] / _TELLING_INK_PX, 0, 1)
        cells[..., :3] = np.minimum(3 * cells[..., :3], 1)
        return spotter.planes(*pictures), third, cells.transpose(2, 0, 1)

    def forward(self, image: Tensor, third: Tensor, cells: Tensor) -> dict[str, Tensor]:
        verdict, seen = (out.float() for out in self.network(image))
        wrong = F.binary_cross_entropy_with_logits(verdict, third, reduction="none").mean(dim=0)
        return {
            "lying": wrong[0],
            "aloft": 0.5 * wrong[1],
            "cells": 20 * F.binary_cross_entropy_with_logits(seen, cells),
        }
