"""Watches one place onto which cards are dealt, and keeps the cards that it showed, in order."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

import numpy as np

from referee.detection import templates
from referee.detection.quality import quality_of
from referee.game.cards import Belief
from referee.game.dealing import DealtCard, Stack
from referee.game.moves import Sighting
from referee.messages import _
from referee.tracking import faults, tracks
from referee.video.stabiliser import as_quad
from referee.vision import crops, finder, pose, search
from referee.vision.appearance import MOST_HIDDEN, Appearance
from referee.vision.comparer import alone_since
from referee.vision.inspector import inspect
from referee.vision.reader import Reader
from referee.vision.reference_frame import ReferenceFrame
from referee.vision.symbols import Look, describe

_UNCHANGED = 0.13
"""The change in a thumbnail that is put down to noise."""
_REACH = 0.6
"""A card within so many card lengths of the stack's middle is on it, and so is one that overlaps its top."""
_STILL = 0.025
"""The most that a symbol at rest seems to move, in card lengths."""
_ENOUGH_LOOKS = 5
_IN_REACH = 3
"""How many of the latest cards can show again when those above them are lifted."""
_USUAL_PACE_S = 0.8
_LOOKING_AGAIN_S = 0.6
_POOR_VIEW = 0.1
"""How often names mislead in a picture beyond the limits. It leaves a foul a question."""
_ARRIVING_S = 0.2
_MISSED_ABOVE, _DROPPED, _SELDOM = 0.5, 0.15, 0.02


def _hindrance(look: Look) -> float:
    card = look.card
    return card.hidden + 0.1 * (card.moving + card.touched) + 0.01 * card.misfit_px + (1 - card.is_card)


def lies_free(look: Look) -> bool:
    card = look.card
    return card.touched < 0.35 and card.moving < 0.5 and card.hidden < MOST_HIDDEN and card.is_card > 0.8


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(-20, min(20, log_odds))))


@dataclass(eq=False)
class _Showing:
    """One card in one spot, over several frames. It keeps its least hindered looks, and a picture of the best."""

    first_t: float
    last_t: float
    latest: Look
    ranked: list[tuple[float, Look]] = field(default_factory=list)
    picture: ReferenceFrame | None = None
    frames: int = 0
    free: int = 0
    run: int = 0
    """In how many frames running it lay free while the top was not seen."""
    unseen: float = 0.0
    stray: float = 0.00005
    lifted: bool = False

    def add(self, t: float, look: Look, bgr: np.ndarray) -> None:
        self.last_t, self.latest, self.frames, self.free = t, look, self.frames + 1, self.free + lies_free(look)
        self.ranked = sorted([*self.ranked, (t, look)], key=lambda seen: _hindrance(seen[1]))[:_ENOUGH_LOOKS]
        if self.ranked[0][1] is look:
            self.picture = ReferenceFrame(bgr).near(look.quad)

    @property
    def best(self) -> list[Look]:
        least = _hindrance(self.ranked[0][1])
        return [look for _t, look in self.ranked if _hindrance(look) < least + 0.06]

    def goes_on_in(self, look: Look) -> bool:
        """Symbols mark a card's spot more exactly than its corners do."""
        seen, known = look.symbols_px, self.latest.symbols_px
        gaps = np.linalg.norm(seen[:, None] - known, axis=2).min(axis=1)
        in_place = int((gaps < _STILL * look.card.card_px).sum())
        if in_place < max(1, max(len(seen), len(known)) / 2 - 0.5):
            return False
        return tracks.same_symbols([look], self.best)


class StackWatch:
    """It costs one thumbnail a frame while nothing changes."""

    def __init__(self, reader: Reader, t: float, look: Look, bgr: np.ndarray) -> None:
        self._reader = reader
        self._cards: list[_Showing] = []
        self._top: _Showing | None = None
        self._pending: list[_Showing] = []
        self._calm: ReferenceFrame | None = None
        """The latest frame in which the top lay free."""
        self._pattern: np.ndarray | None = None
        self._before_top: ReferenceFrame | None = None
        self.changed_t = -math.inf
        self.move_to(t, look)
        self._follow(t, look, bgr)

    def move_to(self, t: float, look: Look) -> None:
        self.card_seen_t, self.centre_px, self.quad = t, look.card.centre_px, look.quad
        self._tables = [pose.foreshortening(look.quad)]
        self._table, self._pattern = self._tables[0], None

    def __len__(self) -> int:
        return len(self._cards)

    @property
    def card_px(self) -> float:
        return crops.card_length(pose.lay_flat(self.quad, self._table))

    def distance(self, quad: np.ndarray) -> float:
        """In card lengths, or infinite for a card that is not on this stack."""
        apart = pose.cards_apart(crops.centre_of(quad), self.centre_px, self._table)
        return apart if apart < _REACH or (apart < 1.2 and search.overlap(quad, self.quad) > 0.2) else math.inf

    @property
    def top(self) -> Belief:
        return self._name(self._top.best) if self._top else Belief()

    def has_on_top(self, look: Look) -> bool:
        return self._top is not None and self._same([look], self._top.best)

    def read(self) -> Stack:
        """The cards so far, named with all that the reader knows by now."""
        poor = self._reader.unfamiliar or bool(faults.caution(quality_of([card.best[0] for card in self._cards])))
        return tuple(self._dealt(turn, poor) for turn in range(len(self._cards)))

    def prompt(self, t: float) -> str | None:
        """What the dealer could do about the top card, for as long as it lies in sight."""
        if not self._top or t - self._top.last_t > _LOOKING_AGAIN_S:
            return None
        if t - self._top.first_t > _LOOKING_AGAIN_S and not self._name(self._top.best).card:
            return _("That card could not be read. Lay it down again, flat and in good light.")
        if self._top.unseen > _MISSED_ABOVE:
            return _("A card may have gone by unseen. Lift the top card for a moment, then put it back.")
        return None

    def update(self, t: float, bgr: np.ndarray, others: list["StackWatch"]) -> None:
        top = self._top
        if top and self._is_unchanged(bgr):
            top.last_t = self.card_seen_t = t
            if top.free < _ENOUGH_LOOKS and t - top.first_t < 1.5:
                self._look_again(t, top, bgr)
            return
        seen = [self._follow(t, look, bgr) for look in self._looks(bgr, others)]
        if seen:
            self.card_seen_t = t
        for showing in (*self._cards[-_IN_REACH:], *self._pending):
            lay_free = showing in seen and lies_free(showing.latest) and top not in seen
            showing.run = (showing.run + 1) * lay_free
        if top in seen and top and lies_free(top.latest):
            self._pending = [showing for showing in self._pending if showing.last_t == t]
            self._remember(top, bgr)
        elif arrived := next((s for s in seen if s is not top and self._has_arrived(s, top in seen)), None):
            self._turn_over(arrived, bgr)
        self._pending = self._pending[-30:]

    def _name(self, looks: list[Look]) -> Belief:
        return self._reader.name_again(Appearance.of(looks))

    def _thumbnail(self, bgr: np.ndarray) -> np.ndarray:
        """A little more than the top, since a card can land beside it and hide none of its symbols."""
        centre = crops.centre_of(self.quad)
        return templates.pattern(bgr, centre + 1.2 * (self.quad - centre))

    def _is_unchanged(self, bgr: np.ndarray) -> bool:
        return self._pattern is not None and templates.change(self._thumbnail(bgr), self._pattern) < _UNCHANGED

    def _remember(self, top: _Showing, bgr: np.ndarray) -> None:
        self.quad, self._calm = top.latest.quad, ReferenceFrame(bgr)
        self._pattern = self._thumbnail(bgr)

    def _look_again(self, t: float, top: _Showing, bgr: np.ndarray) -> None:
        card = inspect(bgr, self.quad, 2, self._table, self._before_top)
        if (look := describe(bgr, card, self._before_top)) and top.goes_on_in(look):
            top.add(t, look, bgr)

    def _looks(self, bgr: np.ndarray, others: list["StackWatch"]) -> list[Look]:
        past, card_px, looks = self._calm or ReferenceFrame(bgr), self.card_px, list[Look]()
        table = self._table if self._cards else None
        for guess in finder.around(finder.Neighbourhood.cut(bgr, self.centre_px, card_px, past)):
            own = self.distance(guess.quad)
            if own == math.inf or any(other.distance(guess.quad) < own for other in others):
                continue
            if guess.score < 0.3 and any(look.card.is_card > 0.9 for look in looks):
                continue
            card = inspect(bgr, guess.quad, 3, table, past)
            is_new = all(tracks.apart(card.quad, other.quad) > 0.24 for other in looks)
            fits = card.is_card > 0.5 and card.hidden < 0.35 and 0.75 < card.card_px / card_px < 1.4
            if is_new and fits and (look := describe(bgr, card, past)):
                looks.append(look)
        return looks

    def _follow(self, t: float, look: Look, bgr: np.ndarray) -> _Showing:
        known = [*filter(None, [self._top]), *self._pending[::-1], *self._cards[: -_IN_REACH - 1 : -1]]
        if not (showing := next((s for s in known if s.goes_on_in(look) and not self._differ([look], s.best)), None)):
            self._pending.append(showing := _Showing(t, t, look))
        showing.add(t, look, bgr)
        return showing

    def _has_arrived(self, showing: _Showing, top_in_sight: bool) -> bool:
        if showing in self._cards:
            return showing.run >= 2
        return showing.free >= 2 and lies_free(showing.latest) and not top_in_sight

    def _differ(self, a: list[Look], b: list[Look]) -> bool:
        """Plainly, by their names. Two inks can be near enough to pass for one."""
        if not (lies_free(a[0]) and lies_free(b[0])):
            return False
        first, second = self._name(a), self._name(b)
        if not (first.card and second.card) or min(first.confidence, second.confidence) < 0.9:
            return False
        return first.card.color != second.card.color or first.card.shape != second.card.shape

    def _same(self, a: list[Look], b: list[Look]) -> bool:
        """Fingers hide symbols, so a card that is not free may have more than it shows."""
        card = self._name(a).card
        if card and card == self._name(b).card:
            return True
        counted = a[0].count == b[0].count or (a[0].count < b[0].count and not lies_free(a[0]))
        return counted and tracks.same_symbols(a, b) and not self._differ(a, b)

    def _turn_over(self, new: _Showing, bgr: np.ndarray) -> None:
        old, pending, self._pending = self._top, self._pending, []
        if new in self._cards:
            for card in self._cards[self._cards.index(new) :]:
                card.lifted = card is not new
                card.unseen = min(card.unseen, _SELDOM) if card.lifted else card.unseen
            self._before_top = None
        elif old and self._same(new.best, old.best):
            old.add(new.last_t, new.latest, bgr)
            new, self._before_top = old, None
        else:
            new.unseen = self._unseen_between(old, new) if old else 0.0
            if old and new.first_t - old.first_t < min(_ARRIVING_S + 0.1, self._beat_s / 2):
                old.stray = 0.5  # It may have been this card, misread as it landed.
            elif old and new.unseen > _SELDOM and (glimpsed := self._glimpsed(old.last_t, new, pending)):
                glimpsed.stray, glimpsed.unseen = (1 - new.unseen) / (1 + 9 * new.unseen), _SELDOM
                new.unseen = min(new.unseen, self._unseen_between(glimpsed, new))
                self._lay(glimpsed)
            elif not old and (glimpsed := self._glimpsed(-math.inf, new, pending)):
                glimpsed.stray, new.unseen = 0.01 if glimpsed.free else 0.3, self._unseen_between(glimpsed, new)
                self._lay(glimpsed)
            self._lay(new)
            self._before_top, self.changed_t = self._calm, new.last_t
            self._reader.learn(new.best)
            self.centre_px = self.centre_px + 0.4 * (new.latest.card.centre_px - self.centre_px)
            self._tables = [*self._tables[-14:], pose.foreshortening(new.latest.quad)]
            self._table = np.median(self._tables, axis=0)
        self._top = new
        self._remember(new, bgr)

    def _glimpsed(self, since_t: float, new: _Showing, pending: list[_Showing]) -> _Showing | None:
        """A card that lay here before the new top, but never free for long. What came just before that is itself."""
        for showing in sorted(pending, key=lambda showing: _hindrance(showing.best[0])):
            card, seen_t = showing.best[0].card, showing.ranked[0][0]
            between = since_t < seen_t < new.first_t - _ARRIVING_S
            known = (self._same(showing.best, other.best) for other in (new, *self._cards[-_IN_REACH:]))
            if between and card.is_card > 0.9 and card.hidden < MOST_HIDDEN and not any(known):
                return showing
        return None

    def _lay(self, new: _Showing) -> None:
        for twin in self._cards[-_IN_REACH:]:
            if (twin.lifted or twin.unseen > _MISSED_ABOVE) and self._same(new.best, twin.best):
                self._cards.remove(twin)  # It was lifted to show the card beneath, and is back.
        for card in self._cards[:-_IN_REACH]:
            card.picture = None
        self._cards.append(new)

    @property
    def _beat_s(self) -> float:
        beats_s = [b.first_t - a.first_t for a, b in pairwise(self._cards[-8:])]
        return median(beats_s) if len(beats_s) > 2 else _USUAL_PACE_S

    def _unseen_between(self, old: _Showing, new: _Showing) -> float:
        """A dealer keeps a rhythm, so a card can go by only while the stack is hidden for most of a beat.

        A break in the rhythm may be a card that was dropped.
        """
        beat_s = self._beat_s
        hidden = (new.first_t - old.last_t) / min(beat_s, _USUAL_PACE_S)
        dropped = _DROPPED * (new.first_t - old.first_t > max(1.7 * beat_s, beat_s + 0.8))
        alone = alone_since(new.picture, new.best[0].quad, old.picture) if new.picture and old.picture else 0.0
        return max(dropped, _chance(float(np.interp(hidden, (0.6, 1.3), (-5.5, -0.5))) - 0.6 * max(-4, min(4, alone))))

    def _dealt(self, turn: int, poor: bool) -> DealtCard:
        card, before = self._cards[turn], self._cards[max(0, turn - _IN_REACH) : turn]
        sighting = Sighting(self._name(card.best), as_quad(card.best[0].quad), card.ranked[0][0])
        alike = tuple(round(max(_alike(card.best, other.best), poor * _POOR_VIEW), 4) for other in before[::-1])
        return DealtCard(card.first_t, sighting, card.unseen, max(card.stray, 0.5 * card.lifted), alike)


def _alike(a: list[Look], b: list[Look]) -> float:
    """The chance that two cards whose names share nothing have one ink or one shape after all."""
    return max(_chance(2.5 * (1.2 - tracks.ink_gap(a, b))), _chance(18 * (tracks.shape_likeness(a, b) - 0.9)))
