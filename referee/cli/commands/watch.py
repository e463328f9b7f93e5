"""`referee watch`"""

import argparse
import ipaddress

from referee.cli.options import Commands, add_json, add_reading, add_rules


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "watch",
        help="referee a live table",
        description="Referees a live table, aloud and on a page in your browser. Ctrl+C stops it.",
    )
    add_flags(parser)
    parser.set_defaults(run=run)


def add_flags(parser: argparse.ArgumentParser) -> None:
    camera = parser.add_mutually_exclusive_group()
    camera.add_argument(
        "source",
        metavar="SOURCE",
        nargs="?",
        help="a camera's number or name, an http or rtsp address, or a video file (default: the last camera used)",
    )
    camera.add_argument("--phone", action="store_true", help="use a phone on the same Wi-Fi as the camera")
    parser.add_argument("--names", metavar="NAME", nargs="+", help="the players, clockwise from the bottom")
    add_rules(parser)
    parser.add_argument("--gentle", action=argparse.BooleanOptionalAction, help="for children: kind words, no whistle")
    add_reading(parser)
    parser.add_argument("--record", action=argparse.BooleanOptionalAction, help="keep each game's video, this time")
    parser.add_argument("--library-size", metavar="GB", type=_gigabytes, help="space for recordings; remembered (5)")
    parser.add_argument("--no-page", action="store_true", help="call in the terminal only, with a bell")
    add_serving(parser)
    add_json(parser)


def add_serving(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-browser", action="store_true", help="print the page's address, but do not open it")
    parser.add_argument("--share", action="store_true", help="let other devices on the network open the page")
    parser.add_argument("--address", metavar="IP", type=_address, help="this computer's, for --share and --phone")
    parser.add_argument("--port", metavar="N", type=_port, help="for the page (default: the first free from 8460)")


def run(options: argparse.Namespace) -> int:
    from referee.cli.watching import watch

    watch(options)
    return 0


def _gigabytes(text: str) -> float:
    try:
        if 0 < float(text) < 1e6:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a size; give gigabytes, such as 5")


def _address(text: str) -> str:
    try:
        if not ipaddress.IPv4Address(text).is_unspecified:
            return text
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not this computer's address; give one such as 192.168.1.20")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port; give a number up to 65535")
    return int(text)
