"""`referee cameras`"""

import argparse
import json
import sys

from referee.cli.options import Commands, add_json


def register(commands: Commands) -> None:
    parser = commands.add_parser("cameras", help="list the cameras that `watch` can use")
    add_json(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.live.settings import recall
    from referee.video import camera

    present = camera.cameras()
    if not present:
        print(camera.NO_CAMERA, file=sys.stderr if options.json else sys.stdout)
        return 0
    default = camera.choose(None, recall().camera)
    for one in present:
        if options.json:
            print(json.dumps({"number": one.number, "name": one.name, "default": one == default}))
        else:
            print(f"{one.number:>2}  {one.name}" + ("  (default)" if one == default else ""))
    if not options.json:
        print("Choose one with `referee watch NUMBER` or `referee watch NAME`. The choice is remembered.")
    return 0
