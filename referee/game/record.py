"""The one account of a game: what the referee observed, and what people said. Both lists only grow.

Neither depends on the other's length, so a table can go on observing while someone else corrects the game.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, get_args

from referee.game.moves import Move, Opening
from referee.game.rules import Rules
from referee.game.statements import Action, Redo, SetUp, Statement, Undo

_Kind = TypeVar("_Kind")


@dataclass(frozen=True)
class Tick:
    """Nothing happened until `t`."""

    t: float


@dataclass(frozen=True)
class Whistle:
    """The players were told to stop, for the foul of that move."""

    t: float
    move: int


@dataclass(frozen=True)
class Call:
    """An event as it was announced, in its JSON form.

    One that an earlier release made is `binding`: it stands, whatever today's rulings would make of the same moves,
    until a card that it rests on is corrected. `after` is how many statements had been made before it.
    """

    said: dict[str, Any]
    binding: bool = False
    after: int = 0


Observation = Move | Tick | Whistle | Call
Entry = Observation | Statement
_STATEMENTS = get_args(Statement)


@dataclass(frozen=True)
class Record:
    """`rules`, `names` and `player_ids` are those that the game began with. The first move is its opening."""

    id: str
    rules: Rules = field(default_factory=Rules)
    names: tuple[str, ...] = ()
    player_ids: tuple[str, ...] = ()
    observations: tuple[Observation, ...] = ()
    statements: tuple[Statement, ...] = ()

    def plus(self, *entries: Entry) -> "Record":
        said: Any = tuple(entry for entry in entries if isinstance(entry, _STATEMENTS))
        seen: Any = tuple(entry for entry in entries if not isinstance(entry, _STATEMENTS))
        return replace(self, observations=self.observations + seen, statements=self.statements + said)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """A move's number is its index here."""
        return tuple(entry for entry in self.observations if not isinstance(entry, Tick | Whistle | Call))

    @property
    def opening(self) -> Opening:
        opening = self.moves[0]
        assert isinstance(opening, Opening)
        return opening

    @property
    def last_t(self) -> float:
        """The time to give a statement that is made after the game."""
        return max(move.decided for move in self.moves)

    @property
    def calls(self) -> list[dict[str, Any]]:
        """What was announced at the time."""
        return [entry.said for entry in self.observations if isinstance(entry, Call)]

    @cached_property
    def standing(self) -> dict[int, Action]:
        """What has been said and not undone, oldest first, by its index among the statements."""
        undone: set[int] = set()
        for said in self.statements:
            if isinstance(said, Undo):
                undone.add(said.of)
            elif isinstance(said, Redo):
                undone.discard(said.of)
        numbered = enumerate(self.statements)
        return {i: said for i, said in numbered if not isinstance(said, Undo | Redo) and i not in undone}

    @property
    def undoable(self) -> int | None:
        return max(self.standing, default=None)

    @property
    def redoable(self) -> int | None:
        """What was undone last, if nothing new has been said since."""
        for said in reversed(self.statements):
            if not isinstance(said, Undo | Redo):
                break
            if isinstance(said, Undo) and said.of not in self.standing:
                return said.of
        return None

    def latest(self, kind: type[_Kind]) -> _Kind | None:
        return next((said for said in reversed(self.standing.values()) if isinstance(said, kind)), None)

    @property
    def set_up(self) -> SetUp:
        """As it now stands."""
        return self.latest(SetUp) or SetUp(0.0, self.rules, self.names, self.player_ids)
