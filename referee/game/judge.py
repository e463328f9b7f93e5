"""Turns moves into rulings. The same moves and ticks always give the same events, so undo is replaying a log."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from referee.game.cards import Belief
from referee.game.corrections import PlayersVerdict, Resumed
from referee.game.decision import CLEAR_ABOVE, decide
from referee.game.events import Alert, End, Event, Pile, Play, PutBack, Reset, Ruling, Stall, Start, Takeback
from referee.game.moves import Blackout, Gathering, Move, Notice, Opening, Placement, Removal, Sighting, Stuck
from referee.game.pace import PAUSE_S, SHORTEST_PAUSE_S, Pace
from referee.game.questions import Question, with_ruling
from referee.game.resets import PARTNER_S, UNCOVERING_S, HiddenResets, Restart
from referee.game.rules import Rules
from referee.game.tally import Tally

__all__ = ["PAUSE_S", "RACE_S", "SHORTEST_PAUSE_S", "Judge"]

RACE_S = 0.7
_LAST_WORD_S = {True: 1.0, False: 4.5}
"""Stillness after a last card before the game is called, by whether the count is certain."""
_LOOKING_S = 10.0
"""The same while a question is open, whose answer may undo the win."""
_PLAYING_ON_S = 1.0
"""A card this soon after the last is still play, whatever a doubtful count says. Nobody gathers so quickly."""
_LOOKING_AFRESH_S = 0.5
"""A card first seen this soon after a blackout landed during it."""


@dataclass(frozen=True)
class _Layer:
    sighting: Sighting
    seat: str | None
    t: float


class Judge:
    """Follows any number of games, one after another. Call `feed` for each move and `tick` as time passes.

    `verdicts` are the players' own, and `added` the cards that they say it missed, both by the move's number.
    """

    def __init__(
        self,
        rules: Rules | None = None,
        verdicts: Mapping[int, PlayersVerdict] | None = None,
        added: Collection[int] = (),
    ) -> None:
        self.rules = rules or Rules()
        self.playing = False
        self.tally = Tally(self.rules, self.rules.piles or 2, True)
        self._verdicts, self._added = verdicts or {}, added
        self._number = -1
        self._piles: list[list[_Layer]] = []
        self._last_card_t = self._quiet_since = 0.0
        self._blind_until = -math.inf
        self._alarmed = self._said_stuck = self._interrupted = False
        self._pace, self._hidden = Pace(), HiddenResets(0.0, 0)
        self._restart: Restart | None = None
        self._questions: dict[int, Question] = {}
        """By pile, for as long as the card is on top or in the hand."""

    @property
    def tops(self) -> list[Sighting]:
        return [pile[-1].sighting for pile in self._piles]

    @property
    def questions(self) -> list[Play]:
        """Those that are still open, oldest first."""
        return [question.play for question in self._questions.values() if question.is_open and self.playing]

    @property
    def alarm_s(self) -> float:
        """The stillness after which it now asks "Stuck?"."""
        return (self.rules.stall_s or self._pace.alarm_s) if self.rules.stall_alarm else math.inf

    def feed(self, move: Move, number: int | None = None) -> list[Event]:
        """Events name the move by `number`, which otherwise counts up from 0."""
        self._number = self._number + 1 if number is None else number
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
                self._alarmed = self._said_stuck = self._interrupted = True
                if self._restart:
                    self._restart.patient, self._restart.ordinary = True, False
                if self.tally.after_a_stall() == "tie":
                    self.playing = False
                    return [*self._release(move.decided, True), End(move.t, move.decided, "tie", None, True)]
            case Blackout() if self.playing:
                if not isinstance(move, Resumed):
                    self.tally.slack += max(1, round(2 * (move.t - self._last_card_t)))
                self._quiet_since = self._blind_until = move.t
                self._hidden.doubt(move.t)
                self._interrupted = True
                return self._release(move.decided, in_doubt=True)
        return []

    def tick(self, t: float) -> list[Event]:
        """What follows from nothing having happened until `t`."""
        if not self.playing:
            return []
        events: list[Event] = []
        restart, quiet_s = self._restart, t - self._quiet_since
        if restart and not restart.patient and t - restart.moves[0].t > PARTNER_S + UNCOVERING_S:
            events += self._release(t)
        if self.tally.winner:
            if quiet_s >= self._last_word_s():
                events += self._close(t, t, gathered=False)
        elif quiet_s >= self.alarm_s and not self._alarmed and self._is_blink():
            self._alarmed = True
            events.append(Stall(t, t, self.tally.after_a_stall()))
        return events

    @property
    def _first_edition(self) -> bool:
        return self.rules.edition == 1

    def _is_blink(self) -> bool:
        """Something that merely looks like two cards must not be asked whether it is stuck."""
        return sum(layer.sighting.belief.confidence > CLEAR_ABOVE for pile in self._piles for layer in pile) >= 2

    def _last_word_s(self) -> float:
        """A doubtful count is believed only once play has stopped for longer than this table thinks."""
        sure = self.tally.slack == 0
        thinking_s = 0 if sure or self._first_edition else self._pace.stall_s
        return max(_LOOKING_S if self._winning_card_is_questioned() else _LAST_WORD_S[sure], thinking_s)

    def _winning_card_is_questioned(self) -> bool:
        return any(play.seat == self.tally.winner for play in self.questions)

    def _open(self, move: Opening) -> list[Event]:
        self.playing, self.tally = True, Tally(self.rules, len(move.piles), move.fresh)
        self._piles = [[_Layer(sighting, None, move.t - RACE_S)] for sighting in move.piles]
        self._pace, self._hidden, self._questions = Pace(), HiddenResets(move.t, len(move.piles)), {}
        self._wind(move.t)
        piles = []
        for top in move.piles:
            x, y = (round(sum(corner[axis] for corner in top.quad) / 4) for axis in (0, 1))
            piles.append(Pile(x, y, top.belief.card, top.quad, top.seen_at))
        return [Start(move.t, move.decided, tuple(piles))]

    def _close(self, t: float, decided: float, gathered: bool) -> list[Event]:
        if not self.playing:
            return []
        released = self._release(decided, in_doubt=True)  # With the piles gone, nobody can be asked to look.
        events = [replace(event, check=None) if isinstance(event, Play) else event for event in released]
        result, winner, certain = self.tally.outcome(self._alarmed, gathered)
        certain = certain and not (winner and self._winning_card_is_questioned())
        self.playing = False
        return [*events, End(self._last_card_t if result == "win" else t, decided, result, winner, certain)]

    def _wind(self, t: float) -> None:
        self._last_card_t = self._quiet_since = max(t, self._quiet_since)
        self._alarmed = self._said_stuck = self._interrupted = False

    def _about(self, sighting: Sighting) -> dict[str, Any]:
        return {"card": sighting.belief.card, "move": self._number, "quad": sighting.quad, "seen_at": sighting.seen_at}

    def _place(self, move: Placement) -> list[Event]:
        self._reread(move.pile, move.beneath)
        if (question := self._questions.get(move.pile)) and question.is_put_back_by(move):
            return self._release(move.decided, in_doubt=True) + self._put_back(question, move)
        hidden_reset = self._hidden.note(move) and not self._first_edition
        events: list[Event] = []
        if (restart := self._restart) and not restart.admits(move):
            if mistaken := self._may_be_the_partner(move, restart):
                move, hidden_reset = replace(move, far_pile=False), True
                if self._first_edition:
                    move = replace(move, caution="maybe-reset")
            in_doubt = move.after_gap or mistaken or (restart.may_go_on_with(move) and not self._first_edition)
            events += self._release(move.decided, in_doubt)
            if move.after_gap and restart.waiting:  # After a card that was not seen, this may be the reset's first.
                self._restart = Restart(restart.patient, restart.ordinary)
        self._follow_pause(move)
        play = self._rule(move)
        if hidden_reset:
            play = self._as_possible_reset(play)
        self._lay(move)
        if not (restart := self._restart):
            return [*events, self._count(play, move)]
        restart.moves.append(move)
        if play.verdict == "legal" and not restart.waiting:
            events.append(self._count(play, move))
        else:
            restart.waiting.append(play)
        if len(restart.moves) == len(self._piles):
            events += self._complete(restart, move)
        return events

    def _follow_pause(self, move: Placement) -> None:
        """A card after a pause may begin a reset. Any other tells of the table's pace."""
        pause_s = move.t - self._last_card_t
        gap_s = None if self._interrupted else pause_s
        if not self._restart and (self._alarmed or pause_s >= SHORTEST_PAUSE_S):
            ordinary = self._pace.is_ordinary(pause_s) and not (self._said_stuck or self._first_edition)
            unannounced_stall = not self.rules.stall_s and pause_s >= self._pace.stall_s
            self._restart = Restart(self._alarmed or unannounced_stall, ordinary)
            if not ordinary:
                self._restart.gap_s, gap_s = gap_s, None
        if gap_s is not None:
            self._pace.note(gap_s)

    def _lay(self, move: Placement) -> None:
        landed_t = move.t - RACE_S if self._number in self._added else move.t  # An added card's time is a guess.
        self._piles[move.pile].append(_Layer(move.sighting, move.seat, landed_t))
        self._questions = {
            pile: question
            for pile, question in self._questions.items()
            if pile != move.pile and not question.is_taken_back_by(move.t)
        }
        for question in self._questions.values():
            question.note_card_elsewhere(move.t)
        self._wind(move.t)
        self.tally.slack += move.after_gap + (move.seat is not None and not move.seat_sure)

    def _may_be_the_partner(self, move: Placement, restart: Restart) -> bool:
        """Neighbours can be taken for one player, and that is likelier than two mismatches by one after a pause."""
        but_for_the_seat = bool(restart.waiting) and restart.admits(replace(move, seat_sure=False))
        return but_for_the_seat and self._rule(move).verdict != "legal"

    def _complete(self, restart: Restart, last: Placement) -> list[Event]:
        """Every pile has had its card."""
        if restart.ordinary:
            return self._release(last.decided, in_doubt=True)
        self._restart = None
        if restart.gap_s is not None and not restart.waiting and not restart.is_prompt(last.t):
            self._pace.note(restart.gap_s)
        events: list[Event] = []
        for play, move in self._waiting(restart, last.decided):
            # New cards on every pile after a blackout have the look of a reset, but nobody saw how they got there.
            unseen = move.after_gap and move.t - self._blind_until < _LOOKING_AFRESH_S
            is_play = play.verdict == "legal" or unseen or play.move in self._verdicts
            events.append(self._count(play, move) if is_play else self._reset(play))
        return events

    def _release(self, decided: float, in_doubt: bool = False) -> list[Event]:
        """No reset was seen, so the cards that waited were plays."""
        restart, self._restart = self._restart, None
        if not restart:
            return []
        if restart.gap_s is not None:
            self._pace.note(restart.gap_s)
        waiting = self._waiting(restart, decided)
        return [self._count(self._as_possible_reset(play) if in_doubt else play, move) for play, move in waiting]

    @staticmethod
    def _waiting(restart: Restart, decided: float) -> list[tuple[Play, Placement]]:
        moves = {move.pile: move for move in restart.moves}
        return [(replace(play, decided=max(decided, play.decided)), moves[play.pile]) for play in restart.waiting]

    def _as_possible_reset(self, play: Play) -> Play:
        if play.move in self._verdicts or not (play.verdict == "illegal" or play.check):
            return play
        check: Any = self.rules.ask or None
        return replace(play, verdict="unverified", reason=None, late=None, doubt="maybe-reset", check=check)

    def _reset(self, play: Play) -> Reset:
        self.tally.shed(play.t, play.seat)
        return Reset(play.t, play.decided, play.pile, play.seat, play.card, play.move, play.quad, play.seen_at)

    def _count(self, play: Play, move: Placement) -> Play | Reset:
        if play.check or (play.move in self._verdicts and not self._first_edition):
            self._questions[play.pile] = Question(play, move)
        if self._verdicts.get(play.move) == "reset":
            return self._reset(play)
        foul = play.verdict == "illegal"
        self.tally.shed(play.t, play.seat, foul)
        if foul:
            self.tally.penalise(play.seat)
        self._interrupted |= foul or bool(play.check)  # The players stop to listen.
        return play

    def _is_surely_over(self) -> bool:
        return self.tally.winner is not None and self.tally.slack == 0

    def _may_be_over(self, t: float) -> bool:
        """Gathering turns up cards that nobody played. After a pause, a count that may have run out is enough."""
        if self.tally.slack and t - self._last_card_t < _PLAYING_ON_S and not (self._restart or self._first_edition):
            return False
        return self.tally.winner is not None or (self._restart is not None and self.tally.last_may_be_out)

    def _rule(self, move: Placement) -> Play:
        """The players' verdict outranks the referee's."""
        play = self._referees_ruling(move)
        word = self._verdicts.get(play.move)
        if word is None or word == play.verdict:
            return play
        foul = word == "illegal"
        return replace(
            play, verdict="illegal" if foul else "legal", reason="no-match" if foul else None,
            late=None, doubt=None, check=None, matched=(),
        )  # fmt: skip

    def _referees_ruling(self, move: Placement) -> Play:
        pile, belief = self._piles[move.pile], move.sighting.belief
        top = pile[-1].sighting.belief
        play = Play(
            move.t, move.decided, move.pile, move.seat, **self._about(move.sighting),
            on=top.card, verdict="unverified", confidence=belief.confidence,
        )  # fmt: skip
        over = self._may_be_over(move.t)
        caution = move.caution or ("maybe-over" if over else None)
        if move.far_pile and belief.card and not over:
            return replace(play, verdict="illegal", reason="wrong-pile")
        decision = decide(move, top, *belief.chances(top, self.rules.matches), caution)
        play = replace(play, foul_chance=decision.foul_chance)
        if decision.verdict == "legal":
            if not (belief.card and top.card):
                return replace(play, verdict="legal")
            matched = belief.card.shared(top.card)
            forgiven: Any = (not matched and self.rules.matches(belief.card, top.card)) or None
            return replace(play, verdict="legal", matched=matched, forgiven=forgiven)
        if decision.verdict == "unverified":
            check: Any = (decision.check and self.rules.ask and not self._is_surely_over()) or None
            return replace(play, doubt=decision.doubt, check=check)
        margin = max(0.0, move.t - pile[-1].t)
        raced = margin < RACE_S and len(pile) > 1
        raced = raced and belief.chances(pile[-2].sighting.belief, self.rules.matches)[0] > 0.5
        return replace(play, verdict="illegal", reason="no-match", late=margin if raced else None)

    def _remove(self, move: Removal) -> list[Event]:
        pile = self._piles[move.pile]
        question = self._questions.pop(move.pile, None)
        looked_under = question and question.lifted_t is None and move.depth == 1
        events: list[Event] = []
        for _ in range(min(move.depth, len(pile) - 1)):
            layer = pile.pop()
            self.tally.take_back(layer.seat)
            seat = layer.seat or move.seat
            events.append(Takeback(move.t, move.decided, move.pile, seat, **self._about(layer.sighting)))
        self._reread(move.pile, move.uncovered)
        self._hidden.interrupt(move.t)
        self._wind(move.t)
        if question and looked_under:
            self._questions[move.pile] = question
            question.lifted_t, self._interrupted = move.t, True
            events += self._look_under(question, move)
        return events

    def _look_under(self, question: Question, lift: Removal) -> list[Event]:
        """Nothing can lie unseen between a card and the one that shows when it is lifted."""
        play = question.play
        if not play.check or not lift.uncovered:
            return []
        as_thought = lift.uncovered.card == play.on  # Only then were their pixels compared.
        distinct = question.move.distinct if as_thought else None
        pair = replace(question.move, direct=1.0, distinct=distinct, after_gap=False)
        caution = play.doubt if play.doubt in ("maybe-reset", "maybe-over") else pair.caution
        caution = None if caution in ("unseen-card", "beneath-unread") else caution
        chances = pair.sighting.belief.chances(lift.uncovered, self.rules.matches)
        decision = decide(pair, lift.uncovered, *chances, caution)
        if decision.verdict == "unverified":
            return []
        ruling = Ruling(
            lift.t, lift.decided, play.pile, play.seat, play.card, lift.uncovered.card, play.move, decision.verdict
        )
        question.play = with_ruling(play, ruling)
        if ruling.outcome == "illegal":
            self.tally.penalise(play.seat)
        return [ruling]

    def _put_back(self, question: Question, move: Placement) -> list[Event]:
        play, question.lifted_t = question.play, None
        self._piles[move.pile].append(_Layer(question.move.sighting, play.seat, move.t - RACE_S))
        self.tally.shed(move.t, play.seat, play.verdict == "illegal")
        self._hidden.interrupt(move.t)
        self._wind(move.t)
        self._interrupted = True
        return [PutBack(move.t, move.decided, play.pile, play.card, play.move)]

    def _reread(self, pile: int, belief: Belief | None) -> None:
        """A later reading of a pile's top replaces the first, unless the players have said what the card is."""
        top = self._piles[pile][-1]
        if belief and top.sighting.belief.confidence < 1:
            self._piles[pile][-1] = replace(top, sighting=replace(top.sighting, belief=belief))
