"""The lists of past games, and the review of one."""

import asyncio
import threading
from typing import Any

from aiohttp import web

from referee.club.scorebook import ChangesLaterRounds, Scorebook
from referee.errors import RefereeError
from referee.languages import translated
from referee.messages import _
from referee.review import past_games, preview, uploads
from referee.review.correcting import carry_out
from referee.review.jobs import Jobs
from referee.review.summary import Summary, summary_of
from referee.vision.deck import Deck, built_in_editions, merge
from referee.vision.deck_shelf import learnt_decks
from referee.web.frame import Templates
from referee.web.review.requests import body_of, game_in, refusing
from referee.web.review.state import review_json

_TEMPLATES = Templates("referee.web.review")
_RECENT_GAMES = 3


class GamePages:
    def __init__(self, book: Scorebook, jobs: Jobs) -> None:
        self._book, self._jobs = book, jobs
        self._changing = threading.Lock()

    def add_routes(self, app: web.Application) -> None:
        app.router.add_get("/disputes", self._disputes)
        app.router.add_get("/games", self._list)
        app.router.add_get("/games/{game}", self._review)
        app.router.add_delete("/games/{game}", self._delete)
        app.router.add_post("/games/{game}/keep", self._keep)
        app.router.add_get("/games/{game}/state", self._state)
        app.router.add_post("/games/{game}/command", self._command)
        app.router.add_get(r"/games/{game}/{file:preview\.(?:mp4|json)}", self._preview)

    async def _disputes(self, request: web.Request) -> web.StreamResponse:
        rows = await asyncio.to_thread(_rows, _RECENT_GAMES)
        unfinished = next((job.id for job in self._jobs.unfinished() if job.order["task"] == "referee"), None)
        broken_off, self._jobs.broken_off = self._jobs.broken_off, ""
        about = {"unfinished": unfinished, "broken_off": broken_off, "limit_gb": uploads.LARGEST_BYTES / 1e9}
        return _TEMPLATES.render(request, "disputes.html", 200, rows=rows, **about)

    async def _list(self, request: web.Request) -> web.StreamResponse:
        rows = await asyncio.to_thread(_rows, None)
        return _TEMPLATES.render(request, "games.html", rows=rows, kept_days=uploads.KEPT_DAYS)

    async def _review(self, request: web.Request) -> web.StreamResponse:
        try:
            game = await asyncio.to_thread(game_in, request)
        except RefereeError:
            raise web.HTTPSeeOther("/games") from None
        return _TEMPLATES.render(request, "review.html", game=game, deck=await asyncio.to_thread(_every_name))

    @refusing
    async def _delete(self, request: web.Request) -> web.StreamResponse:
        await asyncio.to_thread(lambda: game_in(request).delete())
        return web.Response(status=204)

    @refusing
    async def _keep(self, request: web.Request) -> web.StreamResponse:
        keep = (await body_of(request)).get("keep") is True
        await asyncio.to_thread(lambda: game_in(request).set_keep(keep))
        return web.Response(status=204)

    @refusing
    async def _state(self, request: web.Request) -> web.StreamResponse:
        return web.json_response(translated(await asyncio.to_thread(lambda: review_json(game_in(request), self._book))))

    @refusing
    async def _command(self, request: web.Request) -> web.StreamResponse:
        command = await body_of(request)

        def change() -> dict[str, Any]:
            with self._changing:
                game = game_in(request)
                if command.get("revision") != game.revision:
                    raise RefereeError(_("This game was changed in another tab. Look at it again, and then retry."))
                try:
                    carry_out(command, game, self._book, _every_name())
                except ChangesLaterRounds as error:
                    return {"confirm": error.changes}
                return review_json(game, self._book)

        return web.json_response(translated(await asyncio.to_thread(change)))

    @refusing
    async def _preview(self, request: web.Request) -> web.StreamResponse:
        video = (await asyncio.to_thread(game_in, request)).video
        return web.FileResponse(video.with_name(preview.PREVIEW if request.path.endswith("mp4") else preview.FRAMES))


def _every_name() -> Deck:
    return merge([*built_in_editions(), *learnt_decks()])


def _rows(most: int | None) -> list[Summary]:
    return [summary_of(game) for game in past_games.past_games()[::-1][:most]]
