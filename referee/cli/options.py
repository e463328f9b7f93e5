"""Flags that several commands share."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from referee.errors import RefereeError
from referee.game.rules import HouseRule, Rules

if TYPE_CHECKING:
    from referee.vision.reader import Reader

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line, for programs")


def add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--deck", metavar="FILE", help="a learnt deck, by file or name (default: the built-in editions)"
    )
    parser.add_argument("--profile", metavar="FILE", type=Path, help="a lighting profile from `referee calibrate`")


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=int, choices=(2, 3), help="default: one for each pile")
    parser.add_argument(
        "--deal", metavar="34,26", type=deal, help="cards dealt to each seat, clockwise from the bottom"
    )
    parser.add_argument(
        "--stall", metavar="SECONDS", type=float, default=Rules.stall_s, help="wait before asking 'Stuck?'"
    )
    parser.add_argument("--foul", choices=("take-back", "stand", "penalty"), default=Rules.foul, help="the house rule")
    parser.add_argument(
        "--penalty", metavar="N", type=int, choices=range(1, 11), help="cards for a foul; sets --foul penalty"
    )


def deal(text: str) -> tuple[int, ...]:
    try:
        return tuple(int(part) for part in text.replace(",", " ").replace("/", " ").split())
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a deal; give numbers such as 34,26") from None


def rules_from(options: argparse.Namespace) -> Rules:
    foul: HouseRule = "penalty" if options.penalty else options.foul
    try:
        return Rules(options.players, options.deal, options.stall, foul, options.penalty or Rules.penalty_cards)
    except ValueError as error:
        raise RefereeError(str(error)) from error


def reader_from(options: argparse.Namespace) -> Reader:
    from referee.vision.reader import Reader

    return Reader.open(options.deck, options.profile)
