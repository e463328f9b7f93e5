"""Flags that several commands share."""

from __future__ import annotations

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, get_args

from referee.errors import RefereeError
from referee.game.rules import HouseRule, Rules

if TYPE_CHECKING:
    from referee.vision.reader import Reader

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line, for programs")


def add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--deck", metavar="FILE", help="a learnt deck, by file or name (default: whichever fits the cards)"
    )
    parser.add_argument("--profile", metavar="FILE", type=Path, help="a lighting profile from `referee calibrate`")


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=int, choices=(2, 3), help="default: one for each pile")
    parser.add_argument(
        "--deal", metavar="34,26", type=deal, help="cards dealt to each seat, clockwise from the bottom"
    )
    parser.add_argument(
        "--stall", metavar="SECONDS", type=_stall, help="wait before asking 'Stuck?', or off (default: by the pace)"
    )
    parser.add_argument(
        "--questions", action=argparse.BooleanOptionalAction, help="ask players to look under a likely foul (default)"
    )
    parser.add_argument("--same-colors", metavar="red,green", type=_colors, help="two colours that count as one")
    parser.add_argument("--foul", choices=get_args(HouseRule), help="the house rule (default: take-back)")
    parser.add_argument(
        "--penalty", metavar="N", type=int, choices=range(1, 11), help="cards for a foul; sets --foul penalty"
    )


def deal(text: str) -> tuple[int, ...]:
    try:
        return tuple(int(part) for part in text.replace(",", " ").replace("/", " ").split())
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a deal; give numbers such as 34,26") from None


def _stall(text: str) -> float:
    try:
        return math.inf if text.lower() == "off" else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time; give seconds, such as 8, or off") from None


def _colors(text: str) -> tuple[str, ...]:
    colors = tuple(part.strip() for part in text.split(","))
    if len(colors) != 2 or not all(colors):
        raise argparse.ArgumentTypeError(f"{text!r} is not two colours; give them as in red,green")
    return colors


def rules_from(options: argparse.Namespace) -> Rules:
    foul: HouseRule = "penalty" if options.penalty else options.foul or Rules.foul
    try:
        alarm = options.stall != math.inf
        return Rules(
            options.players, options.deal, options.stall if alarm else None, foul,
            options.penalty or Rules.penalty_cards,
            stall_alarm=alarm, ask=options.questions is not False, same_colors=options.same_colors,
        )  # fmt: skip
    except ValueError as error:
        raise RefereeError(str(error)) from error


def reader_from(options: argparse.Namespace) -> Reader:
    from referee.vision.reader import Reader

    reader = Reader.open(options.deck, options.profile, remember=True)
    check_colors(options, reader)
    return reader


def check_colors(options: argparse.Namespace, reader: Reader) -> None:
    """A colour that no card has would forgive nothing. Unless a deck is given, the cards may bring any common one."""
    from referee.vision.deck import common

    known = list(dict.fromkeys([*reader.deck.colors, *(() if options.deck else common().colors)]))
    for color in getattr(options, "same_colors", None) or ():
        if color not in known:
            raise RefereeError(f"--same-colors: the deck has no {color!r}. It has {', '.join(known)}.")
