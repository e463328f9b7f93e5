"""The way through for anything but a live table, which has corrections to take as well: frames to moves to events."""

from collections.abc import Callable, Iterable, Iterator

from referee.game.events import Event
from referee.game.judge import Judge
from referee.game.moves import Move, Notice
from referee.game.rules import Rules
from referee.tracking.tracker import Tracker
from referee.video.frame import Frame
from referee.video.halves import HalvedFrame
from referee.vision.reader import Reader


def referee_frames(
    frames: Iterable[Frame | Notice], reader: Reader, rules: Rules, noted: Callable[[Move], Move] = lambda move: move
) -> Iterator[Event]:
    """A notice among the frames stands for a break in them. Each move goes through `noted` to the judge."""
    tracker, judge = Tracker(reader, rules.piles), Judge(rules)

    def rule(moves: list[Move]) -> list[Event]:
        return [event for move in moves for event in judge.feed(noted(move))]

    for frame in frames:
        if isinstance(frame, Notice):
            tracker.interrupt()
            yield from rule([frame])
        else:
            half = frame.half if isinstance(frame, HalvedFrame) else None
            yield from rule(tracker.feed(frame.t, frame.bgr, half)) + judge.tick(tracker.quiet_until(frame.t))
    yield from rule(tracker.finish())
