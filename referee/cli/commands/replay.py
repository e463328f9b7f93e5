"""`referee replay`: referees a recording."""

import argparse
from pathlib import Path

from referee.cli.options import Commands, add_json, add_reading, add_rules, reader_from, rules_from


def register(commands: Commands) -> None:
    parser = commands.add_parser("replay", help="referee a recording", description="Referees a recording.")
    parser.add_argument("video", metavar="VIDEO", type=Path)
    add_json(parser)
    add_reading(parser)
    add_rules(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.cli.speech import print_json
    from referee.video.file import VideoFile

    rules, video = rules_from(options), VideoFile(options.video)
    from referee.cli.replaying import replay_aloud
    from referee.replay import Replay

    if options.json:
        for event in Replay(video, reader_from(options), rules).run():
            print_json(event)
    else:
        replay_aloud(options.video, rules, reader_from(options))
    return 0
