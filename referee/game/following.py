"""Writes a game's record as it is played, and gives each call as it falls due."""

import uuid
from collections.abc import Callable
from dataclasses import replace

from referee.game.events import Alert, Event
from referee.game.moves import Gathering, Move, Notice, Opening
from referee.game.record import Call, Record, Tick, Whistle
from referee.game.resolve import judged, resolve, state_of
from referee.game.rules import Rules
from referee.game.state import State
from referee.game.statements import Statement
from referee.game.steps import as_said, observed


class Follower:
    """One game. It keeps the judge between moves, which gives the same calls as resolving the record each time."""

    def __init__(self, record: Record, opening: Opening) -> None:
        """`record` is empty so far. `start` is the game's first call."""
        self.record = record.plus(opening)
        self._steps = observed(self.record)
        self._judge = judged(self.record, self._steps)
        self._ticked_to: float | None = None
        self._state: State | None = None
        (self.start,) = self._called(self._judge.calls)

    @property
    def state(self) -> State:
        if self._state is None or self._state.record is not self.record:
            self._state = state_of(self.record, self._judge) if self._judge.playing else resolve(self.record)
        return self._state

    def feed(self, move: Move | Whistle) -> list[Event]:
        return self._observe(*self._time(), move)

    def tick(self, t: float) -> list[Event]:
        """What follows from nothing having happened until `t`. It costs nothing until a call is due."""
        self._ticked_to = t
        return self._observe(*self._time()) if t >= self._judge.due_t else []

    def hear(self, statements: tuple[Statement, ...]) -> None:
        """Takes the whole list of what has been said so far, here or anywhere else. Read `state` for what follows."""
        self.record = replace(self.record.plus(*self._time()), statements=statements)
        self._steps = as_said(observed(self.record), self.record)
        self._judge = judged(self.record, self._steps)

    def _time(self) -> list[Tick]:
        """Of the ticks between two moves, only those that lead to a call and the last one need keeping."""
        t, self._ticked_to = self._ticked_to, None
        return [] if t is None else [Tick(t)]

    def _observe(self, *seen: Move | Tick | Whistle) -> list[Event]:
        self.record = self.record.plus(*seen)
        before, self._steps = self._steps, as_said(observed(self.record), self.record)
        if self._steps[: len(before)] == before:
            return self._called([event for step in self._steps[len(before) :] for event in self._judge.feed(step)])
        old, self._judge = self._judge.calls, judged(self.record, self._steps)
        return self._called([event for event in self._judge.calls if event not in old])

    def _called(self, events: list[Event]) -> list[Event]:
        if events:
            self.record = self.record.plus(*(Call(e.to_json(), after=len(self.record.statements)) for e in events))
        return list(events)


class Games:
    """Follows one game after another, as in a video. `new_id` is given each game's number, from 1."""

    def __init__(
        self, rules: Rules, names: tuple[str, ...] = (), new_id: Callable[[int], str] = lambda _: uuid.uuid4().hex
    ) -> None:
        self._rules, self._names, self._new_id = rules, names, new_id
        self.followers: list[Follower] = []
        self._open: Follower | None = None

    @property
    def records(self) -> list[Record]:
        return [follower.record for follower in self.followers]

    def feed(self, move: Move) -> list[Event]:
        if isinstance(move, Opening):
            events = self.feed(Gathering(move.t, move.decided))
            names = self._names if len(self._names) == len(move.piles) else ()
            self._open = Follower(Record(self._new_id(len(self.followers) + 1), self._rules, names), move)
            self.followers.append(self._open)
            return [*events, self._open.start]
        if isinstance(move, Notice) and self.followers:
            return self.followers[-1].feed(move)
        if not (game := self._open):
            return [Alert(move.t, move.decided, move.code, move.message)] if isinstance(move, Notice) else []
        self._open = None if isinstance(move, Gathering) else game
        return game.feed(move)

    def tick(self, t: float) -> list[Event]:
        return self._open.tick(t) if self._open else []
