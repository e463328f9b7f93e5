"""The folders that hold footage, and how the referee knows that one is its own and whether it is in use.

Whoever is writing in a folder holds its lock, so one that a kill left behind can be told at once, whatever the clock.
"""

import itertools
import re
import shutil
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import filelock

from referee.files import data_folder
from referee.library import games

LOCK = ".lock"
UNCLAIMED = ".unclaimed"
"""Marks a recording of which no game has been made yet."""
_OUR_FOLDERS = re.compile(r"games/\d{4}-\d\d-\d\d-\d{6}(-\d+)?|uploads/video-[0-9a-f]{10}")
_OUR_FILES = re.compile(
    r"(video|preview)(\.mp4)?|(preview|use|game|upload|review-\d+)\.json|(log|game-\d+)\.jsonl|keep"
    r"|\.lock|\.unclaimed|\.draft-[0-9a-f]{8}(\.\w+)?"
)
_SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")


class Held:
    """A new folder, which nothing else touches until `release`. Any thread may release it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = filelock.FileLock(folder / LOCK, thread_local=False)
        self._lock.acquire()

    def release(self) -> None:
        self._lock.release()

    def discard(self) -> None:
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


def new_recording_folder() -> Held:
    name = datetime.now().strftime(games.NAMING)
    with games.locked():
        (data_folder() / "games").mkdir(exist_ok=True, mode=0o700)
        folders = (data_folder() / "games" / (name + f"-{n}" * (n > 1)) for n in itertools.count(1))
        folder = next(folder for folder in folders if not folder.exists())
        folder.mkdir(mode=0o700)
        (folder / UNCLAIMED).touch()
        return Held(folder)


def new_scratch(made_from: Path | None = None) -> Held:
    """For work in progress: an upload as it arrives, or a download that is `made_from` the video in that folder."""
    with games.locked():
        uploads_folder().mkdir(exist_ok=True, mode=0o700)
        return Held(Path(tempfile.mkdtemp(prefix=_prefix(made_from), dir=uploads_folder())))


def scratch_folders(made_from: Path | None = None) -> list[Path]:
    return [folder for folder in uploads_folder().glob("scratch-*") if folder.name.startswith(_prefix(made_from))]


def _prefix(made_from: Path | None) -> str:
    return f"scratch-{made_from.name}+" if made_from else "scratch-"


def video_folders() -> list[Path]:
    """Those with a name that the referee gives."""
    found = (*data_folder().glob("games/*"), *uploads_folder().glob("video-*"))
    return [folder for folder in found if _OUR_FOLDERS.fullmatch(f"{folder.parent.name}/{folder.name}")]


def uploads_folder() -> Path:
    return data_folder() / "uploads"


def in_use(folder: Path) -> bool:
    if not (folder / LOCK).exists():
        return False
    try:
        with filelock.FileLock(folder / LOCK, timeout=0):
            return False
    except OSError:  # A timeout is one.
        return True


def is_ours(folder: Path) -> bool:
    """It has a name that the referee gives, and holds nothing that somebody else put there."""
    with suppress(OSError, ValueError):
        named = _OUR_FOLDERS.fullmatch(folder.relative_to(data_folder()).as_posix()) and not folder.is_symlink()
        return bool(named) and all(map(is_our_file, folder.iterdir()))
    return False


def is_our_file(path: Path) -> bool:
    return (bool(_OUR_FILES.fullmatch(path.name)) or path.name in _SYSTEM_FILES) and not path.is_dir()


def size_of(folder: Path) -> int:
    """In bytes."""
    with suppress(OSError):
        return sum(path.stat().st_size for path in folder.iterdir())
    return 0
