"""A past game in one line, for the list on the page and for `referee games`."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from referee import books
from referee.errors import RefereeError
from referee.game import words
from referee.library import folders, videos
from referee.library.digests import Digest, digest_of
from referee.library.shelf import Shelved
from referee.messages import _


@dataclass(frozen=True)
class Summary:
    """There is no `digest` if the game's log cannot be read. `names` are those that its players have today."""

    game: Shelved
    digest: Digest | None
    names: tuple[str, ...]

    @property
    def result(self) -> str:
        if not (digest := self.digest):
            return _("Its log cannot be read.")
        if digest.end and (digest.end.result != "unfinished" or digest.end.by_players):
            return words.call(digest.end, dict(zip(digest.seats, self.names, strict=False))).what
        return _("Unfinished.")

    @property
    def size_bytes(self) -> int:
        return folders.size_of(self.game.folder) if self.game.folder else 0

    @property
    def kept(self) -> bool:
        return videos.is_marked(self.game.folder)


def summaries(games: Iterable[Shelved]) -> list[Summary]:
    today: dict[str, tuple[str, ...]] = {}
    with suppress(RefereeError):  # A club that cannot be opened need not hide the games.
        today = books.todays_names()
    digests = [(game, digest_of(game.id)) for game in games]
    return [Summary(game, digest, today.get(game.id) or digest.names if digest else ()) for game, digest in digests]
