"""The flags of everything that can be done to a match or a tournament once it exists."""

import argparse
from pathlib import Path

from referee.cli.options import Commands, add_json, add_reading, add_rules, deal


def add_verb(verbs: Commands, name: str, purpose: str) -> argparse.ArgumentParser:
    parser = verbs.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
    parser.set_defaults(run=_run, verb=name)
    add_json(parser)
    return parser


def add_verbs(verbs: Commands, kind: str) -> None:
    def verb(name: str, purpose: str, asks: bool = False) -> argparse.ArgumentParser:
        parser = add_verb(verbs, name, purpose)
        parser.add_argument("--in", dest="which", metavar="TITLE", help=f"a {kind}'s title or id (default: the newest)")
        if asks:
            parser.add_argument("--yes", action="store_true", help="go ahead without asking")
        return parser

    def add_players(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("player", metavar="WINNER")
        parser.add_argument("others", metavar="OPPONENT", nargs="*", help="default: whoever they were last drawn with")

    add_verb(verbs, "list", f"list every {kind}").add_argument(
        "--removed", action="store_true", help="list those that were removed"
    )
    verb("show", "show the score and who plays next").add_argument(
        "--games", action="store_true", help="list each game"
    )

    parser = verb("game", "enter or correct one game by hand", asks=True)
    add_players(parser)
    parser.add_argument("--number", metavar="N", type=int, help="correct or confirm game N of their match")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--tie", action="store_true", help="nobody won it")
    instead.add_argument("--strike", action="store_true", help="with --number: it does not count")

    parser = verb("result", "enter or correct a whole match by hand", asks=True)
    add_players(parser)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--score", metavar="2-1", default="")
    instead.add_argument("--clear", action="store_true", help="remove the result entered by hand")

    parser = verb("restore", "count a result again that was set aside", asks=True)
    parser.add_argument("seated", metavar="NAME", nargs="+", help="the players of that match")

    parser = verb("video", "referee a recording, and count its games", asks=True)
    parser.add_argument("video", metavar="VIDEO", type=Path, help="a file, a name from `referee games`, or `last`")
    parser.add_argument(
        "seated", metavar="NAME", nargs="+", help="the players, clockwise from the bottom of the picture"
    )
    add_reading(parser)
    add_rules(parser)

    parser = verb("play", f"have `referee watch` play this {kind}")
    parser.add_argument("seated", metavar="NAME", nargs="*", help="a player whose match is to be next")
    parser.add_argument(
        "--table", metavar="N", type=int, choices=range(1, 17), help="where several are on this machine"
    )
    verb("pause", f"put the {kind} aside, so that games are friendlies")

    parser = verb("set", "change the title or the deal")
    parser.add_argument("--title")
    dealing = parser.add_mutually_exclusive_group()
    dealing.add_argument("--deal", metavar="20", type=deal, help="cards for each player, or for each seat: 34,26")
    dealing.add_argument("--whole-deck", action="store_true", help="deal all the cards, evenly")

    parser = verb("remove", f"remove the {kind}", asks=True)
    parser.add_argument("--undo", action="store_true", help="bring back one that was removed")

    if kind == "tournament":
        verb("add", "add a latecomer, while there is room").add_argument("player", metavar="NAME")
        parser = verb("withdraw", "withdraw a player, whose opponent goes through", asks=True)
        parser.add_argument("player", metavar="NAME")
        parser.add_argument("--undo", action="store_true", help="bring them back")


def _run(options: argparse.Namespace) -> int:
    from referee.cli.club import actions

    actions.run(options)
    return 0
