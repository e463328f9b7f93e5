"""A second or two of a table: one frame to measure, and what only a run of frames can show."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration import flicker
from referee.video.frame import Frame
from referee.vision import search

LENGTH_S = 1.5
_CANDIDATE_GAP_S = 0.3


@dataclass(frozen=True)
class Burst:
    """`bgr` is `shrink` times smaller than the source. A photograph has no `fps`, and no `flicker`."""

    bgr: np.ndarray
    shrink: float = 1.0
    fps: float | None = None
    flicker: float | None = None

    @classmethod
    def of_picture(cls, bgr: np.ndarray, reduced: int = 1) -> "Burst":
        small, shrink = search.working_copy(bgr)
        return cls(small, shrink * reduced)


def bursts(frames: Iterable[Frame]) -> Iterator[Burst]:
    """One for each LENGTH_S of the frames. What is left over makes one only if there was no other."""
    times: list[float] = []
    thumbnails: list[np.ndarray] = []
    candidates: dict[int, np.ndarray] = {}
    size, any_given = None, False
    for t, bgr in frames:
        if bgr.shape != size:
            times, thumbnails, candidates, size = [], [], {}, bgr.shape
        if not candidates or t - times[max(candidates)] >= _CANDIDATE_GAP_S:
            candidates[len(times)] = bgr
        times.append(t)
        thumbnails.append(flicker.thumbnail(bgr))
        if t - times[0] >= LENGTH_S:
            yield _burst(times, thumbnails, candidates)
            size, any_given = None, True
    if times and not any_given:
        yield _burst(times, thumbnails, candidates)


def _burst(times: list[float], thumbnails: list[np.ndarray], candidates: dict[int, np.ndarray]) -> Burst:
    """Keeps the frame most like the rest, which is the one with no passing hand or jolt in it."""
    usual = np.median(thumbnails, axis=0).astype(np.float32)
    typical = min(candidates, key=lambda index: cv2.norm(thumbnails[index], usual, cv2.NORM_L1))
    fps = (len(times) - 1) / (times[-1] - times[0]) if times[-1] > times[0] else None
    return Burst(*search.working_copy(candidates[typical]), fps, flicker.depth(thumbnails, thumbnails[typical]))
