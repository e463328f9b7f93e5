"""The club's pages, all under /club: matches, tournaments and players."""

from aiohttp import web

from referee.club.table import Table


def add_routes(app: web.Application, table: Table | None = None) -> None:
    """`table` is the live table that this app shows, or None where there is no camera."""
