"""Goes through a game's steps and rules on each: plays, resets, stalls, questions, and when to call the result."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from referee.game import verdicts
from referee.game.counting import CERTAIN_ABOVE
from referee.game.decision import CLEAR_ABOVE
from referee.game.events import Alert, End, Event, Pile, Play, PutBack, Reset, Ruling, Stall, Start, Takeback
from referee.game.facts import Fact
from referee.game.ledger import Ledger, Shed, Tally
from referee.game.ledger import Stop as Stopping
from referee.game.moves import Blackout, Gathering, Notice, Opening, Placement, Removal
from referee.game.pace import SHORTEST_PAUSE_S, Pace
from referee.game.piles import Layer, Piles
from referee.game.questions import Question
from referee.game.record import Tick, Whistle
from referee.game.resets import PARTNER_S, UNCOVERING_S, HiddenResets, Restart
from referee.game.rules import Rules
from referee.game.statements import SaidVerdict, SetResult, Stuck
from referee.game.steps import Key, Step
from referee.game.stops import Stop
from referee.messages import _

SLOW_MOTION = "slow-motion"
"""The code of that warning."""
_LAST_WORDS_S = (1.0, 2.5, 4.5)
"""Stillness after a last card at which the game is called, if the result is certain by then. The last always is."""
_LOOKING_S = 10.0
"""The same while the last card is questioned, since the answer may undo the win."""
_PLAYING_ON_S = 1.0
"""A card this soon after the last is still play, unless the game was all but surely over. Nobody gathers so quickly."""
_MAYBE_OVER, _SURELY_OVER = 0.03, 0.9
_NEAR_THE_END = 4
"""With more cards than this in every hand, the game is not over."""
_LOOKING_AFRESH_S = 0.5
"""A card first seen this soon after a blackout landed during it."""
_GUESSED_WITHIN_S = 0.5
"""How far off the time may be that is given to a card which nobody saw land."""
_LIFTED = Fact(how=_("The card was lifted, and the one beneath it was read."))


class Judge:
    """One game. With `to_the_end` it calls no result until it is told to `close`, and so follows every card.

    `binding` are an earlier release's calls, by the move's number.
    """

    def __init__(
        self, rules: Rules, opening: Step, binding: Mapping[int, dict[str, Any]], to_the_end: bool = False
    ) -> None:
        move = opening.move
        assert isinstance(move, Opening)
        self.rules, self._binding, self._to_the_end = rules, binding, to_the_end
        self.piles, self.ledger, self.pace = Piles(opening), Ledger(rules, len(move.piles)), Pace()
        self.calls: list[Event] = [_start(move)]
        self.end: End | None = None
        self.stop: Stop | None = None
        self.alarmed = self.said_stuck = False
        self.slow_motion = False
        """The film's pauses and races are not those of the table."""
        self.blackouts_t: list[float] = []
        self.questions: dict[int, Question] = {}
        """By pile, for as long as the card is on top or in the hand."""
        self.stopping: Stopping = "quiet"
        self.t = self._last_card_t = self._quiet_since = move.t
        self._fresh, self._interrupted, self._last_words = move.fresh, False, 0
        self._hidden = HiddenResets(move.t, len(move.piles))
        self._restart: Restart | None = None
        self._said: dict[int, SaidVerdict] = {}
        self._plays: set[int] = set()
        self._layers: dict[int, Layer] = {}
        self._shed: dict[Key, Shed] = {}
        self._due_t: float | None = None

    @property
    def playing(self) -> bool:
        return self.end is None and self.stopping == "quiet"

    @property
    def due_t(self) -> float:
        """When it will next have something to say, if no move comes first."""
        if self._due_t is None:
            self._due_t = min(self._partner_due_t(), self._word_due_t()) if self.playing else math.inf
        return self._due_t

    def feed(self, step: Step) -> list[Event]:
        move, before, self._due_t = step.move, len(self.calls), None
        self.t = max(self.t, move.t) if self.stopping == "quiet" and not isinstance(move, SetResult) else self.t
        match move:
            case Notice():
                self.slow_motion |= move.code == SLOW_MOTION
                self.calls.append(Alert(move.t, move.decided, move.code, move.message))
            case Gathering() if self.stopping == "quiet":
                self._release(move.decided, in_doubt=True, ask=False)
                self.stopping = "recording-ended" if move.recording_ended else "gathered"
                if not self._to_the_end:
                    self.close(move.decided)
            case SetResult():
                self._release(move.t, in_doubt=True, ask=False)
                self.stopping = "gathered"
            case _ if not self.playing:
                pass
            case Tick():
                self._wait(move.t)
            case Placement():
                self._place(step)
            case Removal():
                self._release(move.decided)
                self._remove(step, move)
            case Whistle() if (foul := self._layers.get(move.move)) and _is_foul(foul):
                self.stop = Stop(foul, move.t, lifts=self.rules.foul != "penalty")
            case Stuck():
                self._stuck(move.t)
            case Blackout():
                self._blackout(move)
        self._due_t = None
        return self.calls[before:]

    def tally(self, left: tuple[int, ...] | None = None, over: bool = False) -> Tally:
        """With `over`, play is taken to have stopped for good, though the cards still lie there."""
        stopping = "gathered" if over and self.stopping == "quiet" else self.stopping
        return self.ledger.tally(self.t - self._last_card_t, self.pace.usual_s, stopping, left)

    def close(self, decided: float, tally: Tally | None = None) -> None:
        """Calls the result."""
        if self.end:
            return
        self._release(decided, in_doubt=True, ask=False)
        tally = tally or self.tally()
        certain = tally.chance > CERTAIN_ABOVE and not self._is_questioned(tally.winner)
        if not self._fresh:  # Any number of cards may have come before the first frame, so the count must close.
            certain &= tally.result != "unfinished" and tally.winner == self.ledger.out
        t = self._last_card_t if tally.result == "win" else self.t
        self._call_end(End(t, max(t, decided), tally.result, tally.winner, certain))

    def _call_end(self, end: End) -> None:
        self.end, self.stop = end, None
        self.calls.append(end)

    # Time passing

    def _partner_due_t(self) -> float:
        restart = self._restart
        return restart.moves[0].t + PARTNER_S + UNCOVERING_S if restart and not restart.patient else math.inf

    def _word_due_t(self) -> float:
        """When to call the result, or else to ask "Stuck?"."""
        if (winner := self.ledger.out) is None:
            asking = self.rules.stall_alarm and not self.slow_motion
            alarm_s = (self.rules.stall_s or self.pace.alarm_s) if asking else math.inf
            alarm_s += self.stop.alarm_delay_s(self.piles) if self.stop else 0.0
            return math.inf if self.alarmed or not self._is_blink() else self._quiet_since + alarm_s
        if self._to_the_end:
            return math.inf
        last_s = max(_LAST_WORDS_S[-1], self.pace.stall_s)  # A doubtful count waits for longer than the table thinks.
        wait_s = (*_LAST_WORDS_S[:-1], last_s)[self._last_words]
        wait_s += self.stop.result_delay_s(winner, self.piles) if self.stop else 0.0
        return self._quiet_since + max(wait_s, _LOOKING_S * self._is_questioned(winner))

    def _wait(self, until_t: float) -> None:
        while self.playing and (t := self.due_t) <= until_t:
            self._due_t = None
            if t == self._partner_due_t():
                self._release(until_t)
            elif self.ledger.out is None:
                self.alarmed = True
                self.calls.append(Stall(t, until_t, self.ledger.after_a_stall()))
            else:
                self._last_words += 1
                tally = self.tally(over=(last := self._last_words == len(_LAST_WORDS_S)))
                if last or (tally.chance > CERTAIN_ABOVE and tally.result == "win"):
                    self.close(until_t, tally)

    def _is_blink(self) -> bool:
        """Something that merely looks like two cards must not be asked whether it is stuck."""
        return sum(layer.belief.confidence > CLEAR_ABOVE for layer in self.piles.layers) >= 2

    def _is_questioned(self, winner: str | None) -> bool:
        return any(q.is_open and q.play.seat == winner for q in self.questions.values())

    def _wind(self, t: float) -> None:
        self._last_card_t = self._quiet_since = max(t, self._quiet_since)
        self.alarmed = self.said_stuck = self._interrupted = False
        self._last_words = 0

    def _stuck(self, t: float) -> None:
        self.alarmed = self.said_stuck = self._interrupted = True
        if self._restart:
            self._restart.patient, self._restart.ordinary = True, False
        if self.ledger.after_a_stall() == "tie":
            self._release(t, in_doubt=True)
            self._call_end(End(t, t, "tie", None, True))

    def _blackout(self, move: Blackout) -> None:
        if not move.asked_for:
            self.ledger.blind(move.t, move.t - self._last_card_t)
        self._quiet_since, self._interrupted = move.t, True
        self.blackouts_t.append(move.t)
        self._hidden.doubt(move.t)
        self._release(move.decided, in_doubt=True)

    # Cards

    def _place(self, step: Step) -> None:
        layer = self.piles.prepare(step)
        assert layer.placement
        move = layer.placement
        if (question := self.questions.get(move.pile)) and question.is_put_back_by(move):
            self._release(move.decided, in_doubt=True)
            return self._put_back(question, layer)
        if self.stop and (gone := self.stop.lifted_by(layer, self.piles)):
            self._release(move.decided, in_doubt=True)
            self._remove(Step(move, step.number, lifted=gone), Removal(move.t, move.decided, move.pile, None))
            return self.piles.same_card(layer.key, self.piles.top(move.pile))
        self._layers[step.number] = layer
        if step.no_reset:
            self._plays.add(step.number)
        if step.verdict:
            self._said[step.number] = step.verdict
        leeway_s = 0.0 if layer.timed else _GUESSED_WITHIN_S
        hidden_reset = self._hidden.note(move, leeway_s)
        if self._restart and (later := self._restart.split_for(move, leeway_s)):
            self._release(move.decided)
            self._restart = later
        if (restart := self._restart) and not restart.admits(move, leeway_s):
            if mistaken := self._may_be_the_partner(layer, restart):
                move = layer.placement = replace(move, far=0.0)
            hidden_reset |= mistaken
            self._release(move.decided, move.after_gap or mistaken or restart.may_go_on_with(move))
            if move.after_gap and restart.waiting:  # After a card that was not seen, this may be the reset's first.
                self._restart = Restart(restart.patient, restart.ordinary)
        self._follow_pause(move)
        play = self._rule(layer)
        play = self._as_possible_reset(play) if hidden_reset else play
        self._lay(layer)
        if not (restart := self._restart):
            return self._count(play)
        restart.add(move)
        if play.verdict == "legal" and not restart.waiting:
            self._count(play)
        else:
            restart.waiting.append(play)
        if len(restart.moves) == self.ledger.players:
            self._complete(restart, move)
            self._restart = restart.still_open()

    def _follow_pause(self, move: Placement) -> None:
        """A card after a pause may begin a reset. Any other tells of the table's pace."""
        pause_s = move.t - self._last_card_t
        gap_s = None if self._interrupted else pause_s
        if self.alarmed or pause_s >= SHORTEST_PAUSE_S:
            after_a_foul = self.stop is not None and not self.alarmed
            ordinary = (self.pace.is_ordinary(pause_s) or after_a_foul) and not self.said_stuck
            unannounced_stall = not (self.rules.stall_s or after_a_foul) and pause_s >= self.pace.stall_s
            ordinary |= self.slow_motion and not self.said_stuck
            restart = Restart(self.alarmed or unannounced_stall or self.slow_motion, ordinary)
            if self._restart:
                self._restart.follow_with(restart)
            else:
                self._restart = restart
                if not ordinary:
                    restart.gap_s, gap_s = gap_s, None
        if gap_s is not None:
            self.pace.note(gap_s)

    def _lay(self, layer: Layer) -> None:
        t, pile = layer.t, layer.key.pile
        self.piles.lay(layer)
        self.questions = {at: q for at, q in self.questions.items() if at != pile and not q.is_taken_back_by(t)}
        for question in self.questions.values():
            question.note_card_elsewhere(t)
        if self.stop and self.stop.ends_with(layer, self.piles):
            self.stop = None
        self._wind(t)
        self._interrupted = not layer.timed

    def _may_be_the_partner(self, layer: Layer, restart: Restart) -> bool:
        """Neighbours can be taken for one player, until each has been seen to play from a side of their own."""
        assert layer.placement
        but_for_the_seat = bool(restart.waiting) and restart.admits(replace(layer.placement, seat=None))
        told_apart = {card.move.seat for card in self.ledger.cards if card.move.seat_sure} >= set(self.ledger.seats)
        return but_for_the_seat and not told_apart and self._rule(layer).verdict != "legal"

    def _complete(self, restart: Restart, last: Placement) -> None:
        """Every pile has had its card."""
        if restart.ordinary or restart.seems_one_players:
            return self._release(last.decided, in_doubt=True)
        self._restart = None
        if restart.gap_s is not None and not restart.waiting and not restart.is_prompt(last.t):
            self.pace.note(restart.gap_s)
        for play in restart.waiting:
            # New cards on every pile after a blackout have the look of a reset, but nobody saw how they got there.
            move = self._layers[play.move].placement
            unseen = move and move.after_gap and any(move.t - t < _LOOKING_AFRESH_S for t in self.blackouts_t[-1:])
            is_play = play.verdict == "legal" or unseen or self._is_no_reset(play)
            self._count(replace(play, decided=max(last.decided, play.decided)), reset=not is_play)

    def _release(self, decided: float, in_doubt: bool = False, ask: bool = True) -> None:
        """No reset was seen, so the cards that waited were plays. With the piles gone, nobody can be asked to look."""
        restart, self._restart = self._restart, None
        if restart and restart.gap_s is not None:
            self.pace.note(restart.gap_s)
        for play in restart.waiting if restart else ():
            play = replace(self._as_possible_reset(play) if in_doubt else play, decided=max(decided, play.decided))
            self._count(play if ask or self._to_the_end else replace(play, check=None))

    def _is_no_reset(self, play: Play) -> bool:
        return play.move in self._said or play.move in self._plays

    def _as_possible_reset(self, play: Play) -> Play:
        if self._is_no_reset(play) or not (play.verdict == "illegal" or play.check):
            return play
        check: Any = self.rules.ask or None
        return replace(play, verdict="unverified", reason=None, late=None, doubt="maybe-reset", check=check)

    def _rule(self, layer: Layer) -> Play:
        play = verdicts.ruled(layer, self.rules, None)
        if play.verdict == "illegal" or play.check:
            over = self._chance_of_being_over(layer)
            if self.stop and self.stop.excuses(layer, self.piles):
                play = replace(verdicts.ruled(layer, self.rules, "stopped"), check=None)
            elif over > (_SURELY_OVER if layer.t - self._last_card_t < _PLAYING_ON_S else _MAYBE_OVER):
                play = verdicts.ruled(layer, self.rules, "maybe-over")
                play = replace(play, check=None) if over > _SURELY_OVER else play
        play = replace(play, late=None) if self.slow_motion else play
        return verdicts.as_people_say(play, self._said.get(play.move))

    def _chance_of_being_over(self, layer: Layer) -> float:
        """Gathering turns up cards that nobody played. Hindsight knows better, and marks those itself."""
        if self._to_the_end or not layer.timed or min(self.ledger.left) > _NEAR_THE_END:
            return 0.0
        return self.ledger.was_over(layer.t - self._last_card_t, self.pace.usual_s)

    def _count(self, play: Play, reset: bool = False) -> None:
        layer, said = self._layers[play.move], self._said.get(play.move)
        assert layer.placement
        once = None if said else self._binding.get(play.move)
        if once:
            reset = once["event"] == "reset"
        kept = verdicts.as_once_called(play, once) if once else None
        play = kept or play
        if play.check or said:
            self.questions[play.pile] = Question(play, layer.placement)
        if reset or said == "reset":
            about = play.pile, play.seat, play.card, play.move, play.quad, play.seen_at
            layer.event = Reset(play.t, play.decided, *about, source=play.source)
        else:
            layer.event = kept or verdicts.blamed(play, layer)
        self.calls.append(layer.event)
        added = layer.facts.landing.source == "said"
        confirmed = added or "dealt" in (layer.facts.card.source, layer.facts.link.source)
        self._shed[layer.key] = Shed(layer.key, layer.placement, layer.timed, confirmed, added, _is_foul(layer))
        self.ledger.entries.append(self._shed[layer.key])
        if _is_foul(layer):
            self.ledger.penalise(play.t, layer.event.seat)
        self._interrupted |= _is_foul(layer) or bool(play.check)  # The players stop to listen.

    def _remove(self, step: Step, move: Removal) -> None:
        if not (gone := list(self.piles.lift(move.pile, step.lifted, move.t))):
            return
        question = self.questions.pop(move.pile, None)
        for layer in gone:
            self._shed[layer.key].lifted, seen = True, layer.sighting
            seat = layer.event.seat if layer.event and _is_foul(layer) else self._shed[layer.key].move.seat or move.seat
            about = move.pile, seat, layer.belief.card, step.number, seen.quad, seen.seen_at
            source: Any = None if step.facts.landing.source == "seen" else step.facts.landing.source
            self.calls.append(Takeback(move.t, move.decided, *about, source=source))
        top = self.piles.top(move.pile)
        uncovered = move.uncovered if self.piles.shows(move.pile, step.beneath) else None
        self._hidden.interrupt(move.t)
        self._wind(move.t)
        if question and question.lifted_t is None and len(gone) == 1:
            self.questions[move.pile] = question
            question.lifted_t, self._interrupted = move.t, True
            if uncovered and question.play.check:
                self._look_under(question, gone[0], replace(move, uncovered=uncovered))
        self.piles.reread(top, uncovered)

    def _look_under(self, question: Question, layer: Layer, lift: Removal) -> None:
        """Nothing lies unseen between a card and the one that shows when it goes. It may still have only been held."""
        assert lift.uncovered
        asked = question.play
        compared = lift.uncovered.card == asked.on  # Only then were their pixels compared.
        move = question.move
        move = replace(move, direct=move.played, unseen=0.0, distinct=move.distinct if compared else None)
        caution = asked.doubt if asked.doubt in ("maybe-reset", "maybe-over") else None
        play = verdicts.ruled(replace(layer, placement=move, on=lift.uncovered), self.rules, caution)
        if play.verdict == "unverified":
            return
        layer.on, layer.facts = lift.uncovered, replace(layer.facts, link=_LIFTED)
        layer.event = question.play = play = replace(verdicts.blamed(play, layer), decided=asked.decided)
        outcome: Any = play.verdict
        self.calls.append(Ruling(lift.t, lift.decided, play.pile, play.seat, play.card, play.on, play.move, outcome))
        if _is_foul(layer):
            self._shed[layer.key].illegal = True
            self.ledger.penalise(lift.t, play.seat)

    def _put_back(self, question: Question, again: Layer) -> None:
        assert again.placement
        play, question.lifted_t = question.play, None
        layer = self._layers[play.move]
        self.piles.put_back(layer, again)
        self._shed[layer.key].lifted = False
        self._hidden.interrupt(again.t)
        self._wind(again.t)
        self._interrupted = True
        self.calls.append(PutBack(again.t, again.placement.decided, play.pile, play.card, play.move))


def _is_foul(layer: Layer) -> bool:
    return isinstance(layer.event, Play) and layer.event.verdict == "illegal"


def _start(move: Opening) -> Start:
    piles = []
    for top in move.piles:
        x, y = (round(sum(corner[axis] for corner in top.quad) / 4) for axis in (0, 1))
        piles.append(Pile(x, y, top.belief.card, top.quad, top.seen_at))
    return Start(move.t, move.decided, tuple(piles))
