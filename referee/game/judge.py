"""Turns moves into rulings. The same moves and ticks always give the same events, so undo is replaying a log."""

from dataclasses import dataclass, replace
from typing import Any

from referee.game.cards import Belief
from referee.game.decision import CLEAR_ABOVE, decide
from referee.game.events import Alert, End, Event, Pile, Play, Reset, Stall, Start, Takeback
from referee.game.moves import Blackout, Gathering, Move, Notice, Opening, Placement, Removal, Sighting, Stuck
from referee.game.rules import Rules
from referee.game.tally import Tally

RACE_S = 0.7
PAUSE_S = 2.0
PARTNER_S = 1.5
_TIMING_S = 0.15
"""How far a measured landing may be off. It always counts in the player's favour."""
SHORTEST_PAUSE_S = PAUSE_S - _TIMING_S
_UNCOVERING_S = 0.6
"""How long a hand may hide a card that has landed."""
_LAST_WORD_S = {True: 1.0, False: 4.5}
"""Stillness after a last card before the game is called, by whether the count is certain."""


@dataclass(frozen=True)
class _Layer:
    sighting: Sighting
    seat: str | None
    t: float


@dataclass
class _Restart:
    """The cards that followed a pause. They are a reset if every pile gets one."""

    patient: bool
    moves: list[Placement]
    waiting: list[Play]

    def admits(self, move: Placement) -> bool:
        def clashes(other: Placement) -> bool:
            same_player = move.seat is not None and move.seat == other.seat and move.seat_sure and other.seat_sure
            return same_player or move.pile == other.pile

        in_time = self.patient or move.t - self.moves[0].t <= PARTNER_S + _TIMING_S
        return in_time and not any(map(clashes, self.moves))


class Judge:
    """Follows any number of games, one after another. Call `feed` for each move and `tick` as time passes."""

    def __init__(self, rules: Rules | None = None) -> None:
        self.rules = rules or Rules()
        self.playing = False
        self.tally = Tally(self.rules, self.rules.piles or 2, True)
        self._moves = 0
        self._piles: list[list[_Layer]] = []
        self._last_card_t = self._quiet_since = 0.0
        self._alarmed = False
        self._restart: _Restart | None = None

    @property
    def tops(self) -> list[Sighting]:
        return [pile[-1].sighting for pile in self._piles]

    def feed(self, move: Move) -> list[Event]:
        self._moves += 1
        match move:
            case Notice():
                return [Alert(move.t, move.decided, move.code, move.message)]
            case Opening():
                return self._close(move.t, move.decided, gathered=True) + self._open(move)
            case Placement() if self.playing:
                return self._place(move)
            case Removal() if self.playing:
                return self._release(move.decided) + self._remove(move)
            case Gathering():
                return self._close(move.t, move.decided, gathered=not move.recording_ended)
            case Stuck() if self.playing:
                self._alarmed = True
                if self._restart:
                    self._restart.patient = True
                if self.tally.after_a_stall() == "tie":
                    self.playing = False
                    return [*self._release(move.decided, True), End(move.t, move.decided, "tie", None, True)]
            case Blackout() if self.playing:
                self.tally.slack += max(1, round(2 * (move.t - self._last_card_t)))
                self._quiet_since = move.t
                return self._release(move.decided, in_doubt=True)
        return []

    def tick(self, t: float) -> list[Event]:
        """What follows from nothing having happened until `t`."""
        if not self.playing:
            return []
        events: list[Event] = []
        restart, quiet_s = self._restart, t - self._quiet_since
        if restart and not restart.patient and t - restart.moves[0].t > PARTNER_S + _UNCOVERING_S:
            events += self._release(t)
        if self.tally.winner:
            if quiet_s >= _LAST_WORD_S[self.tally.slack == 0]:
                events += self._close(t, t, gathered=False)
        elif quiet_s >= self.rules.stall_s and not self._alarmed and self._is_blink():
            self._alarmed = True
            events.append(Stall(t, t, self.tally.after_a_stall()))
        return events

    def _is_blink(self) -> bool:
        """Something that merely looks like two cards must not be asked whether it is stuck."""
        return sum(layer.sighting.belief.confidence > CLEAR_ABOVE for pile in self._piles for layer in pile) >= 2

    def _open(self, move: Opening) -> list[Event]:
        self.playing, self.tally = True, Tally(self.rules, len(move.piles), move.fresh)
        self._piles = [[_Layer(sighting, None, move.t - RACE_S)] for sighting in move.piles]
        self._wind(move.t)
        piles = []
        for top in move.piles:
            x, y = (round(sum(corner[axis] for corner in top.quad) / 4) for axis in (0, 1))
            piles.append(Pile(x, y, top.belief.card, top.quad, top.seen_at))
        return [Start(move.t, move.decided, tuple(piles))]

    def _close(self, t: float, decided: float, gathered: bool) -> list[Event]:
        if not self.playing:
            return []
        events = self._release(decided, in_doubt=True)
        self.playing = False
        result, winner, certain = self.tally.outcome(self._alarmed, gathered)
        return [*events, End(self._last_card_t if result == "win" else t, decided, result, winner, certain)]

    def _wind(self, t: float) -> None:
        self._last_card_t = self._quiet_since = max(t, self._quiet_since)
        self._alarmed = False

    def _about(self, sighting: Sighting) -> dict[str, Any]:
        card, move = sighting.belief.card, self._moves - 1
        return {"card": card, "move": move, "quad": sighting.quad, "seen_at": sighting.seen_at}

    def _place(self, move: Placement) -> list[Event]:
        events: list[Event] = []
        self._reread(move.pile, move.beneath)
        if self._restart and not self._restart.admits(move):
            if mistaken := self._may_be_the_partner(move, self._restart):
                move = replace(move, caution="maybe-reset", far_pile=False)
            # After a card that was not seen, this one may still be the reset's first.
            afresh = _Restart(self._restart.patient, [], []) if move.after_gap and self._restart.waiting else None
            events += self._release(move.decided, in_doubt=move.after_gap or mistaken)
            self._restart = afresh
        if not self._restart and (self._alarmed or move.t - self._last_card_t >= SHORTEST_PAUSE_S):
            self._restart = _Restart(self._alarmed, [], [])
        play = self._rule(move)
        self._piles[move.pile].append(_Layer(move.sighting, move.seat, move.t))
        self._wind(move.t)
        self.tally.slack += move.after_gap + (move.seat is not None and not move.seat_sure)
        if not (restart := self._restart):
            return [*events, self._count(play)]
        restart.moves.append(move)
        if play.verdict == "legal" and not restart.waiting:
            events.append(self._count(play))
        else:
            restart.waiting.append(play)
        if len(restart.moves) == len(self._piles):
            self._restart = None
            events += [
                self._count(replace(p, decided=move.decided)) if p.verdict == "legal" else self._reset(p, move.decided)
                for p in restart.waiting
            ]
        return events

    def _may_be_the_partner(self, move: Placement, restart: _Restart) -> bool:
        """Neighbours can be taken for one player, and that is likelier than two mismatches by one after a pause."""
        but_for_the_seat = bool(restart.waiting) and restart.admits(replace(move, seat_sure=False))
        return but_for_the_seat and self._rule(move).verdict != "legal"

    def _reset(self, play: Play, decided: float) -> Reset:
        self.tally.shed(play.seat)
        return Reset(play.t, decided, play.pile, play.seat, play.card, play.move, play.quad, play.seen_at)

    def _release(self, decided: float, in_doubt: bool = False) -> list[Event]:
        """No partner came, so the cards that waited for one were plays."""
        waiting, self._restart = self._restart.waiting if self._restart else [], None
        events: list[Event] = []
        for play in waiting:
            if in_doubt and play.verdict == "illegal":
                play = replace(play, verdict="unverified", reason=None, late=None, doubt="maybe-reset")
            events.append(self._count(replace(play, decided=decided)))
        return events

    def _count(self, play: Play) -> Play:
        self.tally.shed(play.seat, illegal=play.verdict == "illegal")
        return play

    def _may_be_over(self) -> bool:
        """Gathering turns up cards that nobody played. After a pause, a count that may have run out is enough."""
        return self.tally.winner is not None or (self._restart is not None and self.tally.last_may_be_out)

    def _rule(self, move: Placement) -> Play:
        pile, belief = self._piles[move.pile], move.sighting.belief
        top = pile[-1].sighting.belief
        play = Play(
            move.t, move.decided, move.pile, move.seat, **self._about(move.sighting),
            on=top.card, verdict="unverified", confidence=belief.confidence,
        )  # fmt: skip
        over = self._may_be_over()
        caution = move.caution or ("maybe-over" if over else None)
        if move.far_pile and belief.card and not over:
            return replace(play, verdict="illegal", reason="wrong-pile")
        decision = decide(move, top, *belief.chances(top), caution)
        play = replace(play, foul_chance=decision.foul_chance)
        if decision.verdict == "legal":
            matched = belief.card.shared(top.card) if belief.card and top.card else ()
            return replace(play, verdict="legal", matched=matched)
        if decision.verdict == "unverified":
            return replace(play, doubt=decision.doubt, check=decision.check or None)
        margin = max(0.0, move.t - pile[-1].t)
        raced = margin < RACE_S and len(pile) > 1 and belief.chances(pile[-2].sighting.belief)[0] > 0.5
        return replace(play, verdict="illegal", reason="no-match", late=margin if raced else None)

    def _remove(self, move: Removal) -> list[Event]:
        pile = self._piles[move.pile]
        events: list[Event] = []
        for _ in range(min(move.depth, len(pile) - 1)):
            layer = pile.pop()
            self.tally.take_back(layer.seat)
            seat = layer.seat or move.seat
            events.append(Takeback(move.t, move.decided, move.pile, seat, **self._about(layer.sighting)))
        self._reread(move.pile, move.uncovered)
        self._wind(move.t)
        return events

    def _reread(self, pile: int, belief: Belief | None) -> None:
        """A later reading of a pile's top replaces the first, unless the players have said what the card is."""
        top = self._piles[pile][-1]
        if belief and top.sighting.belief.confidence < 1:
            self._piles[pile][-1] = replace(top, sighting=replace(top.sighting, belief=belief))
