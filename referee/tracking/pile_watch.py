"""Watches one pile, and says when another card has come to rest on top of it."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from referee.game.cards import Belief, Card
from referee.tracking import likeness
from referee.tracking.card_track import ENOUGH_LOOKS, SAME_PLACE, CardTrack, is_free
from referee.vision import crops, finder, pose, search
from referee.vision.inspector import inspect
from referee.vision.reader import MOST_HIDDEN, Reader
from referee.vision.reference_frame import ReferenceFrame
from referee.vision.symbols import Look, describe

_UNCHANGED = (0.09, 0.15)
"""The change in a thumbnail that is put down to noise: for a clean picture, and at the most."""
_ON_THE_PILE, _NEAR_THE_PILE = 0.8, 1.1
"""In card lengths from its centre."""
_STIRRED_S = 0.4
_UNBIDDEN_S = 0.3
"""How long a card must lie there if nothing was seen to bring it."""
_GLIMPSES_S = 4.0
_PICTURED = 8
"""How many glimpses keep a picture. Gathering the cards makes hundreds."""
_DEEPEST_TAKEBACK = 3


@dataclass(frozen=True)
class Turnover:
    """`new` is on top in place of `old`, which `before` shows. The times are as in `evidence.TopChange`."""

    old: CardTrack
    new: CardTrack
    between: list[CardTrack]
    before: ReferenceFrame
    old_settled_t: float
    intact_t: float
    since_t: float
    buried: int


@dataclass
class _Covered:
    """An earlier top, and how its place and the next card's looked just before that one landed."""

    track: CardTrack
    card: Card | None
    patterns: list[np.ndarray] | None


class PileWatch:
    """It costs one thumbnail a frame while the top lies as it did. Otherwise it reads until a card lies still."""

    def __init__(self, reader: Reader, t: float, look: Look, bgr: np.ndarray) -> None:
        self._reader = reader
        self.top, self._belief = CardTrack.of(t, look), reader.name([look])
        self.cards = [self._belief.card]
        """The names of the cards that it holds, as far as they were seen on top."""
        self.centre_px = look.card.centre_px
        self.measure_afresh(look)
        self.top_seen_t = self.card_seen_t = self._looked_t = self._intact_t = self._settled_t = t
        self._looked_in, self._rest_px = bgr, look.symbols_px.mean(axis=0)
        self.pushed_t = -np.inf
        self._tracks: list[CardTrack] = []
        self._covered: deque[_Covered] = deque(maxlen=2 * _DEEPEST_TAKEBACK)
        self._noise, self._nothing_new = _UNCHANGED[0], False
        self._held: tuple[CardTrack | None, np.ndarray, np.ndarray] | None = None
        self._before_top: ReferenceFrame | None = None
        self.top.picture = ReferenceFrame(bgr).near(look.quad)
        self._remember(bgr)

    def measure_afresh(self, look: Look) -> None:
        self._foreshortenings = deque([pose.foreshortening(look.quad)] * 3, maxlen=15)
        self.foreshortening, self.card_px = self._foreshortenings[0], look.card.card_px

    def _remember(self, bgr: np.ndarray) -> None:
        self._imprint = likeness.Imprint(bgr, self.top.quad)
        self._with_top = ReferenceFrame(bgr)

    def shift(self, matrix: np.ndarray) -> None:
        """The picture has moved by a 2 x 3 matrix."""
        turn, step, back = matrix[:, :2].T, matrix[:, 2], np.linalg.inv(np.vstack([matrix, (0, 0, 1)]))
        self.centre_px, self._rest_px = self.centre_px @ turn + step, self._rest_px @ turn + step
        self._with_top = self._with_top.shifted(back)
        self._before_top = self._before_top and self._before_top.shifted(back)
        for track in {*self._tracks, self.top, *(covered.track for covered in self._covered)}:
            track.quad = track.quad @ turn + step
            track.picture = track.picture and track.picture.shifted(back)

    @property
    def waiting(self) -> CardTrack | None:
        """A new card that was free of fingers at the last look, and needs another."""
        return next((track for track in self._tracks if track.times[-1] == self._looked_t and track.free()), None)

    def update(
        self, t: float, bgr: np.ndarray, rivals_px: list[np.ndarray], stirred_t: float, rest_s: float
    ) -> Turnover | None:
        """`rivals_px` are the other piles' centres, and `stirred_t` is when something last moved at this one.

        `rest_s` is the least time between readings of a changed pile.
        """
        stirred, waiting = t - stirred_t < _STIRRED_S, self.waiting
        top_change = self._imprint.change(bgr, self.top.quad, self._noise)
        if not waiting and top_change < self._noise:
            self._saw_top(t)
            self._intact_t, self._looked_in = t, bgr  # This lets go of an older frame.
            # A card can land beside the top and hide none of its symbols, so each hand that leaves is worth a look.
            if not self._looked_t < stirred_t + 0.17 <= t:
                self._second_look(t, bgr, stirred)
                return None
        elif t - self._looked_t < rest_s or self._still_held(t, bgr):
            return None
        elif top_change >= self._noise and (restored := self._restored(t, bgr)):
            return restored
        last_look, settled = (self._looked_t, self._looked_in), None
        self._looked_t, self._looked_in = t, bgr
        looks = self._looks(bgr, rivals_px)
        for look in looks:
            self.card_seen_t = t
            if self._is_top(look, top_change, stirred, stirred_t > self._intact_t - 0.1):
                self._found_top(t, look, bgr)
                if not stirred and is_free(look) and top_change < _UNCHANGED[1]:
                    self._noise = min(_UNCHANGED[1], max(self._noise, 0.7 * self._noise + 0.36 * top_change))
            elif self._false_outline(look, top_change, stirred):
                continue
            elif self._at_rest(track := self._follow(t, look, bgr), stirred):
                settled = settled or track
        self._hold(t, bgr, looks)
        if waiting and waiting.times[-1] < t and self.top_seen_t < t and self._has_landed(waiting):
            # It was covered while it was being given more frames, unless a better outline has replaced it.
            replaced = any(map(is_free, looks)) and self._reader.name(waiting.best).confidence < 0.9
            if stirred and not replaced:
                return self._settle(waiting, *last_look)
        return self._settle(settled, t, bgr) if settled else None

    def _hold(self, t: float, bgr: np.ndarray, looks: list[Look]) -> None:
        """While a hand rests on the pile, with or without a card in sight, looking again would show nothing new."""
        latest = [track.looks[-1].card for track in self._tracks if track.times[-1] == t]
        self._nothing_new = bool(looks) and self.top_seen_t < t and all(card.hidden > 0.3 for card in latest)
        self._held = None if looks else (None, self.top.quad, likeness.thumbnail(bgr, self.top.quad))
        for track in self._tracks:
            if track.times[-1] == t and len(track.looks) > 2 and track.looks[-1].card.hidden > 0.035:
                self._held = track, track.quad, likeness.thumbnail(bgr, track.quad)

    def _still_held(self, t: float, bgr: np.ndarray) -> bool:
        if self._nothing_new and t - self._looked_t < 0.05:
            return True
        if self._held is None or t - self._looked_t > 0.15:
            return False
        track, quad, pattern = self._held
        if (unchanged := likeness.change(likeness.thumbnail(bgr, quad), pattern) < self._noise) and track:
            track.times[-1] = self.card_seen_t = t
        return unchanged

    def _restored(self, t: float, bgr: np.ndarray) -> Turnover | None:
        """A takeback that leaves the pile exactly as it was needs no reading."""
        if not self._covered or self._differs(self._covered[-1], self.top, bgr, 1.4):
            return None
        self._tracks = []
        return self._turn_over(self._covered[-1].track, 1, t, bgr)

    def _differs(self, lower: _Covered, upper: CardTrack, bgr: np.ndarray, noises: float) -> bool:
        """Whether either card's place looks otherwise than before the upper one came."""
        now = (likeness.thumbnail(bgr, track.quad) for track in (lower.track, upper))
        return not lower.patterns or max(map(likeness.change, now, lower.patterns)) > noises * self._noise

    def _second_look(self, t: float, bgr: np.ndarray, stirred: bool) -> None:
        """The top lies as it did. It is read again while in doubt, and its picture is kept fresh."""
        in_doubt = len(self.top.looks) < 2 * ENOUGH_LOOKS and self._belief.confidence < 0.99
        if in_doubt and t - self.top.times[-1] > 0.08 and t - self.top.times[0] < 2:
            card = inspect(bgr, self.top.quad, 2, self.foreshortening, self._before_top)
            if (look := describe(bgr, card, self._before_top)) and is_free(look):
                self.top.add(t, look)
                self._belief = self._reader.name(self.top.best)
                self.cards[-1] = self._belief.card
                self._remember(bgr)
        if not stirred:
            self._with_top = ReferenceFrame(bgr)

    def _looks(self, bgr: np.ndarray, rivals_px: list[np.ndarray]) -> list[Look]:
        view = finder.Neighbourhood.cut(bgr, self.centre_px, self.card_px, self._with_top)
        looks: list[Look] = []
        fitted = [self.top, *(track for track in self._tracks[-2:] if track.looks[-1].card.hidden < 0.15)]
        for guess in finder.around(view):
            centre = crops.centre_of(guess.quad)
            sure = any(look.card.is_card > 0.9 for look in looks)
            away, *from_rivals = (
                pose.cards_apart(centre, at, self.foreshortening) for at in (self.centre_px, *rivals_px)
            )
            # To a low camera, a card just above the pile seems to lie far behind it.
            near = away < _NEAR_THE_PILE or math.dist(centre, self.centre_px) < _ON_THE_PILE * self.card_px
            if not near or away > min(from_rivals) or (sure and guess.score < 0.3):
                continue
            # An outline that was fitted a frame ago is a better start than the finder's.
            known = [s.quad for s in fitted if likeness.apart(s.quad, guess.quad) < SAME_PLACE]
            card = inspect(bgr, known[-1] if known else guess.quad, 2, self.foreshortening, self._with_top)
            if known and card.is_card < 0.9:
                card = inspect(bgr, guess.quad, 2, self.foreshortening, self._with_top)
            is_new = all(likeness.apart(card.quad, other.quad) > 2 * SAME_PLACE for other in looks)
            fits = card.is_card > 0.5 and 0.75 < card.card_px / self.card_px < 1.5
            if is_new and fits and (look := describe(bgr, card, self._with_top)):
                looks.append(look)
        return looks

    def _is_top(self, look: Look, top_change: float, stirred: bool, visited: bool) -> bool:
        """No card occurs twice, so one that reads the same is the same, wherever it has been pushed.

        A card that lands squarely on a similar one changes few pixels, so less is asked once a hand has been there.
        """
        known, top, by_count = self.top.best, self._belief, visited and look.card.is_card > 0.99
        changed = top_change > (1.2 if visited else 2) * self._noise
        if is_free(look) and changed and _plainly_another(self._reader.name([look]), top, by_count):
            return False
        if self.top.coincides(look, 0.5) and likeness.same_symbols([look], known):
            hindered = look.card.hidden > MOST_HIDDEN or look.card.touched > 0.5
            # A shadow, or a card held over it, hides symbols unnoticed.
            hindered |= look.count < known[0].count and (stirred or look.card.is_card < 0.98)
            if (
                hindered
                or top_change < 2.5 * self._noise
                or (look.count == known[0].count and self.top.coincides(look, 0.85))
            ):
                return True
        if look.card.touched > 0.5 or look.card.moving > 0.5:
            return False
        if top.card and self._reader.name([look]).card == top.card:
            return True
        alike = likeness.ink_gap([look], known) < 1.2 and likeness.shape_likeness([look], known) > 0.8
        return alike and look.count == known[0].count

    def _false_outline(self, look: Look, top_change: float, stirred: bool) -> bool:
        """A card there would have changed the top's pixels, if only a little."""
        if top_change >= 1.5 * self._noise or search.overlap(look.quad, self.top.quad) <= 0.4:
            return False
        return top_change < 1.1 * self._noise or not (stirred and is_free(look) and self._novel([look]))

    def _novel(self, looks: list[Look]) -> bool:
        """Plainly a card that the pile does not hold."""
        belief = self._reader.name(looks)
        plain = belief.confidence > 0.95 and looks[0].card.is_card > 0.99
        return plain and belief.card not in self.cards

    def _saw_top(self, t: float) -> None:
        self.top_seen_t = self.card_seen_t = t
        self._tracks = [track for track in self._tracks if t - track.times[-1] < 0.15]

    def _found_top(self, t: float, look: Look, bgr: np.ndarray) -> None:
        """With symbols missing, it may lie partly under a new card, so the pile's picture is kept as it was."""
        settled = is_free(look) and look.card.moving < 0.5 and look.count >= self.top.best[0].count
        if settled or likeness.apart(look.quad, self.top.quad) < SAME_PLACE:
            self._saw_top(t)
        if settled:
            if look.counts.max() > 0.95 and not self.top.coincides(look, 0):
                self._before_top = None  # The pile has been pushed, so its older picture no longer fits.
                self.top.add(t, look)
                self.top.picture = ReferenceFrame(bgr).near(look.quad)
                middle = look.symbols_px.mean(axis=0)
                if np.linalg.norm(middle - self._rest_px) > SAME_PLACE * self.card_px:
                    self.pushed_t, self._rest_px = t, middle
            self._intact_t = t
            self._remember(bgr)

    def _follow(self, t: float, look: Look, bgr: np.ndarray) -> CardTrack:
        self._tracks = [track for track in self._tracks if t - track.times[-1] < _GLIMPSES_S]
        if track := next((s for s in reversed(self._tracks) if s.times[-1] < t and s.continues(t, look)), None):
            track.add(t, look)
        else:
            self._tracks.append(track := CardTrack.of(t, look))
        track.keep_picture(bgr)
        for other in sorted((s for s in self._tracks if s.picture), key=lambda s: s.least_hindrance)[_PICTURED:]:
            other.picture = None
        return track

    def _has_landed(self, track: CardTrack) -> bool:
        """On the pile, still, and let go of."""
        near = pose.cards_apart(track.centre_px, self.centre_px, self.foreshortening) < _ON_THE_PILE
        return bool(near and len(track.looks) > 1 and (track.free() or track.being_let_go()))

    def _at_rest(self, track: CardTrack, stirred: bool) -> bool:
        """A card that is hard to read, or looks like a foul, is given a few more frames."""
        brought = stirred or track.times[-1] - track.times[0] > _UNBIDDEN_S or track.last_aloft(self._tracks)
        if not (self._has_landed(track) and (brought or (track.free(3) and self._novel(track.best)))):
            return False
        belief = self._reader.name(track.best)
        if self.top_seen_t == track.times[-1] and not (stirred and belief.confidence > 0.95):
            return False  # The top has not changed, so this is more likely a lower card that sticks far out.
        plain = belief.confidence > 0.9 and belief.chances(self._belief)[0] > 0.9
        return plain or (track.free(2) and belief.confidence > 0.98) or track.free(3)

    def _depth_of(self, track: CardTrack, card: Card | None) -> int:
        """How deep in the pile this card was buried, or 0. It lies where it lay, unless the pile was disturbed."""
        look = track.looks[-1]
        for depth, lower in zip(range(1, _DEEPEST_TAKEBACK + 1), reversed(self._covered), strict=False):
            in_place = lower.track.coincides(look, 0.85) and likeness.same_symbols([look], lower.track.best)
            near = depth == 1 or likeness.apart(track.quad, lower.track.quad) < SAME_PLACE
            if in_place or (near and card is not None and card == lower.card):
                return depth
        return 0

    def _settle(self, track: CardTrack, t: float, bgr: np.ndarray) -> Turnover | None:
        card = self._reader.name(track.best).card
        buried = self._depth_of(track, card)
        # The top itself, pushed aside with a finger still on it; or a lower card that sticks far out beside it.
        if (card and card == self._belief.card) or (buried and (self.top_seen_t == t or self._top_remains(t, bgr))):
            self._tracks.remove(track)
            return None
        track.picture = ReferenceFrame(bgr).near(track.quad)
        if buried:
            track.number = self._covered[-buried].track.number
        self.centre_px = self.centre_px + 0.3 * (track.centre_px - self.centre_px)
        self._foreshortenings.append(pose.foreshortening(track.quad))
        self.foreshortening = np.median(self._foreshortenings, axis=0)
        self.card_px = crops.card_length(pose.lay_flat(track.quad, self.foreshortening))
        return self._turn_over(track, buried, t, bgr)

    def _turn_over(self, track: CardTrack, buried: int, t: float, bgr: np.ndarray) -> Turnover:
        old, before = self.top, self._with_top
        between = [other for other in self._tracks if other.times[0] <= t and other is not track]
        turnover = Turnover(old, track, between, before, self._settled_t, self._intact_t, self.top_seen_t, buried)
        if buried:
            del self.cards[-buried - 1 :]
            for _ in range(buried):
                self._covered.pop()
        else:
            quads = (crops.transform(before.from_now, card.quad) for card in (old, track))
            covered = _Covered(old, self._belief.card, [likeness.thumbnail(before.bgr, quad) for quad in quads])
            if not self._differs(covered, track, bgr, 2):  # The going of a very faint card would not show.
                covered.patterns = None
            self._covered.append(covered)
        self.top, self._belief, self._rest_px = track, self._reader.name(track.best), track.symbols_px.mean(axis=0)
        self.cards.append(self._belief.card)
        self._tracks = [other for other in self._tracks if other.times[0] > t]
        self._before_top, self._held = None if buried else before.near(track.quad), None
        self._noise += 0.15 * (_UNCHANGED[0] - self._noise)
        self._intact_t = self._settled_t = t
        self._saw_top(t)
        self._remember(bgr)
        return turnover

    def _top_remains(self, t: float, bgr: np.ndarray) -> bool:
        """The finder is drawn to what has changed, and can overlook a top that has not."""
        look = describe(bgr, inspect(bgr, self.top.quad, 2, self.foreshortening))
        if not (look and is_free(look) and likeness.same_card(look, self.top.best) and self.top.coincides(look, 0.5)):
            return False
        self._found_top(t, look, bgr)
        return True


def _plainly_another(a: Belief, b: Belief, by_count: bool) -> bool:
    """In colour or shape, and in count only if asked: that is easily spoilt by what lies over or under a card."""
    if not (a.card and a.confidence > 0.8 and b.confidence > (0.4 if by_count else 0.8)):
        return False
    needed = {"color", "shape", "count"} if by_count else {"color", "shape"}
    return sum(chance for card, chance in b.candidates if needed <= set(card.shared(a.card))) < 0.1
