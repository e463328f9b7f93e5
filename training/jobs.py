"""For each network: what it learns from, and for how long. A job goes on from where it was interrupted."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch

from referee.vision import finder as shipped_finder
from training import clips, comparer, describer, finder, inspector, motion, pool, with_depth
from training.borrow import borrow
from training.fit import fit
from training.lesson import Lesson

STEPS = {"finder": 18_000, "describer": 18_000, "inspector": 40_000, "comparer": 22_000, "motion": 24_000}
"""In the order of need: the inspector learns the finder's mistakes, and the comparer starts as the inspector."""
REFINING_STEPS = {"finder": 3_500, "describer": 4_000, "inspector": 7_000, "comparer": 2_000}
REFINING_SHARDS = 2, 6
"""How much of the pool refining renders: flat, and with depth."""
_HELD_OUT = 16
"""One scene in this many is kept for validation."""


def _split(scenes: Sequence[Any], numbers: Sequence[int] | None = None) -> tuple[list[Any], list[Any]]:
    held = [number % _HELD_OUT == 3 for number in numbers or range(len(scenes))]
    return tuple([scene for scene, out in zip(scenes, held, strict=True) if out == part] for part in (False, True))  # type: ignore[return-value]


def _mixed(flat: Sequence[Any], deep: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """About as many with depth as flat. Those with depth come game by game, so the last of them are held out."""
    (scenes, held_out), cut = _split(flat), len(deep) - math.ceil(len(deep) / _HELD_OUT)
    repeats = max(1, round(len(flat) / max(1, len(deep))))
    return scenes + list(deep[:cut]) * repeats, held_out + list(deep[cut:]) * repeats


def _lesson(name: str, folder: Path, refining: bool) -> tuple[Lesson, list[Any], list[Any]]:
    """With the scenes to learn from, and those held out."""
    if name == "motion":
        filmed = clips.load(folder)
        return motion.MotionLesson(), *_split(filmed, [clip.seed // 2 for clip in filmed])
    if name == "comparer":
        return comparer.ComparerLesson(), *_mixed(comparer.load(folder), comparer.load(folder / with_depth.FOLDER))
    stills = pool.load(folder)
    if name == "describer" and not refining:
        scenes, held_out = _split(stills)
        most_drawings = scenes[-len(scenes) // len(pool.SCENES) :]
        return describer.DescriberLesson(), scenes + most_drawings * 8, held_out
    spare_decoys = pool.SHARD_STILLS - len(stills) // len(pool.SCENES)  # They keep their share of a smaller pool.
    scenes, held_out = _mixed(stills[spare_decoys:], pool.load(folder / with_depth.FOLDER))
    if name == "describer":
        return describer.DescriberLesson(), scenes, held_out
    if name == "finder":
        return finder.FinderLesson(), scenes, held_out
    pool.mine(folder, lambda bgr: [guess.quad for guess in shipped_finder.anywhere(bgr, 300, 60)])
    return inspector.InspectorLesson(pool.false_guesses(folder, stills)), scenes, held_out


def train(name: str, folder: Path, steps: int, out: Path, start: Path | None = None) -> None:
    """From the scenes in `folder` to `out`, which holds the networks that this one needs.

    With `start`, a folder of networks, one of `REFINING_STEPS` goes on from its namesake there, in smaller steps, and
    is held close to it in plain light.
    """
    torch.manual_seed(0)
    lesson, scenes, held_out = _lesson(name, folder, bool(start))
    if start or name == "comparer":
        example = torch.cat([lesson.draw(scenes, np.random.default_rng(seed))[0] for seed in range(8)])
        source, layers = (start / f"{name}.onnx", "") if start else (out / "inspector.onnx", "at")
        borrow(lesson.network, source, example.reshape(-1, *lesson.inputs["x"]), layers)
    if start:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        lesson.teacher = onnxruntime.InferenceSession(start / f"{name}.onnx", options)
    fit(lesson, scenes, held_out, steps, out / f"{name}.onnx")
