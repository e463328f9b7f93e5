"""What the review's routes share: reading a request, and turning a refusal into a sentence for the page."""

import functools
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from aiohttp import web

from referee.errors import RefereeError
from referee.languages import translated
from referee.messages import _
from referee.review import past_games
from referee.review.past_games import PastGame

_Self = TypeVar("_Self")
_Route = Callable[[_Self, web.Request], Awaitable[web.StreamResponse]]


def refusing(route: _Route[_Self]) -> _Route[_Self]:
    @functools.wraps(route)
    async def answer(self: _Self, request: web.Request) -> web.StreamResponse:
        try:
            return await route(self, request)
        except RefereeError as error:
            text = translated(str(error)).encode(errors="replace")
            return web.Response(status=400, body=text, content_type="text/plain", charset="utf-8")

    return answer


def game_in(request: web.Request) -> PastGame:
    """The name in the address is only ever compared with those of the games, and never used as a path."""
    if (game := past_games.find(request.match_info["game"])) is None:
        raise RefereeError(_("That game has been deleted."))
    return game


async def body_of(request: web.Request) -> dict[str, Any]:
    try:
        if isinstance(body := await request.json(), dict):
            return body
    except (ValueError, RecursionError):
        pass
    raise RefereeError("A command is a JSON object.")
