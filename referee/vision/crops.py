"""The exact pictures that the networks are given. Training cuts its samples with the same functions.

A quad is a card's four corners in pixels, (4, 2), going round from one end of a short side to the other end.
"""

import math

import cv2
import numpy as np

from referee.views import Picture, View

CARD_WINDOW = (72, 104)
"""Width and height of a straightened card with its margin."""
CARD_QUAD = np.array([(11, 13), (60, 13), (60, 90), (11, 90)], np.float32)
"""Where the card lies in that window."""
CELL_CENTRES = np.mgrid[: CARD_WINDOW[1] // 4, : CARD_WINDOW[0] // 4][::-1].reshape(2, -1).T * 4 + 1.5
"""The window in cells of 4 x 4 pixels, row by row."""
SYMBOL_SIDE = 32
SYMBOL_FILL = 0.8
FINDER_STRIDE = 8
FINDER_CARD_PX = 38
"""The card length that the finder likes best. It copes with 0.65 to 1.5 times that."""
_FROM_MIDDLE = np.hypot(*np.indices((SYMBOL_SIDE,) * 2) - (SYMBOL_SIDE - 1) / 2)
_BESIDE = np.flatnonzero(_FROM_MIDDLE > SYMBOL_FILL * SYMBOL_SIDE / 2 - 1)
_ONES = np.ones(3, np.float32)


def centre_of(quad: np.ndarray) -> np.ndarray:
    return np.add.reduce(quad) / 4


def card_length(quad: np.ndarray) -> float:
    """The length of a card of the same area, seen from straight above."""
    return math.sqrt(cv2.contourArea(quad.astype(np.float32)) * 89 / 57)


def window_to_image(quad: np.ndarray) -> np.ndarray:
    return cv2.getPerspectiveTransform(CARD_QUAD, quad.astype(np.float32))


def transform(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(1, -1, 2), matrix)[0]


def scaling(factor: float, offset: tuple[float, float] = (0, 0)) -> np.ndarray:
    """From the pixels of a copy made `factor` times smaller to those of its original, at `offset` in a picture."""
    shift = (factor - 1) / 2
    return np.array([[factor, 0, offset[0] + shift], [0, factor, offset[1] + shift], [0, 0, 1]])


_FINER = {over: scaling(1 / over) for over in (2, 4)}
_BACKWARDS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


def sample(image: Picture, to_image: np.ndarray, size: tuple[int, int], shrink: float) -> np.ndarray:
    """Cuts a window of `size` out of an image, averaging over the `shrink` pixels that each new one spans."""
    if isinstance(image, View):
        return sample(image.source, image.to_source @ to_image, size, shrink * image.scale)
    over = 1 if shrink < 1.2 else 2 if shrink < 4.2 else 4
    matrix, large_size = to_image if over == 1 else to_image @ _FINER[over], (size[0] * over, size[1] * over)
    if abs(matrix[2, 0]) + abs(matrix[2, 1]) < 1e-7:
        large = cv2.warpAffine(image, matrix[:2] / matrix[2, 2], large_size, flags=_BACKWARDS)
    else:
        large = cv2.warpPerspective(image, matrix, large_size, flags=_BACKWARDS)
    return large if over == 1 else cv2.resize(large, size, interpolation=cv2.INTER_AREA)


def card_window(image: Picture, quad: np.ndarray) -> np.ndarray:
    return sample(image, window_to_image(quad), CARD_WINDOW, card_length(quad) / 77)


def paper_of(window: np.ndarray) -> np.ndarray:
    """For a straightened card."""
    return paper_among(window[16:88:3, 14:58:3])


def paper_among(bgr: np.ndarray) -> np.ndarray:
    """The colour of the brighter pixels, which on a card are its paper."""
    pixels = bgr.astype(np.float32).reshape(-1, 3)
    order = (pixels @ _ONES).argsort()
    brighter = pixels.take(order[len(order) * 6 // 10 : len(order) * 9 // 10], axis=0)
    return np.maximum(np.add.reduce(brighter) / len(brighter), 8)


def symbol_to_window(centre: np.ndarray, diameter: float, angle: float = 0) -> np.ndarray:
    """From a symbol's patch to the card window in which the symbol has that enclosing circle."""
    step = diameter / (SYMBOL_FILL * SYMBOL_SIDE)
    cos, sin, half = step * math.cos(angle), step * math.sin(angle), (SYMBOL_SIDE - 1) / 2
    return np.array(
        [(cos, -sin, centre[0] - half * (cos - sin)), (sin, cos, centre[1] - half * (sin + cos)), (0, 0, 1)]
    )


def symbol_patch(image: Picture, quad: np.ndarray, to_window: np.ndarray) -> np.ndarray:
    shrink = card_length(quad) / 77 * float(np.linalg.norm(to_window[:2, 0]))
    return sample(image, window_to_image(quad) @ to_window, (SYMBOL_SIDE, SYMBOL_SIDE), shrink)


def symbol_planes(patch: np.ndarray) -> np.ndarray:
    """A symbol's patch, with the paper right beside the symbol at 1."""
    return planes(patch, paper_among(patch.reshape(-1, 3).take(_BESIDE, axis=0)))


def brightest(image: np.ndarray) -> float:
    """The level of the nearly brightest pixels, by which the finder's input is divided."""
    levels = np.maximum.reduce(image[::3, ::3].reshape(-1, 3).T.copy())
    rank = int(len(levels) * 0.985)
    return max(16.0, float(np.partition(levels, rank)[rank]))


def with_past(image: np.ndarray, before: np.ndarray | None, white: np.ndarray | float) -> np.ndarray:
    """The planes of a picture and of the same place earlier. With no earlier picture, nothing has changed."""
    both = np.array([*cv2.split(image), *cv2.split(image if before is None else before)], np.float32)
    both.reshape(2, 3, -1)[:] *= 1 / np.asarray(white, np.float32).reshape(-1, 1)
    return both


def planes(image: np.ndarray, white: np.ndarray | float) -> np.ndarray:
    """A BGR picture as a network takes it: (3, height, width), with `white` at 1."""
    return np.array(cv2.split(image), np.float32) * (1 / np.asarray(white, np.float32).reshape(-1, 1, 1))
