"""`referee tournament`: a knockout of best-of-three matches."""

from pathlib import Path

from referee.cli.club.verbs import add_verb, add_verbs
from referee.cli.options import Commands, deal


def register(commands: Commands) -> None:
    description = "Runs a knockout of best-of-three matches, for four or more players."
    parser = commands.add_parser("tournament", help="run a knockout for four or more", description=description)
    parser.set_defaults(kind="tournament")
    verbs = parser.add_subparsers(title="what to do", metavar="VERB", required=True)
    new = add_verb(verbs, "new", "draw a tournament")
    new.add_argument("entrants", metavar="NAME", nargs="*", help="the first get any byes; give none to paste a list")
    new.add_argument("--names", dest="file", metavar="FILE", type=Path, help="a text or CSV file, with one name a line")
    new.add_argument("--column", default="", help="the heading or number of the list's column that has the names")
    new.add_argument("--yes", action="store_true", help="take the list as it is read, without asking")
    new.add_argument("--deal", metavar="20", type=deal, help="cards for each player (default: 30)")
    new.add_argument("--title", default="")
    new.add_argument("--shuffle", action="store_true", help="draw at random")
    add_verbs(verbs, "tournament")
