"""Answers each request in its viewer's language: the one chosen on a page, or else the browser's."""

import json
import re

from aiohttp import web
from aiohttp.typedefs import Handler

from referee.languages import LANGUAGES, catalogue, language, speaking

COOKIE = "referee-language"
_WISH = re.compile(r"\s*([a-z]+)[a-z0-9-]*\s*(?:;\s*q=([01](?:\.\d*)?)\s*)?")


def add_languages(app: web.Application) -> None:
    app.middlewares.insert(0, _in_the_viewers_language)
    app.router.add_get("/catalogue.js", _catalogue)


def preferred(accept_language: str) -> str:
    """The best of our languages by an Accept-Language header."""
    wishes = filter(None, map(_WISH.fullmatch, accept_language.lower().split(",")))
    offers = [(wish[1], weight) for wish in wishes if wish[1] in LANGUAGES and (weight := float(wish[2] or 1))]
    return max(offers, key=lambda offer: offer[1], default=("en", 0))[0]


@web.middleware
async def _in_the_viewers_language(request: web.Request, handler: Handler) -> web.StreamResponse:
    chosen = request.cookies.get(COOKIE, "")
    with speaking(chosen if chosen in LANGUAGES else preferred(request.headers.get("Accept-Language", ""))):
        return await handler(request)


async def _catalogue(_: web.Request) -> web.Response:
    """What `static/language.js` needs, keyed as gettext does it: the context, U+0004 and the English."""
    entries = {} if language() == "en" else catalogue.load(language()).entries
    messages = {
        f"{context}\x04{source}" if context else source: entry.forms
        for (context, source), entry in entries.items()
        if entry.in_scripts or context in ("colour", "shape", "seat")
    }
    data = {"language": language(), "languages": LANGUAGES, "cookie": COOKIE, "messages": messages}
    return web.Response(text=f"export default {json.dumps(data)};", content_type="text/javascript")
