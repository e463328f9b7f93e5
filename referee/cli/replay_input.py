"""From a command line to a case: finds the recording, and referees it or opens its log."""

import argparse
import os
import sys
from dataclasses import fields, replace
from typing import Any

from referee.cli.options import reader_from, rules_from
from referee.club import names as naming
from referee.errors import RefereeError
from referee.game.log import Entry, GameLog, Names, Tick
from referee.game.moves import Move
from referee.game.rules import Rules
from referee.game.span import Span
from referee.live.library import DamagedLog
from referee.report.case_builder import CaseBuilder, past_the_end
from referee.review import cases, past_games
from referee.review.past_games import PastGame
from referee.video.file import VideoFile
from referee.vision.deck import find_deck

_TICK_S = 0.1


def builder_from(options: argparse.Namespace, span: Span) -> CaseBuilder:
    """A past game is taken from its log, unless a flag asks for its pictures to be read another way."""
    game = None if os.path.isfile(options.video) else past_games.find(str(options.video))
    context = span.with_context()
    video = VideoFile(game.video if game else options.video, context.from_s, context.to_s)
    if video.duration_s and span.from_s > video.duration_s:
        raise past_the_end(video, video.duration_s)
    log, asked = _log(game) if game else None, _rules_asked(options)
    rules = _changed(log.rules if log else Rules(), asked)
    names = naming.distinct(getattr(options, "names", None) or ())
    if names and rules.piles not in (None, len(names)):
        raise RefereeError(f"--names gives {len(names)} names for {rules.piles} players. Give one for each.")
    afresh = rules if rules.edition == Rules.edition else _changed(Rules(**_table_rules(rules)), asked)
    builder = CaseBuilder(video, reader_from(options), afresh, span, names or (log.names if log else ()))
    case = builder.case
    case.title = game.title if game else ""
    case.settings = {"deck": find_deck(options.deck)} if options.deck else {}
    case.settings |= {"profile": options.profile} if options.profile else {}
    if game and log and not case.settings and rules.piles in (None, log.players):
        if len(names) not in (0, log.players):
            raise RefereeError(f"--names gives {len(names)} names for {log.players} players. Give one for each.")
        cases.fill(case, game, _amended(log, rules, names))
    elif log and log.standing:
        print("referee: These flags have the video refereed afresh, without the players' corrections.", file=sys.stderr)
    return builder


def _log(game: PastGame) -> GameLog | None:
    try:
        return game.log()
    except DamagedLog as error:
        raise RefereeError(f"{error} To referee the video without it, give its path: {game.video}") from error
    except RefereeError as error:
        print(f"referee: {error} The video is refereed afresh, without the players' corrections.", file=sys.stderr)
        return None


def _rules_asked(options: argparse.Namespace) -> dict[str, Any]:
    """Only what a flag gives. `replay` leaves `foul` as None without one, so that `--foul take-back` can be told."""
    given, usual = rules_from(argparse.Namespace(**{**vars(options), "foul": options.foul or Rules.foul})), Rules()
    asked = {f.name: getattr(given, f.name) for f in fields(Rules) if getattr(given, f.name) != getattr(usual, f.name)}
    if options.foul:
        asked["foul"] = given.foul
    if options.stall is not None:
        asked["stall_alarm"] = given.stall_alarm
    if options.questions is not None:
        asked["ask"] = given.ask
    if options.penalty:
        asked["penalty_cards"] = given.penalty_cards
    return asked


def _table_rules(rules: Rules) -> dict[str, Any]:
    """What the players chose, without the rulings of the day."""
    return {name: getattr(rules, name) for name in ("players", "deal", "foul", "penalty_cards")}


def _changed(rules: Rules, asked: dict[str, Any]) -> Rules:
    piles = len(asked["deal"]) if "deal" in asked else asked.get("players")
    if piles and rules.piles not in (None, piles):
        rules = replace(rules, players=None, deal=None)
    return replace(rules, **asked)


def _amended(log: GameLog, rules: Rules, names: tuple[str, ...]) -> GameLog:
    """For this run only. A log notes the time only where it led to a call, and other rules call at other times."""
    entries: list[Entry] = []
    t = None
    for entry in log.entries:
        if isinstance(entry, Tick) and t is not None and rules != log.rules:
            entries += [Tick(t + step * _TICK_S) for step in range(1, int((entry.t - t) / _TICK_S))]
        t = entry.t if isinstance(entry, Tick) else entry.decided if isinstance(entry, Move) else t
        entries.append(entry)
    return past_games.with_entries([*entries, rules, Names(names or log.names)])
