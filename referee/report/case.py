"""Everything that is known about one recording, from which each kind of evidence is made."""

import hashlib
import math
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from referee import books
from referee.errors import RefereeError
from referee.game.audit import Audit, audit
from referee.game.events import Alert, End, Event, Start
from referee.game.record import Record
from referee.game.resolve import resolve
from referee.game.rules import Rules
from referee.game.span import Span, in_video_time
from referee.game.state import Laid, State
from referee.game.statements import DealtOut, SetUp
from referee.game.words import clock
from referee.library.games import StoredGame, resolved
from referee.messages import _
from referee.video.file import VideoFile


@dataclass(frozen=True, eq=False)
class Game:
    """Its `state` is in the times of the video, which are those of its record less `offset_s`."""

    state: State
    number: int = 1
    offset_s: float = 0.0

    @classmethod
    def stored(cls, game: StoredGame, state: State | None = None) -> "Game":
        """With no film, its clock starts at the opening."""
        state, footage = state or books.named(game.state), game.footage
        offset_s = footage.offset_s if footage else 0.0 if game.heading.origin == "video" else state.start.t
        return cls(in_video_time(state, offset_s), footage.number if footage else 1, offset_s)

    @property
    def names(self) -> dict[str, str]:
        return self.state.named

    @cached_property
    def called(self) -> dict[int, dict[str, Any]]:
        """What was announced of each card at the time, by its move."""
        return {call["move"]: call for call in self.state.record.calls if call["event"] in ("play", "reset")}

    @cached_property
    def lifts(self) -> dict[int, float]:
        """When a question was answered by lifting the card, in the record's time, by the card's move."""
        return {call["move"]: call["t"] for call in self.state.record.calls if call["event"] == "ruling"}

    @cached_property
    def own(self) -> State:
        """What the referee makes of it without anybody's corrections."""
        record = self.state.record
        kept = tuple(said for said in record.standing.values() if isinstance(said, SetUp | DealtOut))
        if len(kept) == len(record.standing):
            return self.state
        return in_video_time(resolved(replace(record, statements=kept)), self.offset_s)

    @cached_property
    def stalls(self) -> list[Audit]:
        return audit(self.state)


@dataclass
class Case:
    """`games` also cover what led up to `span`. There is no `video` if it has gone, or the game was not filmed."""

    video: VideoFile | None
    rules: Rules
    games: list[Game] = field(default_factory=list)
    span: Span = Span()
    length_s: float = math.inf
    alerts: list[Alert] = field(default_factory=list)
    """From before the first game."""
    settings: dict[str, Path] = field(default_factory=dict)
    """The `deck`, `profile` and `piles` files, where they were given."""
    title: str = ""
    """What the players call the video, if not by the name that it has on this disk."""
    deck_name: str = ""
    called_live: bool = False

    @classmethod
    def of(cls, video: VideoFile, rules: Rules, records: Iterable[Record], deck_name: str = "") -> "Case":
        """For records whose times are those of the video."""
        return cls(video, rules, [Game(resolve(record), n) for n, record in enumerate(records, 1)], deck_name=deck_name)

    @classmethod
    def stored(cls, game: StoredGame, span: Span, state: State | None = None) -> "Case":
        """`state` is the game's under other rules or names."""
        shown, footage, video = Game.stored(game, state), game.footage, VideoFile(game.video) if game.video else None
        if footage:
            span = Span(max(span.from_s, footage.from_s), min(span.to_s, footage.to_s or math.inf))
        title = (footage and footage.title) or ("" if video else game.name)
        if span.from_s > span.to_s:
            raise RefereeError(_("That time is in another game of {file}.", file=title))
        length_s = (video and video.duration_s) or game.record.last_t - shown.offset_s
        case = cls(video, shown.state.rules, [shown], span, length_s, title=title)
        case.deck_name, case.called_live = footage.deck if footage else "", not (footage and footage.title)
        return case

    @property
    def film(self) -> VideoFile:
        if not self.video:
            raise RefereeError(_("There is no video of this game. It was not recorded, or has been deleted."))
        return self.video

    @property
    def video_name(self) -> str:
        return self.title or self.film.path.name

    @cached_property
    def sha256(self) -> str:
        return sha256_of(self.film.path)

    @property
    def settings_sha256(self) -> dict[str, str]:
        return {path.name: sha256_of(path) for path in self.settings.values()}

    def events_of(self, game: Game) -> list[Event]:
        """Those within the span, each with its last verdict, in the order of play."""
        start, *rest = game.state.events
        in_order = sorted(rest, key=lambda event: (isinstance(event, End), event.t))
        return list(self.span.select([start, *in_order], lambda _start: game.state))

    @property
    def events(self) -> list[Event]:
        early = [alert for alert in self.alerts if alert.t in self.span]
        return [*early, *(event for game in self.games for event in self.events_of(game))]

    @property
    def games_shown(self) -> list[Game]:
        return [game for game in self.games if any(isinstance(event, Start) for event in self.events_of(game))]

    def command(self, anonymous: bool = False) -> str:
        """Makes the referee's own calls again. An `anonymous` one has none of the user's file names."""
        rules, span = self.rules, self.span
        files = {kind: path.name for kind, path in self.settings.items()}
        flags = {
            "--players": rules.players,
            "--deal": ",".join(map(str, rules.deal or ())),
            "--stall": (rules.stall_s and f"{rules.stall_s:g}") if rules.stall_alarm else "off",
            "--same-colors": ",".join(rules.same_colors or ()),
            "--foul": rules.foul != Rules.foul and rules.foul,
            "--penalty": rules.foul == "penalty" and rules.penalty_cards,
            "--from": span.from_s and clock(span.from_s, 3),
            "--to": span.to_s < math.inf and clock(span.to_s, 3),
            **{f"--{kind}": f"{kind}.json" if anonymous else name for kind, name in files.items()},
        }
        parts = [part for flag, value in flags.items() if value for part in (flag, str(value))]
        parts += ["--no-questions"] * (not rules.ask)
        return shlex.join(["referee", "replay", "VIDEO" if anonymous else self.video_name, *parts])

    def filmed(self, laid: Laid) -> bool:
        """A log may cover more than its video."""
        seen_t = laid.sighting.seen_at if laid.sighting.quad else laid.t
        return bool(self.video) and laid.landed_t is not None and seen_t >= 0 and laid.t <= self.length_s

    def stalls(self, game: Game) -> list[Audit]:
        return [s for s in game.stalls if s.from_t <= self.span.to_s and s.to_t >= self.span.from_s]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
