"""HDR pictures (HLG or PQ, in BT.2020) as an ordinary screen would show them.

Left as they are, white is grey and every ink is washed out (opencv#24185).
"""

from functools import cache

import cv2
import numpy as np

HLG, PQ = 18, 16
"""Transfer functions, as numbered by ITU-T H.273."""

_WHITE_NITS = 203
"""Where ITU-R BT.2408 puts a sheet of paper."""
_KNEE = 0.75
"""Light above this share of white is eased towards white, so that a brightly lit card keeps its detail."""
_GAMMA = 2.4
_BT2020_TO_BT709_BGR = np.array(
    [[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]], np.float32
)
_STRIP_ROWS = 32
"""Few enough that the floating-point copies stay in the processor's cache."""
_ROOT_TO_SIGNAL = np.round(255 * np.linspace(0, 1, 256) ** (2 / _GAMMA)).astype(np.uint8)


def to_sdr(bgr: np.ndarray, transfer: int) -> np.ndarray:
    """`bgr` is the (height, width, 3) uint8 HDR signal. The result is BT.709, of the same shape."""
    light, result = _light(transfer), np.empty(bgr.shape, np.uint8)
    for top in range(0, len(bgr), _STRIP_ROWS):
        rows = slice(top, top + _STRIP_ROWS)
        linear = cv2.transform(cv2.LUT(bgr[rows], light), _BT2020_TO_BT709_BGR)
        cv2.threshold(linear, 0, 0, cv2.THRESH_TOZERO, linear)
        cv2.LUT(cv2.convertScaleAbs(cv2.sqrt(linear, linear), alpha=255), _ROOT_TO_SIGNAL, result[rows])
    return result


@cache
def _light(transfer: int) -> np.ndarray:
    """For each 8-bit signal, the light on a scale where paper is about 1. The curves are those of ITU-R BT.2100."""
    signal = np.linspace(0, 1, 256)
    if transfer == HLG:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    else:
        power = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
    light = nits / _WHITE_NITS
    excess = np.maximum(light - _KNEE, 0) / (1 - _KNEE)
    return (np.minimum(light, _KNEE) + (1 - _KNEE) * np.tanh(excess)).astype(np.float32)
