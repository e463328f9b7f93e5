"""Uploaded videos in the user's data folder. Each is a folder with a copy of the video, a note, and a log a game.

A video arrives in a scratch folder, and becomes an upload only once it has been refereed.
"""

import shutil
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from referee.errors import RefereeError
from referee.files import data_folder, read_document, write_document
from referee.live import library
from referee.messages import _

LARGEST_BYTES = 8_000_000_000
"""About twenty minutes of a phone's 4K at 60 frames a second."""
KEPT_DAYS = 14
"""How long an upload stays, unless it was corrected or is marked to be kept."""
_VERSION = 1
_NOTE = "upload.json"
_RESERVE_BYTES = 500_000_000
"""Left free for the copy that browsers play, and for a live table's recording."""
_ABANDONED_S = 24 * 3600


@dataclass(frozen=True)
class Upload:
    """`title` is the file's own name. `starts_s` says where in the video each of its games begins."""

    folder: Path
    title: str
    uploaded: datetime
    sha256: str
    deck: str
    starts_s: tuple[float, ...]

    @classmethod
    def load(cls, folder: Path) -> "Upload":
        note = read_document(folder / _NOTE, "upload", _VERSION)
        try:
            uploaded, starts_s = datetime.fromisoformat(note["uploaded"]), tuple(map(float, note["starts_s"]))
            return cls(folder, str(note["title"]), uploaded.astimezone(), note["sha256"], note["deck"], starts_s)
        except (KeyError, TypeError, ValueError) as error:
            raise RefereeError(
                f"{folder / _NOTE} is damaged. Delete its folder, and upload the video again."
            ) from error

    def save(self) -> None:
        note = {"title": self.title, "uploaded": self.uploaded.isoformat(), "sha256": self.sha256, "deck": self.deck}
        write_document(self.folder / _NOTE, "upload", _VERSION, {**note, "starts_s": self.starts_s})

    @property
    def video(self) -> Path:
        return video_in(self.folder)

    def log_path(self, number: int) -> Path:
        return self.folder / f"game-{number}.jsonl"


def video_in(folder: Path) -> Path:
    """FFmpeg goes by a file's content, so the name that the user's device gave it is not needed on this disk."""
    return folder / "video"


def uploads_folder() -> Path:
    return data_folder() / "uploads"


def folder_for(sha256: str) -> Path:
    """The same video always has the same folder, so uploading it again finds its review."""
    return uploads_folder() / f"video-{sha256[:10]}"


def uploads() -> list[Upload]:
    found = []
    for note in uploads_folder().glob(f"video-*/{_NOTE}"):
        with suppress(RefereeError):
            found.append(Upload.load(note.parent))
    return found


def new_scratch() -> Path:
    """A private folder for work in progress. Whoever asks for it removes it."""
    uploads_folder().mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix="scratch-", dir=uploads_folder()))


def check_size(title: str, size_bytes: int) -> None:
    if not size_bytes:
        raise RefereeError(_("{file} is empty. Copy it again from the device that recorded it.", file=title))
    if size_bytes > LARGEST_BYTES:
        raise RefereeError(
            _(
                "{file} is larger than the limit of {limit:g} GB. Trim it to the game, and try again.",
                file=title,
                limit=LARGEST_BYTES / 1e9,
            )
        )
    existing = next(folder for folder in (uploads_folder(), *uploads_folder().parents) if folder.exists())
    if size_bytes + _RESERVE_BYTES > shutil.disk_usage(existing).free:
        raise RefereeError(_("There is no room on the disk for {file}. Delete some past games.", file=title))


def clean_up() -> None:
    """Removes old uploads that nobody kept, and scratch folders that a crash left."""
    for upload in uploads():
        old = datetime.now().astimezone() - upload.uploaded > timedelta(days=KEPT_DAYS)
        if old and not library.is_kept(upload.folder):
            shutil.rmtree(upload.folder, ignore_errors=True)
    for scratch in uploads_folder().glob("scratch-*"):
        with suppress(OSError):
            if time.time() - scratch.stat().st_mtime > _ABANDONED_S:
                shutil.rmtree(scratch)
