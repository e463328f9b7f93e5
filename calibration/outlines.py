"""Traces the outline of a card's symbol at the picture's full resolution."""

import cv2
import numpy as np

from referee.vision import crops
from referee.vision.symbols import Look, shapes_of

_ZOOM = 4
_SIDE = _ZOOM * crops.SYMBOL_SIDE
_TOLERANCE_PX = 0.7
_LEAST_AREA_PX = 0.03 * _SIDE**2


def trace(bgr: np.ndarray, look: Look) -> tuple[np.ndarray, np.ndarray] | None:
    """The outline, within -1..1, that is most like what the reader saw, and its shape vector."""
    outlines = [outline for place in look.places[:3] for outline in _candidates(bgr, look, _upright(place))]
    if not outlines:
        return None
    shapes = shapes_of(outlines)
    best = int(np.argmax(shapes @ look.shape))
    return outlines[best], shapes[best]


def _upright(place: np.ndarray) -> np.ndarray:
    """From a large, unturned patch to the card's window."""
    centre = crops.transform(place, np.full(2, (crops.SYMBOL_SIDE - 1) / 2))[0]
    diameter = float(np.linalg.norm(place[:2, 0])) * crops.SYMBOL_FILL * crops.SYMBOL_SIDE
    return crops.symbol_to_window(centre, diameter) @ crops.scaling(1 / _ZOOM)


def _candidates(bgr: np.ndarray, look: Look, to_window: np.ndarray) -> list[np.ndarray]:
    """The pixels give the sharp edge. The inspector's coarse mask says which of them belong to this symbol."""
    card = look.card
    shrink = card.card_px / 77 * float(np.linalg.norm(to_window[:2, 0]))
    patch = crops.sample(bgr, crops.window_to_image(card.cut_quad) @ to_window, (_SIDE, _SIDE), shrink)
    coarse = _largest(crops.sample(card.ink.astype(np.float32), to_window, (_SIDE, _SIDE), 1) > 0.5)
    if coarse is None:
        return []
    region = cv2.fillPoly(np.zeros((_SIDE, _SIDE), np.uint8), [coarse], 1)
    near = cv2.dilate(region, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (19, 19))) > 0
    paper = np.percentile(patch[~near], 70, axis=0) if (~near).sum() > 50 else card.paper_bgr
    depth = np.maximum(0, 1 - cv2.GaussianBlur(patch.astype(np.float32), (0, 0), 1.2) / np.maximum(paper, 1))
    depth = np.linalg.norm(depth, axis=2)
    full = np.percentile(depth[region > 0], 85)
    edges = [_largest(near & (depth > share * full)) for share in (0.5, 0.35, 0.2)]
    # A hollow or shaded symbol can come apart at the usual level.
    whole = [edge for edge in edges if edge is not None and cv2.contourArea(edge) > 0.7 * cv2.contourArea(coarse)]
    # The window was cut before the card's corners were last improved.
    to_card = np.linalg.inv(crops.window_to_image(card.quad)) @ crops.window_to_image(card.cut_quad) @ to_window
    return [outline for edge in whole[:1] or [coarse] if len(outline := _polygon(edge, to_card)) >= 3]


def _largest(mask: np.ndarray) -> np.ndarray | None:
    contours = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    best = max(contours, key=cv2.contourArea, default=None)
    return best if best is not None and cv2.contourArea(best) > _LEAST_AREA_PX else None


def _polygon(contour: np.ndarray, to_card: np.ndarray) -> np.ndarray:
    points = contour.reshape(-1, 2).astype(np.float32)
    smooth = np.mean([np.roll(points, step, axis=0) for step in range(-2, 3)], axis=0)
    corners = crops.transform(to_card, cv2.approxPolyDP(smooth, _TOLERANCE_PX, True))
    low, high = corners.min(axis=0), corners.max(axis=0)
    return (corners - (low + high) / 2) / ((high - low).max() / 2)
