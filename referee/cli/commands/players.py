"""`referee players`: everyone's history."""

import argparse
import json

from referee.cli.options import Commands, add_json


def register(commands: Commands) -> None:
    description = "Shows each player's games, wins, fouls, pace and fastest win."
    parser = commands.add_parser("players", help="show each player's history", description=description)
    parser.add_argument("name", metavar="NAME", nargs="?", help="list this player's games too")
    add_json(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.cli.club.display import columns, say
    from referee.club import history, words
    from referee.club.database import Database

    with Database().reading() as store:
        name = None if options.name is None else history.known(store, options.name)
        games = [game for game in store.games(name) if game.finished] if name else []
        players = [history.history(name, games)] if name else history.everyone(store)
    if options.json:
        for player in players:
            print(json.dumps(vars(player)))
    elif players:
        say(*columns([list(words.HISTORY_HEADINGS), *map(words.history_row, players)]))
    else:
        say("Nobody has played yet. Give the players' names on the page of `referee watch`, or start a match.")
    if name and games and not options.json:
        say("", *columns([list(words.GAME_HEADINGS), *(words.game_row(game, name) for game in reversed(games))]))
    return 0
