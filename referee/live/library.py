"""The recorded games in the user's data folder. Each is a folder with a video, a log and a note of when it began."""

import itertools
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from referee.errors import RefereeError
from referee.files import data_folder, read_document, write_document
from referee.game.events import Start
from referee.game.log import GameLog
from referee.live.logformat import from_text

_VERSION = 2
"""Version 1 has no `id`."""
_NOTE = "game.json"
_NAMING = "%Y-%m-%d-%H%M%S"
_IN_USE_S = 10.0
"""A video written to this recently may be another table's game in progress."""


class DamagedLog(RefereeError):
    """The file is a game's log, with calls and corrections that could be mended, and not merely empty or missing."""


@dataclass(frozen=True)
class RecordedGame:
    """A time in the log, less `video_offset_s`, is a time in the video."""

    folder: Path
    started: datetime
    video_offset_s: float
    game_id: str | None = None
    """What the club knows the game by."""
    fault: str = ""
    """Why its note cannot be read. Without the note, the log's times cannot be placed in the video."""

    @classmethod
    def load(cls, folder: Path) -> "RecordedGame":
        try:
            note = read_document(folder / _NOTE, "game", _VERSION)
            started = datetime.fromisoformat(note["started"]).astimezone()
            return cls(folder, started, float(note["video_offset_s"]), note.get("id"))
        except (RefereeError, KeyError, TypeError, ValueError):
            fault = f"Cannot read {folder / _NOTE}: it is empty, damaged or from a newer referee."
            return cls(folder, datetime.strptime(folder.name[:17], _NAMING).astimezone(), 0.0, fault=fault)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def video(self) -> Path:
        return self.folder / "video.mp4"

    @property
    def log_path(self) -> Path:
        return self.folder / "log.jsonl"

    @property
    def keep(self) -> bool:
        return is_kept(self.folder)

    @property
    def size_bytes(self) -> int:
        return size_of(self.folder)

    @property
    def in_use(self) -> bool:
        with suppress(OSError):
            return 0 <= time.time() - self.video.stat().st_mtime < _IN_USE_S
        return False

    def set_keep(self, keep: bool) -> None:
        set_kept(self.folder, keep)

    def log(self) -> GameLog:
        if self.fault:
            raise RefereeError(self.fault)
        return read_log(self.log_path)


def is_kept(folder: Path) -> bool:
    """A game that is kept is never dropped to make room."""
    return (folder / "keep").exists()


def set_kept(folder: Path, keep: bool) -> None:
    try:
        if keep:
            (folder / "keep").touch()
        else:
            (folder / "keep").unlink(missing_ok=True)
    except OSError as error:
        raise RefereeError(f"Cannot mark {folder}: {error.strerror}.") from error


def size_of(folder: Path) -> int:
    """In bytes."""
    with suppress(OSError):
        return sum(path.stat().st_size for path in folder.iterdir())
    return 0


def read_log(path: Path) -> GameLog:
    try:
        text = path.read_text(encoding="utf-8", errors="replace")
        from_text("".join(text.splitlines(keepends=True)[:1]))
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise RefereeError(f"Cannot read {path}: {cause}.") from error
    try:
        log = from_text(text)
    except ValueError as error:
        raise DamagedLog(f"Cannot read {path}: {error}.") from error
    if not any(isinstance(event, Start) for event in log.events):
        raise RefereeError(f"Cannot read {path}: it is empty.")
    return log


def games_folder() -> Path:
    return data_folder() / "games"


def games() -> list[RecordedGame]:
    """Oldest first. A folder that the referee did not make is left out."""
    found = []
    for folder in {path.parent for name in (_NOTE, "video.mp4") for path in games_folder().glob(f"*/{name}")}:
        with suppress(ValueError):
            found.append(RecordedGame.load(folder))
    return sorted(found, key=lambda game: (game.started, game.name))


def find(name: str) -> RecordedGame:
    """`name` is a game's name, or `last`."""
    recorded = games()
    if not recorded:
        raise RefereeError("No game has been recorded yet. Record one with `referee watch --record`.")
    for game in reversed(recorded):
        if name in ("last", game.name):
            return game
    raise RefereeError(f"No recorded game is called {name!r}. `referee games` lists them.")


def create(video_offset_s: float, started: datetime | None = None, game_id: str | None = None) -> RecordedGame:
    started = (started or datetime.now()).astimezone()
    games_folder().mkdir(parents=True, exist_ok=True)
    for attempt in itertools.count(1):
        folder = games_folder() / (started.strftime(_NAMING) + (f"-{attempt}" if attempt > 1 else ""))
        with suppress(FileExistsError):
            folder.mkdir(mode=0o700)
            break
    note = {"started": started.isoformat(), "video_offset_s": video_offset_s, "id": game_id}
    write_document(folder / _NOTE, "game", _VERSION, note)
    return RecordedGame(folder, started, video_offset_s, game_id)


def make_room(cap_bytes: int, spare: Collection[RecordedGame] = ()) -> bool:
    """Drops the oldest games until all fit in `cap_bytes`, and says whether they now do.

    A game whose note cannot be read is neither counted nor dropped.
    """
    sizes = {game: game.size_bytes for game in games() if not game.fault}
    total = sum(sizes.values())
    for game, size in sizes.items():
        if total > cap_bytes and not game.keep and game not in spare and not game.in_use:
            shutil.rmtree(game.folder, ignore_errors=True)
            total -= size
    return total <= cap_bytes
