"""Finds cards as pale rectangles with marks on them, for pictures too dark, blurred or small to be read."""

import cv2
import numpy as np

from referee.vision import crops, search

_SIDE = 960
_LEAST_AREA_PX = 90
_LEVELS = (0.9, 0.78, 0.64, 0.5, 0.36, 0.24)
"""Shares of the picture's white at which paper is parted from the table. Shade needs the low ones."""


def pale_cards(bgr: np.ndarray) -> list[np.ndarray]:
    """A quad for each card that lies by itself on a darker table."""
    shrink = max(1.0, max(bgr.shape[:2]) / _SIDE)
    size = [max(1, round(length / shrink)) for length in bgr.shape[1::-1]]
    small = cv2.GaussianBlur(cv2.resize(bgr, size, interpolation=cv2.INTER_AREA).astype(np.float32), (0, 0), 0.8)
    white = np.maximum(np.percentile(small[::2, ::2].reshape(-1, 3), 99.7, axis=0), 1)
    paleness = (small / white).min(axis=2)
    quads: list[np.ndarray] = []
    for level in sorted(_LEVELS, key=lambda level: abs(level - 0.7)):
        mask = (paleness > level).astype(np.uint8)
        for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            quad = _card(contour, paleness)
            if quad is not None and all(search.overlap(quad, other) < 0.3 for other in quads):
                quads.append(quad)
    typical_px = np.median([crops.card_length(quad) for quad in quads] or [1])
    alike = [quad for quad in quads if 0.65 < crops.card_length(quad) / typical_px < 1.5]
    return [crops.transform(crops.scaling(shrink), quad) for quad in alike]


def _card(contour: np.ndarray, paleness: np.ndarray) -> np.ndarray | None:
    if (area := cv2.contourArea(contour)) < _LEAST_AREA_PX or area > paleness.size / 3:
        return None
    quad = cv2.boxPoints(cv2.minAreaRect(contour))
    across, along = np.linalg.norm(quad[1:3] - quad[:2], axis=1)
    if area < 0.82 * across * along or not 1.05 < max(across, along) / min(across, along) < 2.2:
        return None
    quad = np.roll(quad, int(across > along), axis=0)
    window = crops.card_window(paleness, quad)
    face, paper = window[22:82, 18:54], np.percentile(window[16:88, 14:58], 75)
    margin = np.concatenate([window[19:85, [16, 55]].ravel(), window[[18, 85], 17:55].ravel()])
    table = np.concatenate([window[:, [3, 68]].ravel(), window[[4, 99]].ravel()])
    marked = 0.02 < np.mean(face < 0.85 * paper) < 0.8
    return quad if marked and np.median(margin) > 0.85 * paper > np.percentile(table, 30) else None
