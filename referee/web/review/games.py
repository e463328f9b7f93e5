"""The lists of past games."""

import asyncio
from contextlib import suppress
from typing import Any

from aiohttp import web

from referee import books
from referee.errors import RefereeError
from referee.library import shelf, videos
from referee.library.digests import running_score
from referee.library.shelf import Shelved
from referee.review import uploads
from referee.review.jobs import Jobs
from referee.review.summary import summaries
from referee.review.uploads import Arrivals
from referee.web.frame import Templates
from referee.web.review.requests import body_of, game_in, refusing

TEMPLATES = Templates("referee.web.review")
_RECENT_GAMES, _GAMES_ON_A_PAGE = 3, 30


class GameLists:
    def __init__(self, jobs: Jobs, arrivals: Arrivals) -> None:
        self._jobs, self._arrivals = jobs, arrivals
        self.news = ""
        """Of videos that went as the referee started."""

    def add_routes(self, app: web.Application) -> None:
        app.router.add_get("/disputes", self._disputes)
        app.router.add_get("/games", self._list)
        app.router.add_delete("/games/{game}", self._delete)
        app.router.add_post("/games/{game}/keep", self._keep)

    async def _disputes(self, request: web.Request) -> web.StreamResponse:
        rows = await asyncio.to_thread(lambda: summaries(shelf.shelf()[::-1][:_RECENT_GAMES]))
        broken_off = next((offer.title for offer in self._arrivals.unfinished() if not offer.game), "")
        about = {"job": self._jobs.untold("referee"), "broken_off": broken_off, "limit_gb": uploads.LARGEST_BYTES / 1e9}
        return TEMPLATES.render(request, "disputes.html", 200, rows=rows, **about)

    async def _list(self, request: web.Request) -> web.StreamResponse:
        asked = request.query.get("page", "")
        page = await asyncio.to_thread(page_of_games, int(asked) if asked.isdecimal() and len(asked) < 9 else 1)
        return TEMPLATES.render(request, "games.html", 200, news=self.news, kept_days=videos.UPLOAD_DAYS, **page)

    @refusing
    async def _delete(self, request: web.Request) -> web.StreamResponse:
        await asyncio.to_thread(self._delete_with_its_work, await game_in(request))
        return web.Response(status=204)

    def _delete_with_its_work(self, game: Shelved) -> None:
        self._jobs.forget({game.id, *(other.id for other in shelf.shelf() if game.folder == other.folder is not None)})
        videos.delete(game, books.counted())

    @refusing
    async def _keep(self, request: web.Request) -> web.StreamResponse:
        keep = (await body_of(request)).get("keep") is True
        await asyncio.to_thread(videos.set_kept, (await game_in(request)).id, keep)
        return web.Response(status=204)


def page_of_games(number: int) -> dict[str, Any]:
    games, counted = shelf.shelf()[::-1], set[str]()
    pages = max(1, -(-len(games) // _GAMES_ON_A_PAGE))
    number = min(max(1, number), pages)
    with suppress(RefereeError):  # A club that cannot be opened need not hide the games.
        counted = books.counted()
    rows = summaries(games[(number - 1) * _GAMES_ON_A_PAGE : number * _GAMES_ON_A_PAGE])
    return {"rows": rows, "page": number, "pages": pages, "counted": counted, "score": running_score(games)}
