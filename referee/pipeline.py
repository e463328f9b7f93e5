"""The one way from frames to moves, for a live table and a recording alike.

frame -> `Detector` -> evidence, which holds no picture -> `Tracker` -> moves -> `Games` -> events
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.detection.detector import Detector
from referee.game.events import Event
from referee.game.following import Games
from referee.game.moves import Move, Notice, Quad
from referee.game.rules import Rules
from referee.messages import _
from referee.tracking import faults
from referee.tracking.records import Evidence
from referee.tracking.tracker import Tracker
from referee.video.file import RESIZED
from referee.video.frame import Frame
from referee.video.lazy_frame import LazyFrame
from referee.vision.reader import Reader

_NO_CARD = _("No face-up card is in sight. Aim the camera at the middle of the table.")


@dataclass(frozen=True)
class TableView:
    """The face-up piles in sight, a card's length (0 with none), and advice on aiming if any is needed."""

    quads: list[Quad] = field(default_factory=list)
    card_px: float = 0.0
    advice: list[str] = field(default_factory=list)


class Obstacle(NamedTuple):
    """A reason why no foul can be called at present. `code` is that of its warning."""

    code: str
    message: str


class FrameStep:
    """Give it each frame and notice in turn. It gives moves whose places are in the picture that is `shown`."""

    def __init__(self, reader: Reader, piles: int | None = None) -> None:
        self.piles, self._reader = piles, reader
        self._detector, self._tracker = Detector(reader, piles), Tracker()

    def feed(self, item: Frame | LazyFrame | Notice) -> list[Move]:
        """A notice among the frames stands for a break in them, unless it only says that their size changed."""
        if not isinstance(item, Notice):
            return self._moves(self._detector.feed(item, self._tracker.undecided))
        if item.code == RESIZED:
            self._detector.camera.resized(item.t)
            return []
        self.interrupt()
        return [item]

    def interrupt(self) -> None:
        """The next frame comes after a gap of which the players know."""
        self._detector.interrupt()

    def finish(self) -> list[Move]:
        """The frames have ended."""
        return self._moves(self._detector.finish(self._tracker.undecided))

    def restart(self, piles: int | None) -> list[Move]:
        """Ends any game, and looks for one with that many piles."""
        moves = self.finish()
        self.piles, self._detector = piles, Detector(self._reader, piles)
        return moves

    def quiet_until(self) -> float:
        """The time for the judge's clock, which waits while the table cannot be seen."""
        return self._tracker.quiet_until()

    def shown(self, frame: Frame) -> Frame:
        """A game keeps its picture size. Between games, that may change."""
        return Frame(frame.t, self._detector.camera.shown(frame.bgr)) if self._detector.playing else frame

    @property
    def view(self) -> TableView:
        quality, quads = self._tracker.quality, self._detector.quads
        if not quads or math.isinf(quality.card_px):
            return TableView(advice=[_NO_CARD])
        return TableView(quads, quality.card_px, [fault.message for fault in faults.AIM if fault.holds(quality)])

    def obstacles(self, view: TableView) -> list[Obstacle]:
        """Every reason why no foul can be called at present, the root cause first."""
        possible = (fault for fault in faults.OBSTACLES if view.quads or fault not in faults.AIM)
        return [Obstacle(fault.code, fault.message) for fault in possible if fault.holds(self._tracker.quality)]

    def _moves(self, seen: list[Evidence]) -> list[Move]:
        return [move for evidence in seen for move in self._tracker.feed(evidence)]


def referee_frames(
    frames: Iterable[Frame | LazyFrame | Notice],
    reader: Reader,
    rules: Rules,
    noted: Callable[[Move], Move] = lambda move: move,
    games: Games | None = None,
) -> Iterator[Event]:
    """Each move goes through `noted` to `games`, which keeps their records."""
    step, judge = FrameStep(reader, rules.piles), games or Games(rules)

    def rule(moves: list[Move]) -> list[Event]:
        return [event for move in moves for event in judge.feed(noted(move))]

    for frame in frames:
        yield from rule(step.feed(frame))
        if not isinstance(frame, Notice):
            yield from judge.tick(step.quiet_until())
    yield from rule(step.finish())
