"""Finds the commands, runs one, and turns bad input into a sentence and exit code 2."""

import argparse
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence

from referee.cli import commands
from referee.cli.hints import Parser
from referee.cli.streams import guarded_streams
from referee.errors import RefereeError
from referee.native import missing_dlls_explained, use_one_thread
from referee.version import __version__

_HOME_FLAGS = ("--no-browser", "--share", "--address", "--port")


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="referee",
        description="A referee for Blink, played with real cards under a camera.",
        epilog="New here? Run `referee` with no command, and do everything on its page.",
    )
    parser.add_argument("--version", action="version", version=f"referee {__version__}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(choices)
    return parser


def _with_command(words: Sequence[str]) -> list[str]:
    """With none, it is `home`."""
    named = bool(words) and words[0].partition("=")[0] not in _HOME_FLAGS
    return [*words] if named else ["home", *words]


def main(argv: Sequence[str] | None = None) -> int:
    use_one_thread()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with guarded_streams(), missing_dlls_explained():
            options = _parser().parse_args(_with_command(sys.argv[1:] if argv is None else argv))
            return int(options.run(options))
        return 0  # Whoever was reading has gone.
    except RefereeError as error:
        print(f"referee: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
