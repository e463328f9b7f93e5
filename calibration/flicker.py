"""Measures a lamp's flicker, which a camera shows as rolling bands or as a pulse of the whole picture."""

from collections.abc import Sequence

import cv2
import numpy as np

_SIDE = 120
_LEAST_FRAMES = 8
_BLACK = 6
"""Added to every level, so that the noise of black does not count as a great change."""


def thumbnail(bgr: np.ndarray) -> np.ndarray:
    gray = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    return cv2.resize(gray, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.float32) + _BLACK


def depth(thumbnails: Sequence[np.ndarray], reference: np.ndarray) -> float | None:
    """How far the light swings either way, as a share of it. None when the frames are too few to tell."""
    if len(thumbnails) < _LEAST_FRAMES:
        return None
    levels = np.log([cv2.GaussianBlur(_steadied(one, reference), (0, 0), 1) for one in thumbnails])
    change = levels - np.median(levels, axis=0)
    # Bands follow the sensor's rows, which are the picture's columns when a phone is held upright.
    # A band spans the picture and an arm does not, so a line's change is only what most of it agrees on.
    rows, columns = (np.clip(0, *np.percentile(change, (25, 75), axis=axis)) for axis in (2, 1))
    whole = rows.mean(axis=1)
    bands = max(float(np.median(lines.std(axis=1))) for lines in (rows, columns))
    return float(np.sqrt(2) * np.hypot(bands, _pulse(whole)))


def _steadied(picture: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Undoes the sway of a camera held in the hand. Fine detail is compared, since bands move by themselves."""
    details = [np.log(one / cv2.GaussianBlur(one, (0, 0), 1.5)) for one in (reference, picture)]
    (x, y), agreement = cv2.phaseCorrelate(details[0], details[1])
    if not agreement > 0.1:
        return picture
    back = np.array([[1, 0, -x], [0, 1, -y]])
    moved, moved_detail = (
        cv2.warpAffine(one, back, (_SIDE, _SIDE), borderMode=cv2.BORDER_REPLICATE) for one in (picture, details[1])
    )
    # What moved may have been an arm, and not the camera.
    return (
        moved if np.median(np.abs(moved_detail - details[0])) < np.median(np.abs(details[1] - details[0])) else picture
    )


def _pulse(levels: np.ndarray) -> float:
    """The swing that goes both up and down. Exposure that settles, or a lamp switched on, goes one way only."""
    steps = np.diff(levels)
    up, down = steps[steps > 0].sum(), -steps[steps < 0].sum()
    spread = float(levels.std())
    return spread if min(up, down) > 1.5 * np.ptp(levels) else 0.0
