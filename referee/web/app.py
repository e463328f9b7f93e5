"""The application that every page is added to: access checks, safe headers and the shared static files."""

import mimetypes
from pathlib import Path

from aiohttp import web

from referee.web.access import Access, guard
from referee.web.language import add_languages
from referee.web.notices import explain_errors

STATIC = Path(__file__).parent / "static"
LARGEST_REQUEST_BYTES = 4_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:;"
    " style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(access: Access) -> web.Application:
    """Every route that is added to it is behind the token. Scripts must be files: inline ones are refused."""
    mimetypes.add_type("text/javascript", ".js")  # The Windows registry may say text/plain, which browsers refuse.
    app = web.Application(client_max_size=LARGEST_REQUEST_BYTES)
    add_languages(app)
    app.middlewares.extend([explain_errors, guard(access)])
    app.on_response_prepare.append(_add_headers)
    app.router.add_static("/static", STATIC)
    app.router.add_get("/alive", _alive)
    return app


async def _alive(_: web.Request) -> web.Response:
    return web.Response(status=204)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
