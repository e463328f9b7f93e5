"""A cache of rendered stills on disk, so that training spends its time on training."""

import pickle
from collections.abc import Callable, Iterable
from pathlib import Path

import cv2
import numpy as np

from fixtures.stills import Still, busy_table, decoy_table, symbol_table
from referee.vision.crops import card_length

SHARD_STILLS = 3000
SCENES = (decoy_table, *[busy_table] * 7, symbol_table)
"""What each shard shows."""
FIRST_STOCK = 2000
"""Training draws its surfaces, hands and card art from stocks of this number and up. Tests keep below it."""


def render_shard(folder: Path, shard: int) -> None:
    store(folder, shard, (SCENES[shard](seed, FIRST_STOCK + shard) for seed in range(SHARD_STILLS)))


def store(folder: Path, shard: int, stills: Iterable[Still]) -> None:
    """Unless that shard is there already."""
    if (folder / f"{shard}.index").exists():
        return
    cv2.setNumThreads(1)
    index = []
    with (folder / f"{shard}.pixels").open("wb") as pixels:
        for still in stills:
            kept = [card for card in still.cards if card.under_cards < 0.7]
            index.append((pixels.tell(), len(still.owner), kept, still.card_px, still.before is not None))
            pixels.writelines(part.tobytes() for part in (still.bgr, still.owner, still.before) if part is not None)
    (folder / f"{shard}.index").write_bytes(pickle.dumps(index))


def mine(folder: Path, guess: Callable[[np.ndarray], list[np.ndarray]]) -> None:
    """Keeps the finder's false guesses in a sample of the stills, for the inspector to learn from."""
    rng, false = np.random.default_rng(0), {}
    for index, still in enumerate(load(folder)):
        if index % (2 if SCENES[index // SHARD_STILLS] is decoy_table else 30):
            continue
        quads = [quad for quad in guess(still.bgr) if not any(_fits(quad, card.quad_px) for card in still.tops())]
        if quads:
            false[index] = [quads[i] for i in rng.permutation(len(quads))[:12]]
    (folder / "false.guesses").write_bytes(pickle.dumps(false))


def _fits(guess: np.ndarray, quad: np.ndarray) -> bool:
    length = card_length(quad)
    return bool(
        np.linalg.norm((guess - quad).mean(axis=0)) < 0.15 * length and 0.8 < card_length(guess) / length < 1.25
    )


def false_guesses(folder: Path, stills: list[Still]) -> list[tuple[Still, list[np.ndarray]]]:
    return [(stills[index], quads) for index, quads in pickle.loads((folder / "false.guesses").read_bytes()).items()]


def load(folder: Path) -> list[Still]:
    """Every finished shard, memory-mapped. Buried cards are left out, so `owner` tells only hands apart."""
    stills = []
    for path in sorted(folder.glob("*.index"), key=lambda path: int(path.stem)):
        pixels = np.asarray(np.memmap(path.with_suffix(".pixels"), np.uint8, "r"))
        for start, side, cards, card_px, paired in pickle.loads(path.read_bytes()):
            middle, end = start + 3 * side * side, start + 4 * side * side
            bgr, owner = pixels[start:middle].reshape(side, side, 3), pixels[middle:end].reshape(side, side)
            before = pixels[end : end + bgr.size].reshape(bgr.shape) if paired else None
            stills.append(Still(bgr, owner, cards, card_px, before))
    return stills
