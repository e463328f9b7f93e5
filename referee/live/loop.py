"""The frame loop: each picture goes to the tracker, and what it saw goes to the table."""

import threading
from collections.abc import Callable
from contextlib import closing

import cv2
import numpy as np

from referee.game.events import Event
from referee.game.moves import Move, Notice
from referee.live.table import LiveTable
from referee.live.voice import Announcement
from referee.tracking.tracker import Tracker
from referee.video.feed import LOST, Feed
from referee.video.frame import Frame
from referee.vision.reader import Reader

Printer = Callable[[Event, dict[str, str]], None]
_ADVICE_S = 3.0
"""Advice is spoken once it has held for this long, so that a camera being moved is not talked over."""
_AIMED = "I can see the cards clearly."


class Loop:
    def __init__(self, table: LiveTable, reader: Reader, printer: Printer) -> None:
        self._table, self._reader, self._printer = table, reader, printer
        self._piles = table.next_game()[0].piles
        self._tracker = Tracker(reader, self._piles)
        self._size_px: tuple[int, int] | None = None
        self._looked_away = False
        self._advice, self._advice_since, self._advised = "", 0.0, ""

    def run(self, feed: Feed, stop: threading.Event) -> None:
        """Until `stop` is set or a file ends. A game in progress then gets its result."""
        table = self._table
        table.health.source = feed.label
        try:
            with closing(feed.items()) as items:
                for item in items:
                    if isinstance(item, Frame):
                        table.health.dropped = feed.dropped + table.recorder.dropped
                        self._see(item)
                    elif item:
                        self._notice(item)
                    self.print()
                    if stop.is_set():
                        break
                self._finish()
        finally:
            self.print()

    def print(self) -> None:
        while self._table.unprinted:
            self._printer(*self._table.unprinted.popleft())

    def _finish(self) -> None:
        self._pass_on(self._tracker.finish())
        self._table.health.camera = "ended"
        self.print()

    def _notice(self, notice: Notice) -> None:
        if notice.code == LOST:
            self._table.health.camera, self._looked_away = "lost", True
        self._pass_on([notice])

    def _see(self, frame: Frame) -> None:
        table = self._table
        frame = self._fitted(frame)
        moves: list[Move] = []
        if table.paused:
            self._looked_away = True
        else:
            if self._looked_away:
                self._looked_away = False
                self._tracker.interrupt()
            moves = self._tracker.feed(frame.t, frame.bgr)
            if table.record:
                table.recorder.add(frame)
        if table.pictures:
            table.pictures.add(frame)
        view, health = self._tracker.view, table.health
        with table.lock:
            table.t = frame.t
            self._pass_on(moves)
            table.tick(frame.t, self._tracker.quiet_until(frame.t))
            health.count(frame.t)
            health.quads, health.card_px, health.advice = list(view.quads), view.card_px, list(view.advice)
            self._advise(frame.t)

    def _pass_on(self, moves: list[Move]) -> None:
        with self._table.lock:
            for move in moves:
                self._table.feed(move)

    def _fitted(self, frame: Frame) -> Frame:
        """A game keeps its tracker and its picture size. Between games, either may change."""
        table, (height, width) = self._table, frame.bgr.shape[:2]
        if not table.playing:
            piles = table.next_game()[0].piles
            # A new tracker would take the last game's piles for a new game, so it waits for a clear table.
            if self._size_px not in (None, (width, height)) or (piles != self._piles and not table.health.quads):
                self._pass_on(self._tracker.finish())
                self._piles, self._tracker = piles, Tracker(self._reader, piles)
            self._size_px = table.health.size_px = (width, height)
        if self._size_px is None or self._size_px == (width, height):
            return frame
        return Frame(frame.t, _letterbox(frame.bgr, self._size_px))

    def _advise(self, t: float) -> None:
        """Aiming is done from behind the screen, so the advice is spoken, until the first card is played."""
        table, health = self._table, self._table.health
        advice = health.advice[0] if health.advice else _AIMED
        if not health.quads and (self._advised or not health.advice):
            advice = ""  # Taking away the card that was used for aiming is no fault.
        if advice != self._advice:
            self._advice, self._advice_since = advice, t
        elif advice and advice != self._advised and t - self._advice_since >= _ADVICE_S:
            self._advised = advice
            if not table.paused and not any(game.begun for game in table.games):
                table.announce(Announcement("", advice))


def _letterbox(bgr: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    scale = min(size_px[0] / bgr.shape[1], size_px[1] / bgr.shape[0])
    width, height = max(1, int(bgr.shape[1] * scale)), max(1, int(bgr.shape[0] * scale))
    left, top = (size_px[0] - width) // 2, (size_px[1] - height) // 2
    boxed = np.zeros((size_px[1], size_px[0], 3), np.uint8)
    boxed[top : top + height, left : left + width] = cv2.resize(bgr, (width, height))
    return boxed
