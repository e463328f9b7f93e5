"""A symbol's form as it stands on its card. The describer is blind to rotation, so to it a square is a diamond.

A silhouette is a (rings, spokes) array of how much ink there is round the symbol's middle, scaled to its area.
"""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from referee.vision import crops
from referee.vision.symbols import Look

_SPOKES = 48
_RADII = np.linspace(0.15, 1.95, 13)
"""In radii of a disc of the symbol's area."""
_ANGLES = np.arange(_SPOKES) * 2 * np.pi / _SPOKES
_GRID = (_RADII[:, None, None] * np.stack([np.sin(_ANGLES), -np.cos(_ANGLES)], axis=1)).astype(np.float32)
_WEIGHTS = (_RADII * 2 * (_RADII[1] - _RADII[0]) / _SPOKES).astype(np.float32)[:, None]
"""The share of the symbol's area that each sample stands for."""
_UPRIGHT = np.flatnonzero((np.arange(_SPOKES) + 2) % (_SPOKES // 4) <= 4)
"""Turns within 15 degrees of a right angle. A card can lie either way up, and is sometimes read on its side."""
_PARSEVAL = np.array([1, *[2] * (_SPOKES // 2 - 1), 1]) / _SPOKES
_SIDE = 24
_DISC = cv2.circle(np.zeros((_SIDE, _SIDE), np.float32), (8 * _SIDE - 8,) * 2, 176, 1, -1, cv2.LINE_8, 4)
_measured: WeakKeyDictionary[Look, tuple[np.ndarray, float]] = WeakKeyDictionary()


def of_look(look: Look) -> tuple[np.ndarray, float]:
    """The mean of a few of its symbols, and how much more alike those would be if they were turned."""
    if look not in _measured:
        first, *others = (_polar(_cut(look.card.ink, place)) for place in look.places[:3])
        total, askew = first.copy(), 0.0
        for other, gaps in zip(others, _gaps(spectrum(first), spectrum(np.array([*others, first]))), strict=False):
            total += np.roll(other, gaps.argmin(), axis=1)
            askew += float(gaps[_UPRIGHT].min() - gaps.min()) / len(others)
        _measured[look] = total / (1 + len(others)), askew
    return _measured[look]


def of_outlines(outlines: Sequence[np.ndarray]) -> np.ndarray:
    """As the inspector marks a symbol: a little blurred, and with any hole filled."""
    drawn = []
    for outline in outlines:
        large = np.zeros((4 * _SIDE, 4 * _SIDE), np.uint8)
        cv2.fillPoly(large, [np.round((outline / np.abs(outline).max() * 1.6 + 2) * _SIDE).astype(np.int32)], 255)
        cv2.fillPoly(large, cv2.findContours(large, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], 255)
        small = cv2.resize(large.astype(np.float32) / 255, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
        drawn.append(_polar(cv2.GaussianBlur(small, (0, 0), 0.6)))
    return np.array(drawn)


def _cut(ink: np.ndarray, place: np.ndarray) -> np.ndarray:
    middle = place[:2] @ [(crops.SYMBOL_SIDE - 1) / 2, (crops.SYMBOL_SIDE - 1) / 2, 1]
    step = float(np.hypot(*place[:2, 0])) * crops.SYMBOL_SIDE * 0.92 / _SIDE
    to_window = np.column_stack([step * np.eye(2), middle - step * (_SIDE - 1) / 2])
    return cv2.warpAffine(ink, to_window, (_SIDE, _SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP) * _DISC


def _polar(ink: np.ndarray) -> np.ndarray:
    moments = cv2.moments(ink)
    area = max(moments["m00"], 1.0)
    middle = np.array([moments["m10"], moments["m01"]], np.float32) / area
    return cv2.remap(ink, _GRID * (area / np.pi) ** 0.5 + middle, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]


def spectrum(silhouettes: np.ndarray) -> np.ndarray:
    """The form in which silhouettes are compared, at every turn at once."""
    return np.fft.rfft(silhouettes * np.sqrt(_WEIGHTS))


def _gaps(one: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The squared difference as a share of the area, for each turn of each of the others."""
    powers = np.square(np.abs(others)).sum(axis=-2) + np.square(np.abs(one)).sum(axis=0)
    return np.maximum(0, (powers @ _PARSEVAL)[..., None] - 2 * np.fft.irfft((one * others.conj()).sum(axis=-2)))


def apart(one: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From one spectrum to each of the others: as they stand, and at the turn that fits best."""
    gaps = _gaps(one, others)
    return gaps[..., _UPRIGHT].min(axis=-1), gaps.min(axis=-1)


def outline(silhouettes: Sequence[np.ndarray]) -> np.ndarray:
    """A polygon within -1..1 round their mean, standing as the first does."""
    turns = _gaps(spectrum(silhouettes[0]), spectrum(np.array(silhouettes))).argmin(axis=1)
    mean = np.mean([np.roll(one, turn, axis=1) for one, turn in zip(silhouettes, turns, strict=True)], axis=0)
    ys, xs = np.mgrid[-2:2:160j, -2:2:160j].astype(np.float32)
    spokes = np.arctan2(xs, -ys) % (2 * np.pi) / (2 * np.pi) * _SPOKES
    rings = (np.hypot(xs, ys) - _RADII[0]) / (_RADII[1] - _RADII[0])
    padded = np.pad(np.hstack([mean, mean[:, :2]]), ((0, 1), (0, 0)))
    flat = cv2.remap(padded, spokes, rings.astype(np.float32), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    edges = cv2.findContours((flat >= flat.max() / 2).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    points = cv2.approxPolyDP(max(edges, key=cv2.contourArea), 1.2, True)[:, 0].astype(float)
    return (points - (points.min(axis=0) + points.max(axis=0)) / 2) / (np.ptp(points, axis=0).max() / 2)
