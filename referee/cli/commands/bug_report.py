"""`referee bug-report`: packs a misread clip and its log."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from referee.cli.options import Commands, add_reading, add_rules
from referee.cli.outputs import check_outputs, drafting
from referee.cli.times import add_times, span_from
from referee.report.outputs import check_suffix


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "bug-report",
        help="pack a misread clip and its log into one file",
        description="Packs a clip, without its sound, and the calls made on it into a zip file. Nothing is sent.",
    )
    parser.add_argument("video", metavar="VIDEO", type=Path, nargs="?", default=Path("last"), help="default: last")
    parser.add_argument("--out", metavar="FILE.zip", type=Path, default=Path("blink-bug-report.zip"))
    parser.add_argument("--note", metavar="TEXT", default="", help="what really happened")
    parser.add_argument("--open", metavar="FILE.zip", type=Path, help="show one, and referee its clip again")
    add_times(parser, "when the wrong call was made (default: pack the whole video)")
    add_reading(parser)
    add_rules(parser)
    parser.set_defaults(run=run, foul=None)


def run(options: argparse.Namespace) -> int:
    from referee.cli.replay_input import builder_from
    from referee.cli.speech import Speaker
    from referee.game.words import clock
    from referee.report.bug_report import AFTER_S, BEFORE_S, write_bug_report

    if options.open:
        return _open(options)
    builder = builder_from(options, span_from(options, BEFORE_S, AFTER_S))
    case, speaker = builder.case, Speaker()
    check_outputs([(options.out, (".zip",))], (case.film.path, *case.settings.values()))
    check_suffix("bug-report", options.out)
    with speaker.progress("Packing", None), drafting(options.out) as draft:
        calls = sum(1 for _ in builder.calls())
        builder.settle()
        write_bug_report(case, draft, options.note)
    stretch = f"{clock(case.span.from_s)} to {clock(min(case.span.to_s, case.length_s))}"
    speaker.line(f"Wrote {options.out} ({options.out.stat().st_size / 1e6:.1f} MB): {stretch}, with {calls} calls.")
    speaker.line("It holds no sound, and nothing has been sent. Watch clip.mp4 in it, then send it to the developers.")
    return 0


def _open(options: argparse.Namespace) -> int:
    from referee.cli.replay_input import builder_from
    from referee.cli.replaying import narrate
    from referee.cli.speech import Speaker
    from referee.game.span import Span
    from referee.game.words import clock
    from referee.report.bug_report import read_bug_report

    speaker = Speaker()
    with tempfile.TemporaryDirectory() as folder:
        report = read_bug_report(options.open, Path(folder))
        speaker.line(f"Note: {report.note or 'none'}\nMade by {report.made_by}, with: {report.command}")
        speaker.heading("The calls that were made, timed in the clip")
        for call in report.calls:
            speaker.line(f"{clock(call['t'] - report.clip_starts_s):>7} {_in_brief(call)}")
        if report.corrections:
            speaker.heading("What was corrected")
        for said in report.corrections:
            speaker.line(f"{clock(said['t'] - report.clip_starts_s):>7} {_in_brief(said)}")
        speaker.heading("The clip, refereed now")
        own = {kind: getattr(options, kind) or path for kind, path in report.settings.items()}
        builder = builder_from(argparse.Namespace(**{**vars(options), **own, "video": report.clip}), Span())
        builder.case.title = "the clip"
        narrate(builder)
    return 0


def _in_brief(call: dict[str, Any]) -> str:
    """From the JSON, which every release keeps."""
    cards = [" ".join(map(str, call[key].values())) if call[key] else "unread" for key in ("card", "on") if key in call]
    details = (call.get(key) for key in ("seat", "verdict", "outcome", "reason", "doubt", "result", "winner", "code"))
    return ", ".join(filter(None, (call.get("event") or call.get("kind", "Correction"), " on ".join(cards), *details)))
