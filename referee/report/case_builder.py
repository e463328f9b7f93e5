"""Fills in a case, by refereeing its video unless the calls come from a log."""

import math
from collections.abc import Callable, Iterator

from referee.errors import RefereeError
from referee.game.events import Event
from referee.game.rules import Rules
from referee.game.span import Span
from referee.game.words import clock
from referee.replay import Replay
from referee.report.case import Case
from referee.report.clip_cutter import ClipCutter
from referee.video.file import VideoFile
from referee.video.negative import Negative
from referee.vision.reader import Reader


class CaseBuilder:
    """`calls` yields the events of the span as they are made. After that, `case` is complete."""

    def __init__(self, video: VideoFile, reader: Reader, rules: Rules, span: Span) -> None:
        self.reader, self._replay = reader, Replay(video, reader, rules)
        self.case = Case(video, reader.deck, rules, self._replay.events, self._replay.moves, span)
        self.cutter: ClipCutter | None = None
        """Follows the referee through the video."""

    def calls(self, progress: Callable[[float], None] = lambda done_s: None) -> Iterator[Event]:
        case = self.case

        def reached(negative: Negative) -> None:
            progress(negative.t - case.video.start_s)
            if self.cutter:
                self.cutter.follow(negative.frame)

        yield from case.span.select(case.called if case.from_log else self._replay.run(reached), case.moves)
        if case.from_log:
            case.length_s = case.video.duration_s or max((event.decided for event in case.called), default=0.0)
            return
        case.length_s = self._replay.last_s
        if case.span.from_s > case.length_s:
            raise past_the_end(case.video, case.length_s)
        if self.cutter:
            self.cutter.cut_until(math.inf)


def past_the_end(video: VideoFile, length_s: float) -> RefereeError:
    return RefereeError(f"{video.path} ends at {clock(length_s)}, before the time asked for. Give an earlier one.")
