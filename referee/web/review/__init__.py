"""The pages for settling a dispute: uploading a video, past games, and the review of one."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import web

from referee.club.scorebook import Scorebook
from referee.review import uploads
from referee.review.jobs import Jobs
from referee.web.review.games import GamePages
from referee.web.review.work import WorkRoutes


def add_routes(app: web.Application, book: Scorebook) -> None:
    jobs = Jobs()

    async def tidy(_app: web.Application) -> AsyncIterator[None]:
        await asyncio.to_thread(uploads.clean_up)
        yield
        await asyncio.to_thread(jobs.close)

    app.cleanup_ctx.append(tidy)
    app.router.add_static("/disputes/static", Path(__file__).parent / "static")
    GamePages(book, jobs).add_routes(app)
    WorkRoutes(jobs).add_routes(app)
