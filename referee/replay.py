"""Referees a recording, and keeps what was seen so that it can be looked at again."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from referee.game.events import Event
from referee.game.log import GameLog
from referee.game.moves import Move, Notice, enlarged
from referee.game.rules import Rules
from referee.pipeline import referee_frames
from referee.video.file import VideoFile
from referee.video.negative import Negative
from referee.vision.reader import Reader


class Replay:
    """`run` yields the calls that the live referee would have made, as they are made."""

    def __init__(self, video: VideoFile, reader: Reader, rules: Rules) -> None:
        self.video, self.reader, self.rules = video, reader, rules
        self.log = GameLog(rules)
        self.moves: list[Move] = []
        self.events: list[Event] = []
        self.last_s = video.start_s

    def run(self, reached: Callable[[Negative], None] = lambda frame: None) -> Iterator[Event]:
        """`reached` is given each frame after the calls that it led to."""
        with closing(self._frames(reached)) as frames:
            for event in referee_frames(frames, self.reader, self.rules, self._note, self.log):
                self.events.append(event)
                yield event

    def _frames(self, reached: Callable[[Negative], None]) -> Generator[Negative | Notice, None, None]:
        told = 0
        with closing(self.video.negatives()) as frames:
            for frame in frames:
                yield from (damage := self.video.notices[told:])
                told += len(damage)
                yield frame
                self.last_s = frame.t
                reached(frame)
        yield from self.video.notices[told:]

    def _note(self, move: Move) -> Move:
        self.moves.append(enlarged(move, self.video.shrink))
        return self.moves[-1]
