"""`referee club`: the club's pages with no camera, and carrying results between machines."""

import argparse
import json
import threading
from pathlib import Path

from referee.cli.options import Commands, add_json
from referee.errors import RefereeError


def register(commands: Commands) -> None:
    description = "Opens the pages of matches, tournaments and players. They need no camera."
    parser = commands.add_parser("club", help="open the tournament pages; export and import", description=description)
    parser.add_argument("--share", action="store_true", help="let phones and laptops on this network open them")
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free from 8460")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.set_defaults(run=serve)
    verbs = parser.add_subparsers(title="or else", metavar="VERB")
    export = verbs.add_parser("export", help="write every result to a file")
    export.add_argument("file", metavar="FILE", type=Path)
    export.set_defaults(run=write)
    take = verbs.add_parser("import", help="add the results in such a file; conflicts are shown and left out")
    take.add_argument("file", metavar="FILE", type=Path)
    take.add_argument("--yes", action="store_true", help="go ahead without asking")
    add_json(take)
    take.set_defaults(run=read)
    listing = verbs.add_parser("conflicts", help="list the conflicts that imports have left open")
    add_json(listing)
    listing.set_defaults(run=list_conflicts)
    choose = verbs.add_parser("settle", help="settle one, for both laptops")
    choose.add_argument("id", metavar="ID", nargs="?", default="", help="as it is listed; not needed for the only one")
    choose.add_argument("--keep", choices=("here", "file"), required=True, help="whose account is true")
    choose.add_argument("--yes", action="store_true", help="go ahead without asking")
    choose.set_defaults(run=settle)
    verbs.add_parser("undo", help="take back the last change or import").set_defaults(run=take_back)


def serve(options: argparse.Namespace) -> int:
    from referee import books
    from referee.cli.browser import ON_ANOTHER_DEVICE, open_page
    from referee.cli.stopping import stopped_by_signal
    from referee.web.access import Access
    from referee.web.app import create_app
    from referee.web.club import add_routes
    from referee.web.invitations import Invitations
    from referee.web.server import LOOPBACK, Server

    if options.port is not None and not 0 <= options.port < 65536:
        raise RefereeError(f"{options.port} is not a port. Give a number up to 65535.")
    books.check()
    add_routes(app := create_app(access := Access()))
    with stopped_by_signal(stop := threading.Event()), Server(app) as server:
        address = f"http://{LOOPBACK}:{server.listen(LOOPBACK, options.port)}/club?token={access.token}"
        print(f"The club's pages are at {address}")
        if options.share:
            shared = Invitations(server, access).share("/club")
            print(f"Other devices on this network can open {shared}", ON_ANOTHER_DEVICE, sep="\n")
        print("Press Ctrl-C to stop. Every result is saved as it is entered.", flush=True)
        if not options.no_browser:
            open_page(address)
        while not stop.wait(0.5):
            pass
    return 0


def write(options: argparse.Namespace) -> int:
    from referee import books
    from referee.club import export
    from referee.club.database import Database

    books.check()
    with Database().reading() as store:
        everything = store.books()
    export.write(options.file, everything)
    print(f"Wrote {options.file}. On the other machine, run `referee club import` on it.")
    return 0


def read(options: argparse.Namespace) -> int:
    from referee import books
    from referee.cli.club import asking, display
    from referee.club import conflicts, export, importing
    from referee.club.database import Database

    theirs = export.read(options.file)
    books.check()
    report = asking.write(lambda store, sure: importing.take(store, theirs, sure), options.yes)
    if options.json:
        print(json.dumps(vars(report)))
    else:
        display.say(str(report), *report.changes)
        with Database().reading() as store:
            display.show_conflicts(conflicts.find(store))
    return 0


def list_conflicts(options: argparse.Namespace) -> int:
    from referee.cli.club import display
    from referee.club import conflicts, words
    from referee.club.database import Database

    with Database().reading() as store:
        found = conflicts.find(store)
    if options.json:
        for each in found:
            here, there = words.sides(each.conflict)
            print(json.dumps({"id": each.key, "subject": words.subject(each.conflict), "here": here, "file": there}))
    elif found:
        display.show_conflicts(found)
    else:
        print("No conflict is open.")
    return 0


def settle(options: argparse.Namespace) -> int:
    from referee.cli.club import asking, display
    from referee.club import conflicts
    from referee.club.database import Database

    database, theirs = Database(), options.keep == "file"
    with database.reading() as store:
        keys = [each.key for each in conflicts.find(store) if each.key.startswith(options.id)]
    if len(keys) != 1:
        cause = "Several conflicts are open, so give an id" if keys else "No such conflict is open"
        raise RefereeError(f"{cause}. `referee club conflicts` lists them.")
    asking.write(lambda store, sure: conflicts.settle(store, keys[0], theirs, sure), options.yes)
    print("Settled. Export the results and import them on the other laptop, which will then agree.")
    with database.reading() as store:
        display.show_conflicts(conflicts.find(store))
    return 0


def take_back(options: argparse.Namespace) -> int:
    from referee import books
    from referee.cli.club import display
    from referee.club import undo

    books.check()
    with books.writing() as store:
        change = undo.undo(store)
    display.say(f"Undone: {change.label}.")
    return 0
