"""Runs a table for as long as the referee is open, while the pages change its camera and its deck."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from referee.errors import RefereeError
from referee.game.moves import Notice
from referee.game.rules import Rules
from referee.live import settings
from referee.live.camera_input import CameraInput, Choice, Stretch
from referee.live.loop import Loop, Printer
from referee.live.table import LiveTable
from referee.messages import _
from referee.video import camera
from referee.video.feed import LOST, Feed, FileFeed, LiveFeed
from referee.video.frame import Frame
from referee.video.hotplug import notice_cameras
from referee.video.phone import Phone
from referee.video.sources import is_camera, open_feed
from referee.vision.deck import Deck
from referee.vision.profile import Profile, saved_profile
from referee.vision.reader import Reader

EXAMPLE_VIDEO = Path(__file__).parents[1] / "data" / "demo.mp4"
EXAMPLE_RULES, EXAMPLE_NAMES = Rules(deal=(10, 10)), ("Ann", "Bo")
_IDLE_S = 0.1
_RECORDINGS = ("file", "example")


class Activity(Protocol):
    """Something that borrows the camera, such as a test of the table. Nothing is refereed meanwhile."""

    def see(self, item: Frame | Notice) -> None: ...


class Checker(Protocol):
    def see(self, frame: Frame) -> None: ...

    def close(self) -> None: ...


def camera_choice(name: str, patient: bool = False) -> Choice:
    return Choice("camera", name, lambda: LiveFeed(camera.Camera(name, patient)))


def phone_choice(phone: Phone) -> Choice:
    return Choice("phone", phone.label, lambda: LiveFeed(phone, may_be_late=True))


def choice_of(source: str | None, remembered_camera: str | None = None) -> Choice:
    """From what the user typed, as `open_feed` takes it."""
    feed = open_feed(source, remembered_camera)
    if source is None or is_camera(source):
        return camera_choice(feed.label, patient=True)
    if isinstance(feed, FileFeed):
        return Choice("file", feed.label, partial(open_feed, source), Path(source))
    return Choice("stream", feed.label, partial(open_feed, source))


class Station:
    """`run` belongs on the main thread, where macOS asks for the camera. Other threads give it orders.

    An order is carried out between two frames, ends any game in progress, and gives a future. `deck` and `profile`
    are those given on the command line.
    """

    def __init__(
        self,
        table: LiveTable,
        printer: Callable[[Deck], Printer],
        note: Callable[[str], None],
        deck: str | None = None,
        profile: Path | None = None,
        checker: Callable[[LiveTable], Checker] | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        self.table, self.stop = table, stop or threading.Event()
        self.choice: Choice | None = None
        """The camera in use, or the one to go back to after the example."""
        self.on_deck: Callable[[Deck], None] = lambda deck: None
        self.on_file_end: Callable[[], None] = lambda: None
        self._printer, self._note, self._checker = printer, note, checker
        self._deck, self._profile = deck, profile
        self._input: CameraInput | None = None
        self._activity: Activity | None = None
        self._loop: Loop | None = None
        self._orders: queue.SimpleQueue[tuple[Callable[[], None], Future[None]]] = queue.SimpleQueue()
        self._example = ExitStack()
        self._t = self._rest_until = 0.0
        self._awake = self._stale = False
        self._choosing = threading.RLock()

    @property
    def problem(self) -> str:
        """Why `choice` could not be opened."""
        return self.table.health.problem

    @property
    def showing_example(self) -> bool:
        return bool((source := self._input) and source.choice.kind == "example")

    def open_reader(self, remember: bool = False) -> Reader:
        """Only the reader of real games is to `remember` what it learns of a deck."""
        return Reader.open(self._deck, self._profile or self._saved_profile(), remember)

    def _saved_profile(self, note: Callable[[str], None] = lambda text: None) -> Path | None:
        """The camera's own. A damaged one must not stop the game."""
        if not (self.choice and (path := saved_profile(self.choice.label))):
            return None
        try:
            Profile.load(path)
        except RefereeError as error:
            note(f"{error} Going on without it.")
            return None
        note(f"Using the lighting profile of {self.choice.label}.")
        return path

    def open(self, choice: Choice, connected: Feed | None = None) -> None:
        """Only for the thread that runs the station. Raises RefereeError, and then there is no picture."""
        self._close()
        self.choice, self._awake = choice, True
        try:
            self._connect(choice, connected)
        except RefereeError as error:
            self.table.health.problem, self._awake = str(error), False
            raise
        self.table.health.problem = ""
        if not self._profile:
            self._saved_profile(self._note)

    def use(self, choice: Choice, connected: Feed | None = None) -> Future[None]:
        with self._choosing:
            if not self.choice or self.choice.label != choice.label:
                self.table.health.problem = ""
            self.choice, self._awake = choice, True
            return self._order(partial(self.open, choice, connected))

    def change_to(self, choice: Choice) -> None:
        """Waits until it is in use. Raises RefereeError if it cannot be opened, and the camera and the game go on."""
        if choice.kind != "camera" or self.game_under_way:
            self.wait_for(self.use(choice, choice.connect()))
            return
        # One USB port may not carry two webcams, so with no game at stake the old one is closed first.
        working = None if self.problem else self.choice
        try:
            self.wait_for(self.use(choice))
        except RefereeError:
            if working and not working.file:
                self.use(working)
            raise

    def wait_for(self, order: Future[None]) -> None:
        """Raises what the order raised. An order is never carried out once the station has stopped."""
        while not (wait([order], _IDLE_S).done or self.stop.is_set()):
            pass
        if order.done():
            order.result()

    def wake(self) -> None:
        """Opens the last camera, or the first there is, if none is open. One that failed is tried again."""
        with self._choosing:
            if self._awake or self.showing_example:
                return
            try:
                if self.choice and self.choice.kind != "camera":
                    self.use(self.choice)
                elif camera.cameras():
                    wanted = self.choice.label if self.choice else settings.recall().camera
                    self.use(camera_choice(camera.choose(None, wanted).name))
                else:
                    self.choice, self.table.health.problem = None, ""
            except RefereeError as error:
                self.table.health.problem = str(error)

    def switch_off(self) -> Future[None]:
        self.choice, self.table.health.problem, self._awake = None, "", False
        return self._order(self._close)

    def play_example(self) -> Future[None]:
        return self._order(self._open_example)

    def stop_example(self) -> Future[None]:
        return self._order(lambda: self._close() if self.showing_example else None)

    def lend(self, activity: Activity) -> Future[None]:
        return self._order(partial(setattr, self, "_activity", activity))

    def take_back(self, activity: Activity) -> Future[None]:
        """Does nothing if another has borrowed the camera since."""
        return self._order(lambda: setattr(self, "_activity", None) if self._activity is activity else None)

    def rest(self, seconds: float) -> None:
        """Starts no game for that long, so that cards laid out to set it up count for nothing."""
        self._rest_until = time.monotonic() + seconds

    def is_lent_to(self, activity: Activity) -> bool:
        return self._activity is activity

    def reload(self, *, deck: bool = False, profile: bool = False) -> None:
        """Takes up a deck or a profile that was just saved, in place of one from the command line, between games."""
        self._deck, self._profile = None if deck else self._deck, None if profile else self._profile
        self._stale = True

    @property
    def game_under_way(self) -> bool:
        game = self.table.game
        return bool(game and game.playing and game.begun and not self.showing_example)

    def run(self, until_file_ends: bool = False) -> None:
        """Until `stop` is set."""
        try:
            while not self.stop.is_set():
                self._carry_out_orders()
                if self._input and not self._input.ended:
                    (self._stand_by if self._activity or self._resting else self._referee)(self._input)
                elif until_file_ends:
                    return
                else:
                    notice_cameras()
                    self.print()
                    self.stop.wait(_IDLE_S)
        finally:
            if self._input:
                self._input.close()
            self._example.close()

    def print(self) -> None:
        if self._loop:
            self._loop.print()

    def _order(self, work: Callable[[], None]) -> Future[None]:
        done: Future[None] = Future()
        self._orders.put((work, done))
        return done

    def _carry_out_orders(self) -> None:
        with suppress(queue.Empty):
            while True:
                work, done = self._orders.get_nowait()
                waited_for = done.set_running_or_notify_cancel()
                try:
                    work()
                except RefereeError as error:
                    if waited_for:
                        done.set_exception(error)
                else:
                    if waited_for:
                        done.set_result(None)

    def _connect(self, choice: Choice, connected: Feed | None = None) -> None:
        health = self.table.health
        health.source = choice.label
        try:
            start_s = 0.0 if choice.file else self._t  # A video's record has the video's own times.
            self._input = CameraInput(choice, connected or choice.connect(), start_s)
            self.table.t = self.table.clear_at = start_s
            self.table.watch_file(choice.file)
        except RefereeError:
            health.source = ""
            raise

    def _open_example(self) -> None:
        self._close()
        self._awake, self.table.health.problem = False, ""
        self._example.enter_context(self.table.example(EXAMPLE_RULES, EXAMPLE_NAMES))
        self._connect(Choice("example", _("the example"), partial(FileFeed, EXAMPLE_VIDEO)))

    def _close(self) -> None:
        if self._input:
            self._input.close()
            self._t, self._input = self._input.t + 1, None
        self.print()
        self._example.close()
        self._look_away()
        self.table.health.source = ""
        if self.table.pictures:
            self.table.pictures.latest = None

    def _look_away(self) -> None:
        with self.table.lock:
            health = self.table.health
            health.camera, health.quads, health.advice = "waiting", [], []

    @property
    def _resting(self) -> bool:
        live = self._input and self._input.choice.kind not in _RECORDINGS
        return bool(live and time.monotonic() < self._rest_until and not self.game_under_way)

    def _stand_by(self, source: CameraInput) -> None:
        self._look_away()
        pictures = self.table.pictures
        for item in source.items:
            if pictures and isinstance(item, Frame):
                pictures.add(item)
            elif pictures and isinstance(item, Notice) and item.code == LOST:
                pictures.latest = None
            if item and self._activity:
                self._activity.see(item)
            if self.stop.is_set() or not self._orders.empty() or not (self._activity or self._resting):
                return

    def _referee(self, source: CameraInput) -> None:
        def over() -> bool:
            outdated = self._stale and not (self.game_under_way or source.choice.kind in _RECORDINGS)
            return outdated or self._resting or not self._orders.empty()

        def after(frame: Frame) -> None:
            self.on_deck(reader.deck)  # The reader may learn a colour or a shape during a game.
            if checker:
                checker.see(frame)

        self._stale = False
        reader = Reader.built_in() if self.showing_example else self.open_reader(remember=True)
        self.on_deck(reader.deck)
        printer: Printer = (lambda event, names: None) if self.showing_example else self._printer(reader.deck)
        self._loop = Loop(self.table, reader, printer)
        with ExitStack() as stack:
            checker = self._checker and stack.enter_context(closing(self._checker(self.table)))
            self._loop.run(Stretch(source, over, after), self.stop)
        if not source.ended:
            self._look_away()
        elif source.choice.file and not self.stop.is_set():
            self.on_file_end()
