"""The training loop and the export to ONNX, shared by the networks that look at pictures."""

import json
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from training.lesson import Lesson
from training.streamline import streamline

_REPORT_STEPS, _VALIDATION_BATCHES = 500, 20
_REFINING_PACE = 0.3
_FAST_HALVES = torch.cpu._is_avx512_bf16_supported()


def _orthogonal(update: torch.Tensor) -> torch.Tensor:
    """Evens out an update's singular values (the Muon rule), which halves the steps that two cores must take."""
    x = update.reshape(len(update), -1).to(torch.bfloat16 if _FAST_HALVES else torch.float32)
    tall = x.shape[0] > x.shape[1]
    x = (x.T if tall else x) / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return (x.T if tall else x).reshape(update.shape)


class _Optimiser:
    def __init__(self, lesson: Lesson) -> None:
        # The wide hidden layers have widths that are multiples of eight; no output layer has.
        self._hidden = [p for p in lesson.network.parameters() if p.ndim in (2, 4) and len(p) % 8 == 0 and len(p) > 16]
        self.momenta = [torch.zeros_like(p) for p in self._hidden]
        rest = [p for p in lesson.parameters() if all(p is not hidden for hidden in self._hidden)]
        self.adam = torch.optim.AdamW(rest, weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self, pace: float) -> None:
        self.adam.param_groups[0]["lr"] = 1.5e-3 * pace
        self.adam.step()
        for weight, momentum in zip(self._hidden, self.momenta, strict=True):
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 0.08)
            weight.mul_(1 - 6e-5 * pace).sub_(_orthogonal(weight.grad.lerp(momentum, 0.92)), alpha=0.005 * pace)


def _losses(lesson: Lesson, scenes: Sequence[Any], rng: np.random.Generator) -> dict[str, torch.Tensor]:
    batch = lesson.draw(scenes, rng)
    with torch.autocast("cpu", torch.bfloat16, enabled=_FAST_HALVES):
        return lesson(*batch)


@torch.no_grad()
def _validate(lesson: Lesson, scenes: Sequence[Any], batches: int) -> dict[str, float]:
    """The same samples every time."""
    rng, totals = np.random.default_rng(0), Counter[str]()
    lesson.eval()
    for _ in range(batches):
        totals.update({key: loss.item() / batches for key, loss in _losses(lesson, scenes, rng).items()})
    return {key: round(loss, 4) for key, loss in totals.items()}


def fit(lesson: Lesson, scenes: Sequence[Any], held_out: Sequence[Any], steps: int, out: Path) -> None:
    """Trains one network, going on from the checkpoint beside `out` if there is one.

    `out` gets the network that did best on `held_out`, and a JSON file beside it the record of that.
    """
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    for parameter in (p for p in lesson.parameters() if p.ndim == 4):
        parameter.data = parameter.data.contiguous(memory_format=torch.channels_last)
    optimiser, checkpoint, done, best = _Optimiser(lesson), out.with_suffix(".pt"), 0, np.inf
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        lesson.load_state_dict(saved["lesson"])
        optimiser.adam.load_state_dict(saved["adam"])
        optimiser.momenta, done = saved["momenta"], saved["step"]
        best = saved["best"] if saved["held_out"] == len(held_out) else np.inf
    totals, began, refining = Counter[str](), time.process_time(), bool(lesson.teacher)
    for step in range(done + 1, steps + 1):
        lesson.train(not refining)  # A small batch's own statistics would shake the network away from its teacher.
        losses = _losses(lesson, scenes, np.random.default_rng([1, step]))
        lesson.zero_grad()
        torch.stack([loss.float() for loss in losses.values()]).sum().backward()
        optimiser.step((_REFINING_PACE if refining else 1) * min(step / 100, 1, 1.4 * (1 - step / steps) + 0.01))
        totals.update({key: loss.item() / _REPORT_STEPS for key, loss in losses.items()})
        if step % _REPORT_STEPS and step < steps:
            continue
        validation = _validate(lesson, held_out, min(steps, _VALIDATION_BATCHES))
        report = ", ".join(f"{key} {totals[key]:.3f} / {loss:.3f}" for key, loss in validation.items())
        print(f"{out.stem} {step}/{steps}, {time.process_time() - began:.0f} s: {report}", flush=True)
        totals.clear()
        if sum(validation.values()) < best:
            best = sum(validation.values())
            _export(lesson, out)
            record = {"steps": steps, "best_step": step, "scenes": len(scenes), "held_out": len(held_out)}
            out.with_suffix(".json").write_text(
                json.dumps({**record, "refined": refining, "validation_losses": validation})
            )
        state = {"lesson": lesson.state_dict(), "adam": optimiser.adam.state_dict(), "momenta": optimiser.momenta}
        torch.save(state | {"step": step, "best": best, "held_out": len(held_out)}, out.with_suffix(".draft"))
        out.with_suffix(".draft").replace(checkpoint)


def _export(lesson: Lesson, out: Path) -> None:
    draft, names = out.with_suffix(".draft"), list(lesson.inputs)
    example, axes = tuple(torch.zeros(1, *shape) for shape in lesson.inputs.values()), lesson.free_axes
    torch.onnx.export(
        lesson.network, example, draft, input_names=names, dynamic_axes=dict.fromkeys(names, axes),
        opset_version=17, dynamo=False,
    )  # fmt: skip
    streamline(draft)
    draft.replace(out)
