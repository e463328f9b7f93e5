"""The live table. The camera gives it moves, people give it their word, and it tells everyone else."""

import hashlib
import math
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from referee import books
from referee.books import Fixture
from referee.causes import cause_of
from referee.detection.dealing_watch import Progress
from referee.errors import RefereeError
from referee.game import words
from referee.game.events import Alert, End, Event, Play, Ruling
from referee.game.following import Follower
from referee.game.moves import Blackout, Gathering, Move, Notice, Opening, Placement, Removal
from referee.game.record import Call, Record, Tick, Whistle
from referee.game.rules import Rules
from referee.game.state import State
from referee.game.statements import SetUp, Statement, Stuck
from referee.library.games import video_game_id
from referee.live import recap, settings, voice
from referee.live.announcer import Announcer
from referee.live.bookkeeper import Bookkeeper
from referee.live.game import Game
from referee.live.health import Health
from referee.live.lineup import Lineup
from referee.live.pictures import Pictures
from referee.live.pile_check import HOW, PileCheck
from referee.live.readiness import READY, Readiness
from referee.live.recorder import Recorder
from referee.live.voice import Announcement
from referee.messages import _, joined
from referee.vision.deck import Deck

_GAMES_AT_HAND = 64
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
    games: int = 0


class LiveTable:
    """Hold `lock` to call or read anything here. Nothing done under it waits for a disk, a page or a terminal.

    The `lineup` is for the next game; each game's own rules and names are in its record.
    """

    def __init__(
        self,
        rules: Rules,
        kept: settings.Settings,
        club: books.Table,
        pictures: Pictures | None = None,
        names_given: bool = False,
    ) -> None:
        """With `names_given`, the names in `kept` were given for this run, and are not just last time's."""
        self.lock = threading.RLock()
        self.on_change: Callable[[], None] = lambda: None
        self.record, self.children = kept.record, kept.children
        self.welcomed = kept.welcomed or any(kept.names)
        self.t = 0.0
        self.paused = self._was_paused = False
        self.listeners = 0
        """The pages that are open. With none, nobody can hear a whistle."""
        self.games: deque[Game] = deque(maxlen=_GAMES_AT_HAND)
        self.recap_due: tuple[Game, bool] | None = None
        """A game whose result has been called, and whether its fouls have yet to be told. It waits for the score."""
        self.check: PileCheck | None = None
        """The latest, until the next game."""
        self.announcer = Announcer(kept.gentle, lambda: self.on_change())
        self.unprinted: deque[tuple[Event, dict[str, str]]] = deque()
        """Events for the terminal, each with the names of the seats."""
        self.alert: Alert | None = None
        self.health, self.pictures = Health(), pictures
        self.deck: Deck | None = None
        """The reader's, which may learn during a game."""
        self.readiness: Readiness = READY
        self.clear_at = -math.inf
        """When nothing was last wrong with the view."""
        self._video: _Video | None = None
        self._example: tuple[Rules, tuple[str, ...]] | None = None
        self.recorder = Recorder(round(kept.library_gb * 1e9), self.warn)
        self.books = Bookkeeper(self, club)
        self.scorer = self.books.scorer
        self.lineup = Lineup(rules, tuple(kept.names), names_given, self.scorer.fixture)
        if waiting := self.waiting_match:
            self.warn("match-waits", voice.match_waits(waiting))
        self.books.start()

    @property
    def game(self) -> Game | None:
        """The one in progress, or else the last."""
        return self.games[-1] if self.games else None

    @property
    def playing(self) -> bool:
        return bool(self.game and self.game.playing)

    @property
    def under_way(self) -> bool:
        return bool(self.game and self.game.playing and self.game.begun)

    @property
    def gentle(self) -> bool:
        return self.announcer.gentle

    @property
    def is_example(self) -> bool:
        return self._example is not None

    @property
    def players(self) -> tuple[str, ...]:
        """The names on the scoreboard."""
        return self.game.state.names if self.game else self.next_game()[1]

    @property
    def fixture(self) -> Fixture | None:
        """The match that the next game is for."""
        return None if self.is_example else self.lineup.match(self.scorer.fixture)

    @property
    def waiting_match(self) -> Fixture | None:
        """The club's match for this table, if other players were named in its place."""
        return None if self.fixture or self.is_example else self.scorer.fixture

    def next_game(self) -> tuple[Rules, tuple[str, ...]]:
        return self._example or self.lineup.next_game(self.scorer.fixture)

    def evening(self) -> tuple[int, ...] | None:
        """The games that each of the `players` has won tonight. The club knows only those who have names."""
        names, game = self.players, self.game
        if self.is_example or (game and game.origin != "table"):
            return None
        if names and all(names):
            return tuple(self.scorer.evening[n] for n in names) if set(names) == set(self.scorer.evening) else None
        states = (each.state for each in self.games if each.origin == "table")
        winners = [state.winner for state in states if state.decided and state.names == names]
        return tuple(map(winners.count, range(len(names)))) or None

    def score(self, game: Game) -> str:
        """The match's or the evening's, in words, for the game on the screen."""
        if match := self.scorer.scores.get(game.id):
            return match.summary
        wins = self.evening()
        return voice.running_score(game.state, wins) if wins and sum(wins) > 1 else ""

    def watch_file(self, path: Path | None) -> None:
        """Says that the pictures now come from that file, or with None from a camera. Call it without the lock.

        A file's games reach the club only when someone counts them, and then only once.
        """
        video = None
        if path:
            try:
                with path.open("rb") as file:
                    video = _Video(hashlib.file_digest(file, "sha256").hexdigest())
            except OSError as error:
                raise RefereeError(_("Cannot read {path}: {cause}.", path=path, cause=cause_of(error))) from error
        with self.lock:
            self._video, self.check = video, None
            self.recorder.forget_lead_in()
            if self.pictures:
                self.pictures.forget_moments()

    @contextmanager
    def example(self, rules: Rules, names: tuple[str, ...]) -> Iterator[None]:
        """Games that open meanwhile are never recorded or scored, and leave no trace. Call it without the lock."""
        with self.lock:
            self.feed(Gathering(self.t, self.t))
        self.books.catch_up()
        with self.lock:
            real, self.games = self.games, deque(maxlen=_GAMES_AT_HAND)
            self._example, self.paused, self.alert, self.check = (rules, names), False, None, None
        try:
            yield
        finally:
            with self.lock:
                self.games, self._example, self.paused, self.alert = real, None, False, None
            self.on_change()

    def feed(self, move: Move) -> None:
        if isinstance(move, Opening):
            return self._open(move)
        game = self.game
        if game is None or game.gathered:
            if isinstance(move, Notice):
                self._alert(Alert(move.t, move.decided, move.code, move.message))
            return
        if isinstance(move, Blackout) and self._was_paused:
            move = replace(move, asked_for=True)
        if isinstance(move, Placement | Removal):
            game.stirred_at = self.t
        if isinstance(move, Placement):
            self._was_paused = False
            self.announcer.hush()
        number = len(game.record.moves)
        self._call(game, game.follower.feed(move))
        self._photograph(game, number, move)
        if isinstance(move, Gathering):
            self._put_away(game)
        if game.ended_at is not None and not isinstance(move, Placement | Removal):
            self._call_result(game)

    def tick(self, t: float, quiet_until: float | None = None) -> None:
        self.t = t
        if not (self.readiness.advice or self.health.obstacles or self.health.advice):
            self.clear_at = t
        if (game := self.game) and not game.gathered:
            if not self.paused:
                if events := game.follower.tick(t if quiet_until is None else quiet_until):
                    self._call(game, events)
                if game.playing:
                    self.announcer.tick(game.state, t, t - game.stirred_at)
            self._rest_when_over(game)

    def warn(self, code: str, message: str) -> None:
        """Any thread may call this, with or without the lock."""
        with self.lock:
            self._alert(Alert(self.t, self.t, code, message))

    def remember(self, **changes: object) -> None:
        """For the next evening. What cannot be saved holds for this one all the same. Call it without the lock."""
        try:
            settings.remember(**changes)
        except RefereeError as error:
            self.warn("settings-not-saved", joined([_("That holds only until the referee stops."), str(error)]))

    def announce(self, announcement: Announcement) -> None:
        """Any thread may call this, with or without the lock."""
        with self.lock:
            self.announcer.say(announcement)

    def hear(self, game: Game, statements: tuple[Statement, ...], earlier: State | None = None) -> None:
        """Takes all that has been said of a game, here or anywhere else."""
        before, known = game.state, game.earlier.record if game.earlier else game.record
        if earlier:
            was_known, game.earlier = game.earlier is not None, earlier
            if not was_known or game.playing:
                return self._call_result(game)
        if len(statements) <= len(known.statements):
            return
        if not earlier:
            game.follower.hear(statements)
        state, said = game.state, statements[-1]
        only_counted = isinstance(said, SetUp) and (state.rules, state.names) == (before.rules, before.names)
        if not (only_counted or isinstance(said, Stuck)):
            self._print_correction(voice.acknowledge(said, state), state)
        if game is self.game:
            self._follow_correction(game, before, said)
        if state.end and game.ended_at is None:
            self._call(game, [state.end])
        self._call_result(game)
        self.books.wake(reckon=True)
        self.on_change()

    def caught_up(self, due: tuple[Game, bool] | None, fixture_before: Fixture | None) -> None:
        """The bookkeeper has been round. It set out with that recap due, and that match to play."""
        if due and due is self.recap_due:
            self.recap_due, (game, in_full) = None, due
            if game is self.game and game.state.end:
                first = sum(each.ended_at is not None for each in self.games) == 1 and game.origin == "table"
                self.announcer.recap(game.state, self.score(game), in_full, first)
        if (fixture := self.fixture) and (not fixture_before or fixture_before.players != fixture.players):
            self.announcer.say(Announcement("", voice.next_match(fixture)))
        self.seat_afresh()
        self.on_change()

    def pause(self, paused: bool) -> None:
        """While paused the referee looks away: nothing is judged or recorded."""
        if paused != self.paused:
            self.paused, self._was_paused = paused, self.playing
            self.announce(Announcement("done", voice.PAUSED if paused else voice.PLAY_ON, urgent=True))
            if not paused:
                self.feed(Blackout(self.t, self.t, asked_for=True))

    def set_up(self, rules: Rules, names: tuple[str, ...]) -> None:
        """For the games to come."""
        if not self.is_example:
            self.lineup.arrange(rules, names, self.scorer.fixture)
            self.welcomed |= any(names)
            self.seat_afresh()
            self.books.wake(reckon=True)
            self.on_change()

    def seat_afresh(self) -> None:
        """Until a card has been played, a game is for whoever is to play next."""
        if not (game := self.game) or game.begun or game.gathered or self.books.scribe.has(game):
            return
        old, new = game.record, self._new_record(game.id, game.record.opening)
        game.fixture = self.fixture
        if (old.rules, old.names) != (new.rules, new.names):
            game.follower = Follower(new, old.opening)
            for seen in old.observations[1:]:
                if not isinstance(seen, Call | Tick):
                    game.follower.feed(seen)

    def forget(self, game: Game) -> None:
        """It has been deleted from the library. Any thread may call this."""
        with self.lock:
            game.origin = None
            if not game.playing and game in self.games:
                if not game.gathered:
                    self.recorder.end()
                self.games.remove(game)

    def check_piles(self, game: Game) -> None:
        latest = next((each for each in reversed(self.games) if each.begun), None)
        if game is not latest or not game.checkable:
            raise RefereeError(_("Only the piles of the game that has just ended can be checked."))
        if self.health.camera != "on":
            raise RefereeError(_("No picture comes from the camera. Check it, or choose another."))
        if not (self.check and self.check.stage in ("dealing", "read")):
            self.feed(Gathering(self.t, self.t))
            self.check, self.paused, self.recap_due = PileCheck(game), False, None
            self.announce(Announcement("start", HOW, urgent=True, instruction=True))

    def follow_check(self, check: PileCheck, before: Progress) -> None:
        """It has seen another frame."""
        if check.progress.cards > before.cards:
            self.announce(Announcement("done"))
        if check.progress.prompt and check.progress.prompt != before.prompt:
            self.announce(Announcement("question", check.progress.prompt, urgent=True))
        if check.stage == "read":
            self.books.wake()

    def set_recording(self, record: bool) -> None:
        """Takes effect at once, also on the game in progress."""
        self.record = record
        if not record:
            self.recorder.forget_lead_in()
        elif (game := self.game) and game.playing:
            self._film(game)
        self.on_change()

    def close(self) -> None:
        """Call it without the lock."""
        self.recorder.close()
        self.books.close()
        if self.pictures:
            self.pictures.close()

    def _open(self, opening: Opening) -> None:
        if self.check and self.check.left_behind(opening):
            return
        self.feed(Gathering(opening.t, opening.decided))
        self.check = None
        game_id, video = uuid.uuid4().hex, None if self.is_example else self._video
        if video:
            video.games += 1
            game_id = video_game_id(video.sha256, video.games)
            self.games = deque((game for game in self.games if game.id != game_id), _GAMES_AT_HAND)
        follower = Follower(self._new_record(game_id, opening), opening)
        game = Game(follower, self.lock, self.fixture, None if self.is_example else "video" if video else "table")
        self.games.append(game)
        self._was_paused, game.stirred_at = False, self.t
        if not self.is_example:
            self.lineup.names = self.next_game()[1]  # When a match is over, its players are still at the table.
            self.welcomed |= bool(self.fixture)
            self.books.wake(reckon=True)
            if self.record:
                self._film(game)
        self._call(game, [follower.start])
        self._photograph(game, 0, opening)

    def _new_record(self, game_id: str, opening: Opening) -> Record:
        rules, names = self.next_game()
        return Record(game_id, rules, names if len(names) == len(opening.piles) else ())

    def _film(self, game: Game) -> None:
        if game.origin and not game.filmed:
            game.filmed = True
            self.recorder.begin(game.id)

    def _rest_when_over(self, game: Game) -> None:
        """The video stays open until the cards are gathered, since a correction may yet reopen the game."""
        still_s = self.t - max(game.ended_at or 0.0, game.stirred_at)
        self.recorder.resting = game.filmed and still_s > _FILM_AFTER_END_S and not game.playing

    def _put_away(self, game: Game) -> None:
        game.gathered, game.deck = True, self.deck
        self.recorder.end(discard=game.has_other_film or not game.begun)
        if self.recorder.resting or not self.record:
            self.recorder.forget_lead_in()
        self.recorder.resting = False
        if not game.begun:
            self.games.pop()

    def _photograph(self, game: Game, number: int, move: Move) -> None:
        if self.pictures and isinstance(move, Opening | Placement):
            tops = enumerate(move.piles) if isinstance(move, Opening) else [(move.pile, move.sighting)]
            for pile, top in tops:
                self.pictures.keep_card(f"{game.id}-{number}-{pile}", top.quad, top.seen_at)

    def _call(self, game: Game, events: list[Event]) -> None:
        for event in events:
            state = game.state
            self.unprinted.append((event, state.named))
            if isinstance(event, Alert):
                self.alert = event
                self.announcer.warn(event, self.under_way)
            elif isinstance(event, End):
                game.ended_at, game.deck = self.t, self.deck
                self._call_result(game)
            elif state.playing:
                self.announcer.call(event, state, self.t)
                if isinstance(event, Play | Ruling) and not (state.stopped and event.t < state.stopped.t):
                    self._call_foul(game, event.move)
            if self.pictures and isinstance(event, Play) and (event.verdict == "illegal" or event.check):
                self.pictures.keep_clip(f"{game.id}-{event.move}", event.t)
        self.on_change()
        self.books.wake()

    def _call_foul(self, game: Game, move: int) -> None:
        """If that move was one. Players in a video cannot hear the whistle, so for them nothing stops."""
        state = game.state
        stops = (foul := state.laid(move)) and foul.is_foul and self.announcer.foul(foul, state, self.t)
        if stops and self.listeners and game.origin != "video":
            game.follower.feed(Whistle(self.t, move))

    def _call_result(self, game: Game) -> None:
        """Whenever it is another than the table last heard. It does not talk over a later game."""
        state = game.state
        told, game.told = game.told, recap.gist(state)
        if game.told and game.told != told and game.begun and game is self.game:
            if game.earlier and not told:
                self._print_correction(
                    _("Its earlier record stands: {result}", result=words.outcome(state).what), state
                )
            self.announcer.result(state)
            self.recap_due = game, not told or state.checked or bool(self.recap_due and self.recap_due[1])
            self.books.wake(reckon=True)
            self.on_change()

    def _follow_correction(self, game: Game, before: State, said: Statement) -> None:
        state, lineup = game.state, self.lineup
        seated, now = (before.rules.deal, before.names), (state.rules.deal, state.names)
        if now != seated == (lineup.rules.deal, lineup.names or before.names):  # They still sit as they did.
            self.set_up(replace(lineup.rules, deal=state.rules.deal), state.names)
        known = {foul.move for foul in before.fouls}
        fouls = [foul for foul in state.fouls if foul.move not in known and state.playing and not state.stopped]
        self.announcer.corrected(state, count_in=not fouls)
        if isinstance(said, Stuck) and state.playing:
            self.announcer.say_at_length(Announcement("", voice.AFTER_A_STALL[state.after_a_stall], instruction=True))
        if fouls:
            self._call_foul(game, fouls[-1].move)
        if not game.gathered:
            self._rest_when_over(game)

    def _print_correction(self, message: str, state: State) -> None:
        result, winner = (state.end.result, state.end.winner) if state.end else (None, None)
        self.unprinted.append((Corrected(self.t, self.t, message, result, winner), state.named))

    def _alert(self, alert: Alert) -> None:
        self.alert = alert
        self.unprinted.append((alert, {}))
        self.announcer.warn(alert, self.under_way)
        self.on_change()
