"""Everything that is known about one recording, from which each kind of evidence is made."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from referee.game.audit import Audit, audit
from referee.game.events import Event, Play, Start
from referee.game.history import History, histories
from referee.game.moves import Move
from referee.game.rules import Rules
from referee.game.span import Span
from referee.video.file import VideoFile
from referee.vision.deck import Deck


class Remark(NamedTuple):
    """A correction that the players made. `move` is the one that it is about, if any."""

    t: float
    text: str
    move: int | None = None


@dataclass
class Case:
    """`called` and `moves` also cover what led up to `span`. `command` makes the same calls again."""

    video: VideoFile
    deck: Deck
    rules: Rules
    called: list[Event]
    moves: list[Move]
    span: Span = Span()
    length_s: float = math.inf
    command: str = ""
    names: dict[str, str] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    settings: dict[str, Path] = field(default_factory=dict)
    """The `deck` and `profile` files, where they were given."""
    from_log: bool = False
    """The calls are those that `watch` made and the players corrected, and were not made again."""

    @cached_property
    def games(self) -> list[History]:
        return histories(self.called, self.moves)

    @cached_property
    def sha256(self) -> str:
        return _sha256(self.video.path)

    @property
    def settings_sha256(self) -> dict[str, str]:
        return {path.name: _sha256(path) for path in self.settings.values()}

    @property
    def settled(self) -> dict[int, str]:
        return {move: how for game in self.games for move, how in game.settled.items()}

    @property
    def events(self) -> list[Event]:
        """Those within the span, as hindsight has left them."""
        plays = {event.move: event for game in self.games for event in game.events if isinstance(event, Play)}
        within = self.span.select(self.called, self.moves)
        return [plays[event.move] if isinstance(event, Play) else event for event in within]

    def game_at(self, t: float) -> History | None:
        return next((game for game in reversed(self.games) if game.events[0].t <= t), None)

    def games_shown(self) -> Iterator[History]:
        """One for each Start among `events`."""
        return filter(None, (self.game_at(event.t) for event in self.events if isinstance(event, Start)))

    def audits(self, game: History) -> list[Audit]:
        return [s for s in audit(game, self.rules) if s.from_t <= self.span.to_s and s.to_t >= self.span.from_s]


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
