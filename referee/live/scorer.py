"""Keeps the club's books for one table, on a thread of its own, because the store may have to wait for the disk."""

import queue
import threading
from collections import deque
from collections.abc import Callable
from functools import partial

from referee.club.names import same_people
from referee.club.scorebook import ChangesLaterRounds, Entry, Fixture, Scorebook, Suggestion
from referee.errors import RefereeError
from referee.live.game import Game
from referee.messages import _

_ASK_S = 1.0
_GAMES_FOLLOWED = 4


class Scorer:
    """`fixture` is the match to play next, and `scores` has each game's match as it stood once that game was saved.

    A game from a video file is saved only once `count` has been called for it.
    """

    def __init__(self, club: Scorebook, say: Callable[[str], None], warn: Callable[[str, str], None]) -> None:
        self.entries: dict[str, Entry] = {}
        """What the club's books say of the latest games, for those that they have."""
        self.fixture: Fixture | None = None
        self.scores: dict[str, Fixture] = {}
        self.suggestion: Suggestion | None = None
        self.known_players: list[str] = []
        self.question: str | None = None
        """What would change if a correction that the club has held back were confirmed."""
        self.between_games = True
        self._club, self._say, self._warn = club, say, warn
        self._held: partial[None] | None = None
        self._unsaved: dict[str, Callable[[], None]] = {}
        self._players: tuple[str, ...] = ()
        self._trouble = ""
        self._counted: set[str] = set()
        self._latest: deque[str] = deque(maxlen=_GAMES_FOLLOWED)
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue()
        self._do(self._ask)
        self._thread = threading.Thread(target=self._work, name="scorer", daemon=True)
        self._thread.start()

    def record(self, game: Game) -> None:
        """Saves or amends the game, if every player has a name. One that loses its names stops counting."""
        if game.id not in self._latest:
            self._latest.append(game.id)
        names, events, rules = game.log.names, list(game.log.events), game.log.rules
        if game.from_video and game.id not in self._counted:
            self._jobs.put(self._ask)
            return
        if not _named(game):
            save = partial(self._club.recount, game.id, [], (), rules)
        elif game.from_video:
            save = partial(self._club.recount, game.id, events, names, rules)
        else:
            save = partial(self._club.record, game.id, events, names, rules, game.fixture)
        self._jobs.put(partial(self._save, game.id, save, False))

    def count(self, game: Game) -> Callable[[], None]:
        """Gives the job of counting a video's game, which waits for the disk and raises RefereeError if it is refused.

        Later corrections of the game follow by themselves.
        """
        if not _named(game):
            raise RefereeError(_("Give every player a name first, so that the game can be counted for them."))
        names = game.log.names
        fixture = game.fixture if game.fixture and same_people(names, game.fixture.players) else None
        save = partial(self._club.count, game.id, list(game.log.events), names, game.log.rules, fixture)

        def job() -> None:
            score = save()
            self._counted.add(game.id)
            self._jobs.put(partial(self._saved, game.id, score))

        return job

    def confirm(self) -> None:
        if self._held:
            self._jobs.put(self._held)

    def seat(self, players: tuple[str, ...]) -> None:
        """Says whom to suggest a deal for."""
        if players != self._players:
            self._players, self.suggestion = players, None
            self._jobs.put(self._suggest)

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join()
        self._club.close()

    def _work(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=_ASK_S)
            except queue.Empty:
                job = next(iter(self._unsaved.values()), self._ask)
            if job is None:
                for last_try in list(self._unsaved.values()):
                    self._do(last_try)
                return
            self._do(job)

    def _do(self, job: Callable[[], None]) -> None:
        try:
            job()
        except RefereeError as error:
            if str(error) != self._trouble:
                self._trouble = str(error)
                self._warn("scores-not-saved", _("Scores cannot be saved for now. {cause}", cause=str(error)))

    def _ask(self) -> None:
        self.entries = {game: entry for game in list(self._latest) if (entry := self._club.entry(game))}
        for game in list(self.scores)[-1:]:  # The match may have been corrected under Club.
            self.scores[game] = self._club.score(game) or self.scores[game]
        if self.between_games:
            before, self.fixture = self.fixture, self._club.next()
            if self.fixture and (before is None or before.players != self.fixture.players):
                self._say(_("{match}. {seating}", match=self.fixture.title, seating=self.fixture.seating))

    def _suggest(self) -> None:
        players = self._players
        self.known_players = self._club.known_players()
        self.suggestion = self._club.suggested_deal(players) if len(players) == 2 and all(players) else None

    def _save(self, game: str, save: Callable[..., Fixture | None], confirmed: bool) -> None:
        self._unsaved[game] = partial(self._save, game, save, confirmed)  # Tried again if the store fails.
        try:
            score = save(confirmed=confirmed)
        except ChangesLaterRounds as held:
            del self._unsaved[game]
            self.question, self._held = str(held), partial(self._save, game, save, True)
            self._say(_("That changes later rounds. Please confirm it on the page."))
            return
        del self._unsaved[game]
        self._saved(game, score)

    def _saved(self, game: str, score: Fixture | None) -> None:
        if self._held and self._held.args[0] == game:
            self.question = self._held = None
        if score is None:
            self.scores.pop(game, None)
        else:
            if game not in self.scores or self.scores[game].summary != score.summary:
                self._say(score.summary)
            self.scores[game] = score
        before = self.fixture
        if not self.between_games and score and before and set(before.players) == set(score.players):
            self.fixture = score  # An earlier game of the match in progress was corrected.
        self._ask()
        self._suggest()


def _named(game: Game) -> bool:
    return len(game.log.names) == game.players and all(game.log.names)
