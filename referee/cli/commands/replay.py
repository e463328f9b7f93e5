"""`referee replay`: referees a recording, and writes the evidence asked for."""

from __future__ import annotations

import argparse
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from referee.cli.options import Commands, add_json, add_reading, add_rules
from referee.cli.outputs import check_outputs, drafting
from referee.cli.times import add_times, span_from
from referee.errors import RefereeError
from referee.languages import LANGUAGES, speaking
from referee.report.outputs import SUFFIXES, check_suffix, write

if TYPE_CHECKING:
    from referee.report.case_builder import CaseBuilder
    from referee.video.file import VideoFile

_KINDS = ("csv", "report", "annotate")


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "replay",
        help="referee a recording, and settle disputes",
        description="Referees a recording. Times may be typed as 42, 0:42, 1:02:03 or 1m30s.",
    )
    parser.add_argument(
        "video", metavar="VIDEO", type=Path, nargs="?", help="a file, a name from `referee games`, or `last`"
    )
    parser.add_argument("--names", metavar="NAME", nargs="+", help="the players, clockwise from the bottom")
    parser.add_argument("--report", metavar="FILE.html", type=Path, help="write one page of evidence, to send on")
    parser.add_argument("--annotate", metavar="FILE.mp4", type=Path, help="write the video with the calls drawn on it")
    parser.add_argument("--csv", metavar="FILE", type=Path, help="write the events for a spreadsheet")
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="the report's (default: en)")
    parser.add_argument(
        "--settled", action="store_true", help="with --json, give each game as it finally stands, with hindsight"
    )
    parser.add_argument(
        "--piles", metavar="VIDEO2", type=Path, help="settle the game by a video of its piles being dealt out again"
    )
    add_times(parser, "explain this one moment")
    add_json(parser)
    add_reading(parser)
    add_rules(parser)
    parser.set_defaults(run=run, foul=None)


def run(options: argparse.Namespace) -> int:
    from referee.cli.replay_input import builder_from, piles_video
    from referee.report.clip_cutter import ClipCutter
    from referee.report.moment import AROUND_S

    if options.video is None:  # The parser lets it be missing, because --names may have taken it.
        raise RefereeError("Say which video to referee: a file, a name from `referee games`, or `last`.")
    if options.names is not None and len(options.names) not in (2, 3):
        raise RefereeError("--names takes the two or three players, clockwise from the bottom: --names Ann Bo.")
    if options.language != "en" and not options.report:
        raise RefereeError("--language is for the report. Give --report FILE.html too.")
    builder = builder_from(options, span_from(options, AROUND_S, AROUND_S))
    case, outputs = builder.case, {kind: path for kind in _KINDS if (path := getattr(options, kind))}
    piles = piles_video(options, case)
    video = case.film if options.annotate else case.video
    inputs = (*([video.path] if video else []), *case.settings.values())
    check_outputs(((path, SUFFIXES[kind]) for kind, path in outputs.items()), inputs)
    for kind, path in outputs.items():
        check_suffix(kind, path)
    with ExitStack() as stack:
        if options.report:
            builder.cutter = stack.enter_context(closing(ClipCutter(case.video)))
        _narrate(builder, options, piles, bool(outputs))
        records = builder.replay.games.records if builder.replay else []
        if options.names and records and not any(record.names for record in records):
            print(f"referee: --names was not used: no game here has {len(options.names)} players.", file=sys.stderr)
        if outputs:
            with speaking(options.language):
                _write(builder, outputs, aside=options.json)
    return 0


def _narrate(builder: CaseBuilder, options: argparse.Namespace, piles: VideoFile | None, for_evidence: bool) -> None:
    from referee.cli.replaying import narrate, no_game
    from referee.cli.speech import print_json
    from referee.report.explanation import remarks_in

    if not options.json:
        narrate(builder, options.at, piles)
        return
    case, settled = builder.case, bool(options.settled or piles)
    for event in builder.calls():
        if not settled:
            print_json(event)
    if settled or for_evidence:
        builder.settle(piles)
    for event in case.events if settled else ():
        print_json(event)
    for remark in remarks_in(case):
        print(f"Corrected{'' if remark.t is None else f' at {remark.t:.1f} s'}: {remark.text}", file=sys.stderr)
    if builder.replay and not builder.replay.games.followers:
        print(no_game(case), file=sys.stderr)


def _write(builder: CaseBuilder, outputs: dict[str, Path], aside: bool) -> None:
    from referee.cli.speech import Speaker

    speaker = Speaker(stderr=aside)
    for kind, path in outputs.items():
        with drafting(path) as draft, speaker.progress(f"Writing {path.name}", 1) as advance:
            write(kind, builder.case, draft, advance, builder.cutter)
        speaker.line(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)." if kind != "csv" else f"Wrote {path}.")
