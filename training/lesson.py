"""What the training loop needs of each network: samples, and the losses on a batch of them."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn


class Lesson(nn.Module):
    """`forward` takes the columns of `draw`, and gives the losses by name."""

    network: nn.Module
    batch: int
    inputs: ClassVar[dict[str, tuple[int, ...]]]
    """The shape of each of the network's inputs, for one sample."""
    free_axes: ClassVar[dict[int, str]] = {0: "batch"}

    def sample(self, scene: Any, rng: Generator) -> tuple[np.ndarray, ...] | None:
        raise NotImplementedError

    def draw(self, scenes: Sequence[Any], rng: Generator) -> list[Tensor]:
        samples: list[tuple[np.ndarray, ...]] = []
        while len(samples) < self.batch:
            if (sample := self.sample(scenes[int(rng.integers(len(scenes)))], rng)) is not None:
                samples.append(sample)
        return [torch.from_numpy(np.stack(column, dtype=np.float32)) for column in zip(*samples, strict=True)]
