"""Does a table's work on the disk, on a thread of its own, so that the frame loop never waits for it."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from referee import books
from referee.causes import cause_of
from referee.errors import RefereeError
from referee.game.state import State
from referee.game.statements import Statement
from referee.library import decks
from referee.library.games import StoredGame
from referee.live import voice
from referee.live.game import Game
from referee.live.scorer import Scorer
from referee.live.scribe import Scribe
from referee.live.voice import Announcement
from referee.messages import _, capitalised
from referee.vision.deck import Deck

if TYPE_CHECKING:
    from referee.live.table import LiveTable

Saying = Callable[[State], Statement | None]
_ROUND_S, _RECKONING_S = 1.0, 5.0
_MENDED_S = 60.0
"""A fault that has not shown for this long is news again."""
_GAMES_FOLLOWED = 2


class Bookkeeper:
    """It goes round once a second, and whenever it is woken. What fails is tried again in the next round."""

    def __init__(self, table: LiveTable, club: books.Table) -> None:
        self.scorer, self.scribe = Scorer(club), Scribe(self._heard, table.forget)
        self._table, self._club, self._woken, self._closing = table, club, threading.Event(), False
        self._decks: WeakKeyDictionary[Game, Deck] = WeakKeyDictionary()
        self._failed_at: dict[str, float] = {}
        self._must_reckon, self._reckoned_at = True, time.monotonic()
        self._thread = threading.Thread(target=self._work, name="bookkeeper", daemon=True)
        self._try(self.scorer.ask_for_match)

    def start(self) -> None:
        self.wake()
        self._thread.start()

    def wake(self, reckon: bool = False) -> None:
        """With `reckon`, a result or the players have changed."""
        if reckon:
            self._must_reckon = True
        self._woken.set()

    def say(self, game: Game, saying: Saying, confirmed: bool = False) -> None:
        """Call it without the table's lock. It raises NeedsConfirmation where a result would change.

        A game that could not be saved is corrected all the same, and its log has that once it can be written.
        """
        with self.scribe.lock:
            if game.origin and not self.scribe.has(game) and (game.begun or saying(game.state)):
                self._try(partial(self._keep_up, game))
            if self.scribe.has(game):
                return self.scribe.say(game, lambda stored: saying(books.named(stored.state)), confirmed)
            with self._table.lock:
                if statement := saying(game.state):
                    self._table.hear(game, (*game.record.statements, statement))

    def catch_up(self) -> None:
        """One round, now. Call it without the table's lock."""
        table, scorer = self._table, self.scorer
        with self.scribe.lock:
            with table.lock:
                saved = [game for game in table.games if game.origin and game.begun]
                due, between_games = table.recap_due, not table.under_way
                reckon, self._must_reckon = self._must_reckon, False
            for game in saved:
                self._try(partial(self._keep_up, game))
            if (check := table.check) and check.stage == "read":
                check.conclude(self)
                if check.message:
                    table.announce(Announcement("question", check.message, urgent=True))
            self._try(partial(scorer.follow, [game for game in saved[-_GAMES_FOLLOWED:] if self.scribe.has(game)]))
            before = scorer.fixture
            if between_games:
                self._try(scorer.ask_for_match)
            outdated = between_games and time.monotonic() - self._reckoned_at > _RECKONING_S
            if reckon or outdated or scorer.fixture != before:
                self._reckoned_at = time.monotonic()
                self._try(partial(self._reckon, saved))
            with table.lock:
                table.caught_up(due, before)

    def close(self) -> None:
        self._closing = True
        self._woken.set()
        self._thread.join()
        self.scorer.close()

    def _work(self) -> None:
        closing = False
        while not closing:
            self._woken.wait(_ROUND_S)
            self._woken.clear()
            closing = self._closing
            self.catch_up()

    def _keep_up(self, game: Game) -> None:
        self.scribe.keep_up(game, self._table.recorder.footage.get(game.id))
        if game.deck and game.deck is not self._decks.get(game) and self.scribe.has(game) and not game.earlier:
            decks.save_deck(game.id, game.deck)
            self._decks[game] = game.deck

    def _reckon(self, saved: list[Game]) -> None:
        table, seated = self._table, self._table.lineup.names
        today, seated_today = books.todays_names(), self._club.current(seated)
        with table.lock:
            for game in saved:
                names = zip(game.record.set_up.names, today.get(game.id, ()), strict=False)
                game.renamed = {old: new for old, new in names if old != new and not game.earlier}
            if table.lineup.names == seated:
                table.lineup.names = seated_today
            players, next_players = table.players, table.next_game()[1]
        self.scorer.reckon(players, next_players)

    def _heard(self, game: Game, stored: StoredGame, is_earlier: bool) -> None:
        earlier = books.named(stored.state) if is_earlier else None
        with self._table.lock:
            self._table.hear(game, stored.record.statements, earlier)

    def _try(self, job: Callable[[], object]) -> None:
        try:
            job()
        except (RefereeError, OSError) as error:
            cause = str(error) if isinstance(error, RefereeError) else voice.sentence(capitalised(cause_of(error)))
            if time.monotonic() - self._failed_at.get(cause, -math.inf) > _MENDED_S:
                self._table.warn("scores-not-saved", _("Scores cannot be saved for now. {cause}", cause=cause))
            self._failed_at[cause] = time.monotonic()
