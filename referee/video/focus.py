"""Measures how blurred the sharpest edges around the piles are.

Blurring a picture again flattens a sharp edge much more than a soft one, whatever its contrast.
"""

import math

import cv2
import numpy as np

from referee.views import Picture, part, resized

_CARD_PX = 64
_MARGIN = 0.25
_AGAIN_PX = 1.5
_OWN_PX = 0.8
"""The blur that shrinking the picture and taking its slopes add."""
_MOST = 0.2


def blur(bgr: Picture, corners_px: np.ndarray, card_px: float) -> float:
    """Its standard deviation in card lengths, around those points. A place with no edge at all gives 0."""
    left, top = np.maximum(0, corners_px.min(axis=0) - _MARGIN * card_px).astype(int).tolist()
    right, bottom = np.maximum(0, corners_px.max(axis=0) + _MARGIN * card_px).astype(int).tolist()
    patch, scale = part(bgr, left, top, right, bottom), _CARD_PX / card_px
    if min(patch.shape[:2]) * scale < _CARD_PX / 2:
        return 0.0
    small = resized(patch, (round(patch.shape[1] * scale), round(patch.shape[0] * scale)))
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY).astype(np.float32)
    steepest, softened = _steepest(grey), _steepest(cv2.GaussianBlur(grey, (0, 0), _AGAIN_PX))
    if softened < _CARD_PX / 4:
        return 0.0
    variance = _AGAIN_PX**2 / max((steepest / softened) ** 2 - 1, np.finfo(float).eps) - _OWN_PX**2
    return min(_MOST, math.sqrt(max(0.0, variance)) / _CARD_PX)


def _steepest(grey: np.ndarray) -> float:
    return float(cv2.magnitude(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1)).max())
