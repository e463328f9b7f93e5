"""Fills in a case, by refereeing its video unless the calls come from a log."""

import math
from collections.abc import Callable, Iterator, Sequence

from referee.errors import RefereeError
from referee.game import seating
from referee.game.events import Event, Start
from referee.game.figures import split_games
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

    def __init__(self, video: VideoFile, reader: Reader, rules: Rules, span: Span, names: Sequence[str] = ()) -> None:
        """`names` are the players', clockwise from the bottom of the picture."""
        self.reader, self._replay = reader, Replay(video, reader, rules)
        self.case = Case(video, rules, self._replay.events, self._replay.moves, span, deck_name=reader.deck.name)
        self.names = names
        self.cutter: ClipCutter | None = None
        """Follows the referee through the video."""

    def calls(self, progress: Callable[[float], None] = lambda done_s: None) -> Iterator[Event]:
        case = self.case

        def reached(negative: Negative) -> None:
            progress(negative.t - case.video.start_s)
            if self.cutter:
                self.cutter.follow(negative.frame)

        if case.from_log:
            yield from case.span.select(case.called, case.moves)
            return
        for event in case.span.select(self._replay.run(reached), case.moves):
            self._seat_the_players()
            yield event
        case.deck_name = self.reader.deck.name
        case.length_s = self._replay.last_s
        if case.span.from_s > case.length_s:
            raise past_the_end(case.video, case.length_s)
        if self.cutter:
            self.cutter.cut_until(math.inf)

    def _seat_the_players(self) -> None:
        """Seats become known as the players lay their first cards."""
        if self.names and (games := split_games(self.case.called)):
            start = games[-1][0]
            if isinstance(start, Start) and len(start.piles) == len(self.names):
                seats = seating.seats(games[-1], len(self.names))
                self.case.names.update((seat, name) for seat, name in zip(seats, self.names, strict=True) if name)


def past_the_end(video: VideoFile, length_s: float) -> RefereeError:
    return RefereeError(f"{video.path} ends at {clock(length_s)}, before the time asked for. Give an earlier one.")
