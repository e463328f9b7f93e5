"""From a command line to a case: finds the recording, and referees it or opens its log."""

import argparse
import math
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from referee.cli.options import reader_from, rules_from
from referee.errors import RefereeError
from referee.game.events import Event
from referee.game.log import GameLog
from referee.game.rules import Rules
from referee.game.span import Span
from referee.game.words import clock
from referee.live import library
from referee.replay import Replay
from referee.report import recorded
from referee.report.case import Case
from referee.report.studio import Studio
from referee.video.file import VideoFile
from referee.video.negative import Negative
from referee.vision.deck import find_deck
from referee.vision.reader import Reader


class Hearing:
    """`calls` yields the events of the span as they are made. After that, `case` is complete."""

    def __init__(self, video: VideoFile, reader: Reader, rules: Rules, span: Span) -> None:
        self.reader, self._replay = reader, Replay(video, reader, rules)
        self.case = Case(video, reader.deck, rules, self._replay.events, self._replay.moves, span)
        self.studio: Studio | None = None
        """Follows the referee through the video."""

    @classmethod
    def asked(cls, options: argparse.Namespace, span: Span) -> "Hearing":
        """A recorded game is taken from its log, unless a flag asks for it to be refereed another way."""
        rules, game = rules_from(options), _recorded(options.video)
        context = span.with_context()
        video = VideoFile(game.video if game else options.video, context.from_s, context.to_s)
        if video.duration_s and span.from_s > video.duration_s:
            raise _past_the_end(video, video.duration_s)
        log = _log(game) if game else None
        afresh = options.deck or options.profile or rules != Rules()
        hearing = cls(video, reader_from(options), log.rules if log and rules == Rules() else rules, span)
        case = hearing.case
        case.settings = {"deck": find_deck(options.deck)} if options.deck else {}
        case.settings |= {"profile": options.profile} if options.profile else {}
        if game and log and not afresh:
            case.called = [recorded.in_video_time(event, game.video_offset_s) for event in log.events]
            case.moves = [recorded.in_video_time(move, game.video_offset_s) for move in log.moves]
            case.remarks = [remark for remark in recorded.remarks_of(log, game.video_offset_s) if remark.t in span]
            case.names, case.from_log = recorded.names_of(log), True
        case.command = _command(case)
        return hearing

    def calls(self, progress: Callable[[float], None] = lambda done_s: None) -> Iterator[Event]:
        case = self.case

        def reached(negative: Negative) -> None:
            progress(negative.t - case.video.start_s)
            if self.studio:
                self.studio.follow(negative.frame)

        yield from case.span.select(case.called if case.from_log else self._replay.run(reached), case.moves)
        if case.from_log:
            case.length_s = case.video.duration_s or max((event.decided for event in case.called), default=0.0)
            return
        case.length_s = self._replay.last_s
        if case.span.from_s > case.length_s:
            raise _past_the_end(case.video, case.length_s)
        if self.studio:
            self.studio.cut_until(math.inf)


def _recorded(name: Path) -> library.RecordedGame | None:
    """A file of that name comes first."""
    if os.path.isfile(name):
        return None
    if str(name) == "last":
        return library.find("last")
    return next((game for game in library.games() if game.name == str(name)), None)


def _log(game: library.RecordedGame) -> GameLog | None:
    try:
        return game.log()
    except RefereeError as error:
        print(f"referee: {error} Doing so now, without the players' corrections.", file=sys.stderr)
        return None


def _past_the_end(video: VideoFile, length_s: float) -> RefereeError:
    return RefereeError(f"{video.path} ends at {clock(length_s)}, before the time asked for. Give an earlier one.")


def _command(case: Case) -> str:
    rules, span, usual = case.rules, case.span, Rules()
    flags = {
        "--players": rules.players,
        "--deal": ",".join(map(str, rules.deal or ())),
        "--stall": rules.stall_s != usual.stall_s and f"{rules.stall_s:g}",
        "--foul": rules.foul != usual.foul and rules.foul,
        "--penalty": rules.foul == "penalty" and rules.penalty_cards,
        "--from": span.from_s and clock(span.from_s, 3),
        "--to": span.to_s < math.inf and clock(span.to_s, 3),
        **{f"--{kind}": path.name for kind, path in case.settings.items()},
    }
    parts = [part for flag, value in flags.items() if value for part in (flag, str(value))]
    return shlex.join(["referee", "replay", case.video.path.name, *parts])
