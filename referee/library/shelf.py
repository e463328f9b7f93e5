"""What can be told of every game without working any of them out, which keeps a long list quick."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from referee.errors import RefereeError
from referee.files import data_folder
from referee.library import games
from referee.library.log_format import Footage, Heading
from referee.messages import _

_FOOTAGE = b'\n{"entry": "Footage"'
_CORRECTION = re.compile(rb'\n\{"entry": "(?:Edit|Strike|AddCard|DealtOut)"|"by": "review"')


@dataclass(frozen=True)
class Shelved:
    """A log whose heading cannot be read has its id for a name, and no footage."""

    id: str
    name: str
    started: datetime
    footage: Footage | None = None
    corrected: bool = False

    @property
    def folder(self) -> Path | None:
        return (data_folder() / self.footage.path).parent if self.footage else None

    @property
    def video(self) -> Path | None:
        path = data_folder() / self.footage.path if self.footage else None
        return path if path and path.exists() else None

    @property
    def uploaded(self) -> bool:
        return bool(self.footage and self.footage.title)


def shelf() -> list[Shelved]:
    """Oldest first."""
    return sorted(_all(), key=lambda game: (game.started, game.footage.number if game.footage else 0, game.name))


def find(name: str) -> Shelved | None:
    """By id or by name. `last` is the newest game from the table."""
    with suppress(RefereeError, OSError):
        return shelved(name)
    for game in reversed(shelf()):
        if name == game.name or (name == "last" and not game.uploaded):
            return game
    if name == "last":
        raise RefereeError(_("No game has been recorded yet. Record one with `referee watch --record`."))
    return None


def shelved(game_id: str) -> Shelved:
    path = games.path_of(game_id)
    with path.open("rb") as log:
        text = log.read(games.LARGEST_LOG_BYTES)
    game = Shelved(game_id, game_id, datetime.fromtimestamp(path.stat().st_mtime, UTC).astimezone())
    with suppress(ValueError, RecursionError, msgspec.ValidationError):
        heading = msgspec.convert(json.loads(text[: text.find(b"\n")]), Heading)
        game = Shelved(game_id, heading.name, heading.started.astimezone(), None, bool(_CORRECTION.search(text)))
        if (at := text.rfind(_FOOTAGE, 0, text.rfind(b"\n"))) >= 0:
            game = replace(game, footage=msgspec.convert(json.loads(text[at : text.find(b"\n", at + 1)]), Footage))
    return game


def _all() -> Iterator[Shelved]:
    for game_id in games.ids():
        with suppress(RefereeError, OSError):
            yield shelved(game_id)
