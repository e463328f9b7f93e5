"""What the training loop needs of each network: samples, and the losses on a batch of them."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.random import Generator
from onnxruntime import InferenceSession
from torch import Tensor, nn
from torch.nn import functional as F


class Lesson(nn.Module):
    """`forward` takes the columns of `draw`, and gives the losses by name."""

    network: nn.Module
    batch: int
    plain: int | None = None
    """How many of a batch's samples, the first, are left as they were rendered. The rest get hard light."""
    teacher: InferenceSession | None = None
    """The network that is being refined, as it was."""
    inputs: ClassVar[dict[str, tuple[int, ...]]]
    """The shape of each of the network's inputs, for one sample."""
    free_axes: ClassVar[dict[int, str]] = {0: "batch"}

    def sample(self, scene: Any, rng: Generator, hard: bool) -> tuple[np.ndarray, ...] | None:
        raise NotImplementedError

    def draw(self, scenes: Sequence[Any], rng: Generator) -> list[Tensor]:
        samples: list[tuple[np.ndarray, ...]] = []
        while len(samples) < self.batch:
            hard = self.plain is not None and len(samples) >= self.plain
            if (sample := self.sample(scenes[int(rng.integers(len(scenes)))], rng, hard)) is not None:
                samples.append(sample)
        return [torch.from_numpy(np.stack(column, dtype=np.float32)) for column in zip(*samples, strict=True)]

    def taught(self, images: Tensor) -> list[Tensor]:
        assert self.teacher
        return [torch.from_numpy(out) for out in self.teacher.run(None, {"x": images.contiguous().numpy()})]

    def kept(self, images: Tensor, outputs: Sequence[Tensor], weights: Sequence[float]) -> dict[str, Tensor]:
        """The loss for straying from the teacher on the plain samples. The networks that decide were fitted to it."""
        if not self.teacher:
            return {}
        pairs = zip(outputs, self.taught(images[: self.plain]), weights, strict=True)
        return {"kept": torch.stack([w * F.smooth_l1_loss(own[: self.plain], its) for own, its, w in pairs]).sum()}
