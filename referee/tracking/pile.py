"""Watches one pile, and says when another card has come to rest on top of it."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from referee.game.cards import Belief
from referee.tracking import likeness, order
from referee.tracking.arms import Presence
from referee.tracking.footage import Reel
from referee.tracking.layers import DEEPEST_TAKEBACK, Change, Cover, Layer, depth_of, forget_the_buried
from referee.tracking.stay import ENOUGH_LOOKS, SAME_PLACE, Stay, is_free
from referee.tracking.trail import Trail
from referee.vision import crops, finder, pose, search
from referee.vision.inspector import inspect
from referee.vision.past import Past
from referee.vision.reader import MOST_HIDDEN, Reader
from referee.vision.symbols import Look, describe

_UNCHANGED = (0.09, 0.15)
"""The change in a thumbnail that is put down to noise: for a clean picture, and at the most."""
_ON_THE_PILE = 0.75
_STIRRED_S = 0.4
_OFFERED_S = 0.1
_ARMS_LAG_S = 0.09
_UNBIDDEN_S = 0.3
"""How long a card must lie there if nothing was seen to bring it."""
_GLIMPSES_S = 4.0
_PICTURED = 8
"""How many glimpses keep a picture. Gathering the cards makes hundreds."""


class PileWatch:
    def __init__(self, reader: Reader, t: float, look: Look, bgr: np.ndarray) -> None:
        self._reader = reader
        self.top = Stay.of(t, look)
        self.layers = [Layer(self.top, reader.name([look]))]
        self.centre_px = look.card.centre_px
        self.measure_afresh(look)
        self.clear_at = self.card_seen_at = self._looked_at = self._intact_at = t
        self._looked_in, self._rest_px = bgr, look.symbols_px.mean(axis=0)
        self.pushed_at = -np.inf
        self._stays: list[Stay] = []
        self._noise, self._nothing_new = _UNCHANGED[0], False
        self._trail, self._reel, self._covers = Trail(), Reel(), list[Cover]()
        self._held: tuple[Stay | None, np.ndarray, np.ndarray] | None = None
        self._before_top: Past | None = None
        self.top.picture = Past(bgr).near(look.quad)
        self._saw_top(t, bgr)
        self._remember(bgr)

    def measure_afresh(self, look: Look) -> None:
        self._tables = deque([pose.foreshortening(look.quad)] * 3, maxlen=15)
        self.table, self.card_px = self._tables[0], look.card.card_px

    def _remember(self, bgr: np.ndarray) -> None:
        self._imprint = likeness.Imprint(bgr, self.top.quad)
        self._with_top = Past(bgr)

    def shift(self, matrix: np.ndarray) -> None:
        """The picture has moved by a 2 x 3 matrix."""
        turn, step, back = matrix[:, :2].T, matrix[:, 2], np.linalg.inv(np.vstack([matrix, (0, 0, 1)]))
        self.centre_px, self._rest_px = self.centre_px @ turn + step, self._rest_px @ turn + step
        self._with_top = self._with_top.shifted(back)
        self._before_top = self._before_top and self._before_top.shifted(back)
        self._reel.shift(back)
        for stay in {*self._stays, *(layer.stay for layer in self.layers if layer.stay)}:
            stay.quad = stay.quad @ turn + step
            stay.picture = stay.picture and stay.picture.shifted(back)

    @property
    def waiting(self) -> Stay | None:
        """A new card that was free of fingers at the last look, and needs another."""
        return next((stay for stay in self._stays if stay.times[-1] == self._looked_at and stay.free()), None)

    def update(
        self, t: float, bgr: np.ndarray, rivals_px: list[np.ndarray], hands: Presence, rest_s: float = 0
    ) -> Change | None:
        """`rivals_px` are the other piles' centres, and `rest_s` the least time between readings of a changed pile."""
        stirred, waiting = t - hands.last_t < _STIRRED_S, self.waiting
        top_change = self._imprint.change(bgr, self.top.quad, self._noise)
        if not waiting and top_change < self._noise:
            self._saw_top(t, bgr)
            self._intact_at, self._looked_in = t, bgr  # This lets go of an older frame.
            # A card can land beside the top and hide none of its symbols, so each hand that leaves is worth a look.
            if not self._looked_at < hands.last_t + 0.17 <= t:
                self._second_look(t, bgr, stirred)
                return None
        elif t - self._looked_at < rest_s or self._still_held(t, bgr):
            return None
        elif top_change >= self._noise and (restored := self._restored(t, bgr)):
            return restored
        last_look, settled = (self._looked_at, self._looked_in), None
        self._looked_at, self._looked_in = t, bgr
        looks = self._looks(t, bgr, rivals_px)
        for look in looks:
            self.card_seen_at = t
            if self._is_top(look, top_change, stirred, hands.offered_t > self._intact_at - _OFFERED_S):
                self._found_top(t, look, bgr)
                if not stirred and is_free(look) and top_change < _UNCHANGED[1]:
                    self._noise = min(_UNCHANGED[1], max(self._noise, 0.7 * self._noise + 0.36 * top_change))
            elif self._false_outline(look, top_change, stirred):
                continue
            elif self._at_rest(stay := self._follow(t, look, bgr), stirred, hands.holding):
                settled = settled or stay
        self._hold(t, bgr, looks)
        if waiting and waiting.times[-1] < t and self.clear_at < t and self._has_landed(waiting):
            # It was covered while it was being given more frames, unless a better outline has replaced it.
            replaced = any(map(is_free, looks)) and self._reader.name(waiting.best).confidence < 0.9
            if stirred and not replaced:
                return self._settle(waiting, *last_look)
        return self._settle(settled, t, bgr) if settled else None

    def _hold(self, t: float, bgr: np.ndarray, looks: list[Look]) -> None:
        """While a hand rests on the pile, with or without a card in sight, looking again would show nothing new."""
        latest = [stay.looks[-1].card for stay in self._stays if stay.times[-1] == t]
        self._nothing_new = bool(looks) and self.clear_at < t and all(card.hidden > 0.3 for card in latest)
        self._held = None if looks else (None, self.top.quad, likeness.thumbnail(bgr, self.top.quad))
        for stay in self._stays:
            if stay.times[-1] == t and len(stay.looks) > 2 and stay.looks[-1].card.hidden > 0.035:
                self._held = stay, stay.quad, likeness.thumbnail(bgr, stay.quad)

    def _still_held(self, t: float, bgr: np.ndarray) -> bool:
        if self._nothing_new and t - self._looked_at < 0.05:
            return True
        if self._held is None or t - self._looked_at > 0.15:
            return False
        stay, quad, pattern = self._held
        if (unchanged := likeness.change(likeness.thumbnail(bgr, quad), pattern) < self._noise) and stay:
            stay.times[-1] = self.card_seen_at = t
        return unchanged

    def _restored(self, t: float, bgr: np.ndarray) -> Change | None:
        """A takeback that leaves the pile exactly as it was needs no reading."""
        if not self._covers or (cover := self._covers[-1]).upper is not self.top:
            return None
        if not (depth := next((n for n, layer in enumerate(self.layers[::-1]) if layer.stay is cover.lower), 0)):
            return None
        if cover.differs(bgr, 1.4 * self._noise):
            return None
        change = Change(cover.lower, self.top, [], self.clear_at, self.clear_at, (self.clear_at, t), depth)
        self._covers.pop()
        self._stays = []
        self._crown(cover.lower, t, bgr, None)
        return change

    def _second_look(self, t: float, bgr: np.ndarray, stirred: bool) -> None:
        """The top lies as it did. It is read again while in doubt, and its picture is kept fresh."""
        in_doubt = len(self.top.looks) < 2 * ENOUGH_LOOKS and self.layers[-1].belief.confidence < 0.99
        if in_doubt and t - self.top.times[-1] > 0.08 and t - self.top.times[0] < 2:
            card = inspect(bgr, self.top.quad, 2, self.table, self._before_top)
            if (look := describe(bgr, card, self._before_top)) and is_free(look):
                self.top.add(t, look)
                self.layers[-1].belief = self._reader.name(self.top.best)
                self._remember(bgr)
        if not stirred:
            self._with_top = Past(bgr)

    def _looks(self, t: float, bgr: np.ndarray, rivals_px: list[np.ndarray]) -> list[Look]:
        view = finder.Neighbourhood.cut(bgr, self.centre_px, self.card_px, self._with_top)
        self._trail.add(t, view)
        self._reel.looked(t, bgr, self.centre_px, self.card_px)
        looks: list[Look] = []
        fitted = [self.top, *(stay for stay in self._stays[-2:] if stay.looks[-1].card.hidden < 0.15)]
        for guess in finder.around(view):
            centre = crops.centre_of(guess.quad)
            sure = any(look.card.is_card > 0.9 for look in looks)
            reach_px = min(1.1 * self.card_px, *(math.dist(rival, centre) for rival in rivals_px))
            if math.dist(centre, self.centre_px) > reach_px or (sure and guess.score < 0.3):
                continue
            # An outline that was fitted a frame ago is a better start than the finder's.
            known = [s.quad for s in fitted if likeness.apart(s.quad, guess.quad) < SAME_PLACE]
            card = inspect(bgr, known[-1] if known else guess.quad, 2, self.table, self._with_top)
            if known and card.is_card < 0.9:
                card = inspect(bgr, guess.quad, 2, self.table, self._with_top)
            is_new = all(likeness.apart(card.quad, other.quad) > 2 * SAME_PLACE for other in looks)
            fits = card.is_card > 0.5 and 0.75 < card.card_px / self.card_px < 1.5
            if is_new and fits and (look := describe(bgr, card, self._with_top)):
                looks.append(look)
        return looks

    def _is_top(self, look: Look, top_change: float, stirred: bool, offered: bool) -> bool:
        """No card occurs twice, so one that reads the same is the same, wherever it has been pushed.

        A card that lands squarely on a similar one changes few pixels, so less is asked once a hand has offered one.
        """
        known, top, by_count = self.top.best, self.layers[-1].belief, offered and look.card.is_card > 0.99
        changed = top_change > (1.2 if offered else 2) * self._noise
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
        return plain and all(belief.card != layer.belief.card for layer in self.layers)

    def _saw_top(self, t: float, bgr: np.ndarray) -> None:
        self._reel.saw_top(t, bgr)
        self.clear_at = self.card_seen_at = t
        self._stays = [stay for stay in self._stays if t - stay.times[-1] < 0.15]

    def _found_top(self, t: float, look: Look, bgr: np.ndarray) -> None:
        """With symbols missing, it may lie partly under a new card, so the pile's picture is kept as it was."""
        settled = is_free(look) and look.card.moving < 0.5 and look.count >= self.top.best[0].count
        if settled or likeness.apart(look.quad, self.top.quad) < SAME_PLACE:
            self._saw_top(t, bgr)
        if settled:
            if look.counts.max() > 0.95 and not self.top.coincides(look, 0):
                self._before_top = None  # The pile has been pushed, so its older picture no longer fits.
                self.top.add(t, look)
                self.top.picture = Past(bgr).near(look.quad)
                middle = look.symbols_px.mean(axis=0)
                if np.linalg.norm(middle - self._rest_px) > SAME_PLACE * self.card_px:
                    self.pushed_at, self._rest_px = t, middle
            self._intact_at = t
            self._remember(bgr)

    def _follow(self, t: float, look: Look, bgr: np.ndarray) -> Stay:
        self._stays = [stay for stay in self._stays if t - stay.times[-1] < _GLIMPSES_S]
        if stay := next((s for s in reversed(self._stays) if s.times[-1] < t and s.continues(t, look)), None):
            stay.add(t, look)
        else:
            self._stays.append(stay := Stay.of(t, look))
        stay.keep_picture(bgr)
        for other in sorted((s for s in self._stays if s.picture), key=lambda s: s.hindrance)[_PICTURED:]:
            other.picture = None
        return stay

    def _has_landed(self, stay: Stay) -> bool:
        """On the pile, still, and let go of."""
        near = np.linalg.norm(stay.centre_px - self.centre_px) < _ON_THE_PILE * self.card_px
        return bool(near and len(stay.looks) > 1 and (stay.free() or stay.being_let_go()))

    def _at_rest(self, stay: Stay, stirred: bool, holding: bool) -> bool:
        """A card that is hard to read, or looks like a foul, is given a few more frames."""
        brought = stirred or stay.times[-1] - stay.times[0] > _UNBIDDEN_S or stay.last_aloft(self._stays)
        if not (self._has_landed(stay) and (brought or (stay.free(3) and self._novel(stay.best)))):
            return False
        belief = self._reader.name(stay.best)
        if self.clear_at == stay.times[-1] and not (stirred and belief.confidence > 0.95):
            return False  # The top has not changed, so this is more likely a lower card that sticks far out.
        plain = belief.confidence > 0.9 and belief.chances(self.layers[-1].belief)[0] > 0.9
        if not plain and stay.times[-1] - self.clear_at < _ARMS_LAG_S:
            return False  # A feint looks like a play until the arms have been judged.
        recounted = holding and likeness.same_symbols(stay.best, self.top.best)  # A card in the air may hide some.
        if holding and (recounted or not plain) and stay.times[-1] - stay.plain_from < _UNBIDDEN_S:
            return False  # Fingers under a card do not show on it.
        return plain or (stay.free(2) and belief.confidence > 0.98) or stay.free(3)

    def _timed(self, stay: Stay, bgr: np.ndarray, lifted: int) -> Change:
        view, since = finder.Neighbourhood.cut(bgr, self.centre_px, self.card_px, self._with_top), self.clear_at
        old = self._trail.sightings(self.top.symbols_px, view.before, view.now, since)
        new = self._trail.sightings(stay.symbols_px, view.now, view.before, since)
        between = [other for other in self._stays if other.times[0] <= stay.times[-1] and other is not stay]
        aloft = stay.last_aloft(between)
        after = max(since, aloft.times[-1]) if aloft else since
        by = max(after, min([stay.times[0], *(t for times in new for t in times if t > after)]))
        lasts = [max((t for t in times if t < by), default=since) for times in old] or [since]
        return Change(stay, self.top, between, since, min(lasts), (max(after, *lasts), by), lifted, aloft)

    def _settle(self, stay: Stay, t: float, bgr: np.ndarray) -> Change | None:
        card = self._reader.name(stay.best).card
        if card and card == self.layers[-1].belief.card:  # The top itself, pushed aside with a finger still on it.
            self._stays.remove(stay)
            return None
        lifted = depth_of(stay, card, self.layers)
        if lifted and (self.clear_at == t or self._top_remains(t, bgr)):
            self._stays.remove(stay)  # A lower card that sticks far out, beside a top that has not moved.
            return None
        change = self._timed(stay, bgr, lifted)
        # A card that a takeback uncovers keeps its first picture, which will show if it has not been uncovered at all.
        known = self.layers[-1 - lifted].stay if lifted else None
        stay.picture = (known and known.picture) or Past(bgr).near(stay.quad)
        if not lifted:
            footage = self._reel.footage(change.since, self.centre_px, self.card_px, self.table)
            change, self._reel = replace(order.compared(change, self._reader), footage=footage), Reel()
        forget_the_buried(self.layers)
        self._stays = [other for other in self._stays if other.times[0] > t]
        self._covers = [] if lifted else self._covers[1 - DEEPEST_TAKEBACK :]
        # The going of a very faint card would not show.
        if not lifted and (cover := Cover.of(self.top, stay, self._with_top)).differs(bgr, 2 * self._noise):
            self._covers.append(cover)
        self.centre_px = self.centre_px + 0.3 * (stay.centre_px - self.centre_px)
        self._tables.append(pose.foreshortening(stay.quad))
        self.table = np.median(self._tables, axis=0)
        self.card_px = crops.card_length(pose.lay_flat(stay.quad, self.table))
        self._crown(stay, t, bgr, self._with_top.near(stay.quad))
        return change

    def _top_remains(self, t: float, bgr: np.ndarray) -> bool:
        """The finder is drawn to what has changed, and can overlook a top that has not."""
        look = describe(bgr, inspect(bgr, self.top.quad, 2, self.table))
        if not (look and is_free(look) and likeness.same_card(look, self.top.best) and self.top.coincides(look, 0.5)):
            return False
        self._found_top(t, look, bgr)
        return True

    def _crown(self, stay: Stay, t: float, bgr: np.ndarray, before: Past | None) -> None:
        self.top, self._before_top, self._held, self._rest_px = stay, before, None, stay.symbols_px.mean(axis=0)
        self._noise += 0.15 * (_UNCHANGED[0] - self._noise)
        self._intact_at = t
        self._saw_top(t, bgr)
        self._remember(bgr)


def _plainly_another(a: Belief, b: Belief, by_count: bool) -> bool:
    """In colour or shape, and in count only if asked: that is easily spoilt by what lies over or under a card."""
    if not (a.card and a.confidence > 0.8 and b.confidence > (0.4 if by_count else 0.8)):
        return False
    needed = {"color", "shape", "count"} if by_count else {"color", "shape"}
    return sum(chance for card, chance in b.candidates if needed <= set(card.shared(a.card))) < 0.1
