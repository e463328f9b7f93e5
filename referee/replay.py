"""Referees a recording, and keeps what was seen so that it can be looked at again."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace

from referee.game.events import Event
from referee.game.moves import Move, Notice, Opening, Placement, Quad
from referee.game.rules import Rules
from referee.pipeline import referee_frames
from referee.video.file import VideoFile
from referee.video.frame import Frame
from referee.vision.reader import Reader


class Replay:
    """`run` yields the calls that the live referee would have made, as they are made."""

    def __init__(self, video: VideoFile, reader: Reader, rules: Rules) -> None:
        self.video, self.reader, self.rules = video, reader, rules
        self.moves: list[Move] = []
        self.events: list[Event] = []
        self.last_s = video.start_s

    def run(self, reached: Callable[[Frame], None] = lambda frame: None) -> Iterator[Event]:
        """`reached` is given each frame after the calls that it led to."""
        with closing(self._frames(reached)) as frames:
            for event in referee_frames(frames, self.reader, self.rules, self._note):
                self.events.append(event)
                yield event

    def _frames(self, reached: Callable[[Frame], None]) -> Generator[Frame | Notice, None, None]:
        told = 0
        with closing(self.video.reduced()) as frames:
            for frame in frames:
                yield from (damage := self.video.notices[told:])
                told += len(damage)
                yield frame
                self.last_s = frame.t
                reached(frame)
        yield from self.video.notices[told:]

    def _note(self, move: Move) -> Move:
        self.moves.append(_enlarged(move, self.video.shrink))
        return self.moves[-1]


def scaled(quad: Quad, factor: float) -> Quad:
    return tuple((x * factor, y * factor) for x, y in quad)


def _enlarged(move: Move, factor: int) -> Move:
    """From the pixels of reduced frames to those of the video."""
    if isinstance(move, Placement):
        return replace(move, sighting=replace(move.sighting, quad=scaled(move.sighting.quad, factor)))
    if isinstance(move, Opening):
        return replace(move, piles=tuple(replace(top, quad=scaled(top.quad, factor)) for top in move.piles))
    return move
