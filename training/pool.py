"""A cache of rendered stills on disk, so that training spends its time on training."""

import pickle
from pathlib import Path

import cv2
import numpy as np

from fixtures.stills import Still, busy_table

SHARD_STILLS = 3000
FIRST_STOCK = 1000
"""Training draws its surfaces, hands and card art from stocks of this number and up. Tests keep below it."""


def render_shard(folder: Path, shard: int) -> None:
    index_path = folder / f"{shard}.index"
    if index_path.exists():
        return
    cv2.setNumThreads(1)
    index = []
    with (folder / f"{shard}.pixels").open("wb") as pixels:
        for seed in range(SHARD_STILLS):
            still = busy_table(seed, FIRST_STOCK + shard)
            kept = [card for card in still.cards if card.under_cards < 0.7]
            index.append((pixels.tell(), len(still.owner), kept, still.card_px))
            pixels.write(still.bgr.tobytes() + still.owner.tobytes())
    index_path.write_bytes(pickle.dumps(index))


def load(folder: Path) -> list[Still]:
    """Every finished shard, memory-mapped. Buried cards are left out, so `owner` tells only hands apart."""
    stills = []
    for path in sorted(folder.glob("*.index")):
        pixels = np.asarray(np.memmap(path.with_suffix(".pixels"), np.uint8, "r"))
        for start, side, cards, card_px in pickle.loads(path.read_bytes()):
            middle, end = start + 3 * side * side, start + 4 * side * side
            bgr, owner = pixels[start:middle].reshape(side, side, 3), pixels[middle:end].reshape(side, side)
            stills.append(Still(bgr, owner, cards, card_px))
    return stills
