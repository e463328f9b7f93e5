"""Collects the cards that lie plainly in photographs, or in a video as it goes by."""

from collections.abc import Hashable

import numpy as np

from calibration.specimens import Specimen, specimen
from referee.detection import templates
from referee.video.frame import Frame
from referee.vision import inks, search
from referee.vision.symbols import Look

_STEP_S = 0.15
_SPREAD_STEP_S = 1.0
_MOST_PILES = 4
"""More cards than this are a spread, which needs the thorough search and changes slowly."""
_REMEMBERED = 40


def _is_plain(look: Look) -> bool:
    card = look.card
    return card.is_card > 0.8 and card.hidden < 0.1 and card.touched < 0.5 and look.counts.max() > 0.7


def in_picture(bgr: np.ndarray, scene: Hashable) -> list[Specimen]:
    small = search.working_copy(bgr)[0]
    looks = sorted(filter(_is_plain, search.in_photograph(small)), key=lambda look: look.card.centre_px @ (1, 4))
    return [card for look in looks if (card := specimen(small, look, scene))]


def _same(look: Look, other: Look, within_cards: float) -> bool:
    labs = inks.to_lab(np.array([look.ink_bgr, other.ink_bgr]))
    near = np.linalg.norm(look.card.centre_px - other.card.centre_px) < within_cards * look.card.card_px
    return bool(near and look.count == other.count and look.shape @ other.shape > 0.8 and inks.distance(*labs) < 2.5)


class Collector:
    """Takes a card once it has been seen twice running, and only once for as long as it stays where it is."""

    def __init__(self, source: str) -> None:
        self.cards: list[Specimen] = []
        self._source, self._due_s = source, 0.0
        self._last: list[Look] = []
        self._taken: list[Look] = []
        self._settled: np.ndarray | None = None

    def feed(self, frame: Frame) -> None:
        if frame.t < self._due_s:
            return
        bgr, self._due_s = search.working_copy(frame.bgr)[0], frame.t + _STEP_S
        pattern = templates.overview(bgr)
        if self._settled is not None and templates.change(pattern, self._settled) < templates.UNCHANGED:
            return
        looks = [look for look in search.in_video(bgr) if _is_plain(look)]
        if len(looks) > _MOST_PILES:
            looks, self._due_s = list(filter(_is_plain, search.in_photograph(bgr))), frame.t + _SPREAD_STEP_S
        new = [look for look in looks if not any(_same(look, old, 0.5) for old in self._taken)]
        steady = [look for look in new if look.card.moving < 0.5 and any(_same(look, old, 0.4) for old in self._last)]
        self.cards += filter(None, (specimen(bgr, look, (self._source, frame.t)) for look in steady))
        self._taken = (self._taken + steady)[-max(_REMEMBERED, len(looks)) :]
        self._last, self._settled = looks, pattern if len(steady) == len(new) else None
