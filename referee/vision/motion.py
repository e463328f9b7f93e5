"""What hands did at a pile, from a short clip of its surroundings: how many cards landed, when, and from whose side.

The clip is made of small crops about a fifteenth of a second apart. They are fine at the pile, where cards land,
and coarse at the edge, where only an arm's direction matters.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.vision import networks

SIDE = 48
STEP_S = 0.045
"""The least time between two crops."""
BEARINGS = np.arange(16) * np.pi / 8
"""Clockwise from the bottom of the picture, on the table as it would look from above."""
MOST_CARDS = 3
MOST_CROPS, _LAST_CROPS = 32, 4
_LEEWAY_S = 0.04
_MIRROR = np.diag([-1, 1])
_CENTRE_MM_PER_PX, _REACH_MM = 16 / 3, 240.0
_UPRIGHT = 0.35
"""How much of a low camera's foreshortening is kept. Undoing it all would stretch the hands, which stand upright."""
_ACROSS = (np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2) / (SIDE / 2)
_LINE_MM = _ACROSS * _CENTRE_MM_PER_PX * SIDE / 2 + _ACROSS**3 * (_REACH_MM - _CENTRE_MM_PER_PX * SIDE / 2)
_GRID_MM = np.dstack(np.meshgrid(_LINE_MM, _LINE_MM))


def crop_grid(centre_px: np.ndarray, foreshortening: np.ndarray) -> np.ndarray:
    """For each pixel of a crop, its place in the picture."""
    lengths, axes, _ = cv2.SVDecomp(foreshortening)
    to_picture = axes * (lengths[0] * (lengths.T / lengths[0]) ** _UPRIGHT) @ axes.T
    return cv2.transform(_GRID_MM, np.column_stack([to_picture, centre_px]))


def liveliest(crops: np.ndarray, most: int) -> np.ndarray:
    """Which crops to keep of a long clip: the first, the last few, and those where most changes at the pile."""
    middles = crops[:, SIDE // 6 : -SIDE // 6 : 2, SIDE // 6 : -SIDE // 6 : 2, 1].astype(np.float32)
    changes = np.square(np.diff(middles, axis=0)).mean(axis=(1, 2))
    liveliness = np.maximum(np.pad(changes, (1, 0), constant_values=np.inf), np.pad(changes, (0, 1)))
    liveliness[-_LAST_CROPS:] = np.inf
    return np.sort(np.argsort(liveliness, kind="stable")[-most:])


def scales(crops: np.ndarray) -> np.ndarray:
    """What brings each plane of the crops to the network's units, in which paper is 2.

    The planes are BGR, then how the crop differs from the bare table in brightness and tint.
    """
    middle = crops[:: max(1, len(crops) // 4), SIDE // 4 : -SIDE // 4 : 2, SIDE // 4 : -SIDE // 4 : 2, :3]
    pixels = middle.reshape(-1, 3)
    paper = pixels[np.argsort(pixels[:, 1], kind="stable")[-len(pixels) // 10 :]].mean(axis=0) + 8
    return np.array([*2 / paper, 1 / 50, 1 / 70], np.float32)


def context(times: np.ndarray, foreshortening: np.ndarray) -> np.ndarray:
    """For each crop: how long after the last it came, and how the table is tilted."""
    (wide, shear), (_, high) = foreshortening / np.trace(foreshortening)
    steps = np.log(np.clip(np.diff(times, prepend=times[0] - 1 / 15), 0.03, 1) * 15)
    return np.column_stack([steps, np.tile([3 * (wide - high), 6 * shear], (len(times), 1))]).astype(np.float32)


@dataclass(frozen=True)
class Landing:
    """When a card landed, give or take `spread_s`, and for each of BEARINGS the chance that its player sits there."""

    t: float
    spread_s: float
    bearings: np.ndarray


@dataclass(frozen=True)
class Motion:
    """The network's account of a clip. The arrays have a row for each of `times`, about all that came after it."""

    times: np.ndarray
    landed: np.ndarray
    """The chances that none, one, two or more cards landed."""
    lifted: np.ndarray
    """The chance that a card was taken off."""
    feinted: np.ndarray
    """The chance that a card was held over the pile and withdrawn."""
    last: Landing
    previous: Landing

    def step_at(self, t: float) -> int:
        return max(0, int(np.searchsorted(self.times, t, "right")) - 1)


def _landing(times: np.ndarray, logits: np.ndarray) -> Landing:
    chances = networks.softmax(logits)
    when = chances.sum(axis=1)
    near = when * (np.abs(times - times[when.argmax()]) < 0.15)
    t = float(near @ times / near.sum())
    return Landing(t, float(when @ np.abs(times - t)), chances.sum(axis=0))


def _run(x: np.ndarray, steps: np.ndarray) -> list[np.ndarray]:
    clip = {"x": np.ascontiguousarray(x)[None], "context": steps[None]}
    return [out[0] for out in networks.session("motion").run(None, clip)]


def watch(
    times: Sequence[float], crops: Sequence[np.ndarray], foreshortening: np.ndarray, between_t: tuple[float, float]
) -> Motion:
    """The last card is known to have landed `between_t`, give or take a crop."""
    kept = liveliest(clip := np.array(crops), MOST_CROPS)
    when, clip = np.array(times)[kept], clip[kept]
    x = (clip.reshape(-1, SIDE * 5) * np.tile(scales(clip), SIDE)).reshape(clip.shape)
    # It errs differently on a clip and on its mirror image, so it is shown both.
    after, pointers = _run(x, context(when, foreshortening))
    mirror_after, mirror_pointers = _run(x[:, :, ::-1], context(when, _MIRROR @ foreshortening @ _MIRROR))
    after, pointers = (after + mirror_after) / 2, (pointers + mirror_pointers[..., -np.arange(len(BEARINGS))]) / 2
    landed = np.array([networks.softmax(step) for step in after[:, : MOST_CARDS + 1]])
    lifted, feinted = networks.sigmoid(after[:, MOST_CARDS + 1 :]).T
    outside_s = np.maximum(0, np.maximum(between_t[0] - when, when - between_t[1] - STEP_S))
    last = pointers[:, 0] - np.minimum(outside_s / _LEEWAY_S, 5)[:, None]
    return Motion(when, landed, lifted, feinted, _landing(when, last), _landing(when, pointers[:, 1]))
