"""What the review's routes share: reading a request, and turning a refusal into a sentence for the page."""

import asyncio
import functools
import json
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from aiohttp import web

from referee.books import NeedsConfirmation
from referee.errors import RefereeError
from referee.languages import translated
from referee.library import shelf
from referee.library.correcting import LARGEST_COMMAND_BYTES
from referee.library.shelf import Shelved
from referee.messages import _

_Self = TypeVar("_Self")
_Route = Callable[[_Self, web.Request], Awaitable[web.StreamResponse]]


def refusing(route: _Route[_Self]) -> _Route[_Self]:
    """A question that must be confirmed first comes with the status 409."""

    @functools.wraps(route)
    async def answer(self: _Self, request: web.Request) -> web.StreamResponse:
        try:
            return await route(self, request)
        except RefereeError as error:
            text = translated(str(error)).encode(errors="replace")
            status = 409 if isinstance(error, NeedsConfirmation) else 400
            return web.Response(status=status, body=text, content_type="text/plain", charset="utf-8")

    return answer


async def game_in(request: web.Request) -> Shelved:
    if (game := await asyncio.to_thread(shelf.find, request.match_info["game"])) is None:
        raise RefereeError(_("That game has been deleted."))
    return game


async def body_of(request: web.Request) -> dict[str, Any]:
    try:
        if isinstance(body := json.loads(await request.clone(client_max_size=LARGEST_COMMAND_BYTES).read()), dict):
            return body
    except (ValueError, RecursionError):
        pass
    raise RefereeError("A command is a JSON object.")
