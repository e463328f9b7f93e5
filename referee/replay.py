"""Referees a recording, and keeps what was seen so that it can be looked at again."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

from referee.game.events import Event
from referee.game.judge import Judge
from referee.game.moves import Move, Opening, Placement, Quad
from referee.game.rules import Rules
from referee.tracking.tracker import Tracker
from referee.video.file import VideoFile
from referee.vision.reader import Reader


class Replay:
    """`run` yields the calls that the live referee would have made, as they are made."""

    def __init__(self, video: VideoFile, reader: Reader, rules: Rules) -> None:
        self.video, self.reader, self.rules = video, reader, rules
        self.moves: list[Move] = []
        self.events: list[Event] = []
        self.last_s = video.start_s

    def run(self, progress: Callable[[float], None] = lambda done_s: None) -> Iterator[Event]:
        tracker, judge, told = Tracker(self.reader, self.rules.piles), Judge(self.rules), 0

        def rule(moves: list[Move], t: float | None = None) -> list[Event]:
            moves = [_enlarged(move, self.video.shrink) for move in moves]
            events = [event for move in moves for event in judge.feed(move)] + ([] if t is None else judge.tick(t))
            self.moves += moves
            self.events += events
            return events

        with closing(self.video.reduced()) as frames:
            for frame in frames:
                if damage := self.video.notices[told:]:
                    told += len(damage)
                    tracker.interrupt()
                yield from rule([*damage, *tracker.feed(frame.t, frame.bgr)], tracker.quiet_until(frame.t))
                self.last_s = frame.t
                progress(frame.t - self.video.start_s)
        yield from rule([*self.video.notices[told:], *tracker.finish()])


def scaled(quad: Quad, factor: float) -> Quad:
    return tuple((x * factor, y * factor) for x, y in quad)


def _enlarged(move: Move, factor: int) -> Move:
    """From the pixels of reduced frames to those of the video."""
    if isinstance(move, Placement):
        return replace(move, sighting=replace(move.sighting, quad=scaled(move.sighting.quad, factor)))
    if isinstance(move, Opening):
        return replace(move, piles=tuple(replace(top, quad=scaled(top.quad, factor)) for top in move.piles))
    return move
