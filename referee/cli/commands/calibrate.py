"""`referee calibrate`"""

import argparse
from pathlib import Path

from referee.cli.options import Commands, add_json


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "calibrate",
        help="check the light and the camera, and save a profile of the room",
        description="Measures the light on a few cards that lie face up, says what to fix, and saves a profile. "
        "Exits 1 if it finds a problem.",
    )
    parser.add_argument(
        "source",
        metavar="SOURCE",
        nargs="?",
        help="a camera's number or name, a stream's address, a clip or a photograph (default: the last camera used)",
    )
    parser.add_argument("--out", metavar="FILE", type=Path, help="the profile (default: where `watch` finds it)")
    parser.add_argument("--picture", metavar="FILE", type=Path, help="save the marked picture, as .png or .jpg")
    parser.add_argument("--deck", metavar="FILE", help="a deck, by file or name (default: whichever fits the cards)")
    add_json(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.cli.calibration.light import calibrate

    return calibrate(options)
