"""A card's outline as seven numbers that do not change when its corners are renumbered.

The half-axes of a card form a matrix S R: a symmetric stretch S after a turn R. The numbers are the logarithm of S
(three), and the turn doubled and quadrupled (two each). The quadrupled turn fixes the edges; the doubled one says
which of them are long, which a steep camera can make hard to tell.
"""

import math

import cv2
import numpy as np

from referee.vision.crops import FINDER_CARD_PX, card_length, centre_of

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)
_HALF_CARD_MM = np.array([28.5, 44.5])
_CORNERS_MM = _SQUARE * _HALF_CARD_MM
_UNIT = np.log(FINDER_CARD_PX * 0.4)
_NEAREST_CAMERA = 0.45
"""The most that a card shrinks by lying one length further along a table that is seen edge on."""
_TURNS = np.linspace(0, np.pi, 180, endpoint=False)
_WAVES = np.stack([np.cos(2 * _TURNS), np.sin(2 * _TURNS), np.cos(4 * _TURNS), np.sin(4 * _TURNS)], axis=1)


def encode(quad: np.ndarray) -> np.ndarray:
    axes = quad.T @ _SQUARE / 4
    if np.linalg.det(axes) < 0:
        axes[:, 0] *= -1
    left, lengths, right = np.linalg.svd(axes)
    stretch, turn = left * np.log(lengths) @ left.T, left @ right
    angle = np.arctan2(turn[1, 0], turn[0, 0])
    size, skew = (stretch[0, 0] + stretch[1, 1]) / 2 - _UNIT, (stretch[0, 0] - stretch[1, 1]) / 2
    waves = [np.cos(2 * angle), np.sin(2 * angle), np.cos(4 * angle), np.sin(4 * angle)]
    return np.array([3 * size, 3 * skew, 3 * stretch[0, 1], *waves])


def decode(centre: np.ndarray, code: np.ndarray) -> np.ndarray:
    size, skew, shear = (code[:3] / 3).tolist()
    spread = math.hypot(skew, shear) + 1e-9
    even, odd = math.cosh(spread), math.sinh(spread) / spread
    stretch = np.array([(even + odd * skew, odd * shear), (odd * shear, even - odd * skew)]) * math.exp(size + _UNIT)
    angle = _TURNS[(_WAVES @ code[3:]).argmax()]
    return centre + _SQUARE @ (stretch @ _rotation(angle)).T


def _rotation(angle: float) -> np.ndarray:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([(cos, -sin), (sin, cos)])


def foreshortening(quad: np.ndarray) -> np.ndarray:
    """The symmetric 2 x 2 matrix from millimetres of table to pixels, which is the same for any card lying there."""
    lengths, left, _ = cv2.SVDecomp(quad.T @ _SQUARE / 4 / _HALF_CARD_MM)  # NumPy's takes several times as long.
    return left * lengths.T @ left.T


def cards_apart(a_px: np.ndarray, b_px: np.ndarray, table: np.ndarray) -> float:
    """The distance between two places on a table of that `foreshortening`, in card lengths."""
    return math.hypot(*(cv2.invert(table)[1] @ (a_px - b_px)).tolist()) / (2 * _HALF_CARD_MM[1])


def discord(a: np.ndarray, b: np.ndarray) -> float:
    """How differently two cards are foreshortened, as a ratio. It is near 1 for neighbours on one table."""
    return _oblong(np.linalg.solve(foreshortening(a), foreshortening(b)))


def slanted_like(quad: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The outline with as much of the other's slant as perspective can explain.

    Lines that run away from a low, upright camera converge, so cards to its left and right lean towards each other.
    """
    own, theirs = (table @ table for table in map(foreshortening, (quad, other)))
    short, long = np.linalg.eigvalsh(own)
    aside_px, deep_px = centre_of(other)[0] - centre_of(quad)[0], 2 * _HALF_CARD_MM[1] * math.sqrt(own[1, 1])
    most = _NEAREST_CAMERA * math.sqrt(1 - short / long) * aside_px / deep_px
    slant = np.clip(theirs[0, 1] / theirs[1, 1] - own[0, 1] / own[1, 1], min(0, most), max(0, most))
    return quad + np.outer(quad[:, 1] - centre_of(quad)[1], (slant, 0))


def shortfall(quad: np.ndarray, other: np.ndarray) -> float:
    """How much smaller a card is than another on its table, beyond what lying further off explains, as a logarithm."""
    (short, long), axes = np.linalg.eigh(foreshortening(other))
    away = axes[:, 0] * (-1 if axes[1, 0] > 0 else 1)
    further = float((centre_of(quad) - centre_of(other)) @ away) / card_length(other)
    further = max(0, further) if away[1] < -0.5 else abs(further)  # Up the picture, unless the camera is on its side.
    receding = _NEAREST_CAMERA * math.sqrt(1 - (short / long) ** 2) * further
    return math.log(card_length(other) / card_length(quad)) - receding


def crosswise(quad: np.ndarray, table: np.ndarray | None) -> bool:
    """Whether an outline surely has its long and short sides confused.

    Without a table to go by, such a one looks like a card seen steeply from the side, where no upright camera stands.
    """
    as_is = foreshortening(quad)
    if table is None and as_is[0, 0] > as_is[1, 1]:
        return False
    unbend = np.eye(2) if table is None else cv2.invert(table)[1]
    return _oblong(unbend @ as_is) > 1.8 and _oblong(unbend @ foreshortening(np.roll(quad, 1, axis=0))) < 1.35


def _oblong(matrix: np.ndarray) -> float:
    (longer,), (shorter,) = cv2.SVDecomp(matrix)[0].tolist()
    return float(longer / shorter) if shorter else math.inf


def lay_flat(quad: np.ndarray, table: np.ndarray | None) -> np.ndarray:
    """The nearest outline that a real card can have on a table of that `foreshortening`, if it is known."""
    if table is None:
        return quad
    (a, b), (c, d) = (cv2.invert(table)[1] @ quad.T @ _CORNERS_MM).tolist()
    # The nearest turn to that matrix, which is mirrored if the corners go round the other way.
    turn = _rotation(math.atan2(c - b, a + d)) if a * d > b * c else _rotation(math.atan2(c + b, a - d)) * (1, -1)
    return centre_of(quad) + _CORNERS_MM @ (table @ turn).T
