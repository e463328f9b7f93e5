"""Whether a third card showed on a pile, between the old top and the new.

A card that is slapped down and covered at once is never in plain sight, but a frame or two show some of it between the
fingers: ink that is in neither the pile's picture before nor its picture after.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.vision import crops, networks

SIDE = 80
CARD_PX = 50
"""A card's length in the window."""


def window_to_image(centre_px: np.ndarray, card_px: float, side: int = SIDE) -> np.ndarray:
    shrink = card_px / CARD_PX
    x, y = centre_px - side * shrink / 2
    return crops.scaling(shrink, (x, y))


def _levels(window: np.ndarray, lit_as: np.ndarray) -> np.ndarray:
    """With the paper in the middle of `lit_as` at 2."""
    paper = crops.paper_among(lit_as[SIDE // 4 : -SIDE // 4 : 2, SIDE // 4 : -SIDE // 4 : 2])
    return cv2.transform(window.astype(np.float32), np.diag(2 / paper))


def planes(moment: np.ndarray, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Three windows as the network takes them, channels last: the moment, how it differs from each end, and from both.

    A hand may hide all the paper of the moment, so it is taken to be lit as `after` is.
    """
    then = _levels(moment, after)
    since, until = then - _levels(before, before), then - _levels(after, after)
    return cv2.merge([then - 1.4, since, until, 2 * np.minimum(np.minimum(np.abs(since), np.abs(until)), 0.6)])


def third_card(moment: np.ndarray, before: np.ndarray, after: np.ndarray, ignored: Sequence[np.ndarray] = ()) -> float:
    """The chance that ink of a third card shows at that moment, outside the `ignored` quads of the window.

    The network easily takes the new card, just before it lands, for a third.
    """
    image = planes(moment, before, after)
    upright, turned = networks.run("spotter", np.stack([image, image[::-1, ::-1]]))[1][:, 0]
    chances = networks.sigmoid((upright + turned[::-1, ::-1]) / 2)
    for quad in ignored:
        cv2.fillConvexPoly(chances, np.round((quad - 1.5) / 4).astype(np.int32), 0)
    return float(np.sort(chances, axis=None)[-2:].mean())
