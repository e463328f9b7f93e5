"""One game as a log that only grows: what was seen, what was called, and what the players corrected.

A correction changes no earlier entry. The game is worked out again by giving a new judge the corrected moves.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from referee.game.cards import Belief
from referee.game.corrections import Correction, Overrule, SetCard, SetResult, SetSeat, Strike, Undo
from referee.game.events import End, Event, Play, Reset
from referee.game.judge import Judge
from referee.game.moves import Blackout, Move, Notice, Opening, Placement, Removal, Stuck
from referee.game.rules import Rules

_LOOKING_AFRESH_S = 0.5


@dataclass(frozen=True)
class Tick:
    """Nothing happened until `t`."""

    t: float


@dataclass(frozen=True)
class Resumed(Blackout):
    """The end of a pause. Unlike other blackouts, it casts no doubt on the count."""


@dataclass(frozen=True)
class Call:
    """An event as it was announced at the time, in its JSON form."""

    said: dict[str, Any]


@dataclass(frozen=True)
class Names:
    """The players' names in the order of the deal. An empty one was not given."""

    names: tuple[str, ...]


Entry = Move | Correction | Tick | Call | Names | Rules


class _Bench(Judge):
    """A judge that gives way where the players have overruled it, and knows when the camera was not looking."""

    def __init__(self, rules: Rules, verdicts: dict[int, Overrule]) -> None:
        super().__init__(rules)
        self._verdicts = verdicts
        self._blind_until = -math.inf
        self._found: dict[int, Play] = {}

    def feed(self, move: Move) -> list[Event]:
        slack = self.tally.slack
        events = super().feed(move)
        if isinstance(move, Resumed):
            self.tally.slack = slack
        if isinstance(move, Blackout):
            self._blind_until = move.t
        # A new card on every pile after a blackout has the look of a reset, but nobody saw how they got there.
        return [
            replace(self._found[e.move], decided=e.decided) if isinstance(e, Reset) and e.move in self._found else e
            for e in events
        ]

    def _rule(self, move: Placement) -> Play:
        play = super()._rule(move)
        if (word := self._verdicts.get(play.move)) and word.verdict != play.verdict:
            reason: Any = "no-match" if word.verdict == "illegal" else None
            play = replace(play, verdict=word.verdict, reason=reason, late=None, doubt=None, matched=())
        if move.after_gap and move.t - self._blind_until < _LOOKING_AFRESH_S:
            self._found[play.move] = play
        return play


class GameLog:
    """`events` is the game as it now stands, with every correction applied. `calls` is what was said at the time."""

    def __init__(self, rules: Rules, entries: Iterable[Entry] = ()) -> None:
        self.entries: list[Entry] = [rules, *entries]
        self._ticked_to: float | None = None
        self._work_out()

    @property
    def rules(self) -> Rules:
        return self.judge.rules

    @property
    def names(self) -> tuple[str, ...]:
        return next((entry.names for entry in reversed(self.entries) if isinstance(entry, Names)), ())

    @property
    def moves(self) -> list[Move]:
        """As they were seen. The `move` of an event or a correction is an index into this."""
        return [entry for entry in self.entries if isinstance(entry, Move)]

    @property
    def calls(self) -> list[dict[str, Any]]:
        return [entry.said for entry in self.entries if isinstance(entry, Call)]

    @property
    def standing(self) -> list[Correction | Stuck]:
        """What the players have said and not undone, oldest first."""
        words: list[Correction | Stuck] = []
        for entry in self.entries:
            if isinstance(entry, Undo):
                del words[-1:]
            elif isinstance(entry, Correction | Stuck):
                words.append(entry)
        return words

    @property
    def end(self) -> End | None:
        return next((event for event in reversed(self.events) if isinstance(event, End)), None)

    def feed(self, move: Move) -> list[Event]:
        self._note_time()
        self.entries.append(move)
        return self._call(self.judge.feed(move))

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

    def _note_time(self) -> None:
        """Of the ticks between two moves, only those that led to a call and the last one need keeping."""
        if self._ticked_to is not None:
            self.entries.append(Tick(self._ticked_to))
            self._ticked_to = None

    def _call(self, events: list[Event]) -> list[Event]:
        self.events += events
        self.entries += [Call(event.to_json()) for event in events]
        return events

    def _work_out(self) -> None:
        standing = self.standing
        rules = next(entry for entry in reversed(self.entries) if isinstance(entry, Rules))
        self.judge: Judge = _Bench(rules, {word.move: word for word in standing if isinstance(word, Overrule)})
        self.events: list[Event] = []
        corrected = iter(_corrected(self.moves, standing))
        result = next((word for word in reversed(standing) if isinstance(word, SetResult)), None)
        for entry in self.entries:
            if isinstance(entry, Tick):
                self.events += self.judge.tick(entry.t)
            elif isinstance(entry, Move):
                if move := next(corrected):
                    self.events += self.judge.feed(move)
                else:  # The judge still counts it, so that later moves keep their numbers.
                    self.judge.feed(Notice(entry.t, entry.decided, "struck", ""))
            elif result and entry is result:
                self._settle(result)

    def _settle(self, word: SetResult) -> None:
        end = End(self.end.t if self.end else word.t, word.t, word.result, word.winner, certain=True)
        self.events = [*(event for event in self.events if not isinstance(event, End)), end]
        self.judge.playing = False


def _corrected(seen: list[Move], standing: list[Correction | Stuck]) -> list[Move | None]:
    """The moves as the players say they were, with None for each that did not happen."""
    moves: list[Move | None] = [
        None if isinstance(move, Stuck) and not any(move is word for word in standing) else move for move in seen
    ]
    for word in standing:
        if isinstance(word, SetCard | SetSeat | Strike):
            moves[word.move] = _with(word, moves[word.move])
    _mend_piles(seen, moves)
    return moves


def _mend_piles(seen: list[Move], moves: list[Move | None]) -> None:
    """Once a move is struck from a pile, what was later seen of the cards beneath is about the wrong cards."""
    stacks: dict[int, list[int]] = defaultdict(list)
    disturbed: set[int] = set()
    for index, (original, move) in enumerate(zip(seen, moves, strict=True)):
        if not isinstance(original, Placement | Removal):
            continue
        stack = stacks[original.pile]
        if isinstance(move, Placement) and move.pile in disturbed:
            moves[index] = replace(move, beneath=None)
        elif isinstance(move, Removal) and move.pile in disturbed:
            depth = move.depth - sum(moves[card] is None for card in stack[-move.depth :])
            moves[index] = replace(move, depth=depth, uncovered=None) if depth else None
        elif move is None:
            disturbed.add(original.pile)
        if isinstance(original, Placement):
            stack.append(index)
        else:
            del stack[-original.depth :]


def _with(word: SetCard | SetSeat | Strike, move: Move | None) -> Move | None:
    match word, move:
        case Strike(), _:
            return None
        case SetCard(card=card), Placement() as placed:
            return replace(placed, sighting=replace(placed.sighting, belief=Belief.of(card)), caution=None)
        case SetCard(card=card, pile=pile), Opening() as opening:
            piles = (replace(top, belief=Belief.of(card)) if i == pile else top for i, top in enumerate(opening.piles))
            return replace(opening, piles=tuple(piles))
        case SetSeat(seat=seat), Placement() as placed:
            return replace(placed, seat=seat, seat_sure=True, far_pile=placed.far_pile and seat == placed.seat)
    return move
