"""Pale patches on a darker table. This finds no pile, but it needs no training and minds no symbol."""

from collections.abc import Iterator

import cv2
import numpy as np

from referee.vision import crops

_SIDE = 960
_LEVELS = (0.64, 0.78, 0.9, 0.5, 0.36, 0.24)
"""Shares of the picture's white at which paper is parted from the table. Shade needs the low ones."""


def paleness_of(bgr: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How near each pixel of a small copy is to the picture's white, and the matrix from that copy to the picture."""
    shrink = max(1.0, max(bgr.shape[:2]) / _SIDE)
    size = [max(1, round(length / shrink)) for length in bgr.shape[1::-1]]
    small = cv2.GaussianBlur(cv2.resize(bgr, size, interpolation=cv2.INTER_AREA).astype(np.float32), (0, 0), 0.8)
    white = np.maximum(np.percentile(small[::2, ::2].reshape(-1, 3), 99.7, axis=0), 1)
    return (small / white).min(axis=2), crops.scaling(shrink)


def patches(paleness: np.ndarray) -> Iterator[np.ndarray]:
    """Contours. One patch may come several times, from different levels."""
    for level in _LEVELS:
        yield from cv2.findContours((paleness > level).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def quads(bgr: np.ndarray, least_px: float) -> Iterator[np.ndarray]:
    """The patches that have four straight sides."""
    paleness, to_image = paleness_of(bgr)
    for contour in patches(paleness):
        if (area := cv2.contourArea(contour)) * to_image[0, 0] ** 2 < least_px**2 / 2:
            continue
        if len(hull := cv2.convexHull(contour)) < 4:
            continue
        quad = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
        if len(quad) == 4 and area > 0.85 * cv2.contourArea(quad):
            across, along = np.linalg.norm(quad[1:3] - quad[:2], axis=1)
            if max(across, along) < 3 * min(across, along):
                yield crops.transform(to_image, np.roll(quad, int(across > along), axis=0))
