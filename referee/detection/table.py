"""Follows one game's piles from frame to frame."""

from collections import Counter, deque
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from referee.detection.background import Background
from referee.detection.cards import Cards
from referee.detection.change import ChangeMeter
from referee.detection.clip import Clip
from referee.detection.pile import PileDetector
from referee.game.moves import Reading, Reread
from referee.tracking.parameters import Distance, Time
from referee.tracking.pile import PileTracker, Turnover
from referee.tracking.records import CardReading, Detection, PileFrame, TableFrame, TopChange
from referee.video.colour import Ink
from referee.views import Picture
from referee.vision import motion
from referee.vision.appearance import Appearance

_DOZE_S = 0.05
"""While the tops lie as they did and nothing moves near them, frames that come sooner than this are skipped."""
_TURMOIL_S = 0.09
"""While every pile is hidden or pushed about, each is searched only once in this time."""
_DRIFT_S = 2.0
"""A crop follows its pile this slowly, since a jump would look like a hand's doing."""
_RECENT_CARDS = 7
_HEAP, _ALONE, _DEALING_S = 0.12, 0.02, 1.0
"""The `ChangeMeter.heap` of a top card and of a single one, and the least time that it takes to swap them."""


class TableDetector:
    """`spare_px` are the places of a player's own cards, which lie face up but are no piles."""

    def __init__(
        self, cards: Cards, meter: ChangeMeter, t: float, bgr: Picture, tops: list[Detection],
        spare_px: Sequence[np.ndarray] = (),
    ) -> None:  # fmt: skip
        self._cards, self._meter, self.spare_px = cards, meter, spare_px
        cards.reader.begin_game()
        cards.forget_names()
        for top in tops:
            cards.learn([top])
        self.piles = [PileTracker(cards.name, t, top) for top in tops]
        self._detectors, self._clips = [PileDetector(cards, pile, bgr) for pile in self.piles], [Clip() for _ in tops]
        self.recent = deque(tops, maxlen=_RECENT_CARDS)
        """The cards that came last."""
        self._t, self.changes, self.gap_t = t, 0, -np.inf
        self.stirred_t = [-np.inf] * len(tops)
        self.bare_t = -np.inf
        """When no pile last showed a face, though nothing moved, straight after a gap."""
        self.dealt_afresh = False
        """The piles have given way to single cards, so this game is over."""
        self._read: list[tuple[int, CardReading]] = []
        self._appearances: dict[int, Appearance] = {}
        """By track, from all the time that each card lay in sight."""
        self.opening = tuple(self._keep(n, meter.reading(pile.top, pile)).sighting for n, pile in enumerate(self.piles))
        self._watch_afresh(t, bgr)

    @property
    def card_px(self) -> float:
        return sum(pile.card_px for pile in self.piles) / len(self.piles)

    @property
    def centres_px(self) -> np.ndarray:
        return np.array([pile.centre_px for pile in self.piles])

    @property
    def _intact(self) -> list[PileTracker]:
        """The piles whose tops lay whole and untouched in the last frame that was followed."""
        return [pile for pile in self.piles if pile.intact_t == self._t]

    @property
    def tops_in_place(self) -> list[np.ndarray]:
        return [pile.top.quad for pile in self._intact]

    @property
    def inks_in_place(self) -> list[Ink]:
        tops = ((pile.settled_t, pile.top.best[0].ink_lab.tolist()) for pile in self._intact)
        return [Ink(t, lab[0], complex(*lab[1:])) for t, lab in tops]

    def _watch_afresh(self, t: float, bgr: Picture) -> None:
        self._background, self._crop_centres_px = Background(bgr, self.card_px, t), self.centres_px
        self._dozed_t = self._cropped_t = -np.inf
        self._measure_layout()

    def _measure_layout(self) -> None:
        table = np.mean([pile.foreshortening for pile in self.piles], axis=0)
        self._offsets_mm = np.linalg.solve(table, (self.centres_px - self.centres_px.mean(axis=0)).T).T

    def break_off(self, t: float, undecided: Collection[int]) -> TableFrame:
        """The last word on every change, since the frames end or have a gap before `t`."""
        piles = []
        for index, (pile, clip) in enumerate(zip(self.piles, self._clips, strict=True)):
            closing = clip.close(pile.top_seen_t) if index in undecided else None
            piles.append(PileFrame(pile.top_seen_t, pile.pushed_t, self._offsets_mm[index], closing))
            pile.lose_sight(t)
            clip.drop()
        self._dozed_t, self.gap_t = -np.inf, t
        return TableFrame(t, tuple(piles))

    def relocate(self, t: float, bgr: Picture, tops: Sequence[Detection]) -> None:
        """The piles were found somewhere else on the table."""
        for pile, detector, top in zip(self.piles, self._detectors, tops, strict=True):
            pile.move_to(top)
            detector.forget_place(bgr)
        self.spare_px = ()
        self._watch_afresh(t, bgr)

    def turnovers(self, t: float, bgr: Picture) -> list[Turnover | None] | None:
        """Runs each pile's detector and tracker. None if the frame is skipped."""
        if t - self._dozed_t < _DOZE_S:
            return None
        self._t = t
        self._background.update(t, bgr)
        self._crop(t)
        centres, found = [pile.centre_px for pile in self.piles], []
        near = [self._background.astir(centre, Distance.REACH) for centre in centres]
        turmoil = all(t - pile.top_seen_t > Time.HIDDEN or t - pile.pushed_t < Time.HIDDEN for pile in self.piles)
        for index, (pile, detector) in enumerate(zip(self.piles, self._detectors, strict=True)):
            if near[index] and self._background.astir(centres[index], Distance.ON_PILE):
                self.stirred_t[index] = t
            rest_s = _TURMOIL_S * (turmoil and not pile.waiting)
            rivals_px = centres[:index] + centres[index + 1 :]
            seen = detector.detect(t, bgr, self.stirred_t[index], rivals_px, self.spare_px, rest_s)
            found.append(pile.update(seen))
            detector.remember(seen, bgr, found[-1])
        if not any(near) and all(pile.top_seen_t == t and not pile.waiting for pile in self.piles):
            self._dozed_t = t
        return found

    def _crop(self, t: float) -> None:
        if t - self._cropped_t >= motion.STEP_S:
            self._crop_centres_px += min(1, (t - self._cropped_t) / _DRIFT_S) * (
                self.centres_px - self._crop_centres_px
            )
            self._cropped_t = t
            for clip, pile, centre_px in zip(self._clips, self.piles, self._crop_centres_px, strict=True):
                clip.add(t, self._background.crop(centre_px, pile.foreshortening), pile.foreshortening)

    def frame(
        self, t: float, turnovers: Sequence[Turnover | None], undecided: Collection[int], lapse_t: float
    ) -> TableFrame:
        """Measures each new change, and watches the hands again for each older one that is `undecided`."""
        piles = []
        for index, (pile, clip, turnover) in enumerate(zip(self.piles, self._clips, turnovers, strict=True)):
            if index not in undecided:
                clip.drop()
            closing = clip.close(turnover.since_t) if turnover else None
            if turnover:
                clip.begin(t, replace(self._change(index, turnover), lapse_t=lapse_t))
            latest = clip.due(t, pile.top_seen_t)
            piles.append(PileFrame(pile.top_seen_t, pile.pushed_t, self._offsets_mm[index], closing, latest))
        return TableFrame(t, tuple(piles))

    def _change(self, index: int, turnover: Turnover) -> TopChange:
        pile, others = self.piles[index], self.piles[:index] + self.piles[index + 1 :]
        if not turnover.buried:
            self._cards.learn(turnover.new.best)  # A new ink or shape gets its name in this.
            pile.rename_top()
            self.recent.append(turnover.new.best[0])
        change = self._meter.measure(turnover, pile, self._detectors[index], others)
        for reading in (change.new, *([change.intermediate.card] if change.intermediate else [])):
            self._keep(index, reading)
        if not change.old.colourless:
            self._appearances[change.old.track] = change.old.appearance
        gone_for_long = turnover.since_t < self.gap_t or turnover.t - turnover.since_t > _DEALING_S
        all_gone = all(other.top_seen_t < change.new.first_t or other.settled_t > turnover.since_t for other in others)
        if (gone_for_long or change.sudden) and all_gone and not turnover.buried:
            shrunk = self._meter.heap(turnover.old) > _HEAP and self._meter.heap(turnover.new) < _ALONE
            self.dealt_afresh |= shrunk or self.bare_t > max(turnover.since_t, change.others_seen_t)
        self.changes += 1
        self._measure_layout()
        return change

    def _keep(self, index: int, reading: CardReading) -> CardReading:
        self._read.append((index, reading))
        return reading

    def reread(self, t: float) -> Reread:
        """Names every card again, by all that the game has taught the reader."""
        times = Counter((index, reading.sighting.seen_at) for index, reading in self._read)
        name = self._cards.reader.name_again
        cards = (
            Reading(index, card.sighting.seen_at, name(self._appearances.get(card.track, card.appearance)))
            for index, card in self._read
            if times[index, card.sighting.seen_at] == 1 and not card.colourless
        )
        return Reread(t, t, tuple(cards))
