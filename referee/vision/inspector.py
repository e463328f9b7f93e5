"""Checks a guess at a top card: fits its outline, counts its symbols and sees whether anything is over it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.views import Picture
from referee.vision import crops, networks, pose
from referee.vision.reference_frame import ReferenceFrame

_SETTLED_PX = 2.5
_HOPELESS = 0.1
_CELLS = np.vstack([crops.CELL_CENTRES.T, np.ones(len(crops.CELL_CENTRES))])


@dataclass(frozen=True)
class Inspection:
    """`is_card`, `touched` and `moving` are chances, `counts` the chances of 1 to 5, and `hidden` a share of area.

    `window` is the card straightened by `cut_quad`, and `ink` the chance that each of its pixels is a symbol's.
    `hand` is the chance of a hand in each of its 4 x 4 cells.
    `quad` is the better outline that the network then proposed, `misfit_px` of the window away.
    `table` is the `pose.foreshortening` that `cut_quad` was held to, if any.
    """

    quad: np.ndarray
    cut_quad: np.ndarray
    misfit_px: float
    window: np.ndarray
    paper_bgr: np.ndarray
    ink: np.ndarray
    hand: np.ndarray
    is_card: float
    counts: np.ndarray
    touched: float
    hidden: float
    moving: float
    table: np.ndarray | None

    def hand_near(self, centre: np.ndarray, diameter: float) -> float:
        """The chance that a hand reaches into a circle in the window."""
        inside = np.square(crops.CELL_CENTRES - centre).sum(axis=1) < (diameter / 2 + 2) ** 2
        return float(self.hand.ravel()[inside].max(initial=0))

    @cached_property
    def centre_px(self) -> np.ndarray:
        return crops.centre_of(self.quad)

    @cached_property
    def card_px(self) -> float:
        return crops.card_length(self.quad)


def _fitted_shift(maps: np.ndarray) -> np.ndarray:
    """How far each corner must move, by the affine map that best fits what the card's cells say of their places."""
    on_card = _CELLS.copy()
    on_card[:2] += 8 * maps[2:].reshape(2, -1)
    weighted = on_card * (networks.sigmoid(maps[0]).ravel() ** 2 + 1e-3)
    to_window = cv2.solve(weighted @ on_card.T, weighted @ crops.CELL_CENTRES)[1]
    return crops.CARD_QUAD @ to_window[:2] + to_window[2] - crops.CARD_QUAD


def _lies_across(quad: np.ndarray, chance: float, table: np.ndarray | None) -> bool:
    """The network's `chance` rests on the symbols' proportions, which odd printings upset, so geometry has a veto."""
    if chance > 0.5:
        return not pose.crosswise(np.roll(quad, 1, axis=0), table)
    return table is None and pose.crosswise(quad, None)


def _once(
    bgr: Picture,
    quad: np.ndarray,
    table: np.ndarray | None,
    past: ReferenceFrame | None,
    erased_px: np.ndarray | None = None,
) -> Inspection:
    quad = pose.lay_flat(quad, table)
    window, before = crops.card_window(bgr, quad), past.card_window(quad) if past else None
    paper = crops.paper_of(window)
    if erased_px is not None:
        spots = np.zeros(window.shape[:2], np.uint8)
        for x, y in crops.transform(np.linalg.inv(crops.window_to_image(quad)), erased_px).round().astype(int).tolist():
            cv2.circle(spots, (x, y), 2, 1, -1)
        for picture in (window,) if before is None else (window, before):
            picture[spots > 0] = paper
    facts, ink, maps = (out[0] for out in networks.run("inspector", crops.with_past(window, before, paper)[None]))
    is_card, touched, hidden, moving, across = networks.sigmoid(facts[[0, 6, 7, 8, 9]]).tolist()
    shift = (facts[10:].reshape(4, 2) * 8 + _fitted_shift(maps)) / 2
    fitted = crops.transform(crops.window_to_image(quad), crops.CARD_QUAD + shift)
    misfit = float(np.hypot(*shift.T).sum()) / 4
    if _lies_across(fitted, across, table):
        fitted, misfit = np.roll(fitted, 1, axis=0), misfit + 2 * _SETTLED_PX
    counts = networks.softmax(facts[1:6])
    return Inspection(
        fitted,
        quad,
        misfit,
        window,
        paper,
        networks.sigmoid(ink[0]),
        networks.sigmoid(maps[1]),
        is_card,
        counts,
        touched,
        hidden,
        moving,
        table,
    )


def inspect(
    bgr: Picture,
    quad: np.ndarray,
    rounds: int = 3,
    table: np.ndarray | None = None,
    past: ReferenceFrame | None = None,
) -> Inspection:
    """Looks again through each improved outline, until it stops moving or `rounds` are spent.

    `table` is the `pose.foreshortening` here, if it is known. It keeps an outline from spreading over a white heap.
    """
    seen = _once(bgr, quad, table, past)
    if table is not None and max(seen.touched, seen.moving) > 0.8:
        return seen  # Only a glimpse: the next frame will improve on it if the card stays.
    for _ in range(rounds - 1):
        if seen.misfit_px < _SETTLED_PX or seen.is_card < _HOPELESS or seen.card_px < 4:
            break
        seen = _once(bgr, seen.quad, table, past)
    return seen


def inspect_without(
    bgr: Picture, quad: np.ndarray, erased_px: np.ndarray, table: np.ndarray | None, past: ReferenceFrame | None
) -> Inspection:
    """The same with some symbols' pixels, (n, 2) in the picture, painted over as paper."""
    return _once(bgr, _once(bgr, quad, table, past, erased_px).quad, table, past, erased_px)
