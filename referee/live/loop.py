"""The frame loop: each picture goes through the frame step, and what that saw goes to the table."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from referee.game.events import Event
from referee.game.moves import Move, Notice
from referee.live.pile_check import PileCheck
from referee.live.readiness import lying_whole
from referee.live.table import LiveTable
from referee.live.voice import Announcement
from referee.messages import _
from referee.pipeline import FrameStep, TableView
from referee.video.feed import LOST, Feed
from referee.video.frame import Frame
from referee.video.registration import size_of
from referee.vision.reader import Reader

Printer = Callable[[Event, dict[str, str]], None]
_ADVICE_S = 3.0
"""Advice is spoken once it has held for this long, so that a camera being moved is not talked over."""
_BARE_TABLE_S = 0.05
"""With no card face up, frames that come sooner than this are neither shown nor recorded."""
_AIMED = _("I can see the cards clearly.")


class Loop:
    def __init__(self, table: LiveTable, reader: Reader, printer: Printer) -> None:
        self._table, self._reader, self._printer = table, reader, printer
        self._step = FrameStep(reader, table.next_game()[0].piles)
        self._advice, self._advice_since, self._advised = "", 0.0, ""
        self._check: PileCheck | None = None
        self._kept_t = -math.inf

    def run(self, feed: Feed, stop: threading.Event) -> None:
        """Until `stop` is set or a file ends. A game in progress then gets its result."""
        table = self._table
        table.health.source = feed.label
        try:
            with closing(feed.items()) as items:
                for item in items:
                    table.health.looked_at = time.monotonic()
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
            table.health.looked_at = None
            self.print()

    def print(self) -> None:
        while self._table.unprinted:
            self._printer(*self._table.unprinted.popleft())

    def _finish(self) -> None:
        self._pass_on(self._step.finish())
        if self._check and self._check.stage == "dealing":
            self._check.stop()
        self._table.health.camera, self._table.health.obstacles = "ended", []
        self.print()

    def _notice(self, notice: Notice) -> None:
        if notice.code == LOST:
            self._table.health.camera = "lost"
        self._pass_on(self._step.feed(notice))

    def _see(self, frame: Frame) -> None:
        table, step = self._table, self._step
        if (check := table.check) and check.stage in ("dealing", "read"):
            return self._see_dealing(check, frame)
        self._check = None
        # Starting afresh would take the last game's piles for a new game, so it waits for a clear table.
        if not (table.playing or table.health.quads) and (piles := table.next_game()[0].piles) != step.piles:
            self._pass_on(step.restart(piles))
        if paused := table.paused:
            step.interrupt()
        moves = [] if paused else step.feed(frame)
        frame, health = step.shown(frame), table.health
        view = step.view if table.playing else _without_fans(step.view, frame)
        if view.quads or frame.t - self._kept_t >= _BARE_TABLE_S:
            self._kept_t = frame.t
            if table.record and not paused:
                table.recorder.add(frame)
            if table.pictures:
                table.pictures.add(frame)
        with table.lock:
            table.t, health.size_px = frame.t, size_of(frame.bgr)
            self._pass_on(moves)
            table.tick(frame.t, step.quiet_until())
            health.count(frame.t)
            health.quads, health.card_px, health.advice = list(view.quads), view.card_px, list(view.advice)
            health.obstacles = step.obstacles(view)
            self._advise(frame.t)
        self.print()
        table.deck = self._reader.deck  # Drawing it anew takes as long as a frame, so no call waits for that.

    def _see_dealing(self, check: PileCheck, frame: Frame) -> None:
        """The tracker looks away meanwhile, or it would take the stacks for a new game."""
        table, health, before = self._table, self._table.health, check.progress
        if check is not self._check:
            self._check = check
            self._pass_on(self._step.restart(self._step.piles))
            self._step.interrupt()
        if check.stage == "dealing" and not table.paused:
            check.see(frame, self._reader)
        if table.pictures:
            table.pictures.add(frame)
        with table.lock:
            health.count(frame.t)
            health.size_px, health.quads = size_of(frame.bgr), [place.quad for place in check.progress.places]
            health.advice, health.obstacles = [], []
            table.tick(frame.t)
            table.follow_check(check, before)

    def _pass_on(self, moves: list[Move]) -> None:
        with self._table.lock:
            for move in moves:
                self._table.feed(move)

    def _advise(self, t: float) -> None:
        """Aiming is done from behind the screen, so the advice is spoken, until the first card is played."""
        table, health = self._table, self._table.health
        aimed = _AIMED if table.readiness.ready and not health.obstacles else ""
        advice = table.readiness.advice or next(iter(health.advice), aimed)
        if not health.quads and (self._advised or not health.advice):
            advice = ""  # Taking away the card that was used for aiming is no fault.
        if advice != self._advice:
            self._advice, self._advice_since = advice, t
        elif advice and advice != self._advised and t - self._advice_since >= _ADVICE_S:
            self._advised = advice
            if not table.paused and not any(game.begun for game in table.games):
                table.announcer.say_at_length(Announcement("", advice))


def _without_fans(view: TableView, frame: Frame) -> TableView:
    """Players who wait to flip hold their cards already, and those say nothing of the table."""
    whole = lying_whole(view.quads, size_of(frame.bgr))
    return view if whole == view.quads else replace(view, quads=whole) if whole else TableView()
