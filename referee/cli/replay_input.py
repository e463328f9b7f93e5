"""From a command line to a case: finds the recording, and referees it or opens its log."""

import argparse
import os
import sys
from dataclasses import fields, replace
from typing import Any

from referee import books
from referee.cli.options import check_colors, reader_from, rules_from
from referee.club import names as naming
from referee.errors import RefereeError
from referee.game.resolve import resolve
from referee.game.rules import Rules
from referee.game.span import Span
from referee.game.state import State
from referee.game.statements import SetUp
from referee.library import decks, games, shelf, videos
from referee.library.games import StoredGame
from referee.library.shelf import Shelved
from referee.report.case import Case
from referee.report.case_builder import CaseBuilder, past_the_end
from referee.review.housekeeping import open_library
from referee.video.file import VideoFile
from referee.vision.deck import find_deck


def builder_from(options: argparse.Namespace, span: Span) -> CaseBuilder:
    """A past game is taken from its log, unless a flag asks for its pictures to be read another way."""
    past = None if os.path.isfile(options.video) else _past_game(str(options.video))
    stored = _stored(past) if past else None
    state = books.named(stored.state) if stored else None
    rules = _changed(state.rules if state else Rules(), _rules_asked(options))
    names = naming.distinct(getattr(options, "names", None) or ())
    settings = {"deck": find_deck(options.deck)} if options.deck else {}
    settings |= {"profile": options.profile} if options.profile else {}
    as_logged = state and not settings and rules.piles in (None, state.players)
    if names and (players := state.players if state and as_logged else rules.piles) not in (None, len(names)):
        raise RefereeError(f"--names gives {len(names)} names for {players} players. Give one for each.")
    if stored and state and as_logged:
        case, reader = Case.stored(stored, span, _set_up(state, rules, names)), decks.reader_for(stored.id)
        check_colors(options, reader)
    else:
        if past and not past.video:
            raise RefereeError(f"{past.name} has no video to referee. It was not recorded, or has been deleted.")
        if stored and stored.record.standing:
            print("referee: These flags have the video refereed afresh, without the corrections.", file=sys.stderr)
        context = span.with_context()
        video = VideoFile((past and past.video) or options.video, context.from_s, context.to_s)
        title = past.footage.title if past and past.footage else ""
        case, reader = Case(video, rules, [], span, settings=settings, title=title), reader_from(options)
    if case.video and case.video.duration_s and span.from_s > case.video.duration_s:
        raise past_the_end(case.video, case.video.duration_s)
    return CaseBuilder(case, reader, names or (state.names if state else ()))


def piles_video(options: argparse.Namespace, case: Case) -> VideoFile | None:
    """It is opened before the long work, so that a wrong name costs no time."""
    if not options.piles:
        return None
    if options.at is not None and not case.games:
        raise RefereeError("--piles needs the whole game to be refereed, so it does not go with --at.")
    case.settings["piles"] = options.piles
    return VideoFile(options.piles)


def _past_game(name: str) -> Shelved | None:
    open_library()
    if game := shelf.find(name):
        videos.note_opened(game)
    return game


def _stored(game: Shelved) -> StoredGame | None:
    if not games.exists(game.id):
        print(f"referee: The log of {game.name} cannot be read, so its video is refereed afresh.", file=sys.stderr)
        return None
    try:
        return games.load(game.id)
    except games.DamagedLog as error:
        way = f" To referee the video without it, give its path: {game.video}" if game.video else ""
        raise RefereeError(f"{error}{way}") from error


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


def _changed(rules: Rules, asked: dict[str, Any]) -> Rules:
    piles = len(asked["deal"]) if "deal" in asked else asked.get("players")
    if piles and rules.piles not in (None, piles):
        rules = replace(rules, players=None, deal=None)
    return replace(rules, **asked)


def _set_up(state: State, rules: Rules, names: tuple[str, ...]) -> State:
    """For this run only."""
    if rules == state.rules:
        return replace(state, names=names or state.names)
    return resolve(state.record.plus(SetUp(state.record.last_t, rules, names or state.names, by="review")))
