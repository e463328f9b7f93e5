"""One card as evidence about a deck."""

from collections.abc import Hashable
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.outlines import trace
from referee.vision import crops, inks
from referee.vision.appearance import Appearance
from referee.vision.symbols import Look

PORTRAIT_PX = (72, 112)


@dataclass(frozen=True, eq=False)
class Specimen:
    """`drawn` is the shape that the reader would make of `outline`. `portrait` is the card, upright.

    Two specimens of one `scene` lay on the table together, so they are two cards and not one seen twice.
    """

    seen: Appearance
    outline: np.ndarray
    drawn: np.ndarray
    portrait: np.ndarray
    scene: Hashable


def specimen(bgr: np.ndarray, look: Look, scene: Hashable) -> Specimen | None:
    """None if no symbol can be traced."""
    if (traced := trace(bgr, look)) is None:
        return None
    width, height = PORTRAIT_PX
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
    to_image = cv2.getPerspectiveTransform(corners, look.quad.astype(np.float32))
    portrait = crops.sample(bgr, to_image, PORTRAIT_PX, look.card.card_px / height)
    balanced = np.clip(portrait * (inks.PAPER_LEVEL / look.card.paper_bgr), 0, 255).astype(np.uint8)
    outline, drawn = traced
    if look.quad[:2, 1].sum() > look.quad[2:, 1].sum():  # Show it the way up that it lay.
        outline, balanced = -outline, balanced[::-1, ::-1]
    return Specimen(Appearance.of([look]), outline, drawn, balanced, scene)
