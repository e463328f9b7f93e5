"""Puts a live table's pages together and serves them: on loopback, and on the network only if asked."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import segno

from referee.club.table import Table
from referee.live.table import LiveTable
from referee.video.phone import Phone
from referee.vision.deck import Deck
from referee.web import club as club_pages
from referee.web import phone as phone_page
from referee.web import review as review_pages
from referee.web.access import Access
from referee.web.app import create_app
from referee.web.live import LivePage
from referee.web.network import own_address
from referee.web.server import LOOPBACK, Server


@dataclass(frozen=True)
class Addresses:
    page: str
    shared: str | None = None
    phone: str | None = None


@contextmanager
def serving(
    table: LiveTable,
    deck: Deck,
    club: Table,
    *,
    phone: Phone | None = None,
    share: bool = False,
    address: str | None = None,
    port: int | None = None,
) -> Iterator[Addresses]:
    """`address` is this computer's on the network, and is found if it is needed and not given."""
    assert table.pictures
    access = Access(shared=share or phone is not None)
    address = (address or own_address()) if access.shared else LOOPBACK
    app, page = create_app(access), LivePage(table, table.pictures, deck)
    page.add_routes(app)
    club_pages.add_routes(app, club)
    review_pages.add_routes(app, club)
    if phone:
        phone_page.add_routes(app, phone)
    with Server(app) as server:
        port = server.listen(LOOPBACK, port)
        links = {}
        if share:
            shared_port = port if address == LOOPBACK else server.listen(address, port)
            links["shared"] = f"http://{address}:{shared_port}/?token={access.token}"
        if phone:
            from referee.web.certificate import tls_for

            tls_port = server.listen(address, tls=tls_for(address))
            links["phone"] = f"https://{address}:{tls_port}/phone?token={access.token}"
        for kind, link in links.items():
            page.invitations[kind] = {"address": link, "qr": segno.make(link).svg_data_uri(light="#fff", omitsize=True)}
        yield Addresses(f"http://{LOOPBACK}:{port}/?token={access.token}", **links)
