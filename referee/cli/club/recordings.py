"""Referees a recording for a match, just as `referee replay` would."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

from referee.cli.replay_input import builder_from
from referee.cli.replaying import narrate
from referee.club.records import Game
from referee.club.refereed import game_from, video_game_id
from referee.club.standings import Standing
from referee.errors import RefereeError
from referee.game import seating
from referee.game.events import Start
from referee.game.figures import split_games
from referee.game.span import Span
from referee.game.words import listed


def games_in(options: Namespace, standing: Standing) -> list[Game]:
    """The finished games. Their ids come from the video's content, so each counts once however often it is entered."""
    contest, match = standing.contest, standing.match_of(options.seated)
    players = [standing.entrant(name) for name in options.seated]
    if len(players) != len(match.players):
        raise RefereeError(f"Name all {len(match.players)} players, clockwise from the bottom of the picture.")
    if contest.deal and not options.deal:
        options.deal = tuple(contest.deal[match.players.index(name)] for name in players)
    builder = builder_from(options, Span())
    case, by_hand = builder.case, f"`referee {contest.kind} game`"
    if case.names:
        saved = f"That game was saved for {listed(list(case.names.values()))} as it was played."
        raise RefereeError(f"{saved} If its match lacks it, enter it with {by_hand}.")
    if case.rules.piles not in (None, len(players)):
        raise RefereeError(f"--players and --deal must be for the {len(players)} players of this match.")
    with redirect_stdout(sys.stderr if options.json else sys.stdout):
        narrate(builder)
        games = []
        for number, events in enumerate(split_games(case.events), case.first_game):
            game = game_from(video_game_id(case.sha256, number), events, players, case.rules, contest.id, "recording")
            if game.finished and isinstance(events[0], Start) and len(events[0].piles) == len(players):
                seats = zip(seating.seats(events, len(players)), players, strict=True)
                print(f"\nIn game {number}, {listed([f'{seat} is {name}' for seat, name in seats])}.\n")
                games.append(game)
    if not games:
        raise RefereeError(f"No game of {len(players)} players finishes in {options.video}. Enter it with {by_hand}.")
    return games
