"""Joins one pile's detections into tracks, and says when another card has come to rest on top."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from referee.game.cards import Belief, Card
from referee.tracking.parameters import Chance, Distance, Hidden, Likeness, Pile, Template, Time
from referee.tracking.records import Detection, PileDetection
from referee.tracking.tracks import Track, apart, identical, ink_gap, may_be, same_card, same_symbols
from referee.vision import crops, pose
from referee.vision.search import overlap

Naming = Callable[[Sequence[Detection]], Belief]
"""What one card is, from its detections."""
_NAMED_AT_ALL = 0.4
_CARDNESS_WORTH = 0.2
"""In choosing among glimpses, against their occlusion."""


@dataclass(frozen=True)
class Turnover:
    """At `t`, `new` lay on top in place of `old`. The rest is as in `TopChange`."""

    t: float
    old: Track
    new: Track
    between: list[Track]
    """Whatever else was glimpsed meanwhile."""
    old_settled_t: float
    intact_t: float
    since_t: float
    buried: int

    def intermediate(self) -> tuple[list[Track], int]:
        """The glimpses of the plainest third card, which are all those of its ink, and how many were of others."""
        thirds = [
            track
            for track in self.between
            if track.times[-1] >= self.intact_t
            and track.best[0].is_card > Chance.PROBABLE
            and not any(may_be(track.best[0], top.best) for top in (self.old, self.new))
        ]
        if not thirds:
            return [], 0
        plainest = min(thirds, key=lambda track: track.occlusion - _CARDNESS_WORTH * track.best[0].is_card)
        same = [track for track in thirds if ink_gap(track.best, plainest.best) < Likeness.ANOTHER_INK]
        return same, len(thirds) - len(same)

    def alongside(self) -> list[Detection]:
        """Any card that lay there while the new one did may be the true top, and so may the same ink recounted."""
        return [
            other.best[0]
            for other in self.between
            if other.times[-1] >= self.new.times[0] or ink_gap(other.best, self.new.best) < Likeness.ANOTHER_INK / 2
        ]

    def rivals(self, found: Sequence[Detection]) -> list[Detection]:
        """The plainest of those that are neither of the two tops."""
        thirds = (seen for seen in found if not any(same_card(seen, top.best) for top in (self.old, self.new)))
        return sorted((seen for seen in thirds if seen.lying), key=lambda seen: seen.occlusion)[: Pile.LOOKS]

    def old_moved(self) -> bool:
        return any(
            track.times[0] > self.since_t
            and apart(track.quad, self.old.quad) > Distance.SAME_PLACE
            and track.best[0].count == self.old.best[0].count
            and ink_gap(track.best, self.old.best) < Likeness.ANOTHER_INK
            for track in self.between
        )


class Covered(NamedTuple):
    track: Track
    card: Card | None


class PileTracker:
    """Its public fields tell the detector where to look in the next frame, and which frames to keep."""

    def __init__(self, name: Naming, t: float, top: Detection) -> None:
        self._name = name
        self.top, self.belief = Track([t], [top]), name([top])
        self.cards = [self.belief.card]
        """The names of the cards that it holds, as far as they were seen on top."""
        self.tracks: list[Track] = []
        """Whatever else has been detected since the top was last seen."""
        self.covered: deque[Covered] = deque(maxlen=2 * Pile.DEEPEST_TAKEBACK)
        self.held: Track | None = None
        """A card on which a hand rested at the last search."""
        self._beside: list[Track] = []
        """Cards that have come beside the top since `_clear_t`, when it last lay with no hand or new card near."""
        self._clear_t = t
        self.noise = Template.LEAST_NOISE
        self.top_seen_t = self.card_seen_t = self.searched_t = self.intact_t = self.settled_t = t
        self.confirmed_t = t
        """When the top was last detected whole and untouched."""
        self.pushed_t = -np.inf
        self.move_to(top)

    def move_to(self, top: Detection) -> None:
        """The pile lies where that card does."""
        self.centre_px, self.card_px, self._rest_px = top.centre_px, top.card_px, top.symbols_px.mean(axis=0)
        self.foreshortening = pose.foreshortening(top.quad)
        self._foreshortenings = deque([self.foreshortening] * Pile.FRAMES, maxlen=Pile.POSES)

    def lose_sight(self, t: float) -> None:
        """The frame at `t` comes after a gap."""
        self.top_seen_t = self.card_seen_t = float(np.nextafter(t, -np.inf))

    def rename_top(self) -> None:
        self.belief = self._name(self.top.best)
        self.cards[-1] = self.belief.card

    @property
    def waiting(self) -> Track | None:
        """A new card that was free of fingers at the last search, and needs another."""
        return next((track for track in self.tracks if track.times[-1] == self.searched_t and track.free()), None)

    def is_intact(self, top_change: float) -> bool:
        coming = (track for track in self._beside if track.times[-1] == self.searched_t)
        landing = any(track.times[-1] - track.times[0] < Time.LETTING_GO for track in coming)
        return top_change < self.noise and not (self.waiting or landing)

    def update(self, seen: PileDetection) -> Turnover | None:
        t = seen.t
        if self.is_intact(seen.top_change):
            self._saw_top(t)
            self.intact_t = t
        if seen.cards is not None and (turnover := self._associate(seen, seen.cards)):
            return turnover
        lain_beside = any(len(track.detections) >= Pile.FRAMES for track in self._beside)  # It may be there still.
        left_alone = self.searched_t >= seen.stirred_t + Time.LEAVING
        if self.intact_t == t and left_alone and not lain_beside and self.is_intact(0):
            self._clear_t, self._beside = t, []
        if seen.restored:
            self.tracks = []
            return self._turn_over(t, self.covered[-1].track, buried=1)
        if seen.held and self.held:
            self.held.times[-1] = self.card_seen_t = t
        if seen.top and seen.top.free:
            self.top.add(t, seen.top)
            self.rename_top()
            self.confirmed_t = t
        return None

    def _associate(self, seen: PileDetection, cards: Sequence[Detection]) -> Turnover | None:
        t, stirred, settled = seen.t, seen.t - seen.stirred_t < Time.STIRRED, None
        waiting, searched_t, self.searched_t = self.waiting, self.searched_t, t
        for card in cards:
            self.card_seen_t = t
            if self._is_top(card, seen, stirred):
                self._found_top(t, card)
                if not stirred and card.free and seen.top_change < Template.MOST_NOISE:
                    rise = Pile.GAIN * max(0.0, Template.SLIGHT * seen.top_change - self.noise)
                    self.noise = min(Template.MOST_NOISE, self.noise + rise)
            elif card in seen.older and (stirred or seen.top_change < Template.MODEST * self.noise):
                continue  # It is on top again only if the top has gone, and a hand may merely hide that one.
            elif not self._is_false_outline(card, seen.top_change, stirred):
                track = self._follow(t, card)
                if card in seen.newer and track not in self._beside:
                    self._beside.append(track)
                settled = settled or (track if self._is_at_rest(track, stirred) else None)
        pressed = (one for one in reversed(self.tracks) if one.times[-1] == t and one.last.hidden > Hidden.FINGERTIP)
        self.held = next((track for track in pressed if len(track.detections) >= Pile.FRAMES), None)
        if waiting and waiting.times[-1] < t and self.top_seen_t < t and self._has_landed(waiting):
            # It was covered while it was being given more frames, unless a better outline has replaced it.
            replaced = any(card.free for card in cards) and self._name(waiting.best).confidence < Chance.SURE
            if stirred and not replaced:
                return self._settle(searched_t, waiting)
        return self._settle(t, settled) if settled else None

    def _is_top(self, card: Detection, seen: PileDetection, stirred: bool) -> bool:
        """No card occurs twice, so one that reads the same is the same, wherever it has been pushed.

        A card that lands squarely on a similar one changes few pixels, so less is asked once a hand has been there.
        """
        known, visited = self.top.best, seen.stirred_t > self.intact_t - Time.ARRIVING
        changed = seen.top_change > (Template.SLIGHT if visited else Template.PLAIN) * self.noise
        if card.free and changed and self._is_plainly_another(card, visited and card.is_card > Chance.CERTAIN):
            return False
        if self.top.coincides(card) and same_symbols([card], known):
            hindered = card.hidden > Hidden.UNREADABLE or card.touched > Chance.EVEN
            # A shadow, or a card held over it, hides symbols unnoticed.
            hindered |= card.count < known[0].count and (stirred or card.is_card < Chance.NEAR_CERTAIN)
            in_place = card.count == known[0].count and self.top.coincides(card, Likeness.MOST_SYMBOLS)
            if hindered or in_place or seen.top_change < Template.GREAT * self.noise:
                return True
        if card.handled:
            return False
        return bool(self.belief.card and self._name([card]).card == self.belief.card) or identical(card, known)

    def _is_plainly_another(self, card: Detection, by_count: bool) -> bool:
        """In colour or shape, and in count only if asked: that is easily spoilt by what lies over or under a card."""
        new, top = self._name([card]), self.belief
        top_named = top.confidence > (_NAMED_AT_ALL if by_count else Chance.LIKELY)
        if not (new.card and new.confidence > Chance.LIKELY and top_named):
            return False
        needed = {"color", "shape", "count"} if by_count else {"color", "shape"}
        same = sum(chance for name, chance in top.candidates if needed <= set(name.shared(new.card)))
        return same < 1 - Chance.SURE

    def _is_false_outline(self, card: Detection, top_change: float, stirred: bool) -> bool:
        """A card there would have changed the top's pixels, if only a little."""
        if top_change >= Template.MODEST * self.noise or overlap(card.quad, self.top.quad) <= Likeness.OVERLAP:
            return False
        return top_change < Template.FAINT * self.noise or not (stirred and card.free and self._is_novel([card]))

    def _is_novel(self, card: list[Detection]) -> bool:
        """Plainly a card that the pile does not hold."""
        belief = self._name(card)
        plain = belief.confidence > Chance.VERY_SURE and card[0].is_card > Chance.CERTAIN
        return plain and belief.card not in self.cards

    def _saw_top(self, t: float) -> None:
        self.top_seen_t = self.card_seen_t = t
        self.tracks = [track for track in self.tracks if t - track.times[-1] < Time.BLINK or track in self._beside]

    def _found_top(self, t: float, card: Detection) -> None:
        """With symbols missing, or less like a card than it was, it may lie partly under a new one."""
        away, counted = apart(card.quad, self.top.quad), card.counts.max() > Chance.VERY_SURE
        places_px = self.centre_px, self.top.last.centre_px
        far = all(pose.cards_apart(card.centre_px, at, self.foreshortening) > Distance.ON_PILE for at in places_px)
        if far or (away > 2 * Distance.SAME_PLACE and not counted):
            return  # It may be on its way off the pile, and its place may show the card beneath.
        whole = card.free and card.moving < Chance.EVEN and card.count >= self.top.best[0].count
        whole &= 1 - card.is_card < max(1 - Chance.NEAR_CERTAIN, 2 * (1 - self.top.best[0].is_card))
        if whole or away < Distance.SAME_PLACE:
            self._saw_top(t)
        if not whole:
            return
        self.intact_t = self.confirmed_t = t
        if counted and not self.top.coincides(card, 0):
            self.top.add(t, card)
            middle_px = card.symbols_px.mean(axis=0)
            if np.linalg.norm(middle_px - self._rest_px) > Distance.SAME_PLACE * self.card_px:
                self.pushed_t, self._rest_px = t, middle_px

    def _follow(self, t: float, card: Detection) -> Track:
        self.tracks = [track for track in self.tracks if t - track.times[-1] < Time.GLIMPSES]
        if track := next((one for one in reversed(self.tracks) if one.times[-1] < t and one.continues(t, card)), None):
            track.add(t, card)
        else:
            self.tracks.append(track := Track([t], [card]))
        return track

    def _has_landed(self, track: Track) -> bool:
        """On the pile, still, and let go of."""
        near = pose.cards_apart(track.last.centre_px, self.centre_px, self.foreshortening) < Distance.ON_PILE
        if not near and track in self._beside:
            near = any(overlap(track.quad, lower.quad) for lower in (self.top, *(one.track for one in self.covered)))
        return bool(near and len(track.detections) > 1 and (track.free() or track.being_let_go()))

    def _is_at_rest(self, track: Track, stirred: bool) -> bool:
        """A card that is hard to read, or looks like a foul, is given a few more frames."""
        if not self._has_landed(track):
            return False
        brought = stirred or track.times[-1] - track.times[0] > Time.UNBROUGHT or track.last_aloft(self.tracks)
        if not (brought or (track.free(Pile.FRAMES) and self._is_novel(track.best))):
            return False
        belief = self._name(track.best)
        plainly_new = stirred and belief.confidence > Chance.VERY_SURE
        plainly_new |= track in self._beside and track.free(Pile.FRAMES) and belief.card not in self.cards
        if self.top_seen_t == track.times[-1] and not plainly_new:
            return False  # The top has not changed, so this is more likely a lower card that sticks far out.
        legal = belief.confidence > Chance.SURE and belief.chances(self.belief)[0] > Chance.SURE
        return legal or track.free(2 if belief.confidence > Chance.NEAR_CERTAIN else Pile.FRAMES)

    def depth_of(self, card: list[Detection], last: Detection) -> int:
        """How deep in the pile a card was buried, or 0. It lies where it lay, unless the pile was disturbed."""
        for depth, lower in zip(range(1, Pile.DEEPEST_TAKEBACK + 1), reversed(self.covered), strict=False):
            in_place = lower.track.coincides(last, Likeness.MOST_SYMBOLS) and same_symbols([last], lower.track.best)
            near = depth == 1 or apart(last.quad, lower.track.quad) < Distance.SAME_PLACE
            as_many = lower.card and any(seen.count == lower.card.count for seen in card)  # Naming takes far longer.
            if in_place or (near and as_many and self._name(card).card == lower.card):
                return depth
        return 0

    def _settle(self, t: float, track: Track) -> Turnover | None:
        card, buried = self._name(track.best).card, self.depth_of(track.best, track.last)
        # The top itself, pushed aside with a finger still on it; or a lower card that sticks far out beside it.
        if (card and card == self.belief.card) or (buried and self.top_seen_t == t):
            self.tracks.remove(track)
            return None
        if buried:
            track.number = self.covered[-buried].track.number
        self.centre_px = self.centre_px + Pile.GAIN * (track.last.centre_px - self.centre_px)
        self._foreshortenings.append(pose.foreshortening(track.quad))
        self.foreshortening = np.median(self._foreshortenings, axis=0)
        self.card_px = crops.card_length(pose.lay_flat(track.quad, self.foreshortening))
        return self._turn_over(t, track, buried)

    def _turn_over(self, t: float, track: Track, buried: int) -> Turnover:
        between = [other for other in self.tracks if other.times[0] <= t and other is not track]
        # A card that lands beside the top leaves it whole, so seeing the top says nothing of when that was.
        intact_t = min(self.intact_t, self._clear_t) if self._beside else self.intact_t
        seen_meanwhile = track in self._beside and self.top_seen_t > track.times[0] - Time.STIRRED
        since_t = intact_t if seen_meanwhile else self.top_seen_t
        turnover = Turnover(t, self.top, track, between, self.settled_t, intact_t, since_t, buried)
        if buried:
            del self.cards[-buried - 1 :]
            for _ in range(buried):
                self.covered.pop()
        else:
            self.covered.append(Covered(self.top, self.belief.card))
        self.top, self.held, self._rest_px = track, None, track.last.symbols_px.mean(axis=0)
        self.cards.append(None)
        self.rename_top()
        self.tracks = [other for other in self.tracks if other.times[0] > t]
        self.noise += Pile.GAIN / 2 * (Template.LEAST_NOISE - self.noise)
        self.intact_t = self.settled_t = self._clear_t = t
        self._beside = []
        self._saw_top(t)
        return turnover
