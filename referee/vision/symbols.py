"""What a card's symbols are like, in terms that belong to no deck."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.vision import crops, networks
from referee.vision.inspector import Inspection

_LEAST_PIXELS = 12


@dataclass(frozen=True)
class Look:
    """`ink_bgr` is the ink with the paper at 1, and `shape` a unit vector whose dot product with another is likeness.

    `counts` are the chances of 1 to 5, and add up to less than one when the symbols found do not bear them out.
    `places` go from each symbol's patch (see `crops.symbol_patch`) to the card's window.
    """

    card: Inspection
    counts: np.ndarray
    ink_bgr: np.ndarray
    shape: np.ndarray
    places: tuple[np.ndarray, ...]

    @property
    def quad(self) -> np.ndarray:
        return self.card.quad

    @cached_property
    def symbols_px(self) -> np.ndarray:
        """The centre of each symbol in the picture."""
        middle = np.array([(crops.SYMBOL_SIDE - 1) / 2] * 2 + [1])
        return crops.transform(crops.window_to_image(self.card.cut_quad), (np.array(self.places) @ middle)[:, :2])

    @property
    def count(self) -> int:
        return int(self.counts.argmax()) + 1


def _blobs(ink: np.ndarray) -> list[np.ndarray]:
    """The pixels of each symbol. Scraps much smaller than the largest are dropped."""
    total, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 0.5).view(np.uint8), connectivity=4)
    areas = stats[1:, cv2.CC_STAT_AREA]
    least = max(_LEAST_PIXELS, 0.3 * areas.max(initial=0))
    return [np.argwhere(labels == label)[:, ::-1].astype(np.float32) for label in range(1, total) if areas[label - 1] >= least]


def _split(blobs: list[np.ndarray], count: int) -> list[np.ndarray]:
    """Parts symbols that touch, cutting each oversized blob across its length."""
    each, parts = sum(map(len, blobs)) / count, []
    for blob in blobs:
        along = np.linalg.eigh(np.cov(blob.T))[1][:, 1]
        parts += np.array_split(blob[np.argsort(blob @ along)], max(1, round(len(blob) / each)))
    return parts


def describe(bgr: np.ndarray, card: Inspection) -> Look | None:
    """None for a card with no symbol in sight."""
    blobs, count = _blobs(card.ink), int(card.counts.argmax()) + 1
    if not blobs:
        return None
    borne_out = np.where(np.arange(1, 6) == len(blobs), 1.0, 0.15)
    counts = card.counts * borne_out
    counts /= counts.sum() + 0.004 * (len(blobs) != count)
    if len(blobs) < (count := int(counts.argmax()) + 1):
        blobs = _split(blobs, count)
    typical = sorted(map(len, blobs))[len(blobs) // 2]
    blobs = sorted(blobs, key=lambda blob: abs(len(blob) - typical))[:count]
    circles = [(np.array(centre), 2 * radius + 1.5) for centre, radius in map(cv2.minEnclosingCircle, blobs)]
    # A symbol that a finger touches would give the finger's colour.
    untouched = [circle for circle in circles if card.hand_near(*circle) < 0.3] or circles
    views = [crops.symbol_to_window(*circle, 1.3 * turn) for turn, circle in enumerate((untouched * 3)[: max(3, len(untouched))])]
    patches = [crops.planes(crops.symbol_patch(bgr, card.cut_quad, view), card.paper_bgr) for view in views]
    places = tuple(crops.symbol_to_window(*circle) for circle in circles)
    shapes, inks = networks.run("describer", np.stack(patches))
    return Look(card, counts, np.clip(np.median(inks, axis=0), 0, 1.1), _unit(shapes.sum(axis=0)), places)


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True)


def shapes_of(outlines: Sequence[np.ndarray]) -> np.ndarray:
    """For each outline, the `Look.shape` of a card that is printed with it."""
    side, patches = 2 * crops.SYMBOL_SIDE, []
    for outline in outlines:
        centre, radius = cv2.minEnclosingCircle(outline.astype(np.float32))
        for turn in range(3):
            to_patch = np.linalg.inv(crops.symbol_to_window(np.array(centre), 2 * radius, 1.3 * turn))
            large = np.full((side, side, 3), 255, np.uint8)
            points = np.round((crops.transform(to_patch, outline) * 2 + 0.5) * 16).astype(np.int32)
            cv2.fillPoly(large, [points], (150, 90, 70), cv2.LINE_AA, 4)
            patches.append(crops.planes(cv2.pyrDown(large), 255))
    return _unit(networks.run("describer", np.stack(patches))[0].reshape(len(outlines), 3, -1).sum(axis=1))
