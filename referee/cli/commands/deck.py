"""`referee deck`"""

import argparse
from pathlib import Path

from referee.cli.options import Commands


def register(commands: Commands) -> None:
    actions = commands.add_parser("deck", help="learn an edition of the cards").add_subparsers(required=True)
    parser = actions.add_parser("learn", help="learn an edition from pictures of its cards")
    parser.add_argument("--labels", metavar="CSV", type=Path, required=True, help="image,count,color,shape")
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="the deck file to write")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from calibration.labelled import learn_labelled

    lesson = learn_labelled(options.labels)
    lesson.deck(options.out.stem).save(options.out)
    print(*lesson.notes, f"Saved {options.out}.", sep="\n")
    return 0
