"""Samples and loss for the arms network. Its samples are cut from short filmed games, not from stills."""

import pickle
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F

from fixtures.art import CORNERS_MM
from fixtures.canvas import project
from fixtures.film import Film, Setup
from fixtures.script import FLIP_S, Habits
from referee.tracking import arms
from referee.tracking.movement import Movement
from referee.vision import crops, pose
from training.networks import Arms

SHARDS, SHARD_FILMS = 13, 100
FIRST_SEED = 1_000_000
"""The benchmark and the tests keep below it."""
_MARGIN = 2
_SPREAD = np.radians(11)


@dataclass
class Clip:
    """One pile through one game. For each frame, `hands` has rows of a bearing, how far away, and a card in the air."""

    times: list[float]
    views: np.ndarray
    hands: list[list[tuple[float, float, bool]]]


def _clips(seed: int) -> list[Clip]:
    rng = np.random.default_rng(seed)
    card_px, habits = rng.uniform(28, 36), Habits(pace_s=rng.uniform(0.6, 1), fouls=0.15, nudges=0.05, patience=0)
    width, height = (rng.permutation([rng.uniform(3, 5.5), rng.uniform(4.5, 7)]) * card_px).astype(int) // 4 * 4
    deal = (7, 7, 7) if rng.random() < 0.2 else (11, 11)
    fps, tilt = int(rng.choice([10, 12, 15, 15, 15, 15, 20, 24])), rng.uniform(0, 60)
    film = Film(seed, Setup((width, height), fps, deal, card_px, tilt, harshness=rng.uniform(0.2, 1), habits=habits))
    film.optics.noise *= 0.6  # A real frame is larger, and its noise averages out.
    frames = takewhile(lambda frame: frame[0] < film.script.acts[-1].t + 0.6, film.frames(FLIP_S + 0.8))
    t, bgr = next(frames)
    quads = [project(film.view, CORNERS_MM + home) for home in film.homes]
    movement = Movement(bgr, sum(map(crops.card_length, quads)) / len(quads), t)
    tables = [pose.foreshortening(quad + rng.normal(0, 0.02 * card_px, (4, 2))) for quad in quads]
    clips, views = [Clip([], np.zeros(0), []) for _ in quads], [list[np.ndarray]() for _ in quads]
    for t, bgr in frames:
        movement.update(t, bgr)
        to_picture = film.camera_shift(t) @ film.view
        for pile, (clip, home, table) in enumerate(zip(clips, film.homes, tables, strict=True)):
            centre, hands = project(to_picture, home)[0], []
            for gesture in (g for g in film.gestures if g.act.pile == pile and g.begins <= t < g.ends):
                now, along = gesture.at(t), project(to_picture, home + 100 * gesture.outward)[0] - centre
                hands.append((arms.bearing_of(np.linalg.solve(table, along)), now.away, now.card is not None))
            clip.times.append(t)
            clip.hands.append(hands)
            views[pile].append(movement.around(centre, table, arms.SIDE + 2 * _MARGIN))
    return [Clip(clip.times, np.array(seen), clip.hands) for clip, seen in zip(clips, views, strict=True)]


def render_shard(folder: Path, shard: int) -> None:
    if not (path := folder / f"{shard}.clips").exists():
        cv2.setNumThreads(1)
        seeds = range(FIRST_SEED + shard * SHARD_FILMS, FIRST_SEED + (shard + 1) * SHARD_FILMS)
        path.write_bytes(pickle.dumps([clip for seed in seeds for clip in _clips(seed)]))


def load(folder: Path) -> list[Clip]:
    return [clip for path in sorted(folder.glob("*.clips")) for clip in pickle.loads(path.read_bytes())]


class Lesson(nn.Module):
    batch = 48

    def __init__(self) -> None:
        super().__init__()
        self.network = Arms()

    def sample(self, clip: Clip, rng: Generator) -> tuple[np.ndarray, ...] | None:
        last = int(rng.integers(1, len(clip.times)))
        start = max(0, last - 7)
        shown = [start + index for index in arms.three_moments(clip.times[start : last + 1])]
        hands = clip.hands[shown[1]]
        if rng.random() > (0.25, 0.6, 1)[min(2, len(hands))]:
            return None
        y, x = rng.integers(0, 2 * _MARGIN + 1, 2)
        image = np.concatenate(clip.views[shown, y : y + arms.SIDE, x : x + arms.SIDE].transpose(0, 3, 1, 2))
        quarters, sign = int(rng.integers(4)), rng.choice([-1, 1])
        image = np.rot90(image[:, :, ::sign], -quarters, axes=(1, 2))
        there, laden, known = np.zeros((3, len(arms.BEARINGS)))
        for bearing, away, has_card in hands:
            turn = arms.turn_between(arms.BEARINGS, sign * bearing + quarters * np.pi / 2)
            bump = np.exp(-0.5 * (np.maximum(turn - 0.1, 0) / _SPREAD) ** 2)
            there = np.maximum(there, bump * np.clip((0.45 - away) / 0.3, 0, 1))
            laden[bump > 0.3], known[bump > 0.3] = has_card, away < 0.7
        return image, there, laden, known

    def forward(self, image: Tensor, there: Tensor, laden: Tensor, known: Tensor) -> dict[str, Tensor]:
        out = self.network(image).float()
        wrongly_laden = F.binary_cross_entropy_with_logits(out[:, 1], laden, reduction="none")
        return {
            "there": 10 * F.binary_cross_entropy_with_logits(out[:, 0], there),
            "laden": 0.5 * (wrongly_laden * known).sum() / known.sum(),
        }
