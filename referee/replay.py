"""Referees a recording, and keeps a record of each game in it."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from referee.detection.dealing_watch import DealingWatch
from referee.game.dealing import Dealing
from referee.game.events import Event
from referee.game.following import Games
from referee.game.moves import Move, Notice, enlarged
from referee.game.rules import Rules
from referee.pipeline import referee_frames
from referee.video.file import VideoFile
from referee.video.lazy_frame import LazyFrame
from referee.vision.reader import Reader


class Replay:
    """`run` yields the calls that the live referee would have made, as they are made."""

    def __init__(self, video: VideoFile, reader: Reader, rules: Rules, names: tuple[str, ...] = ()) -> None:
        self.video, self.reader, self.rules = video, reader, rules
        self.games = Games(rules, names)
        self.latest_moves: list[Move] = []
        """Those that the last frame brought."""
        self.last_s = video.start_s

    def run(self, reached: Callable[[LazyFrame], None] = lambda frame: None) -> Iterator[Event]:
        """`reached` is given each frame after the calls that it led to."""
        with closing(self._frames(reached)) as frames:
            yield from referee_frames(frames, self.reader, self.rules, self._note, self.games)

    def _frames(self, reached: Callable[[LazyFrame], None]) -> Generator[LazyFrame | Notice, None, None]:
        told = 0
        with closing(self.video.lazy_frames()) as frames:
            for frame in frames:
                yield from (damage := self.video.notices[told:])
                told += len(damage)
                self.latest_moves = []
                yield frame
                self.last_s = frame.t
                reached(frame)
        yield from self.video.notices[told:]

    def _note(self, move: Move) -> Move:
        self.latest_moves.append(enlarged(move, self.video.shrink))
        return self.latest_moves[-1]


def dealing_in(video: VideoFile, reader: Reader, progress: Callable[[float], None]) -> Dealing:
    """Reads a video in which the piles are dealt out again. `progress` is given each frame's time."""
    watch = DealingWatch(reader)
    with closing(video.reduced()) as frames:
        for t, bgr in frames:
            watch.feed(t, bgr)
            progress(t)
    return watch.read()
