"""Follows one game's piles from frame to frame, and keeps what the pictures show as evidence."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from referee.game.moves import Notice, Sighting
from referee.messages import _
from referee.tracking.evidence import Evidence, PileFrame, TableFrame, TopChange
from referee.tracking.movement import Movement
from referee.tracking.pile_watch import PileWatch, Turnover
from referee.tracking.readings import Examiner
from referee.vision import motion
from referee.vision.reader import Reader
from referee.vision.symbols import Look

_BUMP_CARDS = 0.2
_AT_THE_PILE, _NEAR_THE_PILE = 0.8, 1.45
"""In card lengths from its centre."""
_DOZE_S = 0.05
"""While the tops lie as they did and nothing moves near them, frames that come sooner than this are skipped."""
_BURIED_S, _TURMOIL_S = 0.6, 0.09
"""While every pile has been hidden or pushed about for the first time, each is read only once in the second."""
_DRIFT_S = 2.0
"""A crop follows its pile this slowly, since a jump would look like a hand's doing."""


class TableWatch:
    def __init__(self, reader: Reader, t: float, bgr: np.ndarray, looks: list[Look], shrink: int) -> None:
        """The whole picture is `shrink` times as large as `bgr`."""
        self._reader, self._shrink = reader, shrink
        for look in looks:
            reader.learn([look])
        self.piles = [PileWatch(reader, t, look, bgr) for look in looks]
        self.recent_looks = deque(looks, maxlen=7)
        self.poor_view, self._stirred_frames = False, 0
        self.lapse_t, self.changes, self.source_scale = -np.inf, 0, 1.0
        self._shifts: deque[tuple[float, np.ndarray]] = deque()
        self._stirred_t = [-np.inf] * len(looks)
        self._watch_afresh(t, bgr)

    def _examiner(self, pile: PileWatch) -> Examiner:
        return Examiner(self._reader, pile, self._shrink, self.source_scale)

    @property
    def hands_moving(self) -> bool:
        """A change in one frame alone is a cut, or a camera that has come back."""
        return self._stirred_frames > 1

    @property
    def card_px(self) -> float:
        return float(np.mean([pile.card_px for pile in self.piles]))

    @property
    def centres_px(self) -> np.ndarray:
        return np.array([pile.centre_px for pile in self.piles])

    def is_on_a_pile(self, look: Look) -> bool:
        return bool(np.linalg.norm(self.centres_px - look.card.centre_px, axis=1).min() < self.card_px / 2)

    def tops(self) -> tuple[Sighting, ...]:
        return tuple(self._examiner(pile).reading(pile.top).sighting for pile in self.piles)

    def _watch_afresh(self, t: float, bgr: np.ndarray) -> None:
        self._movement, self._crop_centres_px = Movement(bgr, self.card_px, t), self.centres_px
        self._dozed_t = self._cropped_t = -np.inf
        self._measure()

    def _measure(self) -> None:
        table = np.mean([pile.foreshortening for pile in self.piles], axis=0)
        self._offsets_mm = np.linalg.solve(table, (self.centres_px - self.centres_px.mean(axis=0)).T).T

    def lose_sight(self, t: float) -> None:
        for pile in self.piles:
            pile.top_seen_t = pile.card_seen_t = t - 1e-3
        self._dozed_t = -np.inf

    def relocate(self, t: float, bgr: np.ndarray, looks: Sequence[Look]) -> None:
        """The piles were found somewhere else in the picture. `looks` are in the order of the piles."""
        for pile, look in zip(self.piles, looks, strict=True):
            pile.shift(np.column_stack([np.eye(2), look.card.centre_px - pile.centre_px]))
            pile.measure_afresh(look)
        self._watch_afresh(t, bgr)
        self.lose_sight(t)

    def update(self, t: float, bgr: np.ndarray) -> list[Evidence]:
        if t - self._dozed_t < _DOZE_S:
            return []
        notices = self._follow_camera(t, self._movement.update(t, bgr))
        centres, cut = [pile.centre_px for pile in self.piles], self._crops(t)
        near = [self._movement.astir(centre, _NEAR_THE_PILE) for centre in centres]
        turmoil = all(t - pile.top_seen_t > _BURIED_S or t - pile.pushed_t < _BURIED_S for pile in self.piles)
        changes = []
        for index, pile in enumerate(self.piles):
            if near[index] and self._movement.astir(centres[index], _AT_THE_PILE):
                self._stirred_t[index] = t
            rivals_px, rest_s = centres[:index] + centres[index + 1 :], _TURMOIL_S * (turmoil and not pile.waiting)
            if turnover := pile.update(t, bgr, rivals_px, self._stirred_t[index], rest_s):
                changes.append(self._change(index, turnover))
        self.changes += len(changes)
        self._stirred_frames = self._stirred_frames + 1 if t in self._stirred_t else 0
        if not any(near) and all(pile.top_seen_t == t and not pile.waiting for pile in self.piles):
            self._dozed_t = t
        piles = tuple(
            PileFrame(pile.top_seen_t, pile.pushed_t, offset_mm, pile.foreshortening, crop)
            for pile, offset_mm, crop in zip(self.piles, self._offsets_mm, cut, strict=True)
        )
        caution = "unfamiliar-deck" if self._reader.unfamiliar else "poor-view" if self.poor_view else None
        return [*notices, TableFrame(t, piles, tuple(changes), caution)]

    def _crops(self, t: float) -> list[np.ndarray | None]:
        if t - self._cropped_t < motion.STEP_S:
            return [None] * len(self.piles)
        self._crop_centres_px += min(1, (t - self._cropped_t) / _DRIFT_S) * (self.centres_px - self._crop_centres_px)
        self._cropped_t = t
        places = zip(self._crop_centres_px, self.piles, strict=True)
        return [self._movement.crop(centre_px, pile.foreshortening) for centre_px, pile in places]

    def _change(self, index: int, turnover: Turnover) -> TopChange:
        pile, others = self.piles[index], self.piles[:index] + self.piles[index + 1 :]
        examiner, card = self._examiner(pile), pile.cards[-1]
        old, new = examiner.tops(turnover)
        aloft = turnover.new.last_aloft(turnover.between)
        from_mm = np.linalg.solve(pile.foreshortening, aloft.centre_px - turnover.new.centre_px) if aloft else None
        change = TopChange(
            index, old, new, turnover.old_settled_t, turnover.intact_t, turnover.since_t,
            alone=examiner.alone(turnover), stranger=examiner.stranger(turnover),
            arrived_t=aloft.times[-1] if aloft else None, old_moved=examiner.old_moved(turnover),
            buried=turnover.buried or (pile.cards[-2::-1].index(card) + 1 if card and card in pile.cards[:-1] else 0),
            elsewhere=card is not None and any(card in other.cards for other in others),
            pushed_t=max(other.pushed_t for other in self.piles),
            others_seen_t=min(other.top_seen_t for other in others), lapse_t=self.lapse_t,
            arrived_mm=from_mm,
        )  # fmt: skip
        if not turnover.buried:
            self._reader.learn(turnover.new.best)
            self.recent_looks.append(turnover.new.best[0])
        self._measure()
        return change

    def _follow_camera(self, t: float, shift: np.ndarray | None) -> list[Evidence]:
        if shift is None:
            return []
        before = self.centres_px.mean(axis=0)
        for pile in self.piles:
            pile.shift(shift)
        self._crop_centres_px = self._crop_centres_px @ shift[:, :2].T + shift[:, 2]
        self._shifts.append((t, self.centres_px.mean(axis=0) - before))
        while t - self._shifts[0][0] > 0.25:
            self._shifts.popleft()
        if np.linalg.norm(np.sum([step for _t, step in self._shifts], axis=0)) < _BUMP_CARDS * self.card_px:
            return []
        return [Notice(t, t, "camera-moved", _("The camera moved. The referee is following the piles."))]
