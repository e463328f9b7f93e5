"""The club's pages, all under /club: matches, tournaments and players."""

from pathlib import Path

from aiohttp import web

from referee.books import Table
from referee.web.club import forms, pages
from referee.web.club.visit import handler


def add_routes(app: web.Application, table: Table | None = None) -> None:
    """`table` is the live table that this app shows, or None where there is no camera."""
    app.router.add_static("/club/static", Path(__file__).parent / "static")
    app.router.add_get("/club/export", handler(table, pages.download))
    app.router.add_post("/club/undo", handler(table, forms.take_back))
    for path, page, form in (
        ("/club", pages.contests, forms.create),
        ("/club/players", pages.players, forms.rename),
        ("/club/import", pages.laptops, forms.exchange),
        ("/club/contests/{id}", pages.contest, forms.change),
        (r"/club/contests/{id}/{number:\d{1,4}}", pages.match, forms.change),
    ):
        app.router.add_get(path, handler(table, page))
        app.router.add_post(path, handler(table, form, otherwise=page))
