"""Puts a live table's pages together and serves them: on loopback, and on the network only if asked."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from referee.books import Table
from referee.live.station import Station
from referee.live.table import LiveTable
from referee.video.phone import Phone
from referee.vision.deck import Deck
from referee.web import club as club_pages
from referee.web import home as home_page
from referee.web import phone as phone_page
from referee.web import review as review_pages
from referee.web import setup as setup_pages
from referee.web.access import Access
from referee.web.app import create_app
from referee.web.invitations import Invitations
from referee.web.live import LivePage
from referee.web.server import LOOPBACK, Server


@dataclass(frozen=True)
class Addresses:
    page: str
    home: str
    shared: str | None = None
    phone: str | None = None


@contextmanager
def serving(
    table: LiveTable,
    deck: Deck,
    club: Table,
    *,
    station: Station | None = None,
    phone: Phone | None = None,
    share: bool = False,
    address: str | None = None,
    port: int | None = None,
) -> Iterator[Addresses]:
    """The home and set-up pages need the `station` that runs the table. A `phone` is invited at once.

    `address` is this computer's on the network, and is found if it is needed and not given.
    """
    assert table.pictures
    access, page, receiver = Access(), LivePage(table, table.pictures, deck), phone or Phone()
    server = Server(app := create_app(access))
    invitations = Invitations(server, access, address, partial(setattr, page, "invitations"))
    page.add_routes(app)
    club_pages.add_routes(app, club)
    review_pages.add_routes(app)
    phone_page.add_routes(app, receiver, access)
    if station:
        station.on_deck = lambda deck: setattr(page, "deck", deck)
        home_page.add_routes(app, station)
        setup_pages.add_routes(app, station, receiver, invitations)
    with server:
        port = server.listen(LOOPBACK, port)
        yield Addresses(
            page=f"http://{LOOPBACK}:{port}/?token={access.token}",
            home=f"http://{LOOPBACK}:{port}/home?token={access.token}",
            shared=invitations.share() if share else None,
            phone=invitations.invite_phone() if phone else None,
        )
