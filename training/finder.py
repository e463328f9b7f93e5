"""Samples and loss for the finder."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from fixtures.canvas import pose as placed
from fixtures.stills import HAND, Still
from referee.vision import crops, pose
from training.hard_light import any_light, both_lit
from training.lesson import Lesson
from training.networks import Finder
from training.reference_frames import earlier

_SIDE = 96
_CELLS = _SIDE // crops.FINDER_STRIDE
_GRID = np.stack(np.meshgrid(np.arange(_CELLS), np.arange(_CELLS)), axis=2) * crops.FINDER_STRIDE + 3.5


class FinderLesson(Lesson):
    inputs = {"x": (6, 96, 96)}
    free_axes = {0: "batch", 2: "height", 3: "width"}
    batch, plain = 32, 12

    def __init__(self) -> None:
        super().__init__()
        self.network = Finder()

    def sample(self, still: Still, rng: Generator, hard: bool) -> tuple[np.ndarray, ...]:
        too_near = rng.random() < 0.13  # A search tries every scale, and must find nothing in a part of a card.
        zoom = rng.uniform(0.75, 1.4) if too_near else rng.uniform(-0.36, 0.4)
        shrink = still.card_px / (crops.FINDER_CARD_PX * np.exp(zoom))
        centre = len(still.owner) * rng.uniform(0.33, 0.67, 2)
        lay = placed(centre, rng.uniform(0, 7), (shrink * rng.choice([-1, 1]), shrink))
        to_image = lay @ placed((-_SIDE / 2, -_SIDE / 2))
        image = crops.sample(still.bgr, to_image, (_SIDE, _SIDE), shrink)
        hands = crops.sample((still.owner == HAND).view(np.uint8) * 255, to_image, (_SIDE, _SIDE), 1)
        hands = cv2.resize(hands, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA) / 255
        heat, counts, posed = np.zeros((_CELLS, _CELLS)), np.ones((_CELLS, _CELLS)), np.zeros((_CELLS, _CELLS))
        target, from_image = np.zeros((_CELLS, _CELLS, 9)), np.linalg.inv(to_image)
        for card in still.cards:
            if card.under_cards > 0.22 or too_near:
                continue
            quad = crops.transform(from_image, card.quad_px)
            middle = quad.mean(axis=0)
            if np.abs(middle - _SIDE / 2).max() > _SIDE / 2 + 8:
                continue
            offset = (middle - _GRID) / crops.FINDER_STRIDE
            bump = np.exp(-(offset**2).sum(axis=2) / 1.3)
            if card.under_cards > 0.1 or card.hidden > 0.62 or np.abs(middle - _SIDE / 2).max() > _SIDE / 2 - 5:
                counts[bump > 0.05] = 0
                continue
            near = bump > np.maximum(posed, 0.15)
            heat = np.maximum(heat, bump / bump.max())
            posed[near], target[near, :2], target[near, 2:] = bump[near], offset[near], pose.encode(quad)
        before = earlier(still, to_image, (_SIDE, _SIDE), shrink, rng)
        if hard:
            light = any_light(image, rng, still.card_px / shrink, np.full(3, crops.brightest(image)), 0.5)
            image, before = both_lit(image, before, light, rng)
        white = crops.brightest(image) * np.exp(rng.normal(0, 0.13) + rng.normal(0, 0.03, 3))
        return crops.with_past(image, before, white), heat, counts, hands, posed, target.transpose(2, 0, 1)

    def forward(
        self, image: Tensor, heat: Tensor, counts: Tensor, hands: Tensor, posed: Tensor, target: Tensor
    ) -> dict[str, Tensor]:
        out = self.network(image).float()
        logit = out[:, 0] - 3
        miss = F.binary_cross_entropy_with_logits(logit, heat, reduction="none") * (logit.sigmoid() - heat).abs()
        error = F.smooth_l1_loss(out[:, 2:], target, reduction="none", beta=0.15)
        weight = posed[:, None] / posed.sum()
        return {
            "centre": 30 * (miss * counts).mean(),
            "hand": 1.5 * F.binary_cross_entropy_with_logits(out[:, 1], hands),
            "offset": torch.sum(error[:, :2] * weight),
            "stretch": 0.7 * torch.sum(error[:, 2:5] * weight),
            "turn": 0.7 * torch.sum(error[:, 5:] * weight),
            **self.kept(image, [out], [1.5]),
        }
