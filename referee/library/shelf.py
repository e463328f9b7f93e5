"""What can be told of every game without working any of them out, which keeps a long list quick."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from referee.errors import RefereeError
from referee.files import data_folder
from referee.library import folders, games
from referee.library.log_format import Footage, Heading
from referee.messages import _

_FOOTAGE = b'\n{"entry": "Footage"'
_VOUCHED_FOR = (b'\n{"entry": "DealtOut"', b'\n{"entry": "Reviewed"')
_CORRECTED = (b'\n{"entry": "Edit"', b'\n{"entry": "Strike"', b'\n{"entry": "AddCard"', b'"by": "review"')


@dataclass(frozen=True)
class Shelved:
    """A log whose heading cannot be read has its id for a name. A video whose log is lost has its folder's."""

    id: str
    name: str
    started: datetime
    footage: Footage | None = None
    corrected: bool = False
    vouched_for: bool = False
    """Its piles were dealt out again or its cards gone through, though that may have been undone."""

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
    found = list(_logged())
    named = {game.folder for game in found}
    found += (stray for folder in folders.video_folders() if folder not in named for stray in _strays(folder))
    return sorted(found, key=lambda game: (game.started, game.footage.number if game.footage else 0, game.name))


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
        marks = (any(mark in text for mark in marks) for marks in (_CORRECTED, _VOUCHED_FOR))
        game = Shelved(game_id, heading.name, heading.started.astimezone(), None, *marks)
        if (at := text.rfind(_FOOTAGE, 0, text.rfind(b"\n"))) >= 0:
            game = replace(game, footage=msgspec.convert(json.loads(text[at : text.find(b"\n", at + 1)]), Footage))
    return game


def _strays(folder: Path) -> Iterator[Shelved]:
    for name, title in (("video.mp4", ""), ("video", folder.name)):
        with suppress(OSError):
            written = datetime.fromtimestamp((folder / name).stat().st_mtime, UTC).astimezone()
            if not (folder / folders.UNCLAIMED).exists():
                footage = Footage(f"{folder.parent.name}/{folder.name}/{name}", title=title)
                yield Shelved(folder.name, folder.name, written, footage)


def _logged() -> Iterator[Shelved]:
    for game_id in games.ids():
        with suppress(RefereeError, OSError):
            yield shelved(game_id)
