"""A game at the live table: the follower that writes its record, and what only the table knows of it."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from referee.books import Fixture
from referee.game.following import Follower
from referee.game.record import Record
from referee.game.state import State
from referee.library.log_format import Origin
from referee.live import recap
from referee.vision.deck import Deck


@dataclass(eq=False)
class Game:
    follower: Follower
    lock: AbstractContextManager[object]
    """The table's, under which the follower is fed. Any thread may read the game."""
    fixture: Fixture | None = None
    origin: Origin | None = "table"
    """None for the example, which is saved nowhere."""
    earlier: State | None = None
    """The same game from an earlier viewing of its video. People have corrected or counted that one, so it stands."""
    renamed: dict[str, str] = field(default_factory=dict)
    """Today's name for each player who has been renamed under Club."""
    deck: Deck | None = None
    """The one that it was called by, once it is over."""
    filmed: bool = False
    has_other_film: bool = False
    """Its record keeps the video of an earlier viewing, so this one's goes."""
    kept: bool = False
    stirred_at: float = 0.0
    """When a card was last laid or lifted, even after the game's end."""
    ended_at: float | None = None
    """When its end was first called, even if a correction has since reopened it."""
    gathered: bool = False
    told: object = None
    """What the table last heard of its result."""

    @property
    def id(self) -> str:
        return self.follower.record.id

    @property
    def state(self) -> State:
        state = self._followed
        state = self.earlier if self.earlier and not state.playing else state
        return replace(state, names=tuple(self.renamed.get(n, n) for n in state.names)) if self.renamed else state

    @property
    def record(self) -> Record:
        with self.lock:
            return self.follower.record

    @property
    def playing(self) -> bool:
        return self._followed.playing

    @property
    def begun(self) -> bool:
        """A card has been played, or people have said something of it. Only then is it saved."""
        return self._followed.begun or bool(self.record.statements)

    @property
    def checkable(self) -> bool:
        """Its piles could be dealt out again."""
        state = self.state
        return self.origin == "table" and not state.checked and (not state.playing or recap.may_be_over(state))

    @property
    def _followed(self) -> State:
        with self.lock:
            return self.follower.state
