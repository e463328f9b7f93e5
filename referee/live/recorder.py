"""Writes each game's video on a thread of its own. Whatever happens to the disk, the game goes on."""

import errno
import math
import os
import queue
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import av

from referee import books
from referee.causes import cause_of
from referee.errors import RefereeError
from referee.files import data_folder
from referee.library import videos
from referee.library.log_format import Footage
from referee.messages import _
from referee.video.frame import Frame
from referee.video.rolling_mp4 import RollingMp4

_BACKLOG_FRAMES = 30
_SYNC_S = 0.5
_ROOM_S = 20.0
_RESERVE_BYTES = 50_000_000
"""Left free, so that results can still be saved."""


class Recorder:
    """Its methods return at once, and take effect in the order of the calls. Games are known by their ids."""

    def __init__(self, cap_bytes: int, warn: Callable[[str, str], None]) -> None:
        self.dropped = 0
        self.footage: dict[str, Footage] = {}
        self.filming: str | None = None
        self.resting = False
        """Frames are left out meanwhile, and the video stays open."""
        self._awaited: str | None = None
        """A game whose video begins with the next frame."""
        self._cap_bytes, self._warn = cap_bytes, warn
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue()
        self._backlog = threading.Semaphore(_BACKLOG_FRAMES)
        self._mp4: RollingMp4 | None = None
        self._recording: videos.Recording | None = None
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

    def end(self, discard: bool = False) -> None:
        self._jobs.put(partial(self._end, discard))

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
        with suppress(OSError, av.FFmpegError):
            self._forget_lead_in()
        cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
        why = str(cause) if isinstance(cause, RefereeError) else cause_of(cause)
        self._warn("recording-stopped", _("Recording has stopped: {cause}. The game goes on.", cause=why))

    def _add(self, frame: Frame) -> None:
        self._backlog.release()
        height, width = frame.bgr.shape[:2]
        if not self._mp4 or self._mp4.size_px != (width, height):
            self._close_video()
            self._mp4 = RollingMp4(width, height)
        self._mp4.add(frame)
        if self._awaited:
            self._begin(self._awaited)
        if self.filming and time.monotonic() - self._synced_at > _SYNC_S:
            self._synced_at = time.monotonic()
            self._mp4.sync()
            self._check_room()

    def _begin(self, game: str) -> None:
        self._end()
        if self._mp4 is None:
            self._awaited = game
            return
        self._room_at = -math.inf
        self._check_room()
        self._recording = videos.Recording()
        self._mp4.open(self._recording.video)
        self.footage[game], self.filming = self._recording.footage(self._mp4.begins_at), game

    def _check_room(self) -> None:
        if time.monotonic() - self._room_at > _ROOM_S:
            self._room_at = time.monotonic()
            room = videos.make_room(self._cap_bytes, counted=books.counted())
            if room.dropped:
                self._warn("videos-dropped", room.message)
            if not room.fits:
                raise RefereeError(_("the space allowed for videos is full. Delete some under Past games"))
        data_folder().mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(data_folder()).free < _RESERVE_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def _end(self, discard: bool = False) -> None:
        game, recording, self._awaited = self.filming, self._recording, None
        self._close_video()
        if discard and game and recording:
            del self.footage[game]
            recording.discard()

    def _close_video(self) -> None:
        recording, self._recording, self.filming = self._recording, None, None
        try:
            if self._mp4:
                self._mp4.sync()
                self._mp4.close()
        finally:
            if recording:
                recording.close()

    def _forget_lead_in(self) -> None:
        try:
            self._close_video()
        finally:
            self._mp4 = None
