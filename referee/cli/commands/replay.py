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

if TYPE_CHECKING:
    from referee.cli.hearing import Hearing

_SUFFIXES = {"csv": (".csv",), "report": (".html", ".htm"), "annotate": (".mp4", ".m4v", ".mov")}


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "replay",
        help="referee a recording, and settle disputes",
        description="Referees a recording. Times may be typed as 42, 0:42, 1:02:03 or 1m30s.",
    )
    parser.add_argument("video", metavar="VIDEO", type=Path, help="a file, a name from `referee games`, or `last`")
    parser.add_argument("--report", metavar="FILE.html", type=Path, help="write one page of evidence, to send on")
    parser.add_argument("--annotate", metavar="FILE.mp4", type=Path, help="write the video with the calls drawn on it")
    parser.add_argument("--csv", metavar="FILE", type=Path, help="write the events for a spreadsheet")
    add_times(parser, "explain this one moment")
    add_json(parser)
    add_reading(parser)
    add_rules(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.cli.hearing import Hearing
    from referee.report.moment import AROUND_S
    from referee.report.studio import Studio

    hearing = Hearing.asked(options, span_from(options, AROUND_S, AROUND_S))
    case, outputs = hearing.case, {kind: path for kind in _SUFFIXES if (path := getattr(options, kind))}
    check_outputs(
        ((path, _SUFFIXES[kind]) for kind, path in outputs.items()), (case.video.path, *case.settings.values())
    )
    with ExitStack() as stack:
        if options.report:
            hearing.studio = stack.enter_context(closing(Studio(case)))
        _hear(hearing, options, bool(outputs))
        if outputs:
            _write(hearing, outputs, aside=options.json)
    return 0


def _hear(hearing: Hearing, options: argparse.Namespace, for_evidence: bool) -> None:
    from referee.cli.replaying import hear_aloud, no_game
    from referee.cli.speech import print_json
    from referee.report.second_look import look_ahead

    if not options.json:
        hear_aloud(hearing, options.at)
        return
    case = hearing.case
    for event in hearing.calls():
        print_json(event)
    for remark in case.remarks:
        print(f"Corrected at {remark.t:.1f} s: {remark.text}", file=sys.stderr)
    if not case.games:
        print(no_game(case.video), file=sys.stderr)
    if for_evidence:
        look_ahead(case, hearing.reader)


def _write(hearing: Hearing, outputs: dict[str, Path], aside: bool) -> None:
    from referee.cli.speech import Speaker
    from referee.report.annotate import write_annotated
    from referee.report.page import write_report
    from referee.report.table import write_csv

    speaker, case = Speaker(stderr=aside), hearing.case
    for kind, path in outputs.items():
        with drafting(path) as draft, speaker.progress(f"Writing {path.name}", 1) as advance:
            if kind == "csv":
                write_csv(case, draft)
            elif kind == "report" and hearing.studio:
                write_report(hearing.studio, draft, advance)
            else:
                write_annotated(case, draft, advance)
        speaker.line(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)." if kind != "csv" else f"Wrote {path}.")
