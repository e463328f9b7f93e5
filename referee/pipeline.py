"""The one way through: frames to moves to events. Live and replay differ only in where the frames come from."""

from collections.abc import Iterable, Iterator

from referee.game.events import Event
from referee.game.judge import Judge
from referee.game.rules import Rules
from referee.tracking.tracker import Tracker
from referee.video.frame import Frame
from referee.vision.reader import Reader


def referee_frames(frames: Iterable[Frame], reader: Reader, rules: Rules) -> Iterator[Event]:
    tracker, judge = Tracker(reader, rules.piles), Judge(rules)
    for frame in frames:
        for move in tracker.feed(frame.t, frame.bgr):
            yield from judge.feed(move)
        yield from judge.tick(tracker.quiet_until(frame.t))
    for move in tracker.finish():
        yield from judge.feed(move)
