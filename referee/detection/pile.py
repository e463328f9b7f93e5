"""Detects the cards at one pile. It costs one template a frame while the top lies as it did."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from referee.detection import templates
from referee.detection.cards import Cards
from referee.tracking.parameters import Chance, Distance, Hidden, Likeness, Pile, Template, Time
from referee.tracking.pile import PileTracker, Turnover
from referee.tracking.records import Detection, PileDetection
from referee.tracking.tracks import Track, apart, same_card
from referee.views import Picture
from referee.vision import crops, finder, pose
from referee.vision.inspector import Inspection, inspect
from referee.vision.reference_frame import ReferenceFrame
from referee.vision.search import overlap

_REREADING_S, _REREADING_EVERY_S = 2.0, 0.08
"""For how long, and how often, a top whose name is in doubt is read again."""
_SEARCH_EVERY_S = 0.038
"""Until a new card can be read there, a pile is searched in only every other frame of thirty a second."""
_SIZES = (0.75, 1.5)
"""Of a card, against the pile's. One in the air looks larger."""
_PICTURED = 8
"""How many glimpses keep a picture. Gathering the cards makes hundreds."""


class PileDetector:
    """Call `detect`, give its record to the pile's tracker, and then call `remember`."""

    def __init__(self, cards: Cards, pile: PileTracker, bgr: Picture) -> None:
        self._cards, self._pile = cards, pile
        self.pictures: WeakKeyDictionary[Track, ReferenceFrame] = WeakKeyDictionary()
        """The pile with each card on it: when it came to rest or was last pushed, or else at its best glimpse."""
        self.pictures[pile.top] = ReferenceFrame(bgr).near(pile.top.quad)
        self.before_change = ReferenceFrame(bgr)
        """The last calm picture of the top before."""
        self._with_top = self.before_change
        """The whole picture as the top came to rest."""
        self._before_top: ReferenceFrame | None = None
        self._uncovered: WeakKeyDictionary[Track, list[np.ndarray]] = WeakKeyDictionary()
        """How an earlier top's place and the next card's looked just before that one landed."""
        self._held: tuple[np.ndarray, np.ndarray] | None = None
        self._waiting_in: Picture | None = None
        self._readable = False
        self._take_template(bgr, pile.top)

    def _take_template(self, bgr: Picture, top: Track) -> None:
        self._template, self._calm = templates.Template(bgr, top.quad), ReferenceFrame(bgr)

    def forget_place(self, bgr: Picture) -> None:
        self._before_top, self._held = None, None
        self._calm = self.before_change = self._with_top = ReferenceFrame(bgr)

    def detect(
        self, t: float, bgr: Picture, stirred_t: float, rivals_px: list[np.ndarray],
        spare_px: Sequence[np.ndarray], rest_s: float,
    ) -> PileDetection:  # fmt: skip
        """`rivals_px` are the other piles' centres, and `rest_s` the least time between searches of a changed pile."""
        pile, since_s = self._pile, t - self._pile.searched_t
        change = self._template.change(bgr, pile.noise)
        if pile.is_intact(change):
            # A card can land beside the top and hide none of its symbols, so each hand that leaves is worth a search.
            if not pile.searched_t < stirred_t + Time.LEAVING <= t:
                return PileDetection(t, stirred_t, change, top=self._reread(t, bgr))
        elif since_s < max(rest_s, _SEARCH_EVERY_S * (not self._readable)):
            return PileDetection(t, stirred_t, change)
        elif self._held and since_s <= Time.BLINK and self._change(bgr, *self._held) < pile.noise:
            return PileDetection(t, stirred_t, change, held=True)
        elif change >= pile.noise and self._change_since_covered(bgr) <= Template.MODEST * pile.noise:
            return PileDetection(t, stirred_t, change, restored=True)
        cards = self._search(bgr, lambda centre_px: self._belongs(centre_px, rivals_px, spare_px))
        return self._dated(PileDetection(t, stirred_t, change, cards), ReferenceFrame(bgr))

    def _dated(self, seen: PileDetection, now: ReferenceFrame) -> PileDetection:
        """On a pile that has spread, several cards lie whole, and only the time of their coming tells the top."""
        pile = self._pile
        beside = [card for card in seen.cards or () if overlap(card.quad, pile.top.quad) < Likeness.OVERLAP]
        as_before = [
            card
            for card in beside
            if templates.change_at(card.quad, self.before_change, now) < Template.PLAIN * pile.noise
        ]
        older = (card for card in as_before if overlap(card.quad, pile.top.quad) < Likeness.CORNER)
        newer = (
            card
            for card in beside
            if card not in as_before and card.is_card > Chance.CERTAIN
            if card.moving < Chance.LOW and card.hidden < Hidden.MUCH
            if templates.change_at(card.quad, self._with_top, now) > Template.GREAT * pile.noise
        )
        return replace(seen, older=tuple(older), newer=tuple(newer))

    @staticmethod
    def _change(bgr: Picture, quad: np.ndarray, pattern: np.ndarray) -> float:
        return templates.change(templates.pattern(bgr, quad), pattern)

    def _change_since_covered(self, bgr: Picture) -> float:
        """Of the top's place and of the card's beneath it, against how they looked before the top came."""
        pile = self._pile
        if not pile.covered or (lower := pile.covered[-1].track) not in self._uncovered:
            return math.inf
        places = zip((lower.quad, pile.top.quad), self._uncovered[lower], strict=True)
        return max(self._change(bgr, quad, pattern) for quad, pattern in places)

    def _inspect(self, bgr: Picture, quad: np.ndarray, past: ReferenceFrame | None) -> Inspection:
        return inspect(bgr, quad, 2, self._pile.foreshortening, past)

    def _reread(self, t: float, bgr: Picture) -> Detection | None:
        top = self._pile.top
        in_doubt = len(top.detections) < 2 * Pile.LOOKS and self._pile.belief.confidence < Chance.CERTAIN
        if not (in_doubt and t - top.times[-1] > _REREADING_EVERY_S and t - top.times[0] < _REREADING_S):
            return None
        return self._cards.describe(bgr, self._inspect(bgr, top.quad, self._before_top), self._before_top)

    def _search(self, bgr: Picture, belongs: Callable[[np.ndarray], bool]) -> tuple[Detection, ...]:
        pile, found = self._pile, list[Detection]()
        fitted = [pile.top, *(track for track in pile.tracks[-2:] if track.last.hidden < Hidden.PART)]
        guesses = finder.around(finder.Neighbourhood.cut(bgr, pile.centre_px, pile.card_px, self._calm))
        if (new := pile.waiting) and all(overlap(new.quad, guess.quad) < Likeness.CORNER for guess in guesses):
            guesses.append(finder.Guess(new.quad, Chance.EVEN))  # The finder can lose a faint card that it has found.
        for guess in guesses:
            needless = guess.score < Chance.LOW and any(seen.is_card > Chance.SURE for seen in found)
            if needless or not belongs(crops.centre_of(guess.quad)):
                continue
            # An outline that was fitted a frame ago is a better start than the finder's.
            known = [track.quad for track in fitted if apart(track.quad, guess.quad) < Distance.SAME_PLACE]
            card = self._inspect(bgr, known[-1] if known else guess.quad, self._calm)
            if known and card.is_card < Chance.SURE:
                card = self._inspect(bgr, guess.quad, self._calm)
            is_new = all(apart(card.quad, other.quad) > 2 * Distance.SAME_PLACE for other in found)
            fits = _SIZES[0] < card.card_px / pile.card_px < _SIZES[1]
            if is_new and fits and (seen := self._cards.describe(bgr, card, self._calm)):
                found.append(seen)
        return (*self._overlooked_top(bgr, found), *found)

    def _belongs(self, centre_px: np.ndarray, rivals_px: list[np.ndarray], spare_px: Sequence[np.ndarray]) -> bool:
        pile = self._pile
        away, *from_rivals = (
            pose.cards_apart(centre_px, at, pile.foreshortening) for at in (pile.centre_px, *rivals_px)
        )
        drawn = any(pose.cards_apart(centre_px, at, pile.foreshortening) < Distance.IN_HAND for at in spare_px)
        if drawn and away > Distance.ON_PILE:
            return False
        # To a low camera, a card just above the pile seems to lie far behind it.
        near = away < Distance.NEAR_PILE or math.dist(centre_px, pile.centre_px) < Distance.ON_PILE * pile.card_px
        return near and away <= min(from_rivals)

    def _overlooked_top(self, bgr: Picture, found: list[Detection]) -> list[Detection]:
        """The finder is drawn to what has changed, and can offer a lower card while the top lies as it did."""
        pile, top = self._pile, self._pile.top
        if any(map(top.coincides, found)) or not any(seen.free and pile.depth_of([seen], seen) for seen in found):
            return []
        seen = self._cards.describe(bgr, self._inspect(bgr, top.quad, None))
        return [seen] if seen and seen.free and same_card(seen, top.best) and top.coincides(seen) else []

    def remember(self, seen: PileDetection, bgr: Picture, turnover: Turnover | None) -> None:
        """Keeps what later frames will be compared with, by what the tracker made of this one."""
        t, pile = seen.t, self._pile
        top, waiting_in = turnover.old if turnover else pile.top, self._waiting_in
        if pile.confirmed_t == t:
            self._take_template(bgr, top)
            if seen.cards and top.times[-1] == t:  # The pile has been pushed, so its older pictures no longer fit.
                self._before_top, self.pictures[top] = None, ReferenceFrame(bgr).near(top.quad)
        if seen.cards is not None:
            self._after_search(seen, bgr, [*pile.tracks, *(turnover.between if turnover else ())])
        elif pile.top_seen_t == t and t - seen.stirred_t >= Time.STIRRED and not turnover:
            self._calm = ReferenceFrame(bgr)
        if turnover:
            self._after_turnover(turnover, bgr if turnover.t == t or waiting_in is None else waiting_in, seen.restored)

    def _after_search(self, seen: PileDetection, bgr: Picture, tracks: list[Track]) -> None:
        pile, latest = self._pile, [track for track in tracks if track.times[-1] == seen.t]
        for track in latest:
            card = track.last
            if card.hidden < Hidden.UNREADABLE and card.is_card > Chance.SURE and card.occlusion <= track.occlusion:
                self.pictures.pop(track, None)
                if card.moving < Chance.LOW:
                    self.pictures[track] = ReferenceFrame(bgr).near(track.quad)
        for track in sorted(filter(self.pictures.__contains__, tracks), key=lambda one: one.occlusion)[_PICTURED:]:
            del self.pictures[track]
        self._readable = any(track.last.hidden < Hidden.MUCH and track.last.moving < Chance.EVEN for track in latest)
        # While a hand rests on the pile, with or without a card in sight, searching again would show nothing new.
        held = pile.held or (None if seen.cards else pile.top)
        self._held = (held.quad, templates.pattern(bgr, held.quad)) if held else None
        self._waiting_in = bgr if pile.waiting else None

    def _after_turnover(self, turnover: Turnover, bgr: Picture, restored: bool) -> None:
        old, new, before = turnover.old, turnover.new, self._calm
        if not restored:
            self.pictures[new] = ReferenceFrame(bgr).near(new.quad)
        if not turnover.buried:
            self._uncovered[old] = [templates.pattern(before.bgr, track.quad) for track in (old, new)]
            if self._change_since_covered(bgr) <= Template.PLAIN * self._pile.noise:
                del self._uncovered[old]  # The going of a very faint card would not show.
        self.before_change, self._before_top = before, None if turnover.buried else before.near(new.quad)
        self._held, self._with_top = None, ReferenceFrame(bgr)
        self._take_template(bgr, new)
