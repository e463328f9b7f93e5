"""The videos of past games: making a place for one, keeping it, and dropping it to make room.

Only footage is ever dropped. The calls and the result stay, and the game still opens.
"""

import math
import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.files import data_folder, read_document, write_document
from referee.library import clock, folders, games, shelf
from referee.library.log_format import Footage
from referee.library.shelf import Shelved
from referee.messages import _, ngettext

UPLOAD_DAYS, LATELY_DAYS = 14, 7
"""How long an upload stays after it was last opened, and how long any video is safe after that."""
_USE = "use.json"


@dataclass(frozen=True)
class Use:
    """By the library's clock. A folder from an earlier release has no such note until the first sweep."""

    made_s: float = -1.0
    opened_s: float | None = None


class Room(NamedTuple):
    fits: bool
    dropped: int = 0

    @property
    def message(self) -> str:
        """Empty if no video went."""
        if not self.dropped:
            return ""
        return ngettext(
            "The oldest video was deleted to make room. Its calls and result are kept.",
            "The {n} oldest videos were deleted to make room. Their calls and results are kept.",
            self.dropped,
        )


class Recording:
    """A place for a table's video. Until it is closed, nothing drops or deletes it.

    One that never becomes a game's is swept up at the next start.
    """

    def __init__(self) -> None:
        self._held = folders.new_recording_folder()
        self.name, self.video = self._held.folder.name, self._held.folder / "video.mp4"
        note_use(self._held.folder)

    def footage(self, offset_s: float) -> Footage:
        """The line for the game's log. From now on the video is a game's."""
        (self._held.folder / folders.UNCLAIMED).unlink(missing_ok=True)
        return Footage(self.video.relative_to(data_folder()).as_posix(), offset_s)

    def close(self) -> None:
        self._held.release()

    def discard(self) -> None:
        self._held.discard()


def use_of(folder: Path) -> Use:
    with suppress(RefereeError, msgspec.ValidationError):
        return msgspec.convert(read_document(folder / _USE, "video-use", 1), Use)
    return Use()


def note_use(folder: Path, opened: bool = False) -> None:
    with games.locked():
        use, now_s = use_of(folder), clock.now()
        use = replace(use, made_s=now_s if use.made_s < 0 else use.made_s, opened_s=now_s if opened else use.opened_s)
        write_document(folder / _USE, "video-use", 1, asdict(use))


def note_opened(game: Shelved) -> None:
    """A game still opens where nothing can be written."""
    with suppress(RefereeError):
        if game.video:
            note_use(game.video.parent, opened=True)


def is_kept(game_id: str) -> bool:
    """Somebody has asked for its video to stay."""
    return bool((game := shelf.find(game_id)) and is_marked(game.folder))


def set_kept(game_id: str, keep: bool) -> None:
    if not ((game := shelf.find(game_id)) and (video := game.video)):
        raise RefereeError(_("That game was not recorded."))
    try:
        if keep:
            video.with_name("keep").touch()
        else:
            video.with_name("keep").unlink(missing_ok=True)
    except OSError as error:
        raise RefereeError(_("The game could not be saved: {cause}.", cause=cause_of(error))) from error


def is_marked(folder: Path | None) -> bool:
    return folder is not None and (folder / "keep").exists()


def by_folder() -> dict[Path, list[Shelved]]:
    """Each video's folder, with the games in it."""
    found: dict[Path, list[Shelved]] = {}
    for game in shelf.shelf():
        if game.video:
            found.setdefault(game.video.parent, []).append(game)
    return found


def make_room(cap_bytes: int, spare: Collection[str] = (), counted: Collection[str] = ()) -> Room:
    """Drops the oldest recordings until all fit in `cap_bytes`.

    `spare` are the ids of games whose videos must stay, and `counted` of those that count in the club.
    """
    sizes = {folder: folders.size_of(folder) for folder in data_folder().glob("games/*") if folders.is_ours(folder)}
    total, dropped = sum(sizes.values()), 0
    if total <= cap_bytes:
        return Room(True)
    with games.locked():
        now_s, videos = clock.now(), by_folder()
        for folder in sorted(sizes.keys() & videos.keys(), key=lambda folder: (use_of(folder).made_s, folder.name)):
            recent = now_s - use_of(folder).made_s < LATELY_DAYS * clock.DAY_S
            if total > cap_bytes and _may_go(folder, videos[folder], {*spare, *counted} if recent else spare, now_s):
                with suppress(OSError):
                    remove_footage(folder)
                    total, dropped = total - sizes[folder], dropped + 1
    return Room(total <= cap_bytes, dropped)


def drop_old_uploads(spare: Collection[str]) -> int:
    """Gives how many went."""
    dropped = 0
    with games.locked():
        now_s = clock.now()
        for folder, held in by_folder().items():
            use = use_of(folder)
            if use.made_s < 0 and folders.is_ours(folder):
                note_use(folder)
            elif held[0].uploaded and now_s - max(use.made_s, use.opened_s or 0.0) > UPLOAD_DAYS * clock.DAY_S:
                with suppress(OSError):
                    if _may_go(folder, held, spare, now_s):
                        remove_footage(folder)
                        dropped += 1
    return dropped


def _may_go(folder: Path, held: list[Shelved], spare: Collection[str], now_s: float) -> bool:
    opened_s = use_of(folder).opened_s
    lately = now_s - (-math.inf if opened_s is None else opened_s) < LATELY_DAYS * clock.DAY_S
    # Where the log is lost, nobody knows whether the game was corrected, and its calls may be in the folder.
    wanted = any(game.corrected or game.id in spare or not games.exists(game.id) for game in held)
    wanted |= lately or is_marked(folder)
    return not wanted and folders.is_ours(folder) and not folders.in_use(folder)


def delete(game: Shelved, counted: Collection[str]) -> None:
    """With its video, every other game in that, and all that was made from it. A log that the club counts stays."""
    with games.locked():
        folder, together = game.folder, [game]
        if folder and folder.is_dir():
            if folders.in_use(folder):
                raise RefereeError(_("That game is still being recorded. Try again in a few seconds."))
            together = [other for other in shelf.shelf() if other.folder == folder]
        try:
            if folder and folder.is_dir():
                remove_footage(folder)
            for other in (other for other in together if other.id not in counted):
                for path in games.records_folder().glob(f"{other.id}.*"):
                    path.unlink()
        except OSError as error:
            raise RefereeError(_("It could not be deleted: {cause}.", cause=cause_of(error))) from error


def sweep() -> None:
    """Removes the footage that a referee left half made when it was killed."""
    with games.locked():
        unclaimed = [folder for folder in folders.video_folders() if (folder / folders.UNCLAIMED).exists()]
        for folder in (*filter(folders.is_ours, unclaimed), *folders.scratch_folders()):
            if not folders.in_use(folder):
                shutil.rmtree(folder, ignore_errors=True)


def remove_footage(folder: Path) -> None:
    """The video goes first, so that nothing else is lost if another program has it open.

    A file that the referee did not write stays, and so does the folder with it.
    """
    for path in sorted(
        filter(folders.is_our_file, folder.iterdir()), key=lambda path: not path.name.startswith("video")
    ):
        path.unlink(missing_ok=True)
    for scratch in folders.scratch_folders(folder):
        shutil.rmtree(scratch, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()
