"""Whether one card, and only that one, came onto a pile between two pictures.

A card that was covered before it could be seen still shows: its edge or a symbol sticks out from under the next, or it
hides something that the next one alone would have left in sight.
"""

import cv2
import numpy as np

from referee.vision import crops, networks
from referee.vision.reference_frame import ReferenceFrame

WINDOW = (88, 120)
_MARGIN_PX = 8
"""How much more is seen on each side than in `crops.CARD_WINDOW`."""
_SLIP_PX = 5


def window_to_image(quad: np.ndarray) -> np.ndarray:
    return crops.window_to_image(quad) @ crops.scaling(1, (-_MARGIN_PX, -_MARGIN_PX))


def planes(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Two windows as the network takes them, with any change of light between them taken out."""
    paper = crops.paper_of(now[_MARGIN_PX:-_MARGIN_PX, _MARGIN_PX:-_MARGIN_PX])
    ratios = (before[::5, ::5].reshape(-1, 3) + np.float32(8)) / (now[::5, ::5].reshape(-1, 3) + np.float32(8))
    return np.concatenate(
        [crops.planes(now, paper), crops.planes(before, paper * np.sort(ratios, 0)[len(ratios) // 2])]
    )


def with_novelty(pair: np.ndarray) -> np.ndarray:
    """Adds to `planes` the ink and the edges that are in only one of the two windows.

    Lower cards slip when one lands on them, so it allows for a pixel's movement, and again for three. That makes
    sixteen planes of half the size, which are packed into four.
    """
    marks = []
    for window in (pair[:3], pair[3:]):
        grey = window.mean(axis=0)
        marks.append(cv2.merge([*(-2 * window), 9 * (cv2.blur(grey, (3, 3)) - grey)]))
    novel = [
        np.clip(own - cv2.dilate(other, np.ones((side, side), np.uint8)), 0, 0.5)
        for side in (3, 7)
        for own, other in (marks, marks[::-1])
    ]
    halves = [cv2.split(cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)) for part in novel]
    return np.concatenate([pair, np.reshape(halves, (4, *pair.shape[1:]))])


def _turned(novel: np.ndarray) -> np.ndarray:
    """What `with_novelty` gives for the same windows upside down."""
    halves = novel[6:].reshape(16, WINDOW[1] // 2, WINDOW[0] // 2)
    return np.concatenate([novel[:6, ::-1, ::-1], halves[:, ::-1, ::-1].reshape(novel[6:].shape)])


def _lines(window: np.ndarray) -> np.ndarray:
    """Clipped, so that a sleeve's stripes count for no more than the pile's faint edges."""
    logs = np.log(cv2.cvtColor(window, cv2.COLOR_BGR2GRAY) + np.float32(20))
    return np.clip(cv2.GaussianBlur(logs, (0, 0), 0.8) - cv2.GaussianBlur(logs, (0, 0), 2.5), -0.05, 0.05)


def _slip(now: np.ndarray, wider_before: np.ndarray) -> tuple[float, float]:
    """How far the card's surroundings have moved in the window, if the camera or the whole pile did."""
    around = np.ones(now.shape[:2], np.float32)
    (left, top), (right, bottom) = (crops.CARD_QUAD[[0, 2]] + _MARGIN_PX).astype(int)
    around[top - 2 : bottom + 3, left - 2 : right + 3] = 0
    fits = cv2.matchTemplate(_lines(wider_before), _lines(now) * around, cv2.TM_CCORR)
    fine = cv2.resize(fits, None, fx=5, fy=5, interpolation=cv2.INTER_CUBIC)
    x, y = cv2.minMaxLoc(fine)[3]
    return (x - 2) / 5 - _SLIP_PX, (y - 2) / 5 - _SLIP_PX


def alone_since(later: ReferenceFrame, quad: np.ndarray, past: ReferenceFrame) -> float:
    """The log odds that the card at `quad` is all that came onto its pile, or left it, between the two pictures."""
    to_image, shrink = window_to_image(quad), crops.card_length(quad) / 77
    now = later.sample(to_image, WINDOW, shrink)
    wider = (WINDOW[0] + 2 * _SLIP_PX, WINDOW[1] + 2 * _SLIP_PX)
    slip = _slip(now, past.sample(to_image @ crops.scaling(1, (-_SLIP_PX, -_SLIP_PX)), wider, shrink))
    novel = with_novelty(planes(now, past.sample(to_image @ crops.scaling(1, slip), WINDOW, shrink)))
    return float(networks.run("comparer", np.stack([novel, _turned(novel)]))[0].mean())
