"""`referee home`, which is also `referee` with no command."""

import argparse
import sys
from contextlib import closing

from referee.cli.commands import watch
from referee.cli.options import Commands

_BROWSER_S = 5.0


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "home",
        help="open the referee's home page, where everything can be done (the default)",
        description="Opens the home page in your browser. No camera is on until a page needs it. Ctrl+C stops it.",
    )
    watch.add_serving(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.cli.browser import open_page
    from referee.cli.instance import Instance

    with closing(Instance()) as instance:
        # A flag asks for something that the running one may not do.
        plain = not (options.no_browser or options.share or options.address or options.port is not None)
        if plain and (address := instance.find_other()):
            print(f"The referee is already running, at {address}", file=sys.stderr)
            print("For a second table on this computer, run `referee watch`.", file=sys.stderr)
            open_page(address).join(_BROWSER_S)
            return 0
        from referee.cli import watching

        watch.add_flags(usual := argparse.ArgumentParser())
        watching.watch(usual.parse_args([], options), at_home=instance)
    return 0
