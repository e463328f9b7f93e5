"""Runs `referee deck learn`."""

import argparse
import json
import re
from contextlib import closing
from pathlib import Path

from rich.live import Live
from rich.text import Text

from calibration import deck_files, unlabelled
from calibration.collecting import Collector, in_picture
from calibration.labelled import learn_labelled
from calibration.lesson import Lesson
from calibration.sources import kind_of, live_frames
from calibration.specimens import Specimen
from referee.cli.calibration import decks, terminal
from referee.cli.speech import Speaker
from referee.errors import RefereeError
from referee.live.settings import recall
from referee.video.feed import Feed
from referee.video.file import VideoFile
from referee.video.images import load_image
from referee.video.sources import open_feed
from referee.vision.deck import USUAL_KINDS
from referee.vision.deck_shelf import path_for

_SPREAD = "Spread the cards face up and not touching, about fifteen at a time, in even light."
_PATIENCE_S = 10.0
"""With nobody at the keyboard, a camera is left once it has shown no new card for this long."""


def learn(options: argparse.Namespace) -> None:
    if options.labels and options.sources:
        raise RefereeError("The label file names the pictures. Give either --labels or sources, and not both.")
    speaker, out = Speaker(stderr=options.json), options.out or path_for(options.name)
    sheet = options.picture or deck_files.sheet_beside(out)
    deck_files.check_writable(out, sheet)
    lesson = learn_labelled(options.labels) if options.labels else _unlabelled(options, speaker)
    saved = deck_files.save_lesson(lesson, out, sheet)
    deck, handle = saved.deck, terminal.typed(options.name or out)
    if not options.json:
        speaker.line(_tally(lesson), "bold")
        decks.describe(deck, speaker, saved.remarks)
    terminal.say_saved(speaker, "deck", out, saved.backup)
    terminal.say_saved(speaker, "contact sheet", sheet, None)
    speaker.line("From now on the referee recognises these cards by itself.")
    if unnamed := [name for name in deck.colors + deck.shapes if re.fullmatch(r"(color|shape)-\d+", name)]:
        speaker.console.print(f"Name what it could not: referee deck rename {handle} {unnamed[0]}=NAME", soft_wrap=True)
    if max(len(deck.colors), len(deck.shapes)) > USUAL_KINDS:
        speaker.console.print(f"Join two that are one: referee deck rename {handle} ONE=OTHER --merge", soft_wrap=True)
    if options.json:
        backup = saved.backup and str(saved.backup)
        more = {"cards": len(lesson.cards), "sheet": str(sheet), "backup": backup, "remarks": saved.remarks}
        print(json.dumps(decks.to_json(deck, out) | more), flush=True)


def _tally(lesson: Lesson) -> str:
    different = len(set(lesson.cards.values()))
    return f"Different cards: {different}. Colours: {len(lesson.colors)}. Shapes: {len(lesson.shapes)}."


def _unlabelled(options: argparse.Namespace, speaker: Speaker) -> Lesson:
    cards: list[Specimen] = []
    sources: list[str | None] = list(dict.fromkeys(options.sources)) or [None]
    for source in sources:
        kind = kind_of(source)
        if source is None or kind == "live":
            feed = open_feed(source, recall().camera)
            label, found = feed.label, _from_camera(feed, options, speaker)
        elif kind == "clip":
            label, found = source, _from_clip(source, speaker)
        else:
            label, found = source, in_picture(load_image(Path(source)), source)
        speaker.console.print(f"Cards found in {label}: {len(found)}", soft_wrap=True)
        cards += found
    if not cards:
        others = " or the other sources" if len(sources) > 1 else ""
        raise RefereeError(f"No face-up card was found in {label}{others}. {_SPREAD}")
    return unlabelled.learn(cards)


def _from_clip(source: str, speaker: Speaker) -> list[Specimen]:
    video, collector = VideoFile(source), Collector(source)
    with speaker.progress("Looking for cards", video.duration_s) as advance, closing(iter(video)) as frames:
        for frame in frames:
            collector.feed(frame)
            advance(frame.t)
            if len(collector.cards) >= unlabelled.MOST_CARDS:
                break
    for notice in video.notices:
        speaker.line(notice.message, "yellow")
    return collector.cards


def _from_camera(feed: Feed, options: argparse.Namespace, speaker: Speaker) -> list[Specimen]:
    speaker.line(f"Opening {feed.label}… {_SPREAD} Take your hands away after each lot.")
    enter = terminal.enter_key() if terminal.is_attended(options, speaker) else None
    collector, taken, different, news_s = Collector(feed.label), 0, 0, 0.0
    status = Live(Text("No card yet. Enter finishes."), console=speaker.console, transient=True, auto_refresh=False)
    with closing(live_frames(feed)) as frames, status:
        status.refresh()
        try:
            for frame in frames:
                collector.feed(frame)
                if len(collector.cards) > taken:
                    taken, lesson = len(collector.cards), unlabelled.learn(collector.cards)
                    if (now := len(set(lesson.cards.values()))) > different:
                        different, news_s = now, frame.t
                    status.update(Text(f"{_tally(lesson)} Show more cards, or press Enter to finish."), refresh=True)
                if taken >= unlabelled.MOST_CARDS or (enter.is_set() if enter else frame.t - news_s > _PATIENCE_S):
                    break
        except RefereeError as error:
            if not collector.cards:
                raise
            speaker.line(f"{error} The cards seen so far are used.", "yellow")
    return collector.cards
