"""A recording as a stream of frames, decoded ahead on a thread of its own."""

import math
import queue
import threading
from bisect import bisect
from collections.abc import Generator
from contextlib import closing, suppress
from functools import cached_property, lru_cache
from pathlib import Path

from referee.errors import RefereeError
from referee.game.moves import Notice
from referee.game.words import clock
from referee.messages import _
from referee.video.container import check_length, check_size, length_s, open_video, rate_of
from referee.video.decoding import LARGE_PIXELS, Damage, Decoder
from referee.video.frame import Frame
from referee.video.lazy_frame import LazyFrame
from referee.video.picture import Developer

RESIZED = "camera-moved"
"""The code of the one notice that stands for no break in the frames."""
_THINNED_GAP_S = 0.028
"""Keeps every frame of 30 a second, even with jitter, and every other one of 60."""
_FRAMES_AHEAD = 8
_WORKING_SIDE_PX = 1920
_SEEK_S = 0.5
"""Opening the file again costs about as much as decoding this much of it."""


class VideoFile:
    """Iterating gives upright BGR frames from `start_s` to `stop_s`: about 30 a second, unless `every_frame`.

    Bad files raise RefereeError here or at the first frame. Damage further on, or a change of size, is added to
    `notices` just before the frame that follows it, or before the iteration ends.
    """

    def __init__(
        self, path: Path | str, start_s: float = 0.0, stop_s: float = math.inf, every_frame: bool = False
    ) -> None:
        self.path, self.start_s, self.stop_s = Path(path), start_s, stop_s
        self._gap_s = 0.0 if every_frame else _THINNED_GAP_S
        self.notices: list[Notice] = []
        container, stream = open_video(self.path)
        with container:
            self.duration_s, self.fps = length_s(container), rate_of(stream)
            size_px = stream.codec_context.width, stream.codec_context.height
        self._grown_px = _grown_px(self.path, self.path.stat().st_mtime_ns, size_px)
        size_px = self._grown_px or size_px
        self.shrink = max(2, round(max(size_px) / _WORKING_SIDE_PX)) if math.prod(size_px) > LARGE_PIXELS else 1
        """How many times smaller than the video the frames of `reduced` are."""

    def __iter__(self) -> Generator[Frame, None, None]:
        return _converted(self._ahead(1))

    def reduced(self) -> Generator[Frame, None, None]:
        """As iterating, but 4K and above come at about 1080p, which is ample and takes a quarter of the memory."""
        return _converted(self.lazy_frames())

    def lazy_frames(self) -> Generator[LazyFrame, None, None]:
        """As `reduced`. Each is converted ahead of time at the sizes that were asked of the last."""
        return self._ahead(self.shrink)

    def worth_seeking(self, from_s: float, to_s: float) -> bool:
        """Whether beginning afresh at `to_s` decodes less than reading on from `from_s`."""
        return bisect(self._entrances_s, from_s + _SEEK_S) < bisect(self._entrances_s, to_s)

    @cached_property
    def _entrances_s(self) -> list[float]:
        with closing(Decoder(self.path)) as decoder:
            return decoder.entrances_s()

    def _ahead(self, shrink: int) -> Generator[LazyFrame, None, None]:
        ahead: queue.Queue[LazyFrame | Notice | Exception | None] = queue.Queue(1 if self.shrink > 1 else _FRAMES_AHEAD)
        unwanted, sizes = threading.Event(), (True, False)

        def work() -> None:
            try:
                with closing(self._read(shrink, unwanted)) as items:
                    for item in items:
                        if isinstance(item, LazyFrame):
                            item.convert(*sizes)
                        ahead.put(item)
            except Exception as error:
                ahead.put(error)
            else:
                ahead.put(None)

        worker = threading.Thread(target=work, name="decoder", daemon=True)
        worker.start()
        try:
            while (item := ahead.get()) is not None:
                if isinstance(item, Exception):
                    raise item
                if isinstance(item, Notice):
                    self.notices.append(item)
                else:
                    yield item
                    sizes = item.asked
        finally:
            unwanted.set()
            while worker.is_alive():
                with suppress(queue.Empty):
                    ahead.get_nowait()
                worker.join(0.005)

    def _read(self, shrink: int, unwanted: threading.Event) -> Generator[LazyFrame | Notice, None, None]:
        developer, due_s = None, self.start_s
        size_px: tuple[int, int] | None = None
        with closing(Decoder(self.path)) as decoder:
            for item in decoder.shots(self.start_s, every_frame=not self._gap_s):
                if isinstance(item, Damage):
                    if developer if item.to_s is None else item.to_s > self.start_s:
                        yield _notice(item)
                    continue
                if unwanted.is_set() or item.t > self.stop_s:
                    return
                check_length(self.path, item.t)
                check_size(self.path, item.frame.width, item.frame.height)
                if developer is None:
                    stored_px = self._grown_px or decoder.first_px
                    developer = Developer(item.frame, decoder.stream.sample_aspect_ratio, shrink, stored_px)
                if item.t >= due_s:
                    before_px, size_px = size_px, (item.frame.width, item.frame.height)
                    if before_px not in (None, size_px):
                        yield Notice(item.t, item.t, RESIZED, _("The picture changed size."))
                    due_s = item.t + self._gap_s
                    yield LazyFrame(item.t, item.frame, developer)
        if developer is None and not self.start_s:
            raise RefereeError(
                _("{path} holds no frame that can be decoded. Copy it again, or export it as H.264.", path=self.path)
            )


@lru_cache(maxsize=8)
def _grown_px(path: Path, modified_ns: int, first_px: tuple[int, int]) -> tuple[int, int] | None:
    """A recorded call or stream often starts small. Its frames are all given at the size that it grows to."""
    if math.prod(first_px) > LARGE_PIXELS:
        return None
    with closing(Decoder(path)) as decoder:
        settled_px = decoder.settled_px() or first_px
    check_size(path, *settled_px)
    return settled_px if settled_px != first_px and math.prod(settled_px) >= math.prod(first_px) else None


def _converted(lazy_frames: Generator[LazyFrame, None, None]) -> Generator[Frame, None, None]:
    with closing(lazy_frames):
        for lazy in lazy_frames:
            yield lazy.frame


def _notice(damage: Damage) -> Notice:
    if damage.to_s is None:
        message = _(
            "The video is cut short, or damaged, at {time}. Nothing after that was seen.", time=clock(damage.from_s)
        )
        return Notice(damage.from_s, damage.from_s, "cut-short", message)
    message = _(
        "The video is damaged from {start} to {end}. Cards played then were not seen.",
        start=clock(damage.from_s),
        end=clock(damage.to_s),
    )
    return Notice(damage.from_s, damage.to_s, "damaged", message)
