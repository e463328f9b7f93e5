"""Live frames on one clock, with a watchdog that notices a lost or frozen source and opens it again."""

import queue
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Protocol

import numpy as np

from referee.errors import RefereeError
from referee.game.moves import Notice
from referee.messages import _
from referee.video.file import VideoFile
from referee.video.frame import Frame
from referee.video.hotplug import notice_cameras

LOST, BACK = "camera-lost", "camera-back"
SILENCE_S = 2.0
_OPENING_S = 25.0
"""Windows can take 20 s to open a camera (opencv#17687)."""
_RETRY_S = 0.5
_IDLE_S = 0.1
_BACKLOG_FRAMES = 15
"""Frames wait only while the referee is behind. Beyond this many, the oldest are dropped."""
_BEHIND_FRAMES = 6
"""With this many waiting, every other one is dropped, so that a slow computer's calls stay prompt."""

Shots = Generator[tuple[float, np.ndarray], None, None]
"""Pictures, each with the `time.monotonic()` at which it was taken. They end when the source is lost."""


class Source(Protocol):
    label: str
    frozen_s: float
    """For how long the very same picture may repeat before the source counts as frozen."""

    def connect(self) -> Shots:
        """Raises RefereeError, with the cause and what to do, if the source cannot be opened."""


class Feed(Protocol):
    label: str
    dropped: int

    def connect(self) -> None:
        """Call it once, before `items`. Raises RefereeError if the source cannot be opened."""

    def items(self) -> Generator[Frame | Notice | None, None, None]:
        """None says that nothing came for a moment, so the caller is never kept waiting for long."""


class LiveFeed:
    """Never ends. A source that `may_be_late`, such as a phone, is not lost before its first picture."""

    def __init__(self, source: Source, may_be_late: bool = False) -> None:
        self.label, self.dropped = source.label, 0
        self._source, self._may_be_late = source, may_be_late
        self._waiting: queue.Queue[Frame] = queue.Queue(_BACKLOG_FRAMES)
        self._reader: threading.Thread | None = None
        self._began: float | None = None
        self._give_up_at = self._changed_at = 0.0
        self._t = -1.0
        self._sample = b""

    def connect(self) -> None:
        self._start(self._source.connect())  # On the caller's thread, where macOS can ask permission (opencv#16255).

    def items(self) -> Generator[Frame | Notice | None, None, None]:
        lost, frame_at = False, time.monotonic()
        try:
            while True:
                try:
                    frame = self._take()
                except queue.Empty:
                    notice_cameras()
                    alive = self._watch_reader()
                    expected = self._began is not None or not self._may_be_late
                    if expected and not lost and (not alive or time.monotonic() - frame_at > SILENCE_S):
                        lost = True
                        yield self._lost()
                    yield None
                    continue
                frame_at = time.monotonic()
                if lost:
                    lost = False
                    yield Notice(
                        frame.t, frame.t, BACK, _("The camera is back. Cards played meanwhile are not judged.")
                    )
                yield frame
        finally:
            reader, self._reader = self._reader, None
            if reader:
                reader.join(SILENCE_S)

    def _take(self) -> Frame:
        if self._waiting.qsize() > _BEHIND_FRAMES:
            self._drop()
        return self._waiting.get(timeout=_IDLE_S)

    def _drop(self) -> None:
        with suppress(queue.Empty):
            self._waiting.get_nowait()
            self.dropped += 1

    def _lost(self) -> Notice:
        t = 0.0 if self._began is None else time.monotonic() - self._began
        return Notice(
            t, t, LOST, _("No picture from {source}. The game is kept. Trying to reconnect.", source=self.label)
        )

    def _watch_reader(self) -> bool:
        """A read can hang for ever, so a reader that is overdue is left behind and another takes over."""
        alive = bool(self._reader and self._reader.is_alive())
        if time.monotonic() > self._give_up_at:
            self._start(None)
        return alive

    def _start(self, shots: Shots | None) -> None:
        self._give_up_at = time.monotonic() + _OPENING_S
        self._reader = threading.Thread(target=self._read, args=(shots,), name="camera", daemon=True)
        self._reader.start()

    def _read(self, shots: Shots | None) -> None:
        me = threading.current_thread()
        try:
            with suppress(RefereeError), closing(shots or self._source.connect()) as pictures:
                for taken_at, bgr in pictures:
                    if self._reader is not me or self._frozen(taken_at, bgr):
                        return
                    self._give_up_at = time.monotonic() + 2 * SILENCE_S
                    self._offer(taken_at, bgr)
        finally:
            if self._reader is me:
                self._give_up_at = time.monotonic() + _RETRY_S

    def _frozen(self, taken_at: float, bgr: np.ndarray) -> bool:
        """An unplugged camera repeats its last frame (opencv#5221). A working one always adds some noise."""
        sample = bgr[::12, ::12].tobytes()
        if sample != self._sample:
            self._sample, self._changed_at = sample, taken_at
        return taken_at - self._changed_at > self._source.frozen_s

    def _offer(self, taken_at: float, bgr: np.ndarray) -> None:
        self._began = taken_at if self._began is None else self._began
        self._t = round(max(taken_at - self._began, self._t + 0.001), 3)
        if self._waiting.full():
            self._drop()
        self._waiting.put(Frame(self._t, bgr))


class FileFeed:
    """A file at its real pace. It drops nothing, so it gives the calls that a replay gives."""

    dropped = 0

    def __init__(self, path: Path) -> None:
        self.label, self._path = path.name, path

    def connect(self) -> None:
        self._video = VideoFile(self._path)

    def items(self) -> Generator[Frame | Notice | None, None, None]:
        began = None
        with closing(iter(self._video)) as frames:
            for frame in frames:
                began = time.monotonic() - frame.t if began is None else began
                while (early_s := began + frame.t - time.monotonic()) > _IDLE_S:
                    time.sleep(_IDLE_S)
                    yield None
                time.sleep(max(0.0, early_s))
                yield from self._notices()
                yield frame
        yield from self._notices()

    def _notices(self) -> Iterator[Notice]:
        while self._video.notices:
            yield self._video.notices.pop(0)


class SourceClock:
    """Puts a source's own timestamps on `time.monotonic()`: they space frames better than arrival over Wi-Fi does."""

    _DRIFT_S = 1.5

    def __init__(self) -> None:
        self._offset_s: float | None = None

    def taken_at(self, source_t: float) -> float:
        now = time.monotonic()
        if self._offset_s is None or abs(source_t + self._offset_s - now) > self._DRIFT_S:
            self._offset_s = now - source_t
        return source_t + self._offset_s
