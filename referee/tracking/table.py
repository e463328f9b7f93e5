"""Follows one game's piles and arms from frame to frame, and turns what changes into moves."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from referee.game.cards import Belief
from referee.game.moves import Move, Notice, Placement, Removal, Sighting
from referee.tracking import cautions, glimpses, opening, review, view, visits
from referee.tracking.arms import Arms, Reach, bearing_of, heading, turn_between
from referee.tracking.layers import Change, Layer
from referee.tracking.movement import Movement
from referee.tracking.pauses import Pauses
from referee.tracking.pile import PileWatch
from referee.tracking.seats import Seats
from referee.tracking.upheaval import CALM_S, Turnover, Upheaval
from referee.vision.reader import Reader
from referee.vision.symbols import Look

_BUMP_CARDS = 0.2
_SHOULDER_MM = 480
_IN_SIGHT_S = 2.0
_WATCHED_S = 0.7
"""A pile that was hidden for longer may have got its card at another time, or from another arm, than it seems."""
_DOZE_S = 0.05
"""While the tops lie as they did and nothing moves near them, frames that come sooner than this are skipped."""
_WORTH_A_REVIEW = 0.5
"""The chance of a mismatch."""
_ON_KNOWN = 0.3
"""With less `Visit.most_spotted` than this, a takeback may uncover a card that was never seen."""


def sighting(layer: Layer) -> Sighting:
    if layer.stay is None:
        return Sighting()
    return Sighting(layer.belief, view.as_quad(layer.stay.best[0].quad), layer.stay.seen_at)


class Table:
    def __init__(self, reader: Reader, t: float, bgr: np.ndarray, looks: list[Look]) -> None:
        self._reader = reader
        self.piles = [PileWatch(reader, t, look, bgr) for look in looks]
        self.recent_looks = deque(looks, maxlen=7)
        self.poor_view = False
        self.calm_at = t
        """When every pile was last in sight, with none being pushed about."""
        self.hands_moving = False
        self.lapsed_at = -np.inf
        """When the picture last came back after a hand could have come and gone unseen."""
        self._pauses = Pauses(t, len(looks))
        self._seats = Seats(len(looks))
        self._upheaval = Upheaval(self.piles)
        self._lost: set[int] = set()
        self._shifts: deque[tuple[float, np.ndarray]] = deque()
        self._watch_arms(t, bgr)
        for look in looks:
            reader.learn([look])

    @property
    def card_px(self) -> float:
        return float(np.mean([pile.card_px for pile in self.piles]))

    @property
    def centres_px(self) -> np.ndarray:
        return np.array([pile.centre_px for pile in self.piles])

    def _watch_arms(self, t: float, bgr: np.ndarray) -> None:
        self._movement = Movement(bgr, self.card_px, t)
        self._arms = [Arms() for _ in self.piles]
        self._dozed_at = -np.inf

    def lose_sight(self, t: float) -> None:
        """Whatever is next seen on each pile may follow any number of unseen cards."""
        for pile in self.piles:
            pile.clear_at = pile.card_seen_at = t - 1e-3
        self._lost, self._dozed_at = set(range(len(self.piles))), -np.inf
        self._pauses.muddle(t)

    def relocate(self, t: float, bgr: np.ndarray, looks: Sequence[Look]) -> None:
        """The piles were found somewhere else in the picture. `looks` are in the order of the piles."""
        for pile, look in zip(self.piles, looks, strict=True):
            pile.shift(np.column_stack([np.eye(2), look.card.centre_px - pile.centre_px]))
            pile.measure_afresh(look)
        self._watch_arms(t, bgr)
        self.lose_sight(t)

    def update(self, t: float, bgr: np.ndarray) -> list[Move]:
        if t - self._dozed_at < _DOZE_S:
            return []
        moves = self._follow_camera(t, self._movement.update(t, bgr))
        centres = [pile.centre_px for pile in self.piles]
        astir = [self._movement.astir(centre) for centre in centres]
        for pile, arms, moving in zip(self.piles, self._arms, astir, strict=True):
            arms.update(t, self._movement.around(pile.centre_px, pile.table), moving)
        presences = [arms.presence(t) for arms in self._arms]
        self.hands_moving = any(astir) and any(hands.stayed_s > 0 for hands in presences)
        turnovers, rests_s = list[Turnover](), self._upheaval.rests_s(t)
        for index, (pile, hands, rest_s) in enumerate(zip(self.piles, presences, rests_s, strict=True)):
            if change := pile.update(t, bgr, centres[:index] + centres[index + 1 :], hands, rest_s):
                turnovers.append(Turnover(index, change.since, self._moves(t, index, change)))
            if pile.clear_at == t:
                self._lost.discard(index)
        moves += self._upheaval.update(t, turnovers, presences)
        if not self._upheaval.held and all(t - pile.pushed_at > CALM_S for pile in self.piles):
            self.calm_at = min(pile.clear_at for pile in self.piles)
        if not any(astir) and all(pile.clear_at == t and not pile.waiting for pile in self.piles):
            self._dozed_at = t
        return moves

    def _follow_camera(self, t: float, shift: np.ndarray | None) -> list[Move]:
        if shift is None:
            return []
        before = self.centres_px.mean(axis=0)
        for pile in self.piles:
            pile.shift(shift)
        self._shifts.append((t, self.centres_px.mean(axis=0) - before))
        while t - self._shifts[0][0] > 0.25:
            self._shifts.popleft()
        if np.linalg.norm(np.sum([step for _, step in self._shifts], axis=0)) < _BUMP_CARDS * self.card_px:
            return []
        return [Notice(t, t, "camera-moved", "The camera moved. The referee is following the piles.")]

    def _offsets_mm(self) -> np.ndarray:
        """Where each pile lies on the table, from the middle of them all."""
        table = np.mean([pile.table for pile in self.piles], axis=0)
        return np.linalg.solve(table, (self.centres_px - self.centres_px.mean(axis=0)).T).T

    def _shoulder(self, index: int, reach: Reach) -> float:
        """The bearing of an arm's owner, which is the same whichever pile they reach for."""
        return bearing_of(self._offsets_mm()[index] + _SHOULDER_MM * heading(reach.bearing))

    def _passing(self, index: int, reach: Reach) -> float:
        """One arm is at one pile at a time, but long fingers or a forearm can lie over another."""
        chances = [
            1.0
            if any(layer.reach is twin for layer in self.piles[other].layers[-3:])
            else float(np.clip(0.5 + 2 * (twin.strength - reach.strength), 0, 0.9))
            for other, arms in enumerate(self._arms)
            for twin in arms.reaches
            if other != index
            and reach.overlap(twin) > 0.6
            and turn_between(self._shoulder(other, twin), self._shoulder(index, reach)) < 0.4
        ]
        return max(chances, default=0.0)

    def _moves(self, t: float, index: int, change: Change) -> list[Placement | Removal]:
        pile = self.piles[index]
        reaches = [
            reach for reach in self._arms[index].reaches if not reach.spent or reach.times[-1] > change.since - 0.2
        ]
        for reach in reaches:
            reach.passing = self._passing(index, reach)
        pile.layers[-1].belief = self._reader.name(change.old.best)
        if change.lifted or visits.uncovered(change, pile, reaches):
            for reach in reaches:
                reach.spent |= reach.span[0] < change.landed[1] - 0.1
            removal = self._removal(t, index, change)
            self._note_move(removal, change, any(reach.times[-1] > change.since for reach in reaches), change.since)
            return [removal]
        landings = visits.explain(change, pile, reaches)
        for reach in reaches:
            over = reach.span[0] < landings[-1].t - 0.2 or reach.span[1] < change.stay.plain_from
            reach.spent |= over or any(reach is visit.reach for visit in landings)
        return [self._placement(t, index, visit, change) for visit in landings]

    def _note_move(self, move: Placement | Removal, change: Change, by_hand: bool, after: float) -> None:
        """The move is known to have come `after` that time."""
        earliest = move.t if move.decided - after <= _WATCHED_S else after
        pile = move.pile if isinstance(move, Placement) else None
        self._pauses.note(move.t, pile, earliest if by_hand and change.since >= self.lapsed_at else None)

    def _removal(self, t: float, index: int, change: Change) -> Removal:
        layers, depth = self.piles[index].layers, max(1, change.lifted)
        del layers[-depth:]
        layers[-1].stay, layers[-1].belief = change.stay, self._reader.name(change.stay.best)
        return Removal(max(change.since, change.landed[1] - 0.1), t, index, None, depth, layers[-1].belief)

    def _placement(self, t: float, index: int, visit: visits.Visit, change: Change) -> Placement:
        pile, reach = self.piles[index], visit.reach
        seat, sure = self._seats.claim(self._shoulder(index, reach), reach.strength > 0.4) if reach else (None, False)
        sure, lost = sure and not visit.contested, index in self._lost
        beneath = pile.layers[-1]
        layer = Layer(visit.stay, Belief(), visit.after_gap or visit.most_spotted < _ON_KNOWN, reach, visit.brought)
        if visit.stay:
            layer.belief = self._reader.name(visit.stay.best)
            layer.rivals = glimpses.rivals(change) if visit.stay is change.stay else []
            self._reader.learn(visit.stay.best)
            self.recent_looks.append(visit.stay.best[0])
        pile.layers.append(layer)
        caution, far_pile = self._caution_for_all(t, index, visit, change), False
        if seat and sure and visit.brought and self._surely_three_piles() and not (lost or caution):
            far_pile = self._seats.far_pile(seat, [bearing_of(offset) for offset in self._offsets_mm()]) == index
        caution = caution or cautions.against_mismatch(pile.layers, visit, change)
        if far_pile and (caution == "unseen-card" or t - change.since > _WATCHED_S):
            # It may be another's card, or one that a takeback has uncovered. It is neither accused nor cleared.
            far_pile, lost = False, True
        gap = visit.after_gap or lost
        if not (caution or gap) and layer.belief.chances(beneath.belief)[1] > _WORTH_A_REVIEW:
            caution = review.objection(visit.stay, beneath.stay, change, visit.most_spotted)
        move = Placement(visit.t, t, index, seat, sighting(layer), sure, far_pile, gap, caution, beneath.belief)
        after = change.aloft.times[-1] if change.aloft and visit.stay is change.stay else change.since
        self._note_move(move, change, bool(seat and layer.belief.card), after)
        return move

    def _surely_three_piles(self) -> bool:
        """With one false pile among them, a near one would seem to be the far one."""
        named = all(pile.layers[0].belief.card for pile in self.piles)
        return named and opening.is_triangle(self._offsets_mm())

    def _caution_for_all(self, t: float, index: int, visit: visits.Visit, change: Change) -> str | None:
        """What forbids an accusation of any kind."""
        if self._reader.unfamiliar or self.poor_view:
            return "unfamiliar-deck" if self._reader.unfamiliar else "poor-view"
        out_of_sight = any(t - other.clear_at > _IN_SIGHT_S for other in self.piles)
        if out_of_sight or t - self.piles[index].pushed_at < CALM_S or change.since < self.lapsed_at:
            return "unseen-card"
        return "maybe-reset" if self._pauses.may_be_hidden_reset(visit.t, index) else None
