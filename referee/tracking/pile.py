"""Watches one pile, and says when another card has come to rest on top of it."""

from dataclasses import dataclass, field

import numpy as np

from referee.game.cards import Belief
from referee.tracking import likeness
from referee.vision import finder
from referee.vision.inspector import inspect
from referee.vision.reader import MOST_HIDDEN, Reader
from referee.vision.symbols import Look, describe

_UNCHANGED = 0.09
_STILL = 0.02
"""The most that a card at rest seems to move between two frames, in card lengths."""
_SAME_PLACE = 0.12
_ON_THE_PILE = 0.75
_ENOUGH_LOOKS = 4
_GLIMPSES_S = 4.0


@dataclass
class Stay:
    """One card seen in one place for one frame or more. A card in the air makes a new stay in every frame."""

    times: list[float]
    looks: list[Look]
    quad: np.ndarray

    @classmethod
    def of(cls, t: float, look: Look) -> "Stay":
        return cls([t], [look], look.quad)

    @property
    def best(self) -> list[Look]:
        """The least hindered looks."""
        cost = [look.card.hidden + 0.1 * (look.card.moving + look.card.touched) + 0.01 * look.card.misfit_px for look in self.looks]
        return [self.looks[i] for i in np.argsort(cost)[:_ENOUGH_LOOKS] if cost[i] < min(cost) + 0.06]

    @property
    def seen_at(self) -> float:
        best = self.best[0]
        return next(t for t, look in zip(self.times, self.looks, strict=True) if look is best)

    @property
    def centre_px(self) -> np.ndarray:
        return self.quad.mean(axis=0)

    def free(self, frames: int = 1) -> bool:
        """Whether the latest looks show it whole, with no finger on it."""
        last = [look.card for look in self.looks[-frames:]]
        return len(last) == frames and all(c.touched < 0.35 and c.hidden < MOST_HIDDEN and c.is_card > 0.8 for c in last)

    def add(self, t: float, look: Look) -> None:
        if len(self.looks) >= 4 * _ENOUGH_LOOKS:
            del self.times[_ENOUGH_LOOKS], self.looks[_ENOUGH_LOOKS]
        self.times.append(t)
        self.looks.append(look)
        self.quad = look.quad


@dataclass
class Layer:
    """A card in the pile. One that was covered before it could be read has no `stay`."""

    stay: Stay | None
    belief: Belief = field(default_factory=Belief)
    on_unknown: bool = False
    """The card beneath it may never have been seen."""


@dataclass(frozen=True)
class Change:
    """`stay` is now on top. The old top was last seen at `since`, and `between` is what was glimpsed meanwhile."""

    stay: Stay
    since: float
    between: list[Stay]
    handled: bool
    """A finger was on the old top just before it was lost from sight."""
    lifted: int
    """How many cards must have been lifted off if this one was in the pile already, else 0."""


class PileWatch:
    def __init__(self, reader: Reader, t: float, look: Look, bgr: np.ndarray) -> None:
        self._reader = reader
        self.top = Stay.of(t, look)
        self.layers = [Layer(self.top, reader.name([look]))]
        self.centre_px, self.card_px = look.card.centre_px, look.card.card_px
        self.clear_at = self.card_seen_at = self._looked_at = t
        self._handled_at = -np.inf
        self._stays: list[Stay] = []
        self._remember(bgr)

    def _remember(self, bgr: np.ndarray) -> None:
        self._top_pattern = likeness.thumbnail(bgr, self.top.quad)

    def shift(self, matrix: np.ndarray) -> None:
        """The picture has moved by a 2 x 3 matrix."""
        self.centre_px = matrix[:, :2] @ self.centre_px + matrix[:, 2]
        for stay in {id(s): s for s in (*self._stays, *(layer.stay for layer in self.layers)) if s}.values():
            stay.quad = stay.quad @ matrix[:, :2].T + matrix[:, 2]

    def update(self, t: float, bgr: np.ndarray, rivals_px: np.ndarray, stirred: bool) -> Change | None:
        """`rivals_px` are the other piles' centres, and `stirred` says that something has lately come near."""
        if likeness.change(likeness.thumbnail(bgr, self.top.quad), self._top_pattern) < _UNCHANGED and not self._pending(t):
            self._saw_top(t)
            wanted = stirred or len(self.top.looks) < _ENOUGH_LOOKS
            if not wanted or t - self._looked_at < 0.13:
                return None
        self._looked_at, settled = t, None
        for look in self._looks(bgr, rivals_px):
            self.card_seen_at = t
            if self._is(look, self.layers[-1], in_place=True):
                self._reread_top(t, look, bgr)
            elif self._at_rest(stay := self._follow(t, look)):
                settled = settled or stay
        return self._settle(settled, t, bgr) if settled else None

    def _pending(self, t: float) -> bool:
        return any(stay.times[-1] == self._looked_at and stay.free() for stay in self._stays)

    def _looks(self, bgr: np.ndarray, rivals_px: np.ndarray) -> list[Look]:
        looks: list[Look] = []
        for guess in finder.around(bgr, self.centre_px, self.card_px)[:3]:
            centre = guess.quad.mean(axis=0)
            away = np.linalg.norm(centre - self.centre_px)
            if away > min(1.1 * self.card_px, np.linalg.norm(rivals_px - centre, axis=1).min()) or (looks and guess.score < 0.3):
                continue
            # An outline that was fitted a frame ago is a better start than the finder's.
            known = [s.quad for s in (*self._stays[-2:], self.top) if likeness.apart(s.quad, guess.quad) < _SAME_PLACE]
            card = inspect(bgr, known[-1] if known else guess.quad, rounds=2)
            is_new = all(likeness.apart(card.quad, other.quad) > 2 * _SAME_PLACE for other in looks)
            fits = card.is_card > 0.5 and 0.75 < card.card_px / self.card_px < 1.5
            if is_new and fits and (look := describe(bgr, card)):
                looks.append(look)
        return looks

    def _is(self, look: Look, layer: Layer, in_place: bool = False) -> bool:
        """No card occurs twice, so one that reads the same is the same."""
        if layer.stay is None:
            return False
        known, whole = layer.stay.best, look.card.hidden < MOST_HIDDEN and look.card.touched < 0.5
        if in_place and not whole:
            in_its_place = _symbols_coincide(look, layer.stay.looks[-1], layer.stay.quad, 0.5)
            return in_its_place and likeness.same_symbols([look], known)
        if in_place and look.card.moving > 0.5 and likeness.apart(look.quad, layer.stay.quad) > _SAME_PLACE:
            return False
        if (card := self._reader.name([look]).card) and card == layer.belief.card:
            return True
        alike = likeness.ink_gap([look], known) < 1.2 and likeness.shape_likeness([look], known) > 0.8
        return alike and (look.count == known[0].count or _symbols_coincide(look, known[0], layer.stay.quad))

    def _saw_top(self, t: float) -> None:
        self.clear_at = self.card_seen_at = t
        self._stays = [stay for stay in self._stays if t - stay.times[-1] < 0.15]

    def _reread_top(self, t: float, look: Look, bgr: np.ndarray) -> None:
        seen = Stay.of(t, look)
        if likeness.apart(look.quad, self.top.quad) < _SAME_PLACE or (seen.free() and look.card.moving < 0.5):
            self._saw_top(t)
            self._handled_at = t if look.card.touched > 0.8 else self._handled_at
        if seen.free() and look.card.moving < 0.5:
            self.top.add(t, look)
            self._remember(bgr)

    def _follow(self, t: float, look: Look) -> Stay:
        self._stays = [stay for stay in self._stays if t - stay.times[-1] < _GLIMPSES_S]
        for stay in reversed(self._stays):
            if _same_spot(look, stay):
                stay.add(t, look)
                return stay
        self._stays.append(Stay.of(t, look))
        return self._stays[-1]

    def _at_rest(self, stay: Stay) -> bool:
        """Still, and let go of. A card that is hard to read, or looks like a foul, is given a few more frames."""
        near = np.linalg.norm(stay.centre_px - self.centre_px) < _ON_THE_PILE * self.card_px
        if not (near and len(stay.looks) > 1 and stay.free()):
            return False
        belief = self._reader.name(stay.best)
        plain = belief.confidence > 0.9 and belief.chances(self.layers[-1].belief)[0] > 0.9
        return plain or (stay.free(2) and belief.confidence > 0.98) or stay.free(3)

    def _settle(self, stay: Stay, t: float, bgr: np.ndarray) -> Change | None:
        lower = range(len(self.layers) - 2, -1, -1)
        index = next((i for i in lower if self._is(stay.looks[-1], self.layers[i])), None)
        if index is not None and self.clear_at == t:
            self._stays.remove(stay)  # A lower card that sticks far out, beside a top that has not moved.
            return None
        between, handled = [other for other in self._stays if other is not stay], self.clear_at - self._handled_at < 0.1
        change = Change(stay, self.clear_at, between, handled, 0 if index is None else len(self.layers) - 1 - index)
        self.top, self._stays = stay, []
        self.centre_px = self.centre_px + 0.3 * (stay.centre_px - self.centre_px)
        self.card_px += 0.2 * (stay.looks[-1].card.card_px - self.card_px)
        self._saw_top(t)
        self._remember(bgr)
        return change


def _same_spot(look: Look, stay: Stay) -> bool:
    """Symbols mark a place far more exactly than a white card's corners do."""
    last = stay.looks[-1]
    if likeness.apart(look.quad, stay.quad) > 2 * _SAME_PLACE or not _symbols_coincide(look, last, stay.quad, 0.5):
        return False
    hindered = max(look.card.touched, last.card.touched, look.card.moving, last.card.moving) > 0.5
    return hindered or likeness.same_symbols([look], [last])


def _symbols_coincide(look: Look, earlier: Look, earlier_quad: np.ndarray, share: float = 0.75) -> bool:
    """`earlier_quad` is where the earlier card is now, if the camera has moved."""
    then = earlier.symbols_px + (earlier_quad - earlier.quad).mean(axis=0)
    gaps = np.linalg.norm(look.symbols_px[:, None] - then[None], axis=2) / look.card.card_px
    return bool((gaps.min(axis=1) < _STILL).sum() >= share * max(gaps.shape) - 0.5 * (share < 0.75) and gaps.min() < _STILL)
