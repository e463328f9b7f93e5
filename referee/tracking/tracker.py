"""Evidence in, moves out: weighs each change of top, and says what happened with the chance that it did."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from referee.game.decision import ACCUSE_ABOVE, ASK_ABOVE
from referee.game.moves import SEAT_ABOVE, Blackout, Gathering, Move, Opening, Placement, Removal, Reread, Sighting
from referee.game.verdicts import RACE_S
from referee.tracking import classifiers, faults, features, opening
from referee.tracking.classifiers import Posterior
from referee.tracking.parameters import Chance, Likeness, Play, Time
from referee.tracking.records import CardReading, Evidence, Observation, PileFrame, Quality, TableFrame, TopChange
from referee.tracking.seats import Seats, bearing_of, with_approach
from referee.tracking.second_look import Pair, SecondLook

_JUST_BEFORE_S, _TOGETHER_S, _LEAST_APART_S = 0.1, 0.2, 0.03
_LAST_WAIT = len(Time.WEIGHINGS) - 1


class _Layer(NamedTuple):
    """A card that the judge has been told of. One that was never on top for long enough has no track."""

    sighting: Sighting
    track: int | None = None
    played: float = 1.0
    colourless: bool = False

    @classmethod
    def of(cls, card: CardReading, played: float = 1.0) -> "_Layer":
        return cls(card.sighting, card.track, played, card.colourless)

    def is_recoloured(self, card: CardReading) -> bool:
        """Whether that is this card, seen again after the picture's colour went or came back."""
        figures = [[(n.count, n.shape) for n, _ in one.sighting.belief.candidates[:1]] for one in (self, card)]
        return self.colourless != card.colourless and figures[0] == figures[1]


@dataclass
class _Pile:
    index: int
    layers: list[_Layer]
    pending: TopChange | None = None
    top_unplayed: float = 0.0
    lost: bool = False
    """It has not been seen since a blackout."""

    def depth_of(self, card: CardReading) -> int | None:
        name = card.sighting.belief.card
        for depth, layer in enumerate(reversed(self.layers)):
            named = name and name == layer.sighting.belief.card
            if layer.track == card.track or named or (depth < 2 and layer.is_recoloured(card)):
                return depth
        return None

    def shows(self, card: CardReading) -> bool:
        """Whether that card is on top, or may be."""
        name, pending = card.sighting.belief.card, self.pending and self.pending.new.sighting.belief.card
        return self.depth_of(card) == 0 or (name is not None and name == pending)


class Tracker:
    def __init__(self) -> None:
        for network in (classifiers.CHANGE, classifiers.PAIR):  # The first card would otherwise wait for them.
            classifiers.inputs(network)
        self.quality, self._warnings = Quality(), faults.Warnings()
        self._piles: list[_Pile] = []
        self._seats, self._offsets_mm, self._all_named = Seats(2), np.zeros((0, 2)), False
        self._calm_t, self._gathering_t = np.inf, -np.inf
        self._second_look, self._usual_alone = SecondLook(()), features.UsualAlone()

    @property
    def undecided(self) -> set[int]:
        """The piles whose last change needs another observation."""
        return {pile.index for pile in self._piles if pile.pending}

    def quiet_until(self) -> float:
        """The time for the judge's clock. It waits while the cards are hidden or being gathered, which is no stall."""
        return min(self.quality.used_t, self._calm_t + Time.HIDDEN)

    def feed(self, evidence: Evidence) -> list[Move]:
        match evidence:
            case Quality():
                self.quality = evidence
                return [*self._warnings.due(evidence, playing=bool(self._piles))]
            case TableFrame():
                return self._follow(evidence)
            case Opening():
                tops = list(enumerate(evidence.piles))
                self._piles = [_Pile(index, [_Layer(top, colourless=self.quality.colourless)]) for index, top in tops]
                self._seats, self._calm_t = Seats(len(tops)), evidence.decided
                self._all_named = all(top.belief.card for top in evidence.piles)
                self._second_look, self._usual_alone = SecondLook(evidence.piles), features.UsualAlone()
            case Blackout():
                for pile in self._piles:
                    pile.pending, pile.lost = None, True
            case Reread():
                return [self._second_look.completed(evidence, self._seats.in_hindsight())]
            case Gathering():
                self._piles, self._calm_t = [], np.inf
        return [evidence]

    def _follow(self, frame: TableFrame) -> list[Move]:
        t, self._offsets_mm = frame.t, np.array([seen.offset_mm for seen in frame.piles])
        moves = self._cut(t) if any(_shows_a_cut(seen.latest) for seen in frame.piles if seen.latest) else []
        moves += [move for pair in zip(self._piles, frame.piles, strict=True) for move in self._update(t, *pair)]
        pushed = any(t - seen.pushed_t < Time.HIDDEN for seen in frame.piles)
        if not (pushed or t - self._gathering_t < Time.GATHERING or self.undecided):
            self._calm_t = min(seen.top_seen_t for seen in frame.piles)
        moves = [self._in_its_turn(move, frame) if isinstance(move, Placement) else move for move in moves]
        return sorted(moves, key=lambda move: (isinstance(move, Placement | Removal), move.t))

    def _in_its_turn(self, move: Placement, frame: TableFrame) -> Placement:
        others = (pile for pile in self._piles if pile.index != move.pile)
        overtakes = any(pile.pending or frame.piles[pile.index].top_seen_t < move.t for pile in others)
        return replace(move, overtakes=overtakes)

    def _cut(self, t: float) -> list[Move]:
        """A recording that was paused, or edited, gives no other sign of it."""
        for pile in self._piles:
            pile.lost = True
        return [*self.feed(replace(self.quality, gap="stall")), Blackout(t, t)]

    def _update(self, t: float, pile: _Pile, seen: PileFrame) -> list[Move]:
        moves: list[Move] = []
        change = seen.latest.change if seen.latest and not seen.latest.wait else None
        if pile.pending and seen.closing:
            # A card that came and went before it was plainly played was only held there.
            if not change or pile.depth_of(change.new) != 0:
                moves += self._weigh(t, pile, seen.closing)
            elif pile.depth_of(pile.pending.new):  # One from lower down was never in a hand.
                self._gathering_t = t
        pile.pending = change or pile.pending
        if pile.pending and seen.latest:
            moves += self._weigh(t, pile, seen.latest)
        pile.lost &= bool(pile.pending) or seen.top_seen_t < t
        return moves

    def _weigh(self, t: float, pile: _Pile, observed: Observation) -> list[Move]:
        """Gives the moves of the pile's pending change, if it is plain by now or can wait no longer."""
        observed = self._without_false_glimpse(pile, observed)
        change, wait, depth = observed.change, observed.wait, pile.depth_of(observed.change.new)
        if depth == 1 and not change.buried:  # The detector does not know of a card that was only glimpsed.
            observed = replace(observed, change=replace(change, buried=1))
        self._second_look.note(pile.index, change)
        if pile.lost:  # Nothing was seen to happen, and yet the card is there.
            chances = Posterior(off_old=float(depth is None), uncovered=float(bool(depth)))
        else:
            chances = classifiers.posterior(observed, pile.top_unplayed, self._usual_alone.log_odds)
        # The card that went was perhaps never played, and then nothing need be seen to take it back.
        lifted = pile.layers[-1].played < ACCUSE_ABOVE or chances.uncovered > 2 * chances.nothing
        returned = depth == 1 and chances.played < Chance.EVEN and lifted
        moves: list[Move] = []
        if depth == 0 or _is_relit(change):
            if depth != 0 or pile.layers[-1].is_recoloured(change.new):
                pile.layers[-1] = _Layer.of(change.new, pile.layers[-1].played)
        elif change.elsewhere and any(other.depth_of(change.new) == 0 for other in self._piles):
            self._gathering_t = t  # No card occurs twice, so the top of another pile came with that pile.
        elif chances.played > Play.PLAIN_ABOVE[wait] and (wait or not self._almost_a_foul(change, chances)):
            moves += self._placements(t, pile, observed, chances)
        elif wait and len(pile.layers) > 1 and (chances.uncovered > Play.PLAIN_ABOVE[wait] or returned):
            moves.append(self._removal(t, pile, change, min(depth or 1, len(pile.layers) - 1)))
        elif wait == _LAST_WAIT:
            self._gathering_t = t
        else:
            return []
        pile.pending, pile.lost, pile.top_unplayed = None, False, features.landed(observed)[0]
        self._usual_alone.note(observed)
        return moves

    def _without_false_glimpse(self, pile: _Pile, observed: Observation) -> Observation:
        """A glimpse is of no third card if that was on its way to another pile, or is the new top without colour."""
        third = observed.change.intermediate and observed.change.intermediate.card
        if not third:
            return observed
        passing = any(other.shows(third) for other in self._piles if other is not pile)
        if passing or (third.colourless and _same_figure(third, observed.change.new)):
            return replace(observed, change=replace(observed.change, intermediate=None))
        return observed

    @staticmethod
    def _almost_a_foul(change: TopChange, chances: Posterior) -> bool:
        return ASK_ABOVE < chances.direct * classifiers.distinct(change.new, change.old, False) <= ACCUSE_ABOVE

    @staticmethod
    def _removal(t: float, pile: _Pile, change: TopChange, depth: int) -> Removal:
        pile.layers[-depth - 1 :] = [_Layer.of(change.new)]
        lifted_t = max(change.since_t, change.new.first_t - _JUST_BEFORE_S)
        return Removal(lifted_t, t, pile.index, None, depth, change.new.sighting.belief)

    def _placements(self, t: float, pile: _Pile, observed: Observation, chances: Posterior) -> list[Placement]:
        """The new top, after the card beneath it if one more probably landed."""
        change, motion = observed.change, observed.motion
        old, new = change.old, change.new
        landed_t = float(np.clip(motion.last.t, min(change.old_settled_t, change.since_t), new.last_t))
        top = Placement(landed_t, t, pile.index, None, new.sighting, direct=chances.direct, played=chances.played)
        side = with_approach(motion.last.bearings, change.arrived_mm)
        if pile.lost:
            moves = [replace(top, t=new.first_t, seat_chance=0.0, unseen=Chance.EVEN)]
            self._second_look.told(pile.index, new.sighting)
        elif chances.after_another < Chance.EVEN:
            top = replace(top, unseen=chances.after_another)
            if _may_be_two(observed):
                top = replace(top, direct=min(top.direct, Chance.EVEN), unseen=Chance.EVEN, together=Chance.EVEN)
            elif _follows_a_missed_card(observed):
                top = replace(top, direct=min(top.direct, Chance.PROBABLE), unseen=max(top.unseen, Chance.LOW))
            moves = [self._judged(top, new, old, side)]
        else:
            on_third = chances.via_intermediate + chances.on_intermediate
            glimpsed = on_third > chances.via_unseen + chances.via_several
            third = change.intermediate.card if change.intermediate and glimpsed else None
            under_t = _landing_before(observed, landed_t)
            under = Placement(
                under_t, t, pile.index, None, third.sighting if third else Sighting(), played=chances.after_another,
                direct=chances.via_intermediate if third else 0.0, unseen=chances.on_intermediate + chances.via_several,
            )  # fmt: skip
            moves = [
                self._judged(under, third, old, motion.previous.bearings),
                self._judged(replace(top, direct=on_third if third else 0.0), new, third, side, landed_t - under_t),
            ]
            pile.layers.append(_Layer(under.sighting))
        pile.layers.append(_Layer.of(new, chances.played))
        return moves

    def _judged(
        self, move: Placement, card: CardReading | None, beneath: CardReading | None, side: np.ndarray,
        margin_s: float = np.inf,
    ) -> Placement:  # fmt: skip
        """Adds whose card it was, and how it compares with the one beneath, which landed `margin_s` before."""
        barred = [seat for seat in self._seats.names if self._far_pile(seat) == move.pile]
        pair = Pair(card, beneath, margin_s < RACE_S) if card and beneath else None
        distinct = classifiers.distinct(*pair) if pair else None
        # A player who overlooks the match is as likely to overlook that the pile is the far one.
        careless = move.direct * (distinct or 0) > Chance.EVEN
        seat, theirs = self._seats.claim(move.t, side, () if careless else barred, plain=move.direct > ACCUSE_ABOVE)
        if len(self._seats.names) < 2:  # Another player may yet prove to sit right beside this one.
            theirs = min(theirs, SEAT_ABOVE)
        self._second_look.claimed(move.pile, move.sighting, pair)
        colourless = any(one and one.colourless for one in (card, beneath))
        return replace(
            move, seat=seat, seat_chance=theirs if seat else 0.0, far=theirs * (seat in barred),
            caution=faults.caution(replace(self.quality, colourless=colourless)),
            beneath=beneath.sighting.belief if beneath else None,
            distinct=distinct,
        )  # fmt: skip

    def _far_pile(self, seat: str) -> int | None:
        """With one false pile among three, a near one would seem to be the far one."""
        if not (self._all_named and opening.is_triangle(self._offsets_mm)):
            return None
        return self._seats.far_pile(seat, [bearing_of(offset) for offset in self._offsets_mm])


def _landing_before(observed: Observation, landed_t: float) -> float:
    """If the hands show no other landing since the old top lay whole, the two cards came almost together."""
    earliest_t, t = observed.change.intact_t - _JUST_BEFORE_S, observed.motion.previous.t
    return min(t if t > earliest_t else max(earliest_t, landed_t - _TOGETHER_S), landed_t - _LEAST_APART_S)


def _may_be_two(observed: Observation) -> bool:
    """One quick landing left more than one card. That proves nothing until the pile is looked through."""
    change = observed.change
    quick = change.new.first_t - change.intact_t < Time.BLINK
    return quick and change.alone[1] < Play.NOT_ALONE and features.landed(observed)[1] > Chance.CERTAIN


def _follows_a_missed_card(observed: Observation) -> bool:
    """Both the pile and the hands tell of another card since the old top came, though that top never seemed covered.

    It is too rare for the change classifier to learn, and about one time in three it is true.
    """
    change, motion = observed.change, observed.motion
    more = motion.landed[motion.step_at(change.old_settled_t), 2:].sum()
    return bool(change.alone[0] < Play.NOT_ALONE and more > Chance.EVEN)


def _is_relit(change: TopChange) -> bool:
    """The same symbols lie in the same place in the very next frame, so only the light or the camera has changed."""
    return change.sudden and _same_figure(change.old, change.new) and change.overlap > Likeness.ONE_PLACE


def _same_figure(card: CardReading, other: CardReading) -> bool:
    a, b = card.appearance, other.appearance
    return a.count == b.count and a.shape_likeness(b) > Likeness.ONE_SHAPE


def _shows_a_cut(observed: Observation) -> bool:
    """A quick hand can lay one card between two frames. It cannot lay two, or stay out of sight."""
    change = observed.change
    if observed.wait or not change.sudden or change.new.clarity.free_looks < 2 or change.new.confirmed < Chance.EVEN:
        return False
    sticks_out = change.buried or change.overlap < Likeness.OVERLAP  # Such a card was there all along.
    unexplained = max(change.alone) < Play.NOT_ALONE or features.landed(observed)[0] > Chance.SURE
    return unexplained and not (sticks_out or _same_figure(change.old, change.new))
