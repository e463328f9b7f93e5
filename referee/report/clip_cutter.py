"""Cuts a report's pictures and clips from the recording, mostly while the referee is still going through it."""

import math
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from referee.game.moves import Move, Opening, Placement, scaled
from referee.report.case import Case
from referee.report.exhibits import Crop, Exhibit, Stock
from referee.report.outline import Outline
from referee.video.file import VideoFile
from referee.video.frame import Frame

_PLAN_S = 1.5
_RECENT_BYTES = 40e6
_BEHIND_S = 5.0
"""A clip begins up to two seconds before its card, and a call may wait as long again."""


class _Pass:
    """One pass over the video. Only the exhibits of the moment are open, so memory does not grow with its length."""

    def __init__(self, video: VideoFile | None, unwanted: threading.Event) -> None:
        self._video, self._unwanted, self.t = video, unwanted, -math.inf
        self._frames: Generator[Frame, None, None] | None = None
        self._waiting: list[Exhibit] = []
        self._open: list[Exhibit] = []

    def advance(self, exhibits: Iterable[Exhibit], to_s: float) -> None:
        """Fills those as far as `to_s`, with any already open. One whose beginning has been passed is left undone."""
        coming = {exhibit for exhibit in exhibits if exhibit.from_s > self.t and not exhibit.done}
        self._waiting = sorted(coming, key=lambda exhibit: exhibit.from_s, reverse=True)
        while self.t < to_s and (self._open or (self._waiting and self._waiting[-1].from_s < to_s)):
            assert self._video
            if self._frames is None or (not self._open and self._video.worth_seeking(self.t, self._waiting[-1].from_s)):
                self.close()
                self._frames = VideoFile(self._video.path, self._waiting[-1].from_s, every_frame=True).reduced()
            frame = None if self._unwanted.is_set() else next(self._frames, None)
            self.t = frame.t if frame else math.inf
            while self._waiting and self._waiting[-1].from_s <= self.t:
                self._open.append(self._waiting.pop())
            for exhibit in list(self._open):
                if frame and frame.t <= exhibit.to_s:
                    exhibit.take(frame)
                else:
                    exhibit.finish()
                    exhibit.done = True
                    self._open.remove(exhibit)

    def close(self) -> None:
        for exhibit in self._open:
            exhibit.finish()
        if self._frames:
            self._frames.close()


def _give_way() -> None:
    """Leaves the referee a core to itself, where a thread can. Threads that this one starts do likewise."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), os.getpriority(os.PRIO_PROCESS, 0) + 8)


class ClipCutter:
    """Call `follow` while the video is refereed, if it is, then `finish`. Close it afterwards."""

    def __init__(self, video: VideoFile | None) -> None:
        self._video, self._stock, self._planned_s = video, Stock(), -math.inf
        self._recent: deque[Frame] = deque()
        self._worker, self._unwanted = ThreadPoolExecutor(1, "clips", _give_way), threading.Event()
        self._pass = _Pass(video, self._unwanted)
        self._jobs: list[Future[None]] = []

    def follow(self, frame: Frame, moves: Iterable[Move], so_far: Callable[[], Case]) -> None:
        """The referee has made its calls up to this frame, which brought these `moves`."""
        self._recent.append(frame)
        if len(self._recent) * frame.bgr.nbytes > _RECENT_BYTES:
            self._recent.popleft()
        for move in moves:
            self._crop(move)
        if frame.t - self._planned_s >= _PLAN_S:
            self._planned_s = frame.t
            exhibits = Outline(so_far(), self._stock).exhibits
            self._jobs.append(self._worker.submit(self._pass.advance, exhibits, frame.t - _BEHIND_S))

    def _crop(self, move: Move) -> None:
        """Most cards are called just after they are seen, so only the clips need the video to be decoded again."""
        assert self._video
        sightings = move.piles if isinstance(move, Opening) else [move.sighting] if isinstance(move, Placement) else []
        for seen in sightings:
            if seen.quad and (frame := next((frame for frame in self._recent if frame.t == seen.seen_at), None)):
                crop = self._stock.order(Crop, seen.seen_at, scaled(seen.quad, 1 / self._video.shrink))
                crop.take(frame)
                crop.finish()
                crop.done = True

    def finish(self, case: Case, progress: Callable[[float], None]) -> Outline:
        outline = Outline(case, self._stock)
        for job in self._jobs:
            job.result()
        # What was called too late for the first pass, or changed by hindsight, takes a second.
        for _ in range(2):
            left = [exhibit for exhibit in outline.exhibits if not exhibit.done]
            for to_s in sorted(exhibit.to_s for exhibit in left)[:: 1 + len(left) // 50]:
                self._pass.advance(left, to_s)
                progress(sum(exhibit.done for exhibit in outline.exhibits) / len(outline.exhibits))
            self._pass.advance(left, math.inf)
            self._pass.close()
            self._pass = _Pass(self._video, self._unwanted)
        return outline

    def close(self) -> None:
        self._unwanted.set()
        self._worker.shutdown(cancel_futures=True)
        self._pass.close()
