"""`referee deck`"""

import argparse
from pathlib import Path

from referee.cli.options import Commands, add_json

_DECK = "a deck's file, or a name from `referee deck list`"


def register(commands: Commands) -> None:
    deck = commands.add_parser("deck", help="learn an edition of the cards, check it and name its shapes")
    deck.set_defaults(run=run)
    actions = deck.add_subparsers(title="actions", metavar="ACTION", dest="action", required=True)

    learn = actions.add_parser(
        "learn",
        help="learn an edition from pictures of its cards",
        description="Learns an edition's colours and shapes from cards that lie face up. It needs no labels.",
    )
    learn.add_argument(
        "sources",
        metavar="SOURCE",
        nargs="*",
        help="photographs of cards spread on a table, a video of them or of a game, or a camera (the default)",
    )
    learn.add_argument("--labels", metavar="CSV", type=Path, help="pictures of one card each: image,count,color,shape")
    where = learn.add_mutually_exclusive_group(required=True)
    where.add_argument("--out", metavar="FILE", type=Path, help="the deck file to write")
    where.add_argument("--name", help="or keep it with the referee, under this name")
    learn.add_argument("--picture", metavar="FILE", type=Path, help="the contact sheet (default: beside the deck)")
    add_json(learn)

    show = actions.add_parser("show", help="show a deck's colours and shapes")
    show.add_argument("deck", metavar="DECK", help=_DECK)
    show.add_argument("--picture", metavar="FILE", type=Path, help="also draw them, as .png or .jpg")
    add_json(show)

    add_json(actions.add_parser("list", help="list the decks that the referee recognises"))

    rename = actions.add_parser("rename", help="give colours and shapes your own names")
    rename.add_argument("deck", metavar="DECK", help=_DECK)
    rename.add_argument("changes", metavar="OLD=NEW", nargs="+", type=_change, help="such as shape-1=kite")
    rename.add_argument("--merge", action="store_true", help="let two that get the same name become one")
    rename.add_argument("--out", metavar="FILE", type=Path, help="write a copy, and leave the deck as it is")

    forget = actions.add_parser("forget", help="stop recognising a learnt deck; its file is kept")
    forget.add_argument("deck", metavar="DECK", help=_DECK)


def run(options: argparse.Namespace) -> int:
    from referee.cli.calibration import decks, learning

    actions = {
        "learn": learning.learn,
        "show": decks.show,
        "list": decks.list_all,
        "rename": decks.rename,
        "forget": decks.forget,
    }
    actions[options.action](options)
    return 0


def _change(text: str) -> tuple[str, str]:
    old, sign, new = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"{text!r} is not a change; write OLD=NEW, such as shape-1=kite")
    return old, new
