"""The live table. The camera gives it moves, the page gives it the players' words, and it tells everyone else."""

import hashlib
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from referee.club.scorebook import Fixture, Scorebook, video_game_id
from referee.errors import RefereeError
from referee.game.corrections import Correction, Resumed, SetResult, SetUp, Undo
from referee.game.events import Alert, End, Event, Play
from referee.game.log import GameLog, Names
from referee.game.moves import Blackout, Gathering, Move, Notice, Opening, Placement, Stuck
from referee.game.rules import Rules
from referee.live import voice
from referee.live.game import Game
from referee.live.health import Health
from referee.live.lineup import Lineup
from referee.live.pictures import Pictures
from referee.live.readiness import READY, Readiness
from referee.live.recorder import Recorder
from referee.live.scorer import Scorer
from referee.live.settings import Settings
from referee.live.voice import Announcement
from referee.messages import _

_GAMES_AT_HAND = 4
_FILM_AFTER_END_S = 10.0


@dataclass(frozen=True)
class Corrected(Event):
    """`result` and `winner` are the game's as it now stands, and None while it goes on."""

    event = "correction"
    message: str
    result: str | None
    winner: str | None


@dataclass
class _Video:
    """A file that is watched in place of a camera."""

    sha256: str
    began_t: float
    games: int = 0


class LiveTable:
    """Hold `lock` to call or read anything here. Nothing done under it waits for a disk, a page or a terminal.

    The `lineup` is for the next game; each game's own rules and names are in its log.
    """

    def __init__(
        self,
        rules: Rules,
        settings: Settings,
        club: Scorebook,
        pictures: Pictures | None = None,
        names_given: bool = False,
    ) -> None:
        """With `names_given`, the names in `settings` were given for this run, and are not just last time's."""
        self.lock = threading.RLock()
        self.on_change: Callable[[], None] = lambda: None
        self.record, self.gentle = settings.record, settings.gentle
        self.t = 0.0
        self.paused = self._was_paused = False
        self.games: deque[Game] = deque(maxlen=_GAMES_AT_HAND)
        self.announcements: deque[tuple[int, Announcement]] = deque([(0, Announcement(""))], maxlen=8)
        self.unprinted: deque[tuple[Event, dict[str, str]]] = deque()
        """Events for the terminal, each with the names of the seats."""
        self.alert: Alert | None = None
        self.health, self.pictures = Health(), pictures
        self.readiness: Readiness = READY
        self._video: _Video | None = None
        self._example: Rules | None = None
        self._colourless = False
        self.recorder = Recorder(round(settings.library_gb * 1e9), self.warn)
        self.scorer = Scorer(club, lambda speech: self.announce(Announcement("", speech)), self.warn)
        self.lineup = Lineup(rules, tuple(settings.names), names_given, self.scorer.fixture)
        if waiting := self.waiting_match:
            self.warn("match-waits", voice.match_waits(waiting))
        self.scorer.seat(self.next_game()[1])

    @property
    def game(self) -> Game | None:
        """The one in progress, or else the last."""
        return self.games[-1] if self.games else None

    @property
    def playing(self) -> bool:
        return bool(self.game and self.game.playing)

    @property
    def is_example(self) -> bool:
        return self._example is not None

    @property
    def fixture(self) -> Fixture | None:
        """The match that the next game is for."""
        return None if self.is_example else self.lineup.match(self.scorer.fixture)

    @property
    def waiting_match(self) -> Fixture | None:
        """The club's match for this table, if other players were named in its place."""
        return None if self.fixture or self.is_example else self.scorer.fixture

    def next_game(self) -> tuple[Rules, tuple[str, ...]]:
        return (self._example, ()) if self._example else self.lineup.next_game(self.scorer.fixture)

    def watch_file(self, path: Path | None) -> None:
        """Says that the pictures now come from that file, or with None from a camera. Call it without the lock.

        A file's games reach the club only when someone counts them, and then only once.
        """
        video = None
        if path:
            try:
                with path.open("rb") as file:
                    video = _Video(hashlib.file_digest(file, "sha256").hexdigest(), self.t)
            except OSError as error:
                raise RefereeError(_("Cannot read {path}: {cause}.", path=path, cause=error.strerror)) from error
        with self.lock:
            self._video = video

    @contextmanager
    def example(self, rules: Rules) -> Iterator[None]:
        """Games that open meanwhile are never recorded or scored, and leave no trace. Call it without the lock."""
        with self.lock:
            self.feed(Gathering(self.t, self.t))
            real, self.games, self._example = self.games, deque(maxlen=_GAMES_AT_HAND), rules
        try:
            yield
        finally:
            with self.lock:
                self.games, self._example = real, None
            self.on_change()

    def feed(self, move: Move) -> None:
        if isinstance(move, Opening):
            self._open(move)
        elif isinstance(move, Blackout) and self._was_paused:
            move = Resumed(move.t, move.decided)
        elif isinstance(move, Placement):
            self._was_paused = False
        game = self.game
        if game is None or game.gathered:
            if isinstance(move, Notice):
                self._tell(Alert(move.t, move.decided, move.code, move.message), None)
            return
        if isinstance(move, Placement):
            game.stirred_at = self.t
        self._photograph(game, move)
        self._follow(game, game.log.feed(move))
        if isinstance(move, Gathering):
            self._put_away(game)

    def tick(self, t: float, quiet_until: float | None = None) -> None:
        self.t = t
        if (game := self.game) and not game.gathered:
            if not self.paused and (events := game.log.tick(t if quiet_until is None else quiet_until)):
                self._follow(game, events)
            self._rest_when_over(game)

    def warn(self, code: str, message: str) -> None:
        """Any thread may call this, with or without the lock."""
        with self.lock:
            self._tell(Alert(self.t, self.t, code, message), None)

    def announce(self, announcement: Announcement) -> None:
        """Any thread may call this, with or without the lock."""
        with self.lock:
            self.announcements.append((self.announcements[-1][0] + 1, announcement))
        self.on_change()

    def correct(self, game: Game, word: Correction) -> None:
        fouls, end = {foul.move for foul in game.fouls}, game.log.end
        undone = game.log.actions[-1] if isinstance(word, Undo) else None
        game.log.amend(word)
        if isinstance(undone, SetUp) and (undone.rules.deal, undone.names) == (
            self.lineup.rules.deal,
            self.lineup.names,
        ):
            self.set_up(game.log.rules, game.log.names)
        message, now = voice.acknowledge(word, game), game.log.end
        self.announce(Announcement("done", message))
        result, winner = (now.result, now.winner) if now else (None, None)
        self.unprinted.append((Corrected(self.t, self.t, message, result, winner), game.names))
        for foul in (foul for foul in game.fouls if foul.move not in fouls and game.playing):
            self._say(foul, game)
        aloud = not (isinstance(word, SetResult) and word.result)
        if now and game.ended_at is None:
            self._tell(now, game, aloud)
        elif now and aloud and (isinstance(word, SetUp) or not end or (end.result, end.winner) != (result, winner)):
            self._say(now, game)
        self._rest_when_over(game)
        self._save(game, result_changed=game.ended_at is not None)

    def say_stuck(self, game: Game) -> None:
        if game.stuck:
            return
        wanted = game.log.judge.tally.after_a_stall()
        if wanted != "tie":
            self.announce(Announcement("done", voice.AFTER_A_STALL[wanted]))
        self._follow(game, game.log.feed(Stuck(self.t, self.t)))

    def pause(self, paused: bool) -> None:
        """While paused the referee looks away: nothing is judged or recorded."""
        if paused != self.paused:
            self.paused, self._was_paused = paused, self.playing
            self.announce(Announcement("done", _("Paused.") if paused else _("Play on.")))
            if not paused:
                self.feed(Resumed(self.t, self.t))

    def set_up(self, rules: Rules, names: tuple[str, ...]) -> None:
        """For the games to come."""
        if self.is_example:
            return
        self.lineup.arrange(rules, names, self.scorer.fixture)
        self.scorer.seat(self.next_game()[1])
        self.on_change()

    def set_recording(self, record: bool) -> None:
        """Takes effect at once, also on the game in progress."""
        self.record = record
        if not record:
            self.recorder.forget_lead_in()
        elif (game := self.game) and game.playing:
            self._film(game)
            self._save(game, result_changed=False)
        self.on_change()

    def close(self) -> None:
        """Call it without the lock."""
        self.recorder.close()
        self.scorer.close()
        if self.pictures:
            self.pictures.close()

    def _open(self, opening: Opening) -> None:
        self.feed(Gathering(opening.t, opening.decided))
        rules, names = self.next_game()
        named = Names(names if len(names) == len(opening.piles) else ())
        game = Game(GameLog(rules, [named]), self.fixture, is_example=self.is_example)
        self.games.append(game)
        self._was_paused = False
        if game.is_example:
            return
        if video := self._video:
            video.games += 1
            game.id, game.video_began_t = video_game_id(video.sha256, video.games), video.began_t
        self.lineup.names = names  # When a match is over, it is its players who are still at the table.
        self.scorer.seat(names)
        if self.record:
            self._film(game)

    def _film(self, game: Game) -> None:
        if not (game.filmed or game.is_example):
            game.filmed, game.entries_saved = True, 0
            self.recorder.begin(game.id)

    def _rest_when_over(self, game: Game) -> None:
        """The video stays open until the cards are gathered, since a correction may yet reopen the game."""
        if game is self.game and not game.gathered:
            still_s = self.t - max(game.ended_at or 0.0, game.stirred_at)
            self.recorder.resting = game.filmed and not game.playing and still_s > _FILM_AFTER_END_S

    def _put_away(self, game: Game) -> None:
        game.gathered = True
        self.recorder.end()
        if self.recorder.resting or not self.record:
            self.recorder.forget_lead_in()
        self.recorder.resting = False
        if not game.begun and all(isinstance(word, SetUp) for word in game.log.standing):
            self.games.pop()
            self.recorder.discard(game.id)

    def _photograph(self, game: Game, move: Move) -> None:
        if self.pictures and isinstance(move, Opening | Placement):
            tops = enumerate(move.piles) if isinstance(move, Opening) else [(move.pile, move.sighting)]
            for pile, top in tops:
                self.pictures.keep_card(f"{game.id}-{len(game.log.moves)}-{pile}", top.quad, top.seen_at)

    def _follow(self, game: Game, events: list[Event]) -> None:
        for event in events:
            self._tell(event, game)
            if self.pictures and isinstance(event, Play) and (event.verdict == "illegal" or event.check):
                self.pictures.keep_clip(f"{game.id}-{event.move}", event.t)
        self._save(game, result_changed=any(isinstance(event, End) for event in events))

    def _tell(self, event: Event, game: Game | None, aloud: bool = True) -> None:
        if isinstance(event, Alert):
            self.alert = event
            if event.code in ("no-colour", "colour-back"):  # The first is repeated for as long as it holds.
                aloud = self._colourless != (event.code == "no-colour")
                self._colourless = event.code == "no-colour"
        if isinstance(event, End) and game:
            game.ended_at = self.t
        self.unprinted.append((event, game.names if game else {}))
        if aloud:
            self._say(event, game)
        self.on_change()

    def _say(self, event: Event, game: Game | None) -> None:
        if announcement := voice.announce(event, game, self.gentle):
            self.announce(announcement)

    def _save(self, game: Game, result_changed: bool) -> None:
        if game.filmed:
            self.recorder.write(game.id, game.log.entries[game.entries_saved :])
            game.entries_saved = len(game.log.entries)
        if not game.is_example:
            self.scorer.between_games = not self.playing
            played = game.begun or game.log.players_result or game.id in self.scorer.entries
            if result_changed and (played or game.scored):
                game.scored = True
                self.scorer.record(game)
        self.on_change()
