"""Watches one pile, and says when another card has come to rest on top of it."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from referee.game.cards import Belief
from referee.tracking import likeness
from referee.tracking.stale import Earlier, without_stale_symbols
from referee.vision import crops, finder, pose, search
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
        cost = [
            look.card.hidden + 0.1 * (look.card.moving + look.card.touched) + 0.01 * look.card.misfit_px
            for look in self.looks
        ]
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
        return len(last) == frames and all(
            c.touched < 0.35 and c.hidden < MOST_HIDDEN and c.is_card > 0.8 for c in last
        )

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
        self.centre_px = look.card.centre_px
        self.measure_afresh(look)
        self.clear_at = self.card_seen_at = self._looked_at = t
        self._handled_at, self._looked_in = -np.inf, bgr
        self._stays: list[Stay] = []
        self._held: tuple[Stay, np.ndarray] | None = None
        self._before_top: Earlier | None = None
        self._remember(bgr)

    def measure_afresh(self, look: Look) -> None:
        self._tables = deque([pose.foreshortening(look.quad)] * 3, maxlen=15)
        self._table, self.card_px = self._tables[0], look.card.card_px

    def _remember(self, bgr: np.ndarray) -> None:
        self._top_pattern = likeness.thumbnail(bgr, self.top.quad)
        self._with_top = Earlier(bgr, np.eye(3))

    def shift(self, matrix: np.ndarray) -> None:
        """The picture has moved by a 2 x 3 matrix."""
        self.centre_px = matrix[:, :2] @ self.centre_px + matrix[:, 2]
        self._with_top, self._before_top = (
            self._with_top.shifted(matrix),
            self._before_top and self._before_top.shifted(matrix),
        )
        for stay in {id(s): s for s in (*self._stays, *(layer.stay for layer in self.layers)) if s}.values():
            stay.quad = stay.quad @ matrix[:, :2].T + matrix[:, 2]

    def update(self, t: float, bgr: np.ndarray, rivals_px: np.ndarray, stirred: bool) -> Change | None:
        """`rivals_px` are the other piles' centres, and `stirred` says that something has lately come near."""
        waiting = next((stay for stay in self._stays if stay.times[-1] == self._looked_at and stay.free()), None)
        top_change = likeness.change(likeness.thumbnail(bgr, self.top.quad), self._top_pattern)
        if not waiting and top_change < _UNCHANGED:
            self._saw_top(t)
            in_doubt = len(self.top.looks) < 2 * _ENOUGH_LOOKS and self.layers[-1].belief.confidence < 0.99
            if t - self._looked_at < (0.1 if in_doubt else 0.45 if stirred else np.inf):
                return None
        elif self._held and likeness.change(likeness.thumbnail(bgr, self._held[0].quad), self._held[1]) < _UNCHANGED:
            self._held[0].times[-1] = self.card_seen_at = t
            return None
        last_look, settled = (self._looked_at, self._looked_in), None
        self._looked_at, self._looked_in = t, bgr
        for look in self._looks(bgr, rivals_px):
            self.card_seen_at = t
            as_top = without_stale_symbols(look, bgr, self._before_top)
            if self._is_top(as_top, top_change):
                self._reread_top(t, as_top, bgr)
                continue
            if top_change < 1.5 * _UNCHANGED and search.overlap(look.quad, self.top.quad) > 0.4:
                continue  # It would have changed the top's pixels, so it is a false outline.
            if look.card.touched > 0.8 or self._lower(look) is None:
                look = without_stale_symbols(look, bgr, self._with_top)
            if self._at_rest(stay := self._follow(t, look)):
                settled = settled or stay
        held = [s for s in self._stays if s.times[-1] == t and len(s.looks) > 2 and s.looks[-1].card.touched > 0.9]
        self._held = (held[0], likeness.thumbnail(bgr, held[0].quad)) if held else None
        if waiting and waiting.times[-1] < t and self.clear_at < t and self._has_landed(waiting):
            return self._settle(waiting, *last_look)  # It was covered while it was being given more frames.
        return self._settle(settled, t, bgr) if settled else None

    def _looks(self, bgr: np.ndarray, rivals_px: np.ndarray) -> list[Look]:
        looks: list[Look] = []
        for guess in finder.around(bgr, self.centre_px, self.card_px)[:3]:
            centre = guess.quad.mean(axis=0)
            away = np.linalg.norm(centre - self.centre_px)
            if away > min(1.1 * self.card_px, np.linalg.norm(rivals_px - centre, axis=1).min()) or (
                looks and guess.score < 0.3
            ):
                continue
            # An outline that was fitted a frame ago is a better start than the finder's.
            known = [s.quad for s in (*self._stays[-2:], self.top) if likeness.apart(s.quad, guess.quad) < _SAME_PLACE]
            card = inspect(bgr, known[-1] if known else guess.quad, rounds=2, table=self._table)
            is_new = all(likeness.apart(card.quad, other.quad) > 2 * _SAME_PLACE for other in looks)
            fits = card.is_card > 0.5 and 0.75 < card.card_px / self.card_px < 1.5
            if is_new and fits and (look := describe(bgr, card)):
                looks.append(look)
        return looks

    def _is_top(self, look: Look, top_change: float) -> bool:
        """No card occurs twice, so one that reads the same is the same, wherever it has been pushed."""
        known = self.top.best
        if likeness.same_symbols([look], known) and _symbols_coincide(look, self.top.looks[-1], self.top.quad, 0.5):
            hindered = look.card.hidden > MOST_HIDDEN or look.card.touched > 0.5
            if hindered or top_change < 2.5 * _UNCHANGED or look.count == known[0].count:
                return True
        if look.card.touched > 0.5 or look.card.moving > 0.5:
            return False
        if (card := self._reader.name([look]).card) and card == self.layers[-1].belief.card:
            return True
        alike = likeness.ink_gap([look], known) < 1.2 and likeness.shape_likeness([look], known) > 0.8
        return alike and look.count == known[0].count

    def _lower(self, look: Look) -> int | None:
        """Which buried card this is, if any. Such a card lies where it lay, unless the pile has been tidied."""
        card = self._reader.name([look]).card
        for index in range(len(self.layers) - 2, -1, -1):
            layer = self.layers[index]
            if layer.stay is None:
                continue
            if card and card == layer.belief.card:
                return index
            near_top = len(self.layers) - index <= 3
            if (
                near_top
                and _symbols_coincide(look, layer.stay.looks[-1], layer.stay.quad)
                and likeness.same_symbols([look], layer.stay.best)
            ):
                return index
        return None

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
            self.layers[-1].belief = self._reader.name(self.top.best)
            self._remember(bgr)

    def _follow(self, t: float, look: Look) -> Stay:
        self._stays = [stay for stay in self._stays if t - stay.times[-1] < _GLIMPSES_S]
        for stay in reversed(self._stays):
            if _same_spot(look, stay):
                stay.add(t, look)
                return stay
        self._stays.append(Stay.of(t, look))
        return self._stays[-1]

    def _has_landed(self, stay: Stay) -> bool:
        """On the pile, still, and let go of."""
        near = np.linalg.norm(stay.centre_px - self.centre_px) < _ON_THE_PILE * self.card_px
        return bool(near and len(stay.looks) > 1 and stay.free())

    def _at_rest(self, stay: Stay) -> bool:
        """A card that is hard to read, or looks like a foul, is given a few more frames."""
        if not self._has_landed(stay):
            return False
        belief = self._reader.name(stay.best)
        plain = belief.confidence > 0.9 and belief.chances(self.layers[-1].belief)[0] > 0.9
        return plain or (stay.free(2) and belief.confidence > 0.98) or stay.free(3)

    def _settle(self, stay: Stay, t: float, bgr: np.ndarray) -> Change | None:
        index = self._lower(stay.looks[-1])
        if index is not None and self.clear_at == t:
            self._stays.remove(stay)  # A lower card that sticks far out, beside a top that has not moved.
            return None
        between, handled = (
            [other for other in self._stays if other.times[0] <= t and other is not stay],
            self.clear_at - self._handled_at < 0.1,
        )
        change = Change(stay, self.clear_at, between, handled, 0 if index is None else len(self.layers) - 1 - index)
        self._stays = [other for other in self._stays if other.times[0] > t]
        self.top, self._before_top = stay, self._with_top if index is None else None
        self.centre_px = self.centre_px + 0.3 * (stay.centre_px - self.centre_px)
        self._tables.append(pose.foreshortening(stay.quad))
        self._table = np.median(self._tables, axis=0)
        self.card_px = crops.card_length(pose.lay_flat(stay.quad, self._table))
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
    return bool(
        (gaps.min(axis=1) < _STILL).sum() >= share * max(gaps.shape) - 0.5 * (share < 0.75) and gaps.min() < _STILL
    )
