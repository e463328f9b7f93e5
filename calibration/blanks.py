"""Finds cards as pale rectangles with marks on them, for pictures too dark, blurred or small to be read."""

import cv2
import numpy as np

from referee.vision import crops, pale, search

_LEAST_AREA_PX = 90


def pale_cards(bgr: np.ndarray) -> list[np.ndarray]:
    """A quad for each card that lies by itself on a darker table."""
    paleness, to_image = pale.paleness_of(bgr)
    quads: list[np.ndarray] = []
    for contour in pale.patches(paleness):
        quad = _card(contour, paleness)
        if quad is not None and all(search.overlap(quad, other) < 0.3 for other in quads):
            quads.append(quad)
    typical_px = np.median([crops.card_length(quad) for quad in quads] or [1])
    alike = [quad for quad in quads if 0.65 < crops.card_length(quad) / typical_px < 1.5]
    return [crops.transform(to_image, quad) for quad in alike]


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
