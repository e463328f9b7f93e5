"""Sets up a live table from the command line's options, runs it, and speaks for it in the terminal."""

import argparse
import sys
import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache, partial

import segno

from calibration.readiness_watch import ReadinessWatch
from referee import books
from referee.cli.browser import ON_ANOTHER_DEVICE, open_page
from referee.cli.instance import Instance
from referee.cli.options import reader_from, rules_from
from referee.cli.speech import Speaker, print_json
from referee.cli.stopping import stopped_by_signal
from referee.cli.streams import Later, printing_in_background
from referee.club import names as naming
from referee.errors import RefereeError
from referee.files import data_folder
from referee.game import words
from referee.game.events import Event, Play
from referee.game.rules import Rules
from referee.live import settings
from referee.live.camera_input import Choice
from referee.live.loop import Printer
from referee.live.pictures import Pictures
from referee.live.settings import Settings
from referee.live.station import Station, choice_of, phone_choice
from referee.live.table import Corrected, LiveTable
from referee.review import housekeeping
from referee.video.phone import Phone
from referee.vision.deck import Deck
from referee.web.site import Addresses, serving

_RUNG: tuple[words.Kind, ...] = ("foul", "race", "stall", "end", "warning")
_NOT_COUNTED = "A video counts for the match only if you say so: on the page, or with `referee match video`."
_VIDEO_ENDED = "The video has ended. The page stays open for corrections until you press Ctrl+C."


def watch(options: argparse.Namespace, at_home: Instance | None = None) -> None:
    """`at_home`, it starts at the home page, with no camera open."""
    if options.no_page and (options.phone or options.share):
        raise RefereeError("--phone and --share need the page. Leave out --no-page.")
    if options.no_page and options.gentle:
        raise RefereeError("--gentle changes the page's sounds and words. Leave out --no-page.")
    rules = rules_from(options)
    chosen = _settings(options, rules)
    rules = _with_house_rules(rules, options, chosen)
    if options.names:
        rules = replace(rules, players=len(options.names))
    phone = Phone() if options.phone else None
    choice = None if at_home else phone_choice(phone) if phone else choice_of(options.source, chosen.camera)
    if not options.no_page:
        housekeeping.open_library()  # The pages do the rest as they start, and show its news.
    elif news := housekeeping.start_up():
        _note(news)
    deck, club = reader_from(options).deck, books.Table()
    pictures, checker = (None, None) if options.no_page else (Pictures(), ReadinessWatch)
    stop = threading.Event()
    with printing_in_background(stop) as later, stopped_by_signal(stop), ExitStack() as stack:
        instance = at_home or stack.enter_context(closing(Instance()))
        table = stack.enter_context(closing(LiveTable(rules, chosen, club, pictures, bool(options.names))))
        printer = partial(_printer, options, later)
        station = Station(table, printer, _note, options.deck, options.profile, checker, stop)
        addresses = None
        if not options.no_page:
            where = {"share": options.share, "address": options.address, "port": options.port}
            addresses = stack.enter_context(serving(table, deck, club, station=station, phone=phone, **where))
        stays_open = addresses is not None and not options.json
        if addresses and stays_open:
            station.on_file_end = partial(_note, _VIDEO_ENDED)
            instance.claim()
            instance.publish(addresses.home)
            stack.callback(instance.withdraw)
        if choice:
            _connect(station, choice, options, tried_again=stays_open)
        _welcome(choice, addresses, options, chosen, watching=not station.problem)
        station.run(until_file_ends=not stays_open)
        stack.close()
        station.print()


def _settings(options: argparse.Namespace, rules: Rules) -> Settings:
    """What was remembered, with this run's flags over it."""
    names = naming.distinct(options.names or ())
    if names and len(names) not in ((rules.piles,) if rules.piles else (2, 3)):
        raise RefereeError("--names needs one name for each of the two or three players.")
    if options.library_size:
        settings.remember(library_gb=options.library_size)
    kept = settings.recall()
    record = options.record if options.record is not None else False if options.json else kept.record
    if record is None and options.no_page and sys.stdin and sys.stdin.isatty():
        record = _ask_to_record()
    # Who sits there may have changed, and only the page would show that last time's names were being used.
    remembered = [] if options.json or options.no_page else kept.names
    gentle = kept.gentle if options.gentle is None else options.gentle
    return replace(kept, record=record, names=list(names) or remembered, gentle=gentle)


def _with_house_rules(rules: Rules, options: argparse.Namespace, kept: Settings) -> Rules:
    """Those set on the page hold again wherever the page is there to show them, unless a flag says otherwise."""
    if options.json or options.no_page:
        return rules
    if options.stall is None:
        rules = replace(rules, stall_s=kept.stall_s, stall_alarm=kept.stall_alarm)
    if not (options.foul or options.penalty):
        rules = replace(rules, foul=kept.foul, penalty_cards=kept.penalty_cards)
    ask = kept.ask if options.questions is None else options.questions
    return replace(rules, ask=ask, same_colors=rules.same_colors or kept.same_colors)


def _ask_to_record() -> bool | None:
    _note(f"Games can be recorded, without sound, for replays. The videos stay in {data_folder()}.")
    try:
        record = input("Record games? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return None
    settings.remember(record=record)
    return record


def _connect(station: Station, choice: Choice, options: argparse.Namespace, tried_again: bool) -> None:
    if choice.kind == "camera":
        _note(f"Opening {choice.label}…")
    try:
        station.open(choice)
    except RefereeError as error:
        if not (tried_again and choice.kind == "camera"):
            raise
        _note(f"{error} It is tried again for as long as the page is open.")
    if choice.kind == "camera" and options.source is not None:
        station.table.remember(camera=choice.label)
    if choice.file and station.table.fixture:
        _note(_NOT_COUNTED)


def _welcome(
    choice: Choice | None, addresses: Addresses | None, options: argparse.Namespace, chosen: Settings, watching: bool
) -> None:
    if choice and watching:
        _note(f"Watching {choice.label}. Ctrl+C stops." + (" Games are recorded." if chosen.record else ""))
    else:
        _note("The referee is running. Leave this window open, and stop it on its home page or with Ctrl+C.")
    if addresses is None:
        return
    first_page = addresses.page if choice else addresses.home
    _note(f"The page is at {first_page}")
    if addresses.shared:
        _note(f"Other devices on this network can open {addresses.shared}")
    if addresses.phone:
        _note(f"Join the phone to this computer's Wi-Fi, and scan the code or open {addresses.phone}")
        if sys.stderr.isatty():
            segno.make(addresses.phone).terminal(out=sys.stderr, compact=True)
    if addresses.shared or addresses.phone:
        _note(ON_ANOTHER_DEVICE)
    if not options.json and not options.no_browser:
        open_page(first_page)


def _printer(options: argparse.Namespace, later: Later, deck: Deck) -> Printer:
    if options.json:
        return lambda event, _: later(partial(print_json, event))
    make_speaker = cache(partial(Speaker, deck))  # Even making one asks the console.

    def say(event: Event, names: dict[str, str]) -> None:
        speaker = make_speaker()
        if isinstance(event, Corrected):
            speaker.line(f"{words.clock(event.t):>7} {'Corrected':<10} {event.message}", "cyan")
            return
        asks = isinstance(event, Play) and event.check
        held_back = isinstance(event, Play) and options.foul == "at-end"
        if options.no_page and not held_back and (asks or words.call(event).kind in _RUNG):
            print("\a", end="", flush=True)
        speaker.names = names
        speaker.say(event)

    return lambda event, names: later(partial(say, event, dict(names)))


def _note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
