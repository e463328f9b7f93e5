"""The pages for settling a dispute: uploading a video, past games, and the review of one."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import web

from referee.review.housekeeping import start_up
from referee.review.jobs import Jobs
from referee.review.uploads import Arrivals
from referee.web.review.games import GameLists
from referee.web.review.reviewing import ReviewRoutes
from referee.web.review.work import WorkRoutes

_EXPIRING_S = 60.0


def add_routes(app: web.Application) -> None:
    jobs, arrivals = Jobs(), Arrivals()
    lists = GameLists(jobs, arrivals)

    async def expire() -> None:
        while True:
            await asyncio.sleep(_EXPIRING_S)
            arrivals.drop_silent()
            await asyncio.to_thread(jobs.drop_old)

    async def tidy(_app: web.Application) -> AsyncIterator[None]:
        lists.news = await asyncio.to_thread(start_up)
        expiring = asyncio.create_task(expire())
        yield
        expiring.cancel()
        arrivals.drop_silent(for_s=0)
        await asyncio.to_thread(jobs.close)

    app.cleanup_ctx.append(tidy)
    app.router.add_static("/disputes/static", Path(__file__).parent / "static")
    lists.add_routes(app)
    ReviewRoutes(jobs).add_routes(app)
    WorkRoutes(jobs, arrivals).add_routes(app)
