"""Referees a recording for a match, just as `referee replay` would, and counts its games."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from functools import partial

from referee import books
from referee.books.fixtures import fixture
from referee.cli.club.asking import confirming
from referee.cli.replay_input import builder_from
from referee.cli.replaying import narrate
from referee.club.database import Database
from referee.club.standings import Standing
from referee.errors import RefereeError
from referee.game.span import Span
from referee.messages import listed


def count_video(options: Namespace, standing: Standing) -> None:
    """Its records' ids come from its content, so each game counts once however often it is entered."""
    contest, match = standing.contest, standing.match_of(options.seated)
    players = [standing.entrant(name) for name in options.seated]
    if len(players) != len(match.players):
        raise RefereeError(f"Name all {len(match.players)} players, clockwise from the bottom of the picture.")
    if contest.deal and not options.deal:
        options.deal = tuple(contest.deal[match.players.index(name)] for name in players)
    builder, by_hand = builder_from(options, Span()), f"`referee {contest.kind} game`"
    if builder.case.rules.piles not in (None, len(players)):
        raise RefereeError(f"--players and --deal must be for the {len(players)} players of this match.")
    with Database().reading() as store:
        place, score = fixture(store, standing, match), None
    with redirect_stdout(sys.stderr if options.json else sys.stdout):
        narrate(builder)
        begun = (each for each in builder.case.games if each.state.begun)
        for found, game in zip(begun, builder.keep(), strict=True):
            ends = [state.end.result for state in (found.state, game.state) if state.end]
            if game.state.players != len(players) or not {"win", "tie"} & set(ends):
                continue
            if game.heading.origin == "table" and all(game.state.names) and not books.score(game.id):
                saved = f"That game was saved for {listed(books.named(game.state).names)} as it was played."
                raise RefereeError(f"{saved} If its match lacks it, enter it with {by_hand}.")
            if score and score.winner and not books.score(game.id):
                print(f"\nGame {found.number} is not counted: the match was over.\n")
                continue
            rules = found.state.rules if options.deal else None
            state = confirming(partial(books.count, game.id, players, place, "club", rules=rules), options.yes).state
            seats = listed(f"{seat} is {name}" for seat, name in state.named.items())
            print(f"\nIn game {found.number}, {seats}.\n")
            score = books.score(game.id)
    if not score:
        raise RefereeError(f"No game of {len(players)} players finishes in {options.video}. Enter it with {by_hand}.")
