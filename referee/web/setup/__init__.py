"""The set-up pages, all under /setup: the camera, the test of the table, the light and the deck."""

from pathlib import Path

from aiohttp import web

from referee.live.station import Station
from referee.video.phone import Phone
from referee.web.access import local_only
from referee.web.invitations import Invitations
from referee.web.setup.cameras import CameraPages
from referee.web.setup.decks import DeckPages
from referee.web.setup.learning import LearningPages
from referee.web.setup.light import LightPages
from referee.web.setup.table_check import TableCheckPages


def add_routes(app: web.Application, station: Station, phone: Phone, invitations: Invitations) -> None:
    cameras, test, decks = CameraPages(station, phone, invitations), TableCheckPages(station), DeckPages(station)
    sections = (cameras, test, LightPages(station), LearningPages(station, decks), decks)
    for route in (route for section in sections for route in section.routes()):
        app.router.add_route(route.method, route.path, local_only(route.handler))  # type: ignore[arg-type]
    app.router.add_static("/setup/static", Path(__file__).parent / "static")
    app.on_cleanup.extend([cameras.close, test.close])
