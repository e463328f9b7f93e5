"""From a command line to a case: finds the recording, and referees it or opens its log."""

import argparse
import math
import os
import shlex
import sys
from pathlib import Path

from referee.cli.options import reader_from, rules_from
from referee.errors import RefereeError
from referee.game.log import GameLog
from referee.game.rules import Rules
from referee.game.span import Span
from referee.game.words import clock
from referee.live import library
from referee.report import from_log
from referee.report.case import Case
from referee.report.case_builder import CaseBuilder, past_the_end
from referee.video.file import VideoFile
from referee.vision.deck import find_deck


def builder_from(options: argparse.Namespace, span: Span) -> CaseBuilder:
    """A recorded game is taken from its log, unless a flag asks for it to be refereed another way."""
    rules, game = rules_from(options), _recorded(options.video)
    context = span.with_context()
    video = VideoFile(game.video if game else options.video, context.from_s, context.to_s)
    if video.duration_s and span.from_s > video.duration_s:
        raise past_the_end(video, video.duration_s)
    log = _log(game) if game else None
    afresh = options.deck or options.profile or rules != Rules()
    builder = CaseBuilder(video, reader_from(options), log.rules if log and rules == Rules() else rules, span)
    case = builder.case
    case.settings = {"deck": find_deck(options.deck)} if options.deck else {}
    case.settings |= {"profile": options.profile} if options.profile else {}
    if game and log and not afresh:
        case.called = [from_log.in_video_time(event, game.video_offset_s) for event in log.events]
        case.moves = [from_log.in_video_time(move, game.video_offset_s) for move in log.moves]
        case.remarks = [remark for remark in from_log.remarks_of(log, game.video_offset_s) if remark.t in span]
        case.names, case.from_log = from_log.names_of(log), True
    case.command = _command(case)
    return builder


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
