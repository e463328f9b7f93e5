"""The club's pages, all under /club: matches, tournaments and players."""

from pathlib import Path

from aiohttp import web

from referee.club.database import Database
from referee.club.scorebook import Scorebook
from referee.web.club import forms, pages
from referee.web.club.site import Site


def add_routes(app: web.Application, table: Scorebook | None = None) -> None:
    """`table` is the live table that this app shows, or None where there is no camera."""
    site = Site(table.database if table else Database(), table)
    app.router.add_static("/club/static", Path(__file__).parent / "static")
    app.router.add_get("/club", site.handler(pages.home))
    app.router.add_post("/club", site.handler(forms.create, otherwise=pages.home))
    app.router.add_get("/club/players", site.handler(pages.players))
    app.router.add_get("/club/export", site.handler(pages.download))
    app.router.add_post("/club/import", site.handler(forms.upload, otherwise=pages.home))
    for path, page in (("/club/contests/{id}", pages.contest), (r"/club/contests/{id}/{number:\d{1,4}}", pages.match)):
        app.router.add_get(path, site.handler(page))
        app.router.add_post(path, site.handler(forms.change, otherwise=page))
