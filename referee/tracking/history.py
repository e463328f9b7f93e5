"""Evidence in, moves out: what happened at each pile, with the chance that it did. It never sees a picture."""

from dataclasses import dataclass, field, replace

import numpy as np

from referee.game.cards import Card
from referee.game.decision import ACCUSE_ABOVE, ASK_ABOVE
from referee.game.judge import RACE_S
from referee.game.moves import Blackout, Gathering, Move, Opening, Placement, Removal, Sighting
from referee.tracking import chances, features, opening
from referee.tracking.clip import Clip
from referee.tracking.evidence import CardReading, Evidence, TableFrame, TopChange
from referee.tracking.seats import Seats, bearing_of, with_approach
from referee.vision.motion import Motion

WAITS_S = (0.0, 0.15, 0.4, 0.8)
"""When a change is weighed, until it is plain. Longer waits tell more feints from plays, but call later."""
_PLAINLY_PLAYED = (0.9, 0.8, 0.6, 0.5)
"""The chance of a play at which it counts, at each of those times. Lower calls sooner, and invents more plays."""
_SURE_SEAT = 0.99
"""Higher makes fewer results certain, and lower makes more of them wrong: just below it, one seat in twenty is."""
_MAYBE_ANOTHER = 0.2
"""The chance of an unseen card at which the count of cards is in doubt, though none is added to it."""
_PATIENT_S = 0.6
"""For how long the judge's clock runs on while a pile is hidden."""
_RUMMAGING_S = 2.0
"""For how long it stops after a card shows that nobody played."""


@dataclass
class _Layer:
    """A card that the judge has been told of. One that was never on top for long enough has no track."""

    track: int | None
    card: Card | None
    played: float = 1.0


@dataclass
class _Pile:
    layers: list[_Layer]
    clip: Clip = field(default_factory=Clip)
    pending: TopChange | None = None
    pending_t: float = 0.0
    weighings: int = 0
    """How often the pending change has been weighed."""
    top_unplayed: float = 0.0
    lost: bool = False
    """It has not been seen since a blackout."""

    def depth_of(self, card: CardReading) -> int | None:
        name = card.sighting.belief.card
        found = (layer.track == card.track or (name and name == layer.card) for layer in reversed(self.layers))
        return next((depth for depth, same in enumerate(found) if same), None)


class History:
    def __init__(self) -> None:
        chances.load()
        self._piles: list[_Pile] = []
        self._seats = Seats(2)
        self._frame: TableFrame | None = None
        self._calm_t, self._rummaged_t = np.inf, -np.inf
        self._all_named = False

    def quiet_until(self, t: float) -> float:
        """The time for the judge's clock. It waits while the cards are hidden or being gathered, which is no stall."""
        return min(t, self._calm_t + _PATIENT_S)

    def feed(self, evidence: Evidence) -> list[Move]:
        moves: list[Move] = []
        match evidence:
            case TableFrame():
                return self._follow(evidence)
            case Opening():
                self._piles = [_Pile([_Layer(None, top.belief.card)]) for top in evidence.piles]
                self._seats, self._frame, self._calm_t = Seats(len(self._piles)), None, evidence.decided
                self._all_named = all(top.belief.card for top in evidence.piles)
            case Blackout():
                moves = self._close_all(evidence.decided)
                for pile in self._piles:
                    pile.lost = True
            case Gathering():
                moves = self._close_all(evidence.decided) if evidence.recording_ended else []
                self._piles, self._calm_t = [], np.inf
        return [*moves, evidence]

    def _close_all(self, t: float) -> list[Move]:
        piles = zip(self._piles, self._frame.piles if self._frame else (), strict=False)
        return [move for pile, seen in piles for move in self._weigh(pile, t, seen.top_seen_t, last=True)]

    def _follow(self, frame: TableFrame) -> list[Move]:
        self._frame, moves, changes = frame, list[Move](), {change.pile: change for change in frame.changes}
        for index, (pile, seen) in enumerate(zip(self._piles, frame.piles, strict=True)):
            pile.clip.add(frame.t, seen)
            if change := changes.get(index):
                # A card that came and went before it was plainly played was only held there.
                if pile.depth_of(change.new) != 0:
                    moves += self._weigh(pile, frame.t, change.since_t, last=True)
                elif pile.pending and pile.depth_of(pile.pending.new):  # One from lower down was never in a hand.
                    self._rummaged_t = frame.t
                pile.pending, pile.pending_t, pile.weighings = change, frame.t, 0
            if pile.pending and frame.t - pile.pending_t >= WAITS_S[pile.weighings]:
                moves += self._weigh(pile, frame.t, seen.top_seen_t, last=pile.weighings == len(WAITS_S) - 1)
            pile.lost &= bool(pile.pending) or seen.top_seen_t < frame.t
        pushed = any(frame.t - seen.pushed_t < _PATIENT_S for seen in frame.piles)
        if not (pushed or frame.t - self._rummaged_t < _RUMMAGING_S or any(pile.pending for pile in self._piles)):
            self._calm_t = min(seen.top_seen_t for seen in frame.piles)
        return sorted(moves, key=lambda move: move.t)

    def _weigh(self, pile: _Pile, t: float, seen_t: float, last: bool) -> list[Move]:
        """Gives the moves of the pile's pending change, if it is plain by now or this is its `last` chance."""
        if not (change := pile.pending):
            return []
        motion, depth = pile.clip.watch(change, seen_t), pile.depth_of(change.new)
        account = chances.account(features.of_change(change, motion, seen_t, pile.top_unplayed))
        if pile.lost:  # Nothing was seen to happen, and yet the card is there.
            account = chances.Account(
                off_old=float(depth is None), uncovered=float(bool(depth)), nothing=float(depth == 0)
            )
        wait = len(WAITS_S) - 1 if last else pile.weighings
        pile.weighings += 1
        # The card that went was perhaps never played, and then nothing need be seen to take it back.
        returned = depth == 1 and account.played < 0.5 and pile.layers[-1].played < ACCUSE_ABOVE
        # No card occurs twice, so one that has been counted on top of another pile came with that pile.
        moved_here = change.elsewhere and any(other.depth_of(change.new) == 0 for other in self._piles)
        if depth == 0:
            moves = list[Move]()
        elif moved_here:
            moves, self._rummaged_t = [], t
        elif account.played > _PLAINLY_PLAYED[wait] and (wait or not self._almost_a_foul(change, account)):
            moves = self._placements(pile, change, account, motion, t)
        elif wait and len(pile.layers) > 1 and (account.uncovered > _PLAINLY_PLAYED[wait] or returned):
            moves = [self._removal(pile, change, min(depth or 1, len(pile.layers) - 1), t)]
        elif last:
            moves, self._rummaged_t = [], t
        else:
            return []
        pile.pending, pile.lost, pile.top_unplayed = None, False, features.unplayed(change, motion)
        return moves

    @staticmethod
    def _almost_a_foul(change: TopChange, account: chances.Account) -> bool:
        return ASK_ABOVE < account.direct * chances.distinct(change.new, change.old, False) <= ACCUSE_ABOVE

    @staticmethod
    def _removal(pile: _Pile, change: TopChange, depth: int, t: float) -> Removal:
        belief = change.new.sighting.belief
        pile.layers[-depth - 1 :] = [_Layer(change.new.track, belief.card)]
        return Removal(max(change.since_t, change.new.first_t - 0.1), t, change.pile, None, depth, belief)

    def _placements(
        self, pile: _Pile, change: TopChange, account: chances.Account, motion: Motion, t: float
    ) -> list[Move]:
        old, new = change.old, change.new
        landed_t = float(np.clip(motion.last.t, min(change.old_settled_t, change.since_t), new.last_t))
        if pile.lost:
            pile.layers.append(_Layer(new.track, new.sighting.belief.card))
            return [
                Placement(
                    new.first_t, t, change.pile, None, new.sighting, False, after_gap=True, seat_chance=0, unseen=0.5
                )
            ]
        side = with_approach(motion.last.bearings, change.arrived_mm)
        if account.after_another < 0.5:
            move = self._placement(change.pile, landed_t, t, new, old, account.direct, side, False)
            pile.layers.append(_Layer(new.track, new.sighting.belief.card, account.played))
            unseen = account.after_another
            return [replace(move, played=account.played, after_gap=unseen > _MAYBE_ANOTHER, unseen=unseen)]
        on_glimpsed = account.via_stranger + account.on_stranger
        glimpsed = change.stranger.card if change.stranger and on_glimpsed > account.via_unseen else None
        via, on_glimpsed = (account.via_stranger, on_glimpsed) if glimpsed else (0.0, 0.0)
        under_t = float(np.clip(motion.previous.t, change.intact_t - 0.1, landed_t - 0.03))
        under = self._placement(change.pile, under_t, t, glimpsed, old, via, motion.previous.bearings, False)
        top = self._placement(change.pile, landed_t, t, new, glimpsed, on_glimpsed, side, landed_t - under_t < RACE_S)
        pile.layers += [_Layer(None, under.sighting.belief.card), _Layer(new.track, new.sighting.belief.card)]
        unsure = account.after_another - account.on_stranger < 1 - _MAYBE_ANOTHER
        under = replace(under, played=account.after_another, after_gap=unsure, unseen=account.on_stranger)
        return [under, replace(top, played=account.played)]

    def _placement(
        self, index: int, landed_t: float, t: float, card: CardReading | None, beneath: CardReading | None,
        direct: float, bearings: np.ndarray, raced: bool,
    ) -> Placement:  # fmt: skip
        assert self._frame
        barred = [seat for seat in self._seats.names if self._far_pile(seat) == index]
        seat, theirs = self._seats.claim(landed_t, bearings, barred)
        far = theirs * (seat in barred)
        caution = self._frame.caution
        far_pile = far * direct > ACCUSE_ABOVE and not caution
        return Placement(
            landed_t, t, index, seat, card.sighting if card else Sighting(), theirs > _SURE_SEAT, far_pile,
            caution=caution, beneath=beneath.sighting.belief if beneath else None, direct=direct,
            distinct=chances.distinct(card, beneath, raced) if card and beneath else None, far=far,
            seat_chance=theirs if seat else 0.0,
        )  # fmt: skip

    def _far_pile(self, seat: str) -> int | None:
        """With one false pile among three, a near one would seem to be the far one."""
        assert self._frame
        offsets_mm = np.array([pile.offset_mm for pile in self._frame.piles])
        if not (self._all_named and opening.is_triangle(offsets_mm)):
            return None
        return self._seats.far_pile(seat, [bearing_of(offset) for offset in offsets_mm])
