"""Has the station do what the pages that are open call for."""

import asyncio

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from referee.live.station import Station
from referee.web.access import is_local

_REST_S = 8.0
"""Longer than the gap between two of a page's requests for `/alive`."""


def following_visitors(station: Station) -> Middleware:
    """The camera comes on with the first page that needs it, and the example ends when its page is left.

    A camera that was busy, forbidden or missing is tried again whenever such a page asks for `/alive`.
    No game starts while a set-up page is in sight, unless the live page is open too.
    """
    live_pages = 0

    @web.middleware
    async def follow(request: web.Request, handler: Handler) -> web.StreamResponse:
        nonlocal live_pages
        opens_page = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        asked_by = request.headers.get("Referer", "").removeprefix(f"{request.scheme}://{request.host}")
        page = request.path if opens_page else asked_by
        in_set_up = page.startswith("/setup") and is_local(request)
        if page == "/" or request.path == "/socket":
            station.rest(0)
        elif in_set_up and not live_pages:
            station.rest(_REST_S)
        if opens_page and is_local(request) and station.showing_example and page != "/":
            await asyncio.wrap_future(station.stop_example())
        if (opens_page or request.path == "/alive") and is_local(request) and (page == "/" or in_set_up):
            await asyncio.to_thread(station.wake)
        if request.path == "/alive" and station.table.health.held_up:
            raise web.HTTPServiceUnavailable
        live_pages += (listens := request.path == "/socket")
        try:
            return await handler(request)
        finally:
            live_pages -= listens

    return follow
