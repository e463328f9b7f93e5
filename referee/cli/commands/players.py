"""`referee players`: everyone's history."""

import argparse
import json

from referee.cli.options import Commands, add_json
from referee.errors import RefereeError


def register(commands: Commands) -> None:
    description = "Shows each player's games, wins, fouls, pace and fastest win."
    parser = commands.add_parser("players", help="show each player's history", description=description)
    parser.add_argument("name", metavar="NAME", nargs="?", help="list this player's games too")
    mending = parser.add_mutually_exclusive_group()
    mending.add_argument("--rename", metavar="NEW", help="rename this player; another player's name merges the two")
    mending.add_argument("--separate", action="store_true", help="undo the last merge into this player")
    parser.add_argument("--yes", action="store_true", help="merge without asking")
    add_json(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee import books
    from referee.cli.club import asking
    from referee.cli.club.display import columns, say, show_conflicts
    from referee.club import conflicts, history, organising, words
    from referee.club.database import Database
    from referee.club.official import official_games

    database, name = Database(), options.name
    books.check()
    if options.separate:
        if name is None:
            raise RefereeError("Whom? Give the player's name first: `referee players NAME --separate`.")
        name = asking.write(lambda store, _sure: organising.separate(store, options.name), True)
    elif options.rename is not None:
        if name is None:
            raise RefereeError("Whom? Give the old name first: `referee players OLD --rename NEW`.")
        name = asking.write(
            lambda store, sure: organising.rename(store, options.name, options.rename, sure), options.yes
        )
    with database.reading() as store:
        name, disputed = None if name is None else history.known(store, name), conflicts.find(store)
        games = official_games(store, name) if name else []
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
    if not options.json:
        show_conflicts(disputed)
    return 0
