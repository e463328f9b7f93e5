"""The training loop and the export to ONNX, shared by the networks."""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from training import arms, comparer, describer, finder, inspector, pool, spotter
from training.borrow import borrow
from training.streamline import streamline

Lesson = finder.Lesson | inspector.Lesson | describer.Lesson | arms.Lesson | comparer.Lesson | spotter.Lesson
LESSONS: dict[str, type[Lesson]] = {
    "finder": finder.Lesson,
    "inspector": inspector.Lesson,
    "describer": describer.Lesson,
    "arms": arms.Lesson,
    "comparer": comparer.Lesson,
    "spotter": spotter.Lesson,
}
_INPUTS = {
    "finder": (6, 96, 96),
    "inspector": (6, 104, 72),
    "describer": (3, 32, 32),
    "arms": (9, 56, 56),
    "comparer": (10, 120, 88),
    "spotter": (80, 80, 12),
}
_LOADERS: dict[str, Callable[[Path], list[Any]]] = {
    "arms": arms.load,
    "comparer": comparer.load,
    "spotter": spotter.load,
}
_REPORT_STEPS = 500
_FAST_HALVES = torch.cpu._is_avx512_bf16_supported()


def _batch(lesson: Lesson, stills: list[Any], rng: np.random.Generator) -> list[torch.Tensor]:
    samples: list[tuple[np.ndarray, ...]] = []
    while len(samples) < lesson.batch:
        if (sample := lesson.sample(stills[rng.integers(len(stills))], rng)) is not None:
            samples.append(sample)
    return [torch.from_numpy(np.array(column, np.float32)) for column in zip(*samples, strict=True)]


def _orthogonal(update: torch.Tensor) -> torch.Tensor:
    """Evens out an update's singular values (the Muon rule), which halves the steps that two cores must take."""
    x = update.reshape(len(update), -1)
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x.reshape(update.shape)


def fit(name: str, folder: Path, steps: int, out: Path) -> None:
    """Trains one network, from its checkpoint if there is one, and writes it to `out` as it goes."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    rng, lesson = np.random.default_rng(steps), LESSONS[name]()
    stills = _LOADERS.get(name, pool.load)(folder)
    checkpoint = folder / f"{name}.pt"
    if isinstance(lesson, inspector.Lesson):
        lesson.false_guesses = pool.false_guesses(folder, stills)
    if isinstance(lesson, describer.Lesson):
        stills += stills[-pool.SHARD_STILLS :] * 8  # The last shard has the most drawings.
    if checkpoint.exists():
        lesson.load_state_dict(torch.load(checkpoint), strict=False)
    elif isinstance(lesson, comparer.Lesson):
        example = torch.cat([_batch(lesson, stills, rng)[0] for _ in range(8)])
        borrow(lesson.network, out.with_stem("inspector"), example, ("at",))
    for parameter in (p for p in lesson.parameters() if p.ndim == 4):
        parameter.data = parameter.data.contiguous(memory_format=torch.channels_last)
    # The wide hidden layers have widths that are multiples of eight; no output layer has.
    hidden = {
        p: torch.zeros_like(p)
        for p in lesson.network.parameters()
        if p.ndim in (2, 4) and len(p) % 8 == 0 and len(p) > 16
    }
    adam = torch.optim.AdamW([p for p in lesson.parameters() if p not in hidden], weight_decay=0, fused=True)
    totals: Counter[str] = Counter()
    began = time.monotonic()
    for step in range(1, steps + 1):
        pace = min(step / 100, 1, 1.4 * (1 - step / steps) + 0.01)
        adam.param_groups[0]["lr"] = 1.5e-3 * pace
        with torch.autocast("cpu", torch.bfloat16, enabled=_FAST_HALVES):
            losses = lesson(*_batch(lesson, stills, rng))
        lesson.zero_grad()
        torch.stack([loss.float() for loss in losses.values()]).sum().backward()
        adam.step()
        with torch.no_grad():
            for weight, momentum in hidden.items():
                assert weight.grad is not None
                momentum.lerp_(weight.grad, 0.08)
                weight.mul_(1 - 6e-5 * pace).sub_(_orthogonal(weight.grad.lerp(momentum, 0.92)), alpha=0.005 * pace)
        totals.update({key: value.item() / _REPORT_STEPS for key, value in losses.items()})
        if step % _REPORT_STEPS == 0 or step == steps:
            report = " ".join(f"{key} {value:.3f}" for key, value in totals.items())
            print(f"{name} {step}/{steps} {time.monotonic() - began:.0f} s: {report}", flush=True)
            totals.clear()
            torch.save(lesson.state_dict(), checkpoint)
            _export(name, lesson.network, out)


def _export(name: str, network: torch.nn.Module, out: Path) -> None:
    axes = {0: "batch", 2: "height", 3: "width"} if name == "finder" else {0: "batch"}
    draft = out.with_suffix(".draft")
    example = (torch.zeros(1, *_INPUTS[name]),)
    torch.onnx.export(
        network, example, draft, input_names=["x"], dynamic_axes={"x": axes}, opset_version=17, dynamo=False
    )
    streamline(draft)
    draft.replace(out)
