"""How far apart two inks are. An ink is BGR with the paper beside it at 1."""

import cv2
import numpy as np

PAPER_LEVEL = 236
MAYBE_ONE = 4.5
"""The furthest apart that glare or shade puts two cards of one ink, but for one pair in a hundred."""


def to_lab(inks_bgr: np.ndarray) -> np.ndarray:
    """(n, 3) CIELAB, as the inks would look on white paper in daylight."""
    printed = np.clip(np.asarray(inks_bgr, np.float32).reshape(1, -1, 3) * (PAPER_LEVEL / 255), 0, 1)
    return cv2.cvtColor(printed, cv2.COLOR_BGR2Lab)[0]


def distance(lab: np.ndarray, others_lab: np.ndarray) -> np.ndarray:
    """In units of what light and printing do to one ink: under 1.5 is the same ink, and over 3 is another.

    Glare and exposure change lightness and strength far more than hue, so hue counts most.
    """
    chroma, other_chroma = np.hypot(lab[..., 1], lab[..., 2]), np.hypot(others_lab[..., 1], others_lab[..., 2])
    difference, mean = others_lab - lab, (chroma + other_chroma) / 2
    hue_squared = np.maximum(0, difference[..., 1] ** 2 + difference[..., 2] ** 2 - (chroma - other_chroma) ** 2)
    strength = (chroma - other_chroma) / (3.5 + 0.12 * mean)
    return np.sqrt((difference[..., 0] / 8) ** 2 + strength**2 + hue_squared / (3 + 0.07 * mean) ** 2)


def to_hex(ink_bgr: np.ndarray) -> str:
    return "#" + bytes(np.clip(np.round(ink_bgr[::-1] * PAPER_LEVEL), 0, 255).astype(np.uint8)).hex()


def from_hex(text: str) -> np.ndarray:
    if len(text) != 7 or text[0] != "#":
        raise ValueError(f"{text!r} is not a colour such as #d2423d")
    return np.array(list(bytes.fromhex(text[1:]))[::-1]) / PAPER_LEVEL
