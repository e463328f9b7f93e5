"""Decides what the table hears, and when. While cards are being played that is a sound and a word or two.

Whatever takes longer waits until the hands are still, and is dropped when they move again.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from referee.game import words
from referee.game.events import Alert, Event, Play, Ruling, Stall, Start, Takeback
from referee.game.state import Laid, State, Stopped
from referee.game.stops import REACTION_S
from referee.live import recap, voice
from referee.live.voice import Announcement, Sound
from referee.messages import _, joined

_STILL_S = 1.2
"""With no card laid or lifted for this long after a call, the players are listening."""
_FUMBLING_S = 3.0
"""The same while they are lifting cards one by one, or may only be thinking."""
_REMINDER_S = 12.0
_PENALTY_S = 7.0
"""To hear what the penalty is, and take the cards."""
_TIME_TO_ANSWER_S = 2.5
"""At a table whose cards come faster than this, a question would be buried before it had been heard."""
_DEEPEST_LIFT = 5
"""A foul under more cards than this is kept for the end."""
_WARN_AGAIN_S = 60.0


HUSH = Announcement("", urgent=True)


@dataclass
class _Halt:
    """A stop, and how far the players have been taken through it."""

    move: int
    explained: bool = False
    told_to_lift: int = 0
    """How many cards. It is 0 again if another card may have drowned the instruction."""
    reminded: bool = False


class Announcer:
    """`said` holds the latest announcements, each with a number that rises by one."""

    def __init__(self, gentle: bool, on_say: Callable[[], None]) -> None:
        self.gentle, self._on_say = gentle, on_say
        self.said: deque[tuple[int, Announcement]] = deque([(0, Announcement(""))], maxlen=16)
        self.asked: int | None = None
        """The move that the players have been asked to look under."""
        self._halt: _Halt | None = None
        self._when_still: tuple[float, Announcement] | None = None
        """What is to be said at that time, unless a card moves first."""
        self._at_length = False
        self._warned_at: dict[str, float] = {}

    @property
    def is_stopping(self) -> bool:
        """The players have been stopped, and not yet counted back in."""
        return self._halt is not None

    def say(self, *announcements: Announcement) -> None:
        for each in announcements:
            self.said.append((self.said[-1][0] + 1, each))
        self._on_say()

    def say_at_length(self, *announcements: Announcement) -> None:
        """For players who are listening. The next card silences it."""
        self._at_length, self._when_still = True, None
        self.say(*announcements)

    def hush(self) -> None:
        """A card has been laid."""
        self._when_still = None
        if self._at_length:
            self._at_length = False
            self.say(HUSH)
        if self._halt:
            self._halt.told_to_lift = 0

    def count_in(self) -> None:
        self.say_at_length(Announcement("countdown", urgent=True))

    def warn(self, alert: Alert, playing: bool) -> None:
        """Some are repeated for as long as they hold, which the page shows."""
        if not 0 <= alert.t - self._warned_at.get(alert.code, -math.inf) < _WARN_AGAIN_S:
            good_news = alert.code.endswith("-back")
            speech = "" if playing and self._halt else voice.WARNINGS.get(alert.code, "")
            self.say(Announcement("done" if good_news else "warning", speech))
        self._warned_at[alert.code] = alert.t
        for pair in (("camera-lost", "camera-back"), ("no-colour", "colour-back")):
            if alert.code in pair:
                self._warned_at.pop(pair[alert.code == pair[0]], None)

    def foul(self, foul: Laid, state: State, t: float) -> bool:
        """Calls it, and says whether the race is to stop for it."""
        assert foul.play
        pile, rule = state.piles[foul.pile], state.rules.foul
        lifted, who = foul not in pile, voice.short_name(state, foul.seat)
        # Nobody wins with a wrong card, so under any rule a last one goes back.
        last_card = foul.seat in state.seats and state.left[state.seats.index(foul.seat)] == 0
        if not (lifted or foul in pile[-_DEEPEST_LIFT:]) or (rule == "at-end" and not last_card):
            return False
        light = foul.play.late is not None and rule != "penalty"
        if lifted or light or (rule == "stand" and not last_card):
            sound: Sound = "oops" if self.gentle else "race" if light else "foul"
            self.say(Announcement(sound, voice.sentence(voice.accusation(foul.play, who, self.gentle)), urgent=True))
            stops = lifted and not light and rule != "stand"
        else:
            call = voice.sentence(voice.halt(who, self.gentle))
            self.say(Announcement("oops" if self.gentle else "whistle", call, urgent=True, instruction=True))
            stops = True
        if foul in state.owed:
            self._when_still = t + _FUMBLING_S, self._to_lift(state, foul.pile, 1)
        self._halt, self._at_length = _Halt(foul.move) if stops else self._halt, False
        return stops

    def call(self, event: Event, state: State, t: float) -> None:
        """Any call but a foul, a warning or the result. Legal and unverified plays are silent."""
        match event:
            case Start():
                self._halt = self._when_still = self.asked = None
                self._at_length = False
                self.say(Announcement("start", urgent=True))
            case Play(check=True) if state.usual_gap_s >= _TIME_TO_ANSWER_S and (asked := self._question(state)):
                self.asked = asked.move
                self.say(Announcement("question", voice.WAIT, urgent=True, instruction=True))
                self._when_still = t + _STILL_S, self._look_under(asked, "")
            case Ruling(outcome="legal"):
                self.say_at_length(Announcement("done", _("The card is good. Put it back."), True, True))
            case Takeback():
                self._when_still = None
                self.say(Announcement("done"))
            case Stall() if not (state.stopped and self._halt):
                self._stall(state, t)

    def tick(self, state: State, t: float, still_s: float) -> None:
        """`still_s` is the time since a card was laid or lifted."""
        if self._halt and state.stopped and state.stopped.move == self._halt.move:
            return self._see_through(self._halt, state.stopped, state, t, still_s)
        self._halt = None
        if self._when_still and t >= self._when_still[0]:
            self.say_at_length(self._when_still[1])
        elif still_s >= _FUMBLING_S and (asked := self._question(state)) and asked.move != self.asked:
            self.asked = asked.move
            self.say_at_length(self._look_under(asked, "question"))

    def corrected(self, state: State, count_in: bool) -> None:
        """Players who were stopped for a call that no longer stands are counted back in."""
        was_stopped = bool(self._halt)
        self._when_still = None
        self.say(Announcement("done", urgent=True))
        if not state.stopped:
            self._halt = None
            if count_in and was_stopped and state.playing and state.stall != "said":
                self.count_in()

    def result(self, state: State) -> None:
        """Gathering the cards does not silence it, or the recap."""
        self._halt = self._when_still = self.asked = None
        self._at_length = False
        if recap.is_in_question(state):
            self.say(Announcement("question", voice.who_won(state), urgent=True))
        else:
            self.say(Announcement("end" if state.decided else "", words.outcome(state).what, urgent=True))

    def recap(self, state: State, score: str, in_full: bool, first: bool) -> None:
        """`score` is the match's or the evening's. After the `first` game it also says how to go on."""
        fouls, doubts = recap.fouls_passed(state), recap.doubts_passed(state)
        passed = voice.what_passed(fouls, len(doubts), state, self.gentle)
        said = [
            state.decided and score,
            in_full and (passed or (state.checked and _("I found no foul."))),
            in_full and doubts and not state.checked and _("You can check the piles."),
            in_full and first and state.decided and not passed and _("Deal and flip for a rematch."),
        ]
        self.say(*(Announcement("", speech) for speech in said if speech and isinstance(speech, str)))

    def _see_through(self, halt: _Halt, stopped: Stopped, state: State, t: float, still_s: float) -> None:
        foul = state.laid(stopped.move)
        assert foul and foul.play
        still_s = min(still_s, t - stopped.t)
        if still_s < (_FUMBLING_S if halt.explained and stopped.to_lift else _STILL_S) or t - stopped.t < REACTION_S:
            return
        if not halt.explained:
            halt.explained = True
            self.say_at_length(Announcement("", voice.explanation(foul.play, state, self.gentle)))
            if state.rules.foul == "penalty":
                self.say_at_length(Announcement("", voice.penalty(foul.play, state), instruction=True))
            elif not stopped.to_lift:
                self._halt = None
                return self.say_at_length(Announcement("countdown"))
        if not stopped.to_lift:
            if state.rules.foul != "penalty" or still_s >= _PENALTY_S:
                self._halt = None
                self.count_in()
        elif stopped.to_lift != halt.told_to_lift or (still_s >= _REMINDER_S and not halt.reminded):
            halt.told_to_lift, halt.reminded = stopped.to_lift, still_s >= _REMINDER_S
            self.say_at_length(self._to_lift(state, stopped.pile, stopped.to_lift))

    def _stall(self, state: State, t: float) -> None:
        """Players who are still because of a call are reminded of that instead."""
        if asked := self._question(state):
            self.asked = asked.move
            self.say_at_length(self._look_under(asked, "question"))
        elif state.cards[-1] in state.owed:
            self.say_at_length(self._to_lift(state, state.cards[-1].pile, 1))
        else:
            self.say(Announcement("stall", voice.STUCK))
            over = _("If somebody has won, tell me on the screen.") if recap.may_be_over(state) else None
            advice = joined([voice.AFTER_A_STALL[state.after_a_stall], over])
            self._when_still = t + _FUMBLING_S, Announcement("", advice)

    def _to_lift(self, state: State, pile: int, cards: int) -> Announcement:
        return Announcement("", voice.lifting(state, pile, cards, self.gentle), instruction=True)

    @staticmethod
    def _question(state: State) -> Laid | None:
        return state.questions[-1] if state.questions and state.rules.foul != "at-end" else None

    @staticmethod
    def _look_under(asked: Laid, sound: Sound) -> Announcement:
        more = _("Were you stuck?") if asked.play and asked.play.doubt == "maybe-reset" else ""
        return Announcement(sound, joined([voice.sentence(voice.look_under(asked)), more]), instruction=True)
