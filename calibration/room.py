"""Measures a room from the cards that lie in it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration.blanks import pale_cards
from calibration.burst import Burst
from calibration.gauges import CARD_MM, CLIPPED_LEVEL, Gauge, Symbol, gauge
from referee.vision import crops, search
from referee.vision.symbols import Look

_SAME_TINGE = np.cos(np.radians(7))
_NEUTRAL = np.cos(np.radians(9))
_BROAD_MM = 9
_PALEST_INK = 0.2
"""The depth of the classic edition's gray."""


@dataclass(frozen=True)
class Room:
    """Every figure but the burst's own needs at least one card."""

    burst: Burst
    cards: list[Gauge]

    def typical(self, figure: str) -> float:
        return float(np.median([getattr(card, figure) for card in self.cards]))

    @property
    def paper_bgr(self) -> np.ndarray:
        return np.median([card.paper_bgr for card in self.cards], axis=0)

    @property
    def card_px(self) -> float:
        """In the source's own pixels."""
        return self.typical("card_px") * self.burst.shrink

    @property
    def blur_mm(self) -> float:
        return float(np.median([card.blur_px / card.card_px for card in self.cards])) * CARD_MM

    @property
    def noise(self) -> float:
        """As a share of the paper's level."""
        return float(np.median([card.noise / card.paper for card in self.cards]))

    @property
    def clipped(self) -> float:
        return float(np.mean([card.clipped for card in self.cards]))

    @property
    def brightest(self) -> float:
        return max(card.brightest for card in self.cards)

    @property
    def evenness(self) -> float:
        """The dimmest paper's level over the brightest's."""
        return min(card.dimmest for card in self.cards) / max(1.0, self.brightest)

    @cached_property
    def veils(self) -> list[float]:
        """For each card, the share of its ink's depth that is washed out where that is worst.

        Glare adds light to ink and paper alike, so only a symbol on paper that is not in shade can have a veil.
        """
        if not self.cards:
            return []
        lit, everywhere = 0.95 * self.typical("paper"), [symbol for card in self.cards for symbol in card.symbols]
        return [
            max((_veil(symbol, card, everywhere) for symbol in card.symbols if symbol.paper >= lit), default=0.0)
            for card in self.cards
        ]


def _veil(symbol: Symbol, card: Gauge, everywhere: list[Symbol]) -> float:
    """Against the same ink where the paper is less bright: on its own card, or of its tinge on another.

    Gray and black have one tinge, so they are not compared across cards. Nor is a thin symbol with a broader one.
    """
    is_broad = symbol.width_mm >= _BROAD_MM
    alike = [
        other
        for other in everywhere * is_colored(symbol)
        if other.tinge @ symbol.tinge > _SAME_TINGE and (is_broad or other.width_mm <= symbol.width_mm)
    ]
    duller = symbol.paper if symbol.paper > 0.98 * CLIPPED_LEVEL else 0.98 * symbol.paper
    depths = [other.depth for other in (*card.symbols, *alike) if other.paper <= duller]
    deepest = max([*depths, _PALEST_INK * is_broad])
    return float(np.clip(1 - symbol.depth / deepest, 0, 1)) if deepest >= _PALEST_INK else 0.0


def is_colored(symbol: Symbol) -> bool:
    return bool(symbol.tinge.sum() / np.sqrt(3) < _NEUTRAL)


def measure(burst: Burst, find: Callable[[np.ndarray], list[Look]] = search.in_photograph) -> Room:
    looks = _of_one_size([look for look in find(burst.bgr) if _is_plain(look, burst.bgr)])
    quads = pale_cards(burst.bgr)
    unread = [quad for quad in quads if all(search.overlap(quad, look.quad) < 0.3 for look in looks)]
    if looks:
        read_px = np.median([look.card.card_px for look in looks])
        alike = [quad for quad in unread if 0.7 < crops.card_length(quad) / read_px < 1.4]
        # A few readings among many rectangles of another size are not cards: a block of tiny cards can pass for one.
        looks, unread = ([], quads) if len(quads) >= 3 * (len(looks) + len(alike)) else (looks, alike)
    elif len(unread) < 2:
        unread = []
    cards = [gauge(burst.bgr, look.quad, look) for look in looks] + [gauge(burst.bgr, quad) for quad in unread]
    return Room(burst, cards)


def _is_plain(look: Look, bgr: np.ndarray) -> bool:
    x, y = look.card.centre_px
    return look.card.hidden < 0.15 and 0 < x < bgr.shape[1] and 0 < y < bgr.shape[0]


def _of_one_size(looks: list[Look]) -> list[Look]:
    typical_px = np.median([look.card.card_px for look in looks] or [1])
    return [look for look in looks if 0.55 < look.card.card_px / typical_px < 1.8]
