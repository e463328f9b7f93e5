"""Small films of the piles, cut as the motion network sees them, and kept on disk with what the hands did."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

import cv2
import numpy as np

from fixtures.art import CORNERS_MM
from fixtures.canvas import project
from fixtures.footage import Footage, Setup
from fixtures.script import FLIP_S, Habits
from fixtures.stills import HAND
from fixtures.variety import film_of, varied
from referee.detection.background import Background
from referee.tracking.seats import bearing_of
from referee.vision import crops, motion, pose

FIRST_SEED = 1_000_000
"""The benchmark and the tests keep below it."""
MASK_SIDE = motion.SIDE // 3
_CROP_BYTES, _MASK_BYTES = 5 * motion.SIDE**2, 2 * MASK_SIDE**2


@dataclass
class Clip:
    """One pile through one game. `masks` have the share of each cell that is a hand, and a card in the air."""

    seed: int
    times: np.ndarray
    foreshortening: np.ndarray
    acts: Sequence[tuple[str, float, float]]
    """For each act at this pile: its kind, its time and its player's bearing."""
    crops: np.ndarray
    masks: np.ndarray


def _flat(seed: int) -> Setup:
    rng = np.random.default_rng(seed)
    card_px = rng.uniform(28, 38)
    races = rng.choice([0, 0.3, 0.6])
    habits = Habits(pace_s=rng.uniform(0.6, 1.1), fouls=0.12, takebacks=0.4, nudges=0.04, patience=0, races=races)
    width, height = (rng.permutation([rng.uniform(3, 5.5), rng.uniform(4.5, 7)]) * card_px).astype(int) // 4 * 4
    deal = (9, 9, 9) if rng.random() < 0.2 else (14, 14)
    fps, tilt = int(rng.choice([10, 12, 15, 15, 15, 15, 15, 20])), rng.uniform(0, 60)
    return Setup((width, height), fps, deal, card_px, tilt, harshness=rng.uniform(0.2, 1), habits=habits)


def _deep(seed: int) -> Setup:
    """Quicker than most tables, since only the moments around a card teach anything."""
    rng, setup = np.random.default_rng(seed), varied(seed, "harsh" if seed % 3 == 0 else "fair")
    players, card_px = len(setup.deal), rng.uniform(30, 40)
    habits = replace(
        setup.habits, paces_s=tuple(rng.uniform(0.55, 1.25, players)), races=rng.choice([0, 0.25, 0.5]),
        patience=0, stops=0, pauses=0,
    )  # fmt: skip
    width, height = (np.array([rng.uniform(4.5, 7), rng.uniform(3, 4.6)]) * card_px).astype(int) // 4 * 4
    size_px = (height, width) if rng.random() < 0.12 else (width, height)
    fps, deal = int(rng.choice([10, 12, 15, 15, 15, 15, 15, 20])), (28 // players,) * players
    return replace(setup, size_px=size_px, fps=fps, deal=deal, card_px=card_px, gather=None, mishap=None, habits=habits)


def _masks(film: Footage, t: float, grid: np.ndarray) -> np.ndarray:
    kinds = np.zeros((256, 2), np.uint8)
    kinds[HAND, 0] = 255
    for label, act in enumerate(film.script.acts, 1):
        kinds[label, 1] = 255 * (act.kind in ("feint", "takeback", "drop") or t < act.t)
    owners = cv2.remap(film.owner, grid, None, cv2.INTER_NEAREST)  # type: ignore[call-overload]
    return cv2.resize(kinds[owners.astype(int)], (MASK_SIDE, MASK_SIDE), interpolation=cv2.INTER_AREA)


def _cut(seed: int, film: Footage) -> list[Clip]:
    rng = np.random.default_rng([seed, 1])
    film.optics.noise *= 0.6  # A real frame is larger, and its noise averages out.
    frames = takewhile(lambda frame: frame[0] < film.script.acts[-1].t + 0.6, film.frames(FLIP_S + 0.5))
    t, bgr = next(frames)
    homes = np.array(film.homes)
    quads = [project(film.view, CORNERS_MM + home) for home in homes]
    movement = Background(bgr, sum(map(crops.card_length, quads)) / len(quads), t)
    tables = [pose.foreshortening(quad + rng.normal(0, 0.012 * film.card_px, (4, 2))) for quad in quads]
    middle = homes.mean(axis=0)
    ahead = project(film.view, [middle, *(middle + (seat - middle) / 50 for seat in film.shoulders)])
    bearings = [bearing_of(np.linalg.solve(np.mean(tables, axis=0), way)) for way in ahead[1:] - ahead[0]]
    times, cut, centres_mm = list[float](), list[list[tuple[np.ndarray, np.ndarray]]](), homes.copy()
    wander = rng.uniform(0, 7, homes.shape)
    for t, bgr in frames:
        movement.update(t, bgr)
        # The tracker's idea of a pile's centre trails behind its top card.
        centres_mm += 0.02 * (np.array([pile[-2:][0].centre_mm for pile in film.piles]) - centres_mm)
        places = centres_mm + 9 * np.sin(0.5 * t + wander)
        shifted, steady = project(film.camera_shift(t) @ film.view, places), project(film.view, places)
        times.append(t)
        cut.append(
            [
                (movement.crop(seen, table), _masks(film, t, motion.crop_grid(drawn, table)))
                for seen, drawn, table in zip(shifted, steady, tables, strict=True)
            ]
        )
    clips = []
    for pile, table in enumerate(tables):
        acts = [(act.kind, act.t, bearings[act.seat]) for act in film.script.acts if act.pile == pile]
        pictures, masks = map(np.array, zip(*(frame[pile] for frame in cut), strict=True))
        clips.append(Clip(seed, np.array(times), table, acts, pictures, masks))
    return clips


def film_clips(folder: Path, number: int, flat: bool) -> None:
    """Films one game, unless it is there already."""
    seed = FIRST_SEED + 2 * number + flat
    if (index := folder / f"{seed}.clips").exists():
        return
    cv2.setNumThreads(1)
    clips = _cut(seed, film_of(seed, _flat(seed) if flat else _deep(seed)))
    index.with_suffix(".crops").write_bytes(b"".join(clip.crops.tobytes() + clip.masks.tobytes() for clip in clips))
    draft = index.with_suffix(".draft")
    draft.write_bytes(pickle.dumps([replace(clip, crops=np.zeros(0), masks=np.zeros(0)) for clip in clips]))
    draft.replace(index)


def load(folder: Path) -> list[Clip]:
    """Every finished game, memory-mapped."""
    clips = []
    for index in sorted(folder.glob("*.clips")):
        pixels = np.asarray(np.memmap(index.with_suffix(".crops"), np.uint8, "r"))
        listed = pickle.loads(index.read_bytes())
        for clip, own in zip(listed, pixels.reshape(len(listed), -1), strict=True):
            clip.crops = own[: len(clip.times) * _CROP_BYTES].reshape(-1, motion.SIDE, motion.SIDE, 5)
            clip.masks = own[len(clip.times) * _CROP_BYTES :].reshape(-1, MASK_SIDE, MASK_SIDE, 2)
            clips.append(clip)
    return clips
