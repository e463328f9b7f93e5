"""Runs `referee calibrate`."""

import argparse
import json
from contextlib import closing
from itertools import dropwhile
from pathlib import Path

from rich.console import Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from calibration import keeping
from calibration.burst import Burst, bursts
from calibration.picture import marked, report_picture
from calibration.sources import kind_of, live_frames
from calibration.survey import SETTLING_S, Survey, first_with_cards, survey_clip
from referee.cli.calibration import terminal
from referee.cli.speech import Speaker
from referee.errors import RefereeError
from referee.live.settings import recall
from referee.video.feed import Feed
from referee.video.images import load_photograph
from referee.video.sources import open_feed
from referee.vision.profile import FORMAT_VERSION, profile_path
from referee.vision.reader import Reader

_LAY = "Lay about a dozen cards face up where the piles will be: two of each colour, not touching."


def calibrate(options: argparse.Namespace) -> int:
    speaker, kind = Speaker(stderr=options.json), kind_of(options.source)
    reader = Reader.open(options.deck)
    feed = open_feed(options.source, recall().camera) if kind == "live" else None
    label = feed.label if feed else options.source
    out = options.out or profile_path(feed.label if feed else Path(label).name)
    if options.out:  # The camera's own profile may be replaced even when it is damaged: that is how it is mended.
        keeping.check_replaceable(out, "profile", FORMAT_VERSION)
    if options.picture:
        keeping.check_picture_path(options.picture, beside=out)
    if feed:
        survey = _from_camera(feed, reader, options, speaker)
    elif kind == "clip":
        survey = survey_clip(Path(label), reader)
    else:
        survey = Survey.of(Burst.of_picture(*load_photograph(Path(label))), reader)
    if not survey.room.cards and not survey.problems:
        raise RefereeError(f"No face-up card was found in {label}. {_LAY[:-1]}, and with the camera near and in focus.")
    if not options.json:
        speaker.console.print(_report(survey, speaker))
    if options.picture:
        keeping.save_picture(options.picture, report_picture(survey))
        terminal.say_saved(speaker, "picture", options.picture, None)
    backup = None
    if profile := survey.profile:
        backup = keeping.save(out, profile.save)
        terminal.say_saved(speaker, "profile", out, backup)
        by_itself = f"`referee watch` uses it by itself with {label}."
        hint = by_itself if feed and not options.out else f"Use it with --profile {terminal.typed(out)}"
        speaker.console.print(hint, soft_wrap=True)
    else:
        speaker.line("No profile was saved.")
    if options.json:
        saved = {"profile": str(out) if profile else None, "backup": backup and str(backup)}
        print(json.dumps(survey.to_json() | saved), flush=True)
    return 1 if survey.problems else 0


def _from_camera(feed: Feed, reader: Reader, options: argparse.Namespace, speaker: Speaker) -> Survey:
    """With someone at the keyboard it measures again and again, until they are content."""
    speaker.line(f"Opening {feed.label}…")
    with closing(live_frames(feed)) as frames:
        settled = dropwhile(lambda frame: frame.t < SETTLING_S, frames)
        if not terminal.is_attended(options, speaker):
            return first_with_cards(bursts(settled), reader)
        enter = terminal.enter_key()
        with Live(Text(f"Step 1 of 3. {_LAY}"), console=speaker.console, transient=True, auto_refresh=False) as live:
            live.refresh()
            for burst in bursts(settled):
                survey = Survey.of(burst, reader)
                if enter.is_set():
                    break
                live.update(_step(survey, speaker), refresh=True)
        return survey


def _step(survey: Survey, speaker: Speaker) -> RenderableType:
    if not survey.room.cards and not survey.problems:
        title, words, keys = "Step 1 of 3: the cards", _LAY, "Ctrl+C stops."
    elif survey.problems:
        title, words = "Step 2 of 3: the light and the camera", survey.problems[0].advice
        keys = "This updates as you change things. Enter saves it as it is, and Ctrl+C stops."
    else:
        title, words = "Step 3 of 3: saving", f"{survey.all_clear} Cards in view: {len(survey.room.cards)}."
        keys = "Enter saves the profile."
    style = "bold red" if survey.problems else "bold green" if survey.room.cards else "bold"
    parts = [Text(title, style), Text(words), *_pictures(survey, speaker, speaker.console.height - 10)]
    return Group(*parts, Text(keys, "dim"))


def _pictures(survey: Survey, speaker: Speaker, lines: int) -> list[RenderableType]:
    if not terminal.shows_pictures(speaker):
        return []
    picture = terminal.blocks(marked(survey, min(100, speaker.console.width), 2 * max(6, min(lines, 28))))
    swatches = Table.grid(padding=(0, 1))
    swatches.add_row("As seen", *(Text(" " * 8, f"on {ink.raw_swatch}") for ink in survey.inks))
    swatches.add_row("Corrected", *(Text(" " * 8, f"on {ink.swatch}") for ink in survey.inks))
    swatches.add_row("", *(Text(ink.name or "?") for ink in survey.inks))
    return [picture, swatches] if survey.inks else [picture]


def _report(survey: Survey, speaker: Speaker) -> RenderableType:
    """The verdict comes last, where it stays in sight."""
    figures = Table.grid(padding=(0, 2))
    for title, value in survey.figures():
        figures.add_row(Text(title, "dim"), value)
    verdict = [Text.assemble((f"{problem.title}. ", "bold red"), problem.advice) for problem in survey.problems] or [
        Text(survey.all_clear, "bold yellow" if survey.unread else "bold green")
    ]
    return Group(*_pictures(survey, speaker, 20), figures, *map(Text, survey.remarks()), Text(), *verdict)
