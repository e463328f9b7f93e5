"""For each network: what it learns from, and for how long. A job goes on from where it was interrupted."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from referee.vision import finder as shipped_finder
from training import clips, comparer, describer, finder, inspector, motion, pool
from training.borrow import borrow
from training.fit import fit
from training.lesson import Lesson

STEPS = {"finder": 18_000, "describer": 18_000, "inspector": 40_000, "comparer": 22_000, "motion": 10_000}
"""In the order of need: the inspector learns the finder's mistakes, and the comparer starts as the inspector."""
_HELD_OUT = 16
"""One scene in this many is kept for validation."""


def _split(scenes: Sequence[Any], numbers: Sequence[int] | None = None) -> tuple[list[Any], list[Any]]:
    held = [number % _HELD_OUT == 3 for number in numbers or range(len(scenes))]
    return tuple([scene for scene, out in zip(scenes, held, strict=True) if out == part] for part in (False, True))  # type: ignore[return-value]


def train(name: str, folder: Path, steps: int, out: Path) -> None:
    """From the scenes in `folder` to `out`, which holds the networks that this one needs."""
    torch.manual_seed(0)
    lesson: Lesson
    if name == "motion":
        filmed = clips.load(folder)
        lesson, (scenes, held_out) = motion.MotionLesson(), _split(filmed, [clip.seed // 2 for clip in filmed])
    elif name == "comparer":
        lesson, (scenes, held_out) = comparer.ComparerLesson(), _split(comparer.load(folder))
        example = torch.cat([lesson.draw(scenes, np.random.default_rng(seed))[0] for seed in range(8)])
        borrow(lesson.network, out / "inspector.onnx", example, ("at",))
    else:
        scenes, held_out = _split(stills := pool.load(folder))
        lesson = finder.FinderLesson() if name == "finder" else describer.DescriberLesson()
        if name == "describer":
            scenes += scenes[-len(scenes) // len(pool.SCENES) :] * 8  # The last shard has the most drawings.
        elif name == "inspector":
            pool.mine(folder, lambda bgr: [guess.quad for guess in shipped_finder.anywhere(bgr, 300, 60)])
            lesson = inspector.InspectorLesson()
            lesson.false_guesses = pool.false_guesses(folder, stills)
    fit(lesson, scenes, held_out, steps, out / f"{name}.onnx")
