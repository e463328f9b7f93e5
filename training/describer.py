"""Samples and loss for the describer: drawings of one family come together, and all others stay apart."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F

from fixtures.glyphs import FAMILIES
from fixtures.stills import Still
from referee.vision import crops, inks
from training.hard_light import any_light, lit
from training.inspector import jostle
from training.lesson import Lesson
from training.networks import EMBEDDING, Describer

_NAMES = list(FAMILIES)
_SAME_INK, _SAME_SHAPE = 2.5, 0.7
"""A reading within these of the one in good light is legible."""


def _smeared(patch: np.ndarray, rng: Generator) -> np.ndarray:
    """Video keeps colour far more coarsely than brightness, and a yellow symbol is little but colour."""
    coded = cv2.cvtColor(patch, cv2.COLOR_BGR2YCrCb).astype(np.float32)
    blotches = cv2.resize(rng.standard_normal((8, 8, 2), np.float32), patch.shape[:2], interpolation=cv2.INTER_CUBIC)
    coded[..., 1:] = cv2.GaussianBlur(coded[..., 1:], (0, 0), rng.uniform(0.5, 1.8)) + blotches * rng.uniform(0, 1.5)
    return cv2.cvtColor(np.clip(coded + 0.5, 0, 255).astype(np.uint8), cv2.COLOR_YCrCb2BGR)


class DescriberLesson(Lesson):
    inputs = {"x": (3, 32, 32)}
    batch, plain = 64, 20

    def __init__(self) -> None:
        super().__init__()
        self.network = Describer()
        self.families = nn.Parameter(torch.randn(len(_NAMES), EMBEDDING))

    def sample(self, still: Still, rng: Generator, hard: bool) -> tuple[np.ndarray, ...] | None:
        """Two views of the symbols of one card, and the same two as they were rendered."""
        clear = [card for card in still.cards if card.hidden < 0.04 and not card.moving]
        if not clear:
            return None
        # No shape is drawn in more ways than the bolt, and no ink is fainter than yellow.
        odds = np.array([(1 + (card.shape == "bolt")) * (1 + 2 * (card.color == "yellow")) for card in clear])
        card, views, rendered, burns = clear[rng.choice(len(clear), p=odds / odds.sum())], [], [], []
        paper = crops.paper_of(crops.sample(still.bgr, crops.window_to_image(card.quad_px), crops.CARD_WINDOW, 1))
        for _ in range(2):
            quad = jostle(card.quad_px, rng, 0.05)
            symbol = crops.transform(
                np.linalg.inv(crops.window_to_image(quad)), card.symbols_px[rng.integers(card.count)]
            )
            middle, radius = cv2.minEnclosingCircle(symbol.astype(np.float32))
            centre = middle + rng.normal(0, 0.07 * radius, 2)
            to_window = crops.symbol_to_window(centre, 2 * radius * np.exp(rng.normal(-0.04, 0.08)), rng.uniform(0, 7))
            patch, burn = crops.symbol_patch(still.bgr, quad, to_window), np.ones(3)
            patch = _smeared(patch, rng) if rng.random() < 0.4 else patch
            rendered.append(crops.planes(patch, paper))
            if hard:
                light = any_light(patch, rng, 77 / float(np.linalg.norm(to_window[:2, 0])), paper, stray=0.12)
                if light.gain is not None:
                    burn = np.maximum(1, light.gain.reshape(-1, 3).mean(axis=0) * paper / 255)
                patch = lit(patch, light, rng)
            views.append(crops.symbol_planes(patch))
            burns.append(burn)
        family = _NAMES.index(card.shape) if card.shape in _NAMES else -1
        return np.stack(views), np.stack(rendered), np.stack(burns), np.array(family), card.ink_bgr / inks.PAPER_LEVEL

    def forward(self, views: Tensor, rendered: Tensor, burn: Tensor, family: Tensor, ink: Tensor) -> dict[str, Tensor]:
        """Where the paper is burnt out the ink seems paler by `burn`, and is to be reported as it seems."""
        seen = self.network(views.flatten(0, 1).contiguous(memory_format=torch.channels_last))
        shape, seen_ink, legible = (out.float() for out in seen)
        ink = ink.repeat_interleave(2, dim=0)
        if self.teacher:
            fair_shape, fair_ink = self.taught(rendered.flatten(0, 1))[:2]
            ink, losses = (ink + fair_ink) / 2, {"kept": 6 * (1 - (shape * fair_shape).sum(dim=1)).mean()}
        else:
            fair_shape, losses = shape[torch.arange(len(shape)) ^ 1], self._sorting(shape, family)
        ink = torch.minimum(ink * burn.flatten(0, 1), ink.clamp(min=1))
        apart = torch.from_numpy(inks.distance(*(inks.to_lab(one.detach().numpy()) for one in (seen_ink, ink))))
        as_in_good_light = (apart < _SAME_INK) & ((shape * fair_shape).sum(dim=1) > _SAME_SHAPE)
        return losses | {
            "ink": 16 * F.smooth_l1_loss(seen_ink, ink, beta=0.04),
            "legible": F.binary_cross_entropy_with_logits(legible, as_in_good_light.float()),
        }

    def _sorting(self, shape: Tensor, family: Tensor) -> dict[str, Tensor]:
        family = family.long().repeat_interleave(2)
        to_families = 14 * shape @ F.normalize(self.families).T
        rows = torch.arange(len(shape))
        akin = (family[:, None] == family) & (family >= 0) & (rows[:, None] != rows ^ 1) | (rows[:, None] == rows)
        to_views = (12 * shape @ shape.T).masked_fill(akin, -99)
        return {
            "family": F.cross_entropy(to_families, family, ignore_index=-1),
            "gather": (1 - to_families[rows, family] / 14)[family >= 0].mean(),
            "twin": 0.6 * F.cross_entropy(to_views, rows ^ 1),
        }
