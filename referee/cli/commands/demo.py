"""`referee demo`: referees a bundled game, so that the referee can be seen at work with no camera."""

import argparse
from pathlib import Path

from referee.cli.options import Commands, add_json
from referee.game.rules import Rules

VIDEO = Path(__file__).parents[2] / "data" / "demo.mp4"
DEAL = (10, 10)


def register(commands: Commands) -> None:
    parser = commands.add_parser("demo", help="referee a short bundled game")
    parser.add_argument("--path", action="store_true", help="print where its video is, to try other commands on")
    add_json(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.cli.replaying import replay_aloud
    from referee.cli.speech import print_json
    from referee.replay import Replay
    from referee.video.file import VideoFile
    from referee.vision.reader import Reader

    if options.path:
        print(VIDEO)
    elif options.json:
        for event in Replay(VideoFile(VIDEO), Reader.built_in(), Rules(deal=DEAL)).run():
            print_json(event)
    else:
        print(f"A rendered game with {DEAL[0]} cards each. Every call below is made from its video.\n")
        replay_aloud(VIDEO, Rules(deal=DEAL), Reader.built_in())
        print("\nTo referee your own table, aim a camera at it and run `referee`.")
    return 0
