"""The way through for anything but a live table, which has corrections to take as well: frames to moves to events."""

from collections.abc import Callable, Iterable, Iterator

from referee.game.events import Event
from referee.game.judge import Judge
from referee.game.moves import Move, Notice
from referee.game.rules import Rules
from referee.tracking.tracker import Tracker
from referee.video.frame import Frame
from referee.video.negative import Negative
from referee.vision.reader import Reader


def referee_frames(
    frames: Iterable[Frame | Negative | Notice],
    reader: Reader,
    rules: Rules,
    noted: Callable[[Move], Move] = lambda move: move,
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
            yield from rule(_feed(tracker, frame)) + judge.tick(tracker.quiet_until(frame.t))
    yield from rule(tracker.finish())


def _feed(tracker: Tracker, frame: Frame | Negative) -> list[Move]:
    if isinstance(frame, Frame):
        return tracker.feed(*frame)
    return tracker.feed_fitted(frame.t, frame.half if tracker.halved else frame.frame.bgr)
