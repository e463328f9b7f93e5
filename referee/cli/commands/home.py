"""`referee home`, which is also `referee` with no command."""

import argparse

from referee.cli.commands import watch
from referee.cli.options import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "home",
        help="open the referee's home page, where everything can be done (the default)",
        description="Opens the home page in your browser. No camera is on until a page needs it. Ctrl+C stops it.",
    )
    watch.add_serving(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.cli import watching

    watch.add_flags(usual := argparse.ArgumentParser())
    watching.watch(usual.parse_args([], options), at_home=True)
    return 0
