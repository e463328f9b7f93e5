"""One game as a log that only grows: what was seen, what was called, and what the players corrected.

A correction changes no earlier entry. The game is worked out again by giving a new judge the corrected moves.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from referee.game.amending import corrected
from referee.game.corrections import AddCard, Answer, Correction, Edit, Overrule, Resumed, SetResult, SetUp, Undo
from referee.game.events import End, Event
from referee.game.judge import Judge
from referee.game.moves import Gathering, Move, Opening, Placement, Removal, Stuck
from referee.game.questions import as_it_stands
from referee.game.rules import Rules

__all__ = ["Call", "Entry", "GameLog", "Names", "Resumed", "Tick"]


@dataclass(frozen=True)
class Tick:
    """Nothing happened until `t`."""

    t: float


@dataclass(frozen=True)
class Call:
    """An event as it was announced at the time, in its JSON form."""

    said: dict[str, Any]


@dataclass(frozen=True)
class Names:
    """The players' names in the order of the deal. An empty one was not given."""

    names: tuple[str, ...]


Entry = Move | Correction | Tick | Call | Names | Rules
_Step = int | Tick | SetResult
"""What the judge is given next: a move by its number, the time, or the players' result."""


class GameLog:
    """`events` is the game as it now stands, with every correction applied. `calls` is what was said at the time."""

    def __init__(self, rules: Rules, entries: Iterable[Entry] = ()) -> None:
        self.entries: list[Entry] = [rules, *entries]
        self._ticked_to: float | None = None
        self.events: list[Event] = []
        self._moves, self._amended = 0, False
        self._work_out()

    @property
    def rules(self) -> Rules:
        return self.judge.rules

    @property
    def names(self) -> tuple[str, ...]:
        given = self._latest(Names)
        return given.names if given else ()

    @property
    def players(self) -> int:
        return next((len(move.piles) for move in self.entries if isinstance(move, Opening)), self.rules.piles or 2)

    @property
    def moves(self) -> list[Move]:
        """As they were seen or added. The `move` of an event or a correction is an index into this."""
        numbered = (entry for entry in self.entries if isinstance(entry, Move | AddCard))
        return [entry.placement if isinstance(entry, AddCard) else entry for entry in numbered]

    @property
    def order(self) -> list[int]:
        """The moves' numbers in the order of play, which differs where a card was added."""
        return [step for step in self._steps() if isinstance(step, int)]

    @property
    def added(self) -> dict[int, AddCard]:
        """The cards that the players have added and not undone, by the move's number."""
        numbered, standing = (entry for entry in self.entries if isinstance(entry, Move | AddCard)), self._standing_ids
        return {i: entry for i, entry in enumerate(numbered) if isinstance(entry, AddCard) and id(entry) in standing}

    @property
    def calls(self) -> list[dict[str, Any]]:
        return [entry.said for entry in self.entries if isinstance(entry, Call)]

    @property
    def actions(self) -> list[Correction | Stuck]:
        """What the players have done and not undone, oldest first. One Undo takes back one."""
        words: list[Correction | Stuck] = []
        for entry in self.entries:
            if isinstance(entry, Undo):
                del words[-1:]
            elif isinstance(entry, Correction | Stuck):
                words.append(entry)
        return words

    @property
    def standing(self) -> list[Correction | Stuck]:
        """The same, with each Edit in its parts."""
        return [part for word in self.actions for part in (word.parts if isinstance(word, Edit) else [word])]

    @property
    def players_result(self) -> SetResult | None:
        """The result that the players set, which no count moves."""
        word = next((word for word in reversed(self.actions) if isinstance(word, SetResult)), None)
        return word if word and word.result else None

    @property
    def end(self) -> End | None:
        return next((event for event in reversed(self.events) if isinstance(event, End)), None)

    def just_before(self, move: int) -> float:
        """A landing time for a card that was missed directly beneath that move's."""
        moves, order = self.moves, self.order
        placed = moves[move]
        earlier = (moves[i] for i in order[: order.index(move)])
        before_t = max((m.t for m in earlier if isinstance(m, Opening | Placement | Removal)), default=0.0)
        return placed.t - min(max((placed.t - before_t) / 2, 0.001), 0.5)

    def feed(self, move: Move) -> list[Event]:
        self._note_time()
        self.entries.append(move)
        number, self._moves = self._moves, self._moves + 1
        mended = corrected(self.moves, self.order, self.standing, self.added)[number] if self._amended else move
        return self._call(self.judge.feed(mended, number) if mended else [])

    def tick(self, t: float) -> list[Event]:
        self._ticked_to = t
        if events := self.judge.tick(t):
            self._note_time()
        return self._call(events)

    def amend(self, entry: Correction | Rules | Names) -> None:
        """New rules hold for the whole game, as if they had been set before it."""
        self._note_time()
        self.entries.append(entry)
        self._work_out()

    @property
    def _standing_ids(self) -> set[int]:
        return set(map(id, self.actions))

    def _latest(self, kind: type) -> Any:
        """The entry that last set the rules or the names."""
        standing = self._standing_ids
        return next((e for e in reversed(self.entries) if isinstance(e, kind) or _sets_up(e, standing)), None)

    def _note_time(self) -> None:
        """Of the ticks between two moves, only those that led to a call and the last one need keeping."""
        if self._ticked_to is not None:
            self.entries.append(Tick(self._ticked_to))
            self._ticked_to = None

    def _call(self, events: list[Event]) -> list[Event]:
        if events:
            self.events = as_it_stands([*self.events, *events])
            self.entries += [Call(event.to_json()) for event in events]
        return events

    def _steps(self) -> list[_Step]:
        steps: list[_Step] = []
        result, standing, number = self.players_result, self._standing_ids, -1
        for entry in self.entries:
            number += isinstance(entry, Move | AddCard)
            if isinstance(entry, Move) and (not isinstance(entry, Stuck) or id(entry) in standing):
                steps.append(number)
            elif isinstance(entry, Tick):
                steps.append(entry)
            elif result and entry is result:
                steps.append(result)
        moves = self.moves
        for number, card in self.added.items():
            steps.insert(_place_among(steps, moves, card), number)
        return steps

    def _work_out(self) -> None:
        standing, added, rules = self.standing, self.added, self._latest(Rules)
        verdicts = {word.move: word.verdict for word in standing if isinstance(word, Overrule | Answer)}
        self.judge: Judge = Judge(rules.rules if isinstance(rules, SetUp) else rules, verdicts, added)
        self.events = []
        moves = corrected(self.moves, self.order, standing, added)
        self._moves, self._amended = len(moves), bool(standing)
        for step in self._steps():
            if isinstance(step, Tick):
                self.events += self.judge.tick(step.t)
            elif isinstance(step, SetResult):
                self._settle(step)
            elif move := moves[step]:
                self.events += self.judge.feed(move, step)
        self.events = as_it_stands(self.events)

    def _settle(self, word: SetResult) -> None:
        t = self.end.t if self.end else word.t
        end = End(t, word.t, word.result or "unfinished", word.winner, certain=True, by_players=True)
        self.events = [*(event for event in self.events if not isinstance(event, End)), end]
        self.judge.playing = False


def _sets_up(entry: Entry, standing_ids: set[int]) -> bool:
    return isinstance(entry, SetUp) and id(entry) in standing_ids


def _place_among(steps: list[_Step], moves: list[Move], card: AddCard) -> int:
    """After the opening and the pile's earlier cards, before its later ones, and before the game is put away."""
    happenings = [moves[step] if isinstance(step, int) else step for step in steps]
    earliest = 0
    for i, each in enumerate(happenings):
        below = isinstance(each, Opening) or (isinstance(each, Placement | Removal) and each.pile == card.pile)
        if below and (each.t <= card.landed_t or not earliest):
            earliest = i + 1
    ends = (i for i, each in enumerate(happenings) if each.t > card.landed_t or isinstance(each, Gathering | SetResult))
    return next((i for i in ends if i >= earliest), len(steps))
