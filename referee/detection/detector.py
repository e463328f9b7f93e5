"""Frames in, evidence out, for game after game: finds the piles, follows them, and notices when they are gone."""

import math
from collections.abc import Collection
from dataclasses import replace

from referee.detection.cards import Cards
from referee.detection.change import ChangeMeter
from referee.detection.quality import QualityMeter
from referee.detection.search import THIRD_PILE_S, Search
from referee.detection.table import TableDetector
from referee.game.moves import Blackout, Gathering, Opening, Quad
from referee.tracking.opening import MOST_PILES
from referee.tracking.parameters import Time
from referee.tracking.records import Detection, Evidence
from referee.video.banding import Debander
from referee.video.frame import Frame
from referee.video.lazy_frame import LazyFrame
from referee.video.picture import WORTH_HALVING_PIXELS, halve
from referee.video.registration import size_of
from referee.video.stabiliser import Stabiliser
from referee.video.thumbnail import Thumbnail
from referee.views import Picture
from referee.vision.reader import Reader

_FRAME_S = 1 / 40
"""Frames that come sooner than this after the last are skipped."""
_MISSING_S = 1.2
"""Piles that are all out of sight for this long are searched for."""
_UNANNOUNCED_S = 3.0
_GONE_S, _GONE_AFTER_A_GAP_S, _BURIED_S = 3.0, 0.9, 10.0
"""A game is over when no pile has shown any face for the first time, or one has not shown its top for the last."""


class Detector:
    def __init__(self, reader: Reader, piles: int | None = None) -> None:
        self._cards, self._piles = Cards(reader), piles
        self._search = Search(self._cards, piles)
        self._table: TableDetector | None = None
        self._debander, self._meter = Debander(), QualityMeter(self._cards)
        self.camera = Stabiliser((1, 1))
        self._halved, self._t = False, -math.inf
        self._recounts: list[float] = []
        self._unannounced: Opening | None = None

    @property
    def playing(self) -> bool:
        return self._table is not None

    @property
    def _tops(self) -> list[Detection]:
        return [pile.top.last for pile in self._table.piles] if self._table else self._search.found

    @property
    def quads(self) -> list[Quad]:
        """The face-up piles, in the picture that is shown."""
        return [self.camera.shown_quad(top.quad) for top in self._tops]

    def interrupt(self) -> None:
        """The next frame comes after a gap of which the players know."""
        self._meter.interrupt()

    def feed(self, frame: Frame | LazyFrame, undecided: Collection[int] = range(MOST_PILES)) -> list[Evidence]:
        """The picture's quality, then what it shows. Only the `undecided` piles' changes are observed again."""
        if (t := frame.t) - self._t < _FRAME_S:
            return []
        self._t, table = t, self._table
        self._cards.forget_names()
        bgr, thumbnail = self._steady(frame)
        seen: list[Evidence] = []
        if self._meter.admits(t, bgr, thumbnail, self._tops, self.playing, table.inks_in_place if table else ()):
            if table:
                if isinstance(frame, LazyFrame):
                    self._meter.time_the_hands(t, bgr, thumbnail, table.piles[0].foreshortening)
                seen = self._unless_a_hand(t, self._follow(t, bgr, thumbnail, table, undecided))
            elif tops := self._search.for_a_game(t, bgr):
                seen = self._open(t, bgr, tops)
        cards = tuple(self._table.recent if self._table else self._search.found)
        return [self._meter.quality(t, cards, self.camera, self._debander.depth), *seen]

    def finish(self, undecided: Collection[int] = range(MOST_PILES)) -> list[Evidence]:
        """The frames have ended."""
        if not (table := self._table):
            return []
        last = [*self._announce(self._t), table.break_off(self._t, undecided)]
        return [*last, *self._close(self._t), Gathering(self._t, self._t, recording_ended=True)]

    def _steady(self, frame: Frame | LazyFrame) -> tuple[Picture, Thumbnail]:
        """Between games, the picture is taken as it comes."""
        size_px = size_of(frame.bgr) if isinstance(frame, Frame) else frame.size_px
        if not self._table and (self._halved or self.camera.has_moved or size_px != self.camera.shown_px):
            self._look_afresh(Stabiliser(size_px), halved=False)
        if self._halved and math.prod(size_px) > WORTH_HALVING_PIXELS:
            bgr, shrink = halve(frame.bgr) if isinstance(frame, Frame) else frame.half, 2
        else:
            bgr, shrink = frame.bgr, 1
        in_place = self._table.tops_in_place if self._table else None
        return self.camera.steady(frame.t, self._debander.steady(frame.t, bgr), in_place, shrink)

    def _look_afresh(self, camera: Stabiliser, halved: bool) -> None:
        self.camera, self._halved = camera, halved
        self._search.forget_places()

    def _open(self, t: float, bgr: Picture, tops: list[Detection]) -> list[Evidence]:
        first_seen, spare_px, ended = self._search.first_seen(tops), self._search.spare_px(tops, bgr), self._close(t)
        if not (self._halved or self.camera.has_moved) and (half := self._search.at_half_size(bgr, tops)):
            (bgr, tops), spare_px = half, [place / 2 for place in spare_px]
            self._look_afresh(Stabiliser(self.camera.shown_px, shrink=2), halved=True)
        changes = ChangeMeter(self._cards, self.camera, self._meter.colour)
        self._table = TableDetector(self._cards, changes, t, bgr, tops, spare_px)
        self._recounts = [t + wait_s for wait_s in THIRD_PILE_S] if len(tops) == 2 and not self._piles else []
        self._unannounced = Opening(first_seen, t, self._table.opening, self._search.saw_no_game)
        return ended if self._search.may_be_a_hand(self._table, bgr) else ended + self._announce(t)

    def _announce(self, t: float) -> list[Evidence]:
        opening, self._unannounced = self._unannounced, None
        return [replace(opening, decided=t)] if opening else []

    def _unless_a_hand(self, t: float, seen: list[Evidence]) -> list[Evidence]:
        """Nothing is said of what may be a hand until a card is played on it, or no others have come for a while."""
        if not (opening := self._unannounced) or opening.decided == t:
            return seen
        if self._table and (self._table.changes or t - opening.decided > _UNANNOUNCED_S):
            return self._announce(t) + seen
        self._unannounced = opening if self._table else None
        return []

    def _close(self, t: float) -> list[Evidence]:
        if not (table := self._table):
            return []
        self._cards.reader.end_game()
        self._table = None
        return [] if self._unannounced else [table.reread(t)]

    def _follow(
        self, t: float, bgr: Picture, thumbnail: Thumbnail, table: TableDetector, undecided: Collection[int]
    ) -> list[Evidence]:
        seen: list[Evidence] = [table.break_off(t, undecided), Blackout(t, t)] if self._meter.gap else []
        in_place_t = min(pile.top_seen_t for pile in table.piles)
        if (turnovers := table.turnovers(t, bgr)) is None:
            return seen
        if any(turnovers):
            close_ups = map(thumbnail.close_up, table.tops_in_place)
            self._meter.colour.see(t, thumbnail, table.inks_in_place, urgent=True, close_ups=close_ups)
            self._recounts = []
        frame = table.frame(t, turnovers, undecided, self._meter.lapse_t)
        if table.dealt_afresh:
            return seen + self._gathered(in_place_t, t)
        seen.append(frame)
        if any(turnovers):
            return seen
        if self._recounts and t >= self._recounts[0]:
            del self._recounts[0]
            if trio := self._search.for_a_third(t, bgr):
                return self._open(t, bgr, trio)
        if central := self._search.nearer_the_middle(t, bgr, table):
            return self._open(t, bgr, central)
        return seen + self._look_for_missing_piles(t, bgr, table)

    def _look_for_missing_piles(self, t: float, bgr: Picture, table: TableDetector) -> list[Evidence]:
        top_seen_t, face_seen_t = [p.top_seen_t for p in table.piles], max(p.card_seen_t for p in table.piles)
        gone_in_a_gap = face_seen_t < table.gap_t and t - max(table.stirred_t) > Time.STIRRED
        table.bare_t = t if gone_in_a_gap and t - table.gap_t > Time.STIRRED else table.bare_t
        if (gone_in_a_gap or t - max(top_seen_t) > _MISSING_S) and (tops := self._search.for_lost_piles(t, bgr, table)):
            table.relocate(t, bgr, tops)
            self.camera.motion.moved_t = t
            return [table.break_off(t, ()), Blackout(t, t)]
        if t - face_seen_t > (_GONE_AFTER_A_GAP_S if gone_in_a_gap else _GONE_S) or t - min(top_seen_t) > _BURIED_S:
            return self._gathered(min(top_seen_t), t)
        return []

    def _gathered(self, in_place_t: float, t: float) -> list[Evidence]:
        self._search.saw_no_game = True
        return [*self._close(t), Gathering(in_place_t, t)]
