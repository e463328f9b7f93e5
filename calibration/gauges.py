"""What the light and the camera do to one card."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.vision import crops
from referee.vision.quality import CLIPPED_LEVEL, FACE
from referee.vision.symbols import Look

CARD_MM = 89
LUMA = np.array([0.114, 0.587, 0.299])
_FINEST_CARD_PX = 220


@dataclass(frozen=True)
class Symbol:
    """`depth` is the share of the paper's light that the ink takes away, at its strongest; glare gives some back.

    `tinge` is the direction in BGR of what it takes, which glare leaves alone. `paper` is the level right beside it.
    `width_mm` is across its thickest part: any blur makes a thin symbol pale.
    """

    depth: float
    tinge: np.ndarray
    paper: float
    width_mm: float


@dataclass(frozen=True)
class Gauge:
    """`look` is None for a card that was found but not read. `clipped` is a share, and `noise` in levels."""

    quad: np.ndarray
    look: Look | None
    paper_bgr: np.ndarray
    dimmest: float
    brightest: float
    clipped: float
    noise: float
    blur_px: float
    symbols: tuple[Symbol, ...]

    @property
    def paper(self) -> float:
        return float(self.paper_bgr @ LUMA)

    @property
    def card_px(self) -> float:
        return crops.card_length(self.quad)

    @property
    def tilt_degrees(self) -> float:
        axes = np.array([(-1, 1, 1, -1), (-1, -1, 1, 1)]) @ self.quad / np.array([[57], [CARD_MM]])
        longer, shorter = np.linalg.svd(axes, compute_uv=False)
        return float(np.degrees(np.arccos(shorter / longer)))


def gauge(bgr: np.ndarray, quad: np.ndarray, look: Look | None = None) -> Gauge:
    window = look.card.window if look else crops.card_window(bgr, quad)
    paper_bgr, levels = crops.paper_of(window), window @ LUMA
    bare = np.zeros(levels.shape, bool)
    bare[FACE] = True
    if look:
        bare &= cv2.dilate((look.card.ink > 0.3).astype(np.uint8), np.ones((5, 5), np.uint8)) == 0
    if not look or bare.sum() < 100:
        bare[FACE] = levels[FACE] >= np.median(levels[FACE])
    parts = [
        np.percentile(part[mask], 75)
        for rows, masks in zip(np.array_split(levels[FACE], 3), np.array_split(bare[FACE], 3), strict=True)
        for part, mask in zip(np.hsplit(rows, 2), np.hsplit(masks, 2), strict=True)
        if mask.sum() > 15
    ]
    clipped = float(np.mean(np.median(window[bare], axis=1) >= CLIPPED_LEVEL))
    symbols = _symbols(window, look.card.ink, bare) if look else ()
    noise, blur_px = _grain_and_blur(bgr, quad)
    return Gauge(quad, look, paper_bgr, float(min(parts)), float(max(parts)), clipped, noise, blur_px, symbols)


def _symbols(window: np.ndarray, ink: np.ndarray, bare: np.ndarray) -> tuple[Symbol, ...]:
    total, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 0.5).astype(np.uint8), connectivity=4)
    areas, symbols = stats[:, cv2.CC_STAT_AREA], []
    for label in (label for label in range(1, total) if areas[label] >= max(12, 0.4 * areas[1:].max())):
        inside = labels == label
        beside = bare & (cv2.dilate(inside.astype(np.uint8), np.ones((13, 13), np.uint8)) > 0)
        if beside.sum() >= 10:
            paper = np.maximum(np.median(window[beside], axis=0), 1)
            taken = 1 - window[inside] / paper
            tinge = taken.mean(axis=0)
            depth = float(np.percentile(taken[:, tinge.argmax()], 75))
            width_px = 2 * float(cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, 5).max()) - 1
            tinge /= max(1e-6, float(np.linalg.norm(tinge)))
            symbols.append(Symbol(depth, tinge, float(paper @ LUMA), width_px * CARD_MM / 77))
    return tuple(symbols)


def _grain_and_blur(bgr: np.ndarray, quad: np.ndarray) -> tuple[float, float]:
    card_px = crops.card_length(quad)
    left, top = np.maximum(quad.min(axis=0) - 0.1 * card_px, 0).astype(int)
    right, bottom = np.maximum(quad.max(axis=0) + 0.1 * card_px + 1, (left + 1, top + 1)).astype(int)
    gray = (bgr[top:bottom, left:right] @ LUMA).astype(np.float32)
    if min(gray.shape) < 8:
        return 0.0, 0.0
    shrink = max(1.0, card_px / _FINEST_CARD_PX)
    gray = cv2.resize(gray, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    corners = (quad - (left, top)) / shrink

    def within(scale: float) -> np.ndarray:
        outline = corners.mean(axis=0) + (corners - corners.mean(axis=0)) * scale
        return cv2.fillPoly(np.zeros(gray.shape, np.uint8), [outline.round().astype(np.int32)], 1) > 0

    face = within(0.85)
    if not face.any():
        return 0.0, 0.0
    slope = _slope(gray, 2.0)[face]
    grain = np.abs(gray - cv2.GaussianBlur(gray, (0, 0), 2.0))[face][slope <= np.percentile(slope, 30)]
    return 1.48 * float(np.median(grain)), shrink * edge_blur(gray, within(1.1), card_px / shrink / CARD_MM)


def _slope(gray: np.ndarray, sigma: float) -> np.ndarray:
    return np.hypot(*np.gradient(cv2.GaussianBlur(gray, (0, 0), sigma)))


def edge_blur(gray: np.ndarray, where: np.ndarray, step_px: float) -> float:
    """The sigma of the blur on the strong edges, in pixels.

    An edge's steepest slope goes as one over its blur. So blurring it again by two known amounts gives its own blur,
    whatever its contrast: a dark picture does not seem blurred.
    """
    fine, coarse = 0.8, 0.8 + max(0.8, 0.6 * step_px)
    steep, gentle = _slope(gray, fine), _slope(gray, coarse)
    crest = gentle >= 0.9 * cv2.dilate(gentle, np.ones((3, 3), np.uint8))
    edges = where & crest & (gentle > 0.4 * np.percentile(gentle[where], 99)) & (gentle > 1e-3)
    if not edges.any():
        return 0.0
    # The crisper edges speak for the lens. A shadow or a shaded border is soft by itself.
    ratio = max(1.005, float(np.percentile(steep[edges] / gentle[edges], 70))) ** 2
    # Taking a slope between neighbours is itself a blur, with a variance of a third.
    return float(np.sqrt(max(0.0, (coarse**2 - ratio * fine**2) / (ratio - 1) - 1 / 3)))
