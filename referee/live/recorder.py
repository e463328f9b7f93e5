"""Writes each game's video and log on a thread of its own. Whatever happens to the disk, the game goes on."""

import errno
import os
import queue
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import av

from referee.errors import RefereeError
from referee.game.log import Entry
from referee.live import library
from referee.live.library import RecordedGame
from referee.live.logformat import HEADING, to_line
from referee.messages import _
from referee.video.frame import Frame
from referee.video.mp4_writer import Mp4Writer

_BACKLOG_FRAMES = 30
_SYNC_S = 0.5
_ROOM_S = 20.0
_RESERVE_BYTES = 50_000_000
"""Left free, so that results can still be saved."""


class Recorder:
    """Its methods return at once, and take effect in the order of the calls. Games are known by their ids."""

    def __init__(self, cap_bytes: int, warn: Callable[[str, str], None]) -> None:
        self.dropped = 0
        self.saved: dict[str, RecordedGame] = {}
        self.filming: str | None = None
        self.resting = False
        """Frames are left out meanwhile, and the video stays open."""
        self._awaited: tuple[str, list[Entry]] | None = None
        """A game whose video begins with the next frame, and its log so far."""
        self._cap_bytes, self._warn = cap_bytes, warn
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue()
        self._backlog = threading.Semaphore(_BACKLOG_FRAMES)
        self._mp4: Mp4Writer | None = None
        self._logs: set[str] = set()
        self._synced_at = self._room_at = 0.0
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    def add(self, frame: Frame) -> None:
        if self.resting:
            return
        if self._backlog.acquire(blocking=False):
            self._jobs.put(partial(self._add, frame))
        else:
            self.dropped += 1

    def begin(self, game: str) -> None:
        self._jobs.put(partial(self._begin, game))

    def write(self, game: str, entries: Sequence[Entry]) -> None:
        self._jobs.put(partial(self._write, game, entries))

    def end(self) -> None:
        """Ends the video. Corrections can still be added to the log."""
        self._jobs.put(self._end)

    def discard(self, game: str) -> None:
        self._jobs.put(partial(self._discard, game))

    def forget_lead_in(self) -> None:
        """Drops the last seconds, which are held for the next game's video. A video that is open needs them."""
        self._jobs.put(lambda: None if self.filming else self._forget_lead_in())

    def close(self) -> None:
        self.end()
        self._jobs.put(None)
        self._thread.join()

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except (OSError, av.FFmpegError, RefereeError) as error:
                self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        """The next game tries again."""
        self.filming = self._awaited = None
        self._logs.clear()
        with suppress(OSError, av.FFmpegError):
            self._forget_lead_in()
        cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
        full = getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        why = _("the disk is full") if full else str(getattr(cause, "strerror", None) or cause)
        why = why.rstrip(".") if why.endswith(".") else why
        self._warn("recording-stopped", _("Recording has stopped: {cause}. The game goes on.", cause=why))

    def _add(self, frame: Frame) -> None:
        self._backlog.release()
        height, width = frame.bgr.shape[:2]
        if not self._mp4 or self._mp4.size_px != (width, height):
            self._close_video()
            self._mp4 = Mp4Writer(width, height)
        self._mp4.add(frame)
        if self._awaited:
            game, entries = self._awaited
            self._begin(game)
            self._write(game, entries)
        if self.filming and time.monotonic() - self._synced_at > _SYNC_S:
            self._synced_at = time.monotonic()
            self._mp4.sync()
            self._check_room()

    def _begin(self, game: str) -> None:
        self._end()
        if self._mp4 is None:
            self._awaited = (game, [])
            return
        library.games_folder().mkdir(parents=True, exist_ok=True)
        self._room_at = 0.0
        self._check_room()
        self.saved[game] = saved = library.create(self._mp4.begins_at, game_id=game)
        saved.log_path.write_text(HEADING, encoding="utf-8")
        self._logs.add(game)
        self._mp4.open(saved.video)
        self.filming = game

    def _check_room(self) -> None:
        if time.monotonic() - self._room_at > _ROOM_S:
            self._room_at = time.monotonic()
            if not library.make_room(self._cap_bytes, spare=[self.saved[self.filming]] if self.filming else []):
                raise RefereeError(_("the space allowed for games is full. Keep fewer games, or raise --library-size"))
        if shutil.disk_usage(library.games_folder()).free < _RESERVE_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def _write(self, game: str, entries: Sequence[Entry]) -> None:
        if self._awaited and self._awaited[0] == game:
            self._awaited[1].extend(entries)
        elif game in self._logs and self.saved[game].folder.exists():
            with self.saved[game].log_path.open("a", encoding="utf-8") as log:
                log.writelines(map(to_line, entries))
                log.flush()
                os.fsync(log.fileno())

    def _end(self) -> None:
        self._awaited = None
        self._close_video()

    def _close_video(self) -> None:
        self.filming = None
        if self._mp4:
            self._mp4.sync()
            self._mp4.close()

    def _discard(self, game: str) -> None:
        if self.filming == game:
            self._end()
        self._logs.discard(game)
        if (saved := self.saved.pop(game, None)) and not saved.keep:
            shutil.rmtree(saved.folder, ignore_errors=True)

    def _forget_lead_in(self) -> None:
        mp4, self._mp4, self.filming = self._mp4, None, None
        if mp4:
            mp4.close()
