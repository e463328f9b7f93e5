"""Samples and loss for the motion network: a second or two of one pile, mostly ending soon after something happened."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from referee.tracking.seats import turn_between
from referee.vision import motion
from training.clips import Clip
from training.lesson import Lesson
from training.networks import Motion

_SHAPES, _ODDS = ((24, 12), (16, 18), (10, motion.MOST_CROPS)), (0.5, 0.35, 0.15)
"""Clips in a batch, and steps in a clip."""
_HEATED = {"play": 0, "reset": 0, "feint": 1, "takeback": 2}
_SPREAD = np.radians(13)


def _end(clip: Clip, rng: Generator) -> int:
    """Cards that come on each other's heels are few, and are what matters, so they are shown more often."""
    if not clip.acts or rng.random() < 0.08:
        return int(rng.integers(len(clip.times)))
    times = np.array([t for _, t, _ in clip.acts])
    crowded = (np.abs(times[:, None] - times) < 0.45).sum(axis=1) > 1
    odds = np.where(crowded | [kind != "play" for kind, _, _ in clip.acts], 2.0, 1.0)
    return int(np.searchsorted(clip.times, rng.choice(times, p=odds / odds.sum()) + rng.gamma(2, 0.15) - 0.03))


def _recoloured(crops: np.ndarray, rng: Generator) -> np.ndarray:
    """In the network's units, with other skins, sleeves, inks and lamps."""
    mix, grey = np.eye(5, dtype=np.float32), np.full((3, 3), 1 / 3)
    colors = np.eye(3)[rng.permutation(3)] if rng.random() < 0.3 else np.eye(3)
    mix[:3, :3] = (grey + np.exp(rng.normal(0, 0.25)) * (colors - grey)) * np.exp(
        rng.normal(0, 0.04, (3, 1)) + rng.normal(0, 0.1)
    )
    mix[4, 4] = np.exp(rng.normal(0, 0.15))
    # Sixteen pixels at a time, since a product of matrices as narrow as one pixel is slow.
    wide = np.kron(np.eye(16, dtype=np.float32), (mix * motion.scales(crops)).T)
    return (crops.reshape(-1, len(wide)).astype(np.float32) @ wide).reshape(crops.shape)


def _turned(pictures: np.ndarray, mirror: int, quarters: int) -> np.ndarray:
    steps, side, _, channels = pictures.shape
    order = np.rot90(np.arange(side**2).reshape(side, side)[:, ::mirror], -quarters)
    return pictures.reshape(steps, -1, channels).view(f"V{channels}").take(order, axis=1).view(np.uint8)


class MotionLesson(Lesson):
    inputs = {"x": (8, motion.SIDE, motion.SIDE, 5), "context": (8, 3)}
    free_axes = {1: "steps"}

    def __init__(self) -> None:
        super().__init__()
        self.network = Motion()

    def draw(self, scenes: Sequence[Any], rng: Generator) -> list[Tensor]:
        self.batch, self._steps = _SHAPES[rng.choice(len(_SHAPES), p=_ODDS)]
        return super().draw(scenes, rng)

    def sample(self, clip: Clip, rng: Generator, hard: bool) -> tuple[np.ndarray, ...] | None:
        kept = np.arange(min(len(clip.times), _end(clip, rng) + 1))
        if rng.random() < 0.12:  # Dropped frames.
            kept = kept[rng.random(len(kept)) > 0.2]
        if len(kept) < self._steps:
            return None
        kept = kept[-round(self._steps * (rng.uniform(1, 3) if self._steps == motion.MOST_CROPS else 1)) :]
        if len(kept) > self._steps:
            kept = kept[motion.liveliest(clip.crops[kept], self._steps)]
        times, low = clip.times[kept], np.linalg.cond(clip.foreshortening) > 1.5
        mirror, quarters = int(rng.choice([-1, 1])), 0 if low and rng.random() < 0.85 else int(rng.integers(4))
        turn = np.linalg.matrix_power(np.array([(0, -1), (1, 0)]), quarters) @ np.diag([mirror, 1])
        crops, masks = (_turned(pictures[kept], mirror, quarters) for pictures in (clip.crops, clip.masks))
        heat, after = np.zeros((len(times), 3, len(motion.BEARINGS))), np.zeros((len(times), 3))
        landings = []
        for kind, t, bearing in sorted(clip.acts, key=lambda act: act[1]):
            if kind in _HEATED and times[0] < t <= times[-1]:
                side = np.exp(
                    -0.5 * (turn_between(motion.BEARINGS, mirror * bearing + quarters * np.pi / 2) / _SPREAD) ** 2
                )
                bump = np.outer(np.exp(-0.5 * ((times - t) / 0.05) ** 2) + 1e-9, side)
                heat[:, _HEATED[kind]] = np.maximum(heat[:, _HEATED[kind]], bump)
                after[times < t, _HEATED[kind]] += 1
                landings += [bump / bump.sum()] * (_HEATED[kind] == 0)
        pointers = np.stack([*landings[::-1], *np.zeros((2, *heat[:, 0].shape))][:2], axis=1)
        context = motion.context(times, turn @ clip.foreshortening @ turn.T)
        return _recoloured(crops, rng), context, after, pointers, heat, masks / 255

    def forward(
        self, x: Tensor, context: Tensor, after: Tensor, pointers: Tensor, heat: Tensor, masks: Tensor
    ) -> dict[str, Tensor]:
        counted, pointed, heated, cells = self.network(x, context)
        cards = after[..., 0].long().clamp(max=motion.MOST_CARDS)
        where, wanted = (part.transpose(1, 2).flatten(2) for part in (pointed, pointers))
        return {
            "count": 2 * F.cross_entropy(counted[..., :4].flatten(0, 1), cards.flatten()),
            "others": 2 * F.binary_cross_entropy_with_logits(counted[..., 4:], after[..., [2, 1]].clamp(max=1)),
            "pointers": 0.5 * F.kl_div(where.log_softmax(2), wanted, reduction="sum") / len(x),
            "heat": 40 * F.binary_cross_entropy_with_logits(heated, heat),
            "cells": 5 * F.binary_cross_entropy_with_logits(cells.float(), masks.flatten(0, 1).permute(0, 3, 1, 2)),
        }
