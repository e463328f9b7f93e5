"""Whether the picture is good enough to accuse anyone, and what to do if it is not."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import median

import cv2
import numpy as np

from referee.game.moves import Quad
from referee.messages import _
from referee.vision.symbols import Look

SMALLEST_CARD_PX = 44
STEEPEST_DEGREES = 76
LOWEST_FPS = 9
DIMMEST_PAPER = 32
"""These four limits come from the benchmark's `limits` table."""
_BLURRED_ABOVE = 0.045


@dataclass(frozen=True)
class TableView:
    """The face-up piles in sight, a card's length (0 with none), and advice on aiming if any is needed."""

    quads: list[Quad] = field(default_factory=list)
    card_px: float = 0.0
    advice: list[str] = field(default_factory=list)


def as_quad(quad: np.ndarray) -> Quad:
    return tuple((round(x, 1), round(y, 1)) for x, y in quad.tolist())


@lru_cache(maxsize=16)
def tilt_degrees(look: Look) -> float:
    across, along = (
        (look.quad[[1, 2]] - look.quad[[0, 3]]).mean(axis=0),
        (look.quad[[3, 2]] - look.quad[[0, 1]]).mean(axis=0),
    )
    longer, shorter = np.linalg.svd(np.stack([across / 57, along / 89]), compute_uv=False)
    return float(np.degrees(np.arccos(shorter / longer)))


@lru_cache(maxsize=16)
def _edge_width(look: Look) -> float:
    """How far a symbol's edge is smeared, in card lengths: its contrast over its steepest slope."""
    plane = look.card.window[..., int(look.ink_bgr.argmin())].astype(np.float32)
    edge = cv2.dilate((look.card.ink > 0.5).view(np.uint8), np.ones((5, 5), np.uint8)) > 0
    slope = np.hypot(*np.gradient(plane))[edge]
    return float(np.ptp(np.percentile(plane[edge], (5, 95))) / max(1.0, np.percentile(slope, 95))) / 77 / 1.6


def faults(looks: Sequence[Look], fps: float | None) -> list[str]:
    """What puts these cards beyond the limits, as advice."""
    found = list(_picture_faults(tuple(looks)))
    if fps is not None and fps < LOWEST_FPS:
        found.append(
            _("The camera gives only {fps:.0f} pictures a second. More light or a smaller picture may help.", fps=fps)
        )
    return found


@lru_cache(maxsize=1)  # A live table asks about the same cards at every frame.
def _picture_faults(looks: tuple[Look, ...]) -> tuple[str, ...]:
    found = []
    if median([look.card.card_px for look in looks]) < SMALLEST_CARD_PX:
        found.append(_("The cards are too small in the picture. Move the camera closer."))
    if median([tilt_degrees(look) for look in looks]) > STEEPEST_DEGREES:
        found.append(_("The camera looks too flatly across the table. Raise it and aim it down."))
    if median([look.card.paper_bgr.max() for look in looks]) < DIMMEST_PAPER:
        found.append(_("The table is too dark. Switch on another lamp."))
    elif median([_edge_width(look) for look in looks]) > _BLURRED_ABOVE:
        found.append(_("The cards are out of focus. Clean the lens or move the camera back a little."))
    return tuple(found)
