"""Everything that is known about one recording, from which each kind of evidence is made."""

import hashlib
import math
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from referee.game.audit import Audit, audit
from referee.game.corrections import Correction
from referee.game.events import Event, Play, Start
from referee.game.history import History, Laid, histories
from referee.game.moves import Move, Stuck
from referee.game.questions import as_it_stands
from referee.game.rules import Rules
from referee.game.span import Span
from referee.game.words import clock
from referee.video.file import VideoFile


class Remark(NamedTuple):
    """A correction that the players made. `move` is the one that it is about, if any."""

    t: float
    text: str
    move: int | None = None
    word: Correction | Stuck | None = None


@dataclass
class Case:
    """`called` and `moves` also cover what led up to `span`."""

    video: VideoFile
    rules: Rules
    called: list[Event]
    moves: list[Move]
    span: Span = Span()
    length_s: float = math.inf
    names: dict[str, str] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    settings: dict[str, Path] = field(default_factory=dict)
    """The `deck` and `profile` files, where they were given."""
    title: str = ""
    """What the players call the video, if not by the name that it has on this disk."""
    deck_name: str = ""
    """Of the deck that the calls were made by, if that is known."""
    first_game: int = 1
    """Among all in the video, the number of the first game that `called` holds."""
    called_live: bool = False
    own_calls: list[Event] = field(default_factory=list)
    """For a game that comes from a log: the calls without the players' corrections."""
    seen_moves: list[Move] = field(default_factory=list)
    """The same for `moves`."""
    club_note: str = ""
    """What the club's books say of the game, where that is not the result here."""

    @property
    def from_log(self) -> bool:
        """The calls were made earlier, and are not made again."""
        return bool(self.own_calls)

    @property
    def video_name(self) -> str:
        return self.title or self.video.path.name

    @cached_property
    def games(self) -> list[History]:
        return histories(self.called, self.moves)

    @cached_property
    def sha256(self) -> str:
        return sha256_of(self.video.path)

    @property
    def settings_sha256(self) -> dict[str, str]:
        return {path.name: sha256_of(path) for path in self.settings.values()}

    @property
    def settled(self) -> dict[int, str]:
        return {move: how for game in self.games for move, how in game.settled.items()}

    @property
    def events(self) -> list[Event]:
        """Those within the span, as hindsight has left them."""
        plays = {event.move: event for game in self.games for event in game.events if isinstance(event, Play)}
        within = self.span.select(as_it_stands(self.called), self.moves)
        return [plays[event.move] if isinstance(event, Play) else event for event in within]

    @property
    def command(self) -> str:
        """Makes the referee's own calls again."""
        rules, span = self.rules, self.span
        flags = {
            "--players": rules.players,
            "--deal": ",".join(map(str, rules.deal or ())),
            "--stall": (rules.stall_s and f"{rules.stall_s:g}") if rules.stall_alarm else "off",
            "--same-colors": ",".join(rules.same_colors or ()),
            "--foul": rules.foul != Rules.foul and rules.foul,
            "--penalty": rules.foul == "penalty" and rules.penalty_cards,
            "--from": span.from_s and clock(span.from_s, 3),
            "--to": span.to_s < math.inf and clock(span.to_s, 3),
            **{f"--{kind}": path.name for kind, path in self.settings.items()},
        }
        parts = [part for flag, value in flags.items() if value for part in (flag, str(value))]
        parts += ["--no-questions"] * (not rules.ask and rules.edition == Rules.edition)
        return shlex.join(["referee", "replay", self.video_name, *parts])

    @property
    def remarks_shown(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.t in self.span]

    def remarks_on(self, move: int) -> list[Remark]:
        return [remark for remark in self.remarks if remark.move == move]

    def filmed(self, laid: Laid) -> bool:
        """A log may cover more than its video. Cards from before the video are all timed at its start."""
        before = laid.sighting.seen_at < 0 if laid.sighting.quad else laid.t <= 0
        return not before and laid.t <= self.length_s

    def game_at(self, t: float) -> History | None:
        return next((game for game in reversed(self.games) if game.events[0].t <= t), None)

    def games_shown(self) -> Iterator[History]:
        """One for each Start among `events`."""
        return filter(None, (self.game_at(event.t) for event in self.events if isinstance(event, Start)))

    def audits(self, game: History) -> list[Audit]:
        return [s for s in audit(game, self.rules) if s.from_t <= self.span.to_s and s.to_t >= self.span.from_s]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
