"""`referee bug-report`: packs a misread clip and its log."""

import argparse
from pathlib import Path

from referee.cli.options import Commands, add_reading, add_rules
from referee.cli.outputs import check_outputs, drafting
from referee.cli.times import add_times, span_from

_BEFORE_S, _AFTER_S = 10.0, 4.0


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "bug-report",
        help="pack a misread clip and its log into one file",
        description="Packs a clip, without its sound, and the calls made on it into a zip file. Nothing is sent.",
    )
    parser.add_argument("video", metavar="VIDEO", type=Path, nargs="?", default=Path("last"), help="default: last")
    parser.add_argument("--out", metavar="FILE.zip", type=Path, default=Path("blink-bug-report.zip"))
    parser.add_argument("--note", metavar="TEXT", default="", help="what really happened")
    add_times(parser, "when the wrong call was made (default: pack the whole video)")
    add_reading(parser)
    add_rules(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.cli.replay_input import builder_from
    from referee.cli.speech import Speaker
    from referee.game.words import clock
    from referee.report.bug_report import write_bug_report

    builder = builder_from(options, span_from(options, _BEFORE_S, _AFTER_S))
    case, speaker = builder.case, Speaker()
    check_outputs([(options.out, (".zip",))], (case.video.path, *case.settings.values()))
    with speaker.progress("Packing", None), drafting(options.out) as draft:
        calls = sum(1 for _ in builder.calls())
        write_bug_report(case, draft, options.note)
    stretch = f"{clock(case.span.from_s)} to {clock(min(case.span.to_s, case.length_s))}"
    speaker.line(f"Wrote {options.out} ({options.out.stat().st_size / 1e6:.1f} MB): {stretch}, with {calls} calls.")
    speaker.line("It holds no sound, and nothing has been sent. Watch clip.mp4 in it, then attach it to your report.")
    return 0
