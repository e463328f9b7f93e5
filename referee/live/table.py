"""The live table. The camera gives it moves, the page gives it the players' words, and it tells everyone else."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from referee.club.table import Table
from referee.game.corrections import Correction, SetResult
from referee.game.events import Alert, End, Event, Play
from referee.game.log import GameLog, Names, Resumed
from referee.game.moves import Blackout, Gathering, Move, Notice, Opening, Placement, Stuck
from referee.game.rules import Rules
from referee.live import voice
from referee.live.game import Game
from referee.live.health import Health
from referee.live.pictures import Pictures
from referee.live.recorder import Recorder
from referee.live.scorer import Scorer
from referee.live.settings import Settings
from referee.live.voice import Announcement

_GAMES_AT_HAND = 4
_FILM_AFTER_END_S = 10.0


@dataclass(frozen=True)
class Corrected(Event):
    """`result` and `winner` are the game's as it now stands, and None while it goes on."""

    event = "correction"
    message: str
    result: str | None
    winner: str | None


class LiveTable:
    """Hold `lock` to call or read anything here. Nothing done under it waits for a disk, a page or a terminal.

    `rules` and `names` are for the next game; each game's own are in its log.
    """

    def __init__(self, rules: Rules, settings: Settings, club: Table, pictures: Pictures | None = None) -> None:
        self.lock = threading.RLock()
        self.on_change: Callable[[], None] = lambda: None
        self.rules, self.names, self.record = rules, tuple(settings.names), settings.record
        self._set_up_for: tuple[str, tuple[str, ...]] | None = None
        self.t = 0.0
        self.paused = self._was_paused = False
        self.games: deque[Game] = deque(maxlen=_GAMES_AT_HAND)
        self.announcements: deque[tuple[int, Announcement]] = deque([(0, Announcement(""))], maxlen=8)
        self.unprinted: deque[tuple[Event, dict[str, str]]] = deque()
        """Events for the terminal, each with the names of the seats."""
        self.alert: Alert | None = None
        self.health, self.pictures = Health(), pictures
        self.recorder = Recorder(round(settings.library_gb * 1e9), self.warn)
        self.scorer = Scorer(club, lambda speech: self.announce(Announcement("", speech)), self.warn)
        self.scorer.seat(self.next_game()[1])

    @property
    def game(self) -> Game | None:
        """The one in progress, or else the last."""
        return self.games[-1] if self.games else None

    @property
    def playing(self) -> bool:
        return bool(self.game and self.game.playing)

    def next_game(self) -> tuple[Rules, tuple[str, ...]]:
        """A match decides who plays, though they may swap seats, and it may decide the deal."""
        if not (fixture := self.scorer.fixture):
            return self.rules, self.names
        own_order = self._set_up_for == (fixture.contest, fixture.players)
        names = self.names if own_order else fixture.players
        deal = self.rules.deal if own_order else None
        if fixture.deal and not deal:
            deal = tuple(fixture.deal[fixture.players.index(name)] for name in names)
        return replace(self.rules, players=len(names), deal=deal), names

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
        self._photograph(game, move)
        self._follow(game, game.log.feed(move))
        if isinstance(move, Gathering):
            self._put_away(game)

    def tick(self, t: float, quiet_until: float | None = None) -> None:
        self.t = t
        if (game := self.game) and not game.gathered:
            if not self.paused and (events := game.log.tick(t if quiet_until is None else quiet_until)):
                self._follow(game, events)
            over_s = 0.0 if game.playing or game.ended_at is None else t - game.ended_at
            if over_s > _FILM_AFTER_END_S and self.recorder.filming == game.id:
                self.recorder.end()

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
        fouls = {foul.move for foul in game.fouls}
        game.log.amend(word)
        message, end = voice.acknowledge(word, game), game.log.end
        self.announce(Announcement("done", message))
        result, winner = (end.result, end.winner) if end else (None, None)
        self.unprinted.append((Corrected(self.t, self.t, message, result, winner), game.names))
        for foul in (foul for foul in game.fouls if foul.move not in fouls and game.playing):
            self.announce(voice.announce(foul, game) or Announcement(""))
        self._revised(game, aloud=not isinstance(word, SetResult))

    def say_stuck(self, game: Game) -> None:
        wanted = game.log.judge.tally.after_a_stall()
        if wanted != "tie":
            self.announce(Announcement("done", voice.AFTER_A_STALL[wanted]))
        self._follow(game, game.log.feed(Stuck(self.t, self.t)))

    def pause(self, paused: bool) -> None:
        """While paused the referee looks away: nothing is judged or recorded."""
        if paused != self.paused:
            self.paused, self._was_paused = paused, self.playing
            self.announce(Announcement("done", "Paused." if paused else "Play on."))
            if not paused:
                self.feed(Resumed(self.t, self.t))

    def set_up(self, rules: Rules, names: tuple[str, ...]) -> None:
        """Applies to the game in progress as well. A finished game takes only the names, and only if it had none."""
        self.rules, self.names, fixture = rules, names, self.scorer.fixture
        self._set_up_for = (fixture.contest, fixture.players) if fixture else None
        rules, names = self.next_game()
        self.scorer.seat(names)
        if game := self.game:
            if game.playing:
                game.log.amend(rules)
            if len(names) == game.players and (game.playing or not any(game.log.names)):
                game.log.amend(Names(names))
            self._revised(game)
        self.on_change()

    def set_recording(self, record: bool) -> None:
        """Stopping takes effect at once, and starting with the next game."""
        self.record = record
        if not record:
            self.recorder.forget_lead_in()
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
        self.games.append(game := Game(GameLog(rules, [named]), self.scorer.fixture))
        self.names = names  # When a match is over, it is its players who are still at the table.
        self.scorer.seat(names)
        self._was_paused = False
        if self.record:
            self.recorder.begin(game.id)

    def _put_away(self, game: Game) -> None:
        game.gathered = True
        self.recorder.end()
        if not game.begun and not game.log.standing:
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
            if self.pictures and isinstance(event, Play) and event.verdict == "illegal":
                self.pictures.keep_clip(f"{game.id}-{event.move}", event.t)
        self._save(game, result_changed=any(isinstance(event, End) for event in events))

    def _revised(self, game: Game, aloud: bool = True) -> None:
        if game.log.end and game.ended_at is None:
            self._tell(game.log.end, game, aloud)
        self._save(game, result_changed=game.ended_at is not None)

    def _tell(self, event: Event, game: Game | None, aloud: bool = True) -> None:
        if isinstance(event, Alert):
            self.alert = event
        if isinstance(event, End) and game:
            game.ended_at = self.t
        self.unprinted.append((event, game.names if game else {}))
        if aloud and (announcement := voice.announce(event, game)):
            self.announce(announcement)
        self.on_change()

    def _save(self, game: Game, result_changed: bool) -> None:
        self.recorder.write(game.id, game.log.entries[game.entries_saved :])
        game.entries_saved = len(game.log.entries)
        self.scorer.between_games = not self.playing
        if result_changed and (game.begun or game.log.standing or game.id in self.scorer.scores):
            self.scorer.record(game)
        self.on_change()
