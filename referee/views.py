"""A picture that is another one moved, and is drawn only where it is looked at.

Redrawing a whole frame to undo a camera's sway costs more than following its piles, and blurs it.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np


@dataclass(frozen=True, eq=False)
class View:
    """`to_source` is the 3 x 3 affine matrix from its own pixels to those of `source`. `shape` is as an array's."""

    source: np.ndarray
    to_source: np.ndarray
    shape: tuple[int, ...]

    @property
    def scale(self) -> float:
        """Pixels of the source to one of its own."""
        (a, b), (c, d) = self.to_source[:2, :2].tolist()
        return math.sqrt(abs(a * d - b * c))


Picture = np.ndarray | View


def moved(picture: Picture, to_picture: np.ndarray, size_px: tuple[int, int]) -> View:
    """Nothing is drawn yet."""
    shape = (size_px[1], size_px[0], *picture.shape[2:])
    if isinstance(picture, View):
        return View(picture.source, picture.to_source @ to_picture, shape)
    return View(picture, to_picture, shape)


def drawn(picture: Picture, interpolation: int = cv2.INTER_LINEAR) -> np.ndarray:
    """What lies beyond the source is filled with its edge."""
    if not isinstance(picture, View):
        return picture
    flags, (height, width) = interpolation | cv2.WARP_INVERSE_MAP, picture.shape[:2]
    return cv2.warpAffine(picture.source, picture.to_source[:2], (width, height), None, flags, cv2.BORDER_REPLICATE)


def part(picture: Picture, left: int, top: int, right: int, bottom: int) -> Picture:
    """As slicing an array, with no bound below zero."""
    if not isinstance(picture, View):
        return picture[top:bottom, left:right]
    size_px = max(0, min(right, picture.shape[1]) - left), max(0, min(bottom, picture.shape[0]) - top)
    return moved(picture, np.array([(1, 0, left), (0, 1, top), (0, 0, 1.0)]), size_px)


def resized(picture: Picture, size_px: tuple[int, int], interpolation: int = cv2.INTER_LINEAR) -> np.ndarray:
    """With no averaging. A view is always interpolated, or its outlines would shimmer as the camera sways."""
    if not isinstance(picture, View):
        return cv2.resize(picture, size_px, interpolation=interpolation)
    across, down = picture.shape[1] / size_px[0], picture.shape[0] / size_px[1]
    centred = interpolation != cv2.INTER_NEAREST
    to_picture = np.array([(across, 0, centred * (across - 1) / 2), (0, down, centred * (down - 1) / 2), (0, 0, 1)])
    return drawn(moved(picture, to_picture, size_px))


def kept_near(picture: Picture, middle_px: np.ndarray, reach_px: float) -> View:
    """The same picture, which holds a copy of only the pixels near a place."""
    view = moved(picture, np.eye(3), (picture.shape[1], picture.shape[0]))
    middle, reach = view.to_source[:2] @ (*middle_px, 1), reach_px * view.scale
    size = np.array(view.source.shape[1::-1])
    left, top = np.clip(middle - reach, 0, size - 1).astype(int).tolist()
    right, bottom = np.clip(middle + reach, (left + 1, top + 1), size).astype(int).tolist()
    to_copy = np.array([(1, 0, -left), (0, 1, -top), (0, 0, 1)])
    return View(view.source[top:bottom, left:right].copy(), to_copy @ view.to_source, view.shape)
