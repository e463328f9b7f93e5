"""Keeps the records of a table's games on the disk as they are played, and notices what is said of them elsewhere."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from referee import books
from referee.errors import RefereeError
from referee.game.statements import Statement
from referee.library import games, videos
from referee.library.games import StoredGame
from referee.library.log_format import Footage, Line
from referee.live.game import Game
from referee.messages import _


@dataclass
class _Written:
    observations: int
    size_bytes: int
    footage: Footage | None = None
    is_ours: bool = True
    """Otherwise an earlier viewing of the video wrote the log, and this one adds nothing to it."""
    owes_club: bool = True


class Scribe:
    """Its methods wait for the disk, and may raise RefereeError. Call them without the table's lock.

    `heard` is given a game whose log has grown, the log, and whether that is from an earlier viewing of its video.
    """

    def __init__(self, heard: Callable[[Game, StoredGame, bool], None], deleted: Callable[[Game], None]) -> None:
        self.lock = threading.RLock()
        self._heard, self._deleted = heard, deleted
        self._written: WeakKeyDictionary[Game, _Written] = WeakKeyDictionary()

    def has(self, game: Game) -> bool:
        return game in self._written

    def keep_up(self, game: Game, footage: Footage | None = None) -> None:
        """Brings the log and the game level with each other, and the club with the log."""
        with self.lock:
            if not self.has(game):
                self._create(game, footage)
            elif not games.exists(game.id):
                del self._written[game]
                return self._deleted(game)
            self._exchange(game, None if game.has_other_film else footage)
            if (written := self._written[game]).owes_club:
                books.sync(game.id, game.fixture if game.origin == "table" else None)
                written.owes_club = False

    def say(self, game: Game, said: Callable[[StoredGame], Statement | None], confirmed: bool) -> None:
        with self.lock:
            self._exchange(game, None)
            if game.earlier and game.playing:
                raise RefereeError(_("This game has been refereed before. It can be corrected once it is over."))
            self._heard(game, books.change(game.id, said, confirmed), not self._written[game].is_ours)

    def _create(self, game: Game, footage: Footage | None) -> None:
        assert game.origin
        record = game.record
        with games.locked():
            if games.exists(game.id):
                earlier = games.load(game.id)
                stands = bool(earlier.record.statements or (earlier.footage and earlier.footage.title))
                game.has_other_film = stands or videos.is_kept(game.id)
                if stands:
                    self._written[game] = _Written(0, 0, is_ours=False, owes_club=False)
                    return
                if game.has_other_film or not game.filmed:
                    footage = earlier.footage
                elif earlier.video:
                    videos.remove_footage(earlier.video.parent)
                games.path_of(game.id).unlink()  # It holds nothing that this viewing will not find again.
            games.create(record, game.origin, footage=footage)
            self._written[game] = _Written(len(record.observations), _size_of(game), footage)

    def _exchange(self, game: Game, footage: Footage | None) -> None:
        written, record = self._written[game], game.record
        lines: list[Line] = [*record.observations[written.observations :]]
        lines += [footage] if footage and footage != written.footage else []
        if not (lines and written.is_ours) and _size_of(game) == written.size_bytes:
            return
        with games.locked():
            news = games.load(game.id) if _size_of(game) != written.size_bytes else None
            written.is_ours &= not news or len(news.record.observations) == written.observations
            if lines and written.is_ours:
                games.append(game.id, lines)
                written.observations, written.footage = len(record.observations), footage or written.footage
                written.owes_club |= game.ended_at is not None
            written.size_bytes = _size_of(game)
        if news:
            self._heard(game, news, not written.is_ours)


def _size_of(game: Game) -> int:
    """It is -1 for a log that cannot be read. Loading that then says why."""
    with suppress(OSError):
        return games.path_of(game.id).stat().st_size
    return -1
