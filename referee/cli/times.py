"""Times in a video, as people type them."""

import argparse
import math
import re

from referee.errors import RefereeError
from referee.game.span import Span

_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)"
_CLOCK = re.compile(r"(?:(\d+):)?(\d*):(\d{1,2}(?:\.\d*)?)")
_UNITS = re.compile(
    rf"(?:{_NUMBER}(?:h|hrs?|hours?))?(?:{_NUMBER}(?:m|mins?|minutes?|'))?(?:{_NUMBER}(?:s|secs?|seconds?|\")?)?"
)
_LONGEST_TEXT = 40


def add_times(parser: argparse.ArgumentParser, at_help: str) -> None:
    parser.add_argument("--at", metavar="TIME", type=seconds, help=at_help)
    parser.add_argument("--from", metavar="TIME", type=seconds, dest="from_s", help="leave out what came before")
    parser.add_argument("--to", metavar="TIME", type=seconds, dest="to_s", help="leave out what came after")


def span_from(options: argparse.Namespace, before_s: float, after_s: float) -> Span:
    """`--at` stands for a span from `before_s` before it to `after_s` after."""
    if options.at is not None:
        if options.from_s is not None or options.to_s is not None:
            raise RefereeError(
                "--at asks about one moment, so it does not go with --from or --to. Use one or the other."
            )
        return Span(max(0.0, options.at - before_s), options.at + after_s)
    span = Span(options.from_s or 0.0, math.inf if options.to_s is None else options.to_s)
    if span.from_s >= span.to_s:
        raise RefereeError("--to must be later than --from, which is the start of the video unless it is given.")
    return span


def seconds(text: str) -> float:
    """Reads `42`, `42.5s`, `0:42`, `1:02:03`, `1m30s`, `1 min 30` or `0:42,5`."""
    tidy = re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", text.lower().replace(",", "."))
    if 0 < len(tidy) <= _LONGEST_TEXT:
        on_clock = _CLOCK.fullmatch(tidy)
        if match := on_clock or _UNITS.fullmatch(tidy):
            hours, minutes, rest = (float(part or 0) for part in match.groups())
            if not on_clock or (rest < 60 and (minutes < 60 or not match[1])):
                return 3600 * hours + 60 * minutes + rest
    raise argparse.ArgumentTypeError(f"{text!r} is not a time; type it as 42, 0:42, 1:02:03 or 1m30s")
