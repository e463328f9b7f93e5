"""`referee match`: several games between the same players."""

from referee.cli.club.verbs import add_verb, add_verbs
from referee.cli.options import Commands, deal


def register(commands: Commands) -> None:
    description = "Keeps the score of a match between two or three players. A tie is played again."
    parser = commands.add_parser("match", help="keep score over several games", description=description)
    parser.set_defaults(kind="match")
    verbs = parser.add_subparsers(title="what to do", metavar="VERB", required=True)
    new = add_verb(verbs, "new", "start a match")
    new.add_argument("names", metavar="NAME", nargs="+", help="the players, clockwise from the bottom of the picture")
    new.add_argument("--title", default="")
    length = new.add_mutually_exclusive_group()
    length.add_argument(
        "--best-of", metavar="N", type=int, default=3, help="stop once someone has won most of N (default: 3)"
    )
    length.add_argument("--most-wins", metavar="N", type=int, help="play all N games, and more if level")
    dealing = new.add_mutually_exclusive_group()
    dealing.add_argument("--deal", metavar="34,26", type=deal, help="cards for each player, in the order of the names")
    dealing.add_argument("--balance", action="store_true", help="use the deal that `referee deal` suggests")
    add_verbs(verbs, "match")
