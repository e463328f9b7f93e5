"""`referee deal`: the deal that would make two players even."""

import argparse
import json

from referee.cli.options import Commands, add_json


def register(commands: Commands) -> None:
    description = "Suggests the deal that makes two players even, from their pace in earlier games."
    parser = commands.add_parser("deal", help="suggest a deal that makes two players even", description=description)
    parser.add_argument("names", metavar="NAME", nargs=2, help="the player at the bottom of the picture comes first")
    add_json(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee import books
    from referee.club import history
    from referee.club.database import Database

    books.check()
    with Database().reading() as store:
        suggestion = history.suggest(store, options.names)
    if options.json:
        print(json.dumps(vars(suggestion)))
    else:
        flag = f"--deal {suggestion.deal[0]},{suggestion.deal[1]}"
        print(f"{suggestion}\nWith {suggestion.players[0]} at the bottom of the picture: referee watch {flag}")
    return 0
