"""The review of one game: its page, its pictures, and the commands that correct it."""

import asyncio
import base64
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from aiohttp import web

from referee import books
from referee.errors import RefereeError
from referee.game.moves import Quad, scaled
from referee.game.statements import DealtOut, Statement
from referee.languages import translated
from referee.library import decks, games, videos
from referee.library.correcting import Command, statement_from
from referee.library.games import StoredGame
from referee.library.log_format import entry_of, row_of
from referee.library.shelf import Shelved
from referee.messages import _
from referee.report.exhibits import Crop
from referee.review import preview
from referee.review.jobs import Jobs
from referee.video.file import VideoFile
from referee.web.plays import deck_json
from referee.web.review.games import TEMPLATES
from referee.web.review.requests import body_of, game_in, refusing
from referee.web.review.state import review_json

_CARD_ZOOM = 4.5


class ReviewRoutes:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs

    def add_routes(self, app: web.Application) -> None:
        app.router.add_get("/games/{game}", self._page)
        app.router.add_get("/games/{game}/state", self._state)
        app.router.add_post("/games/{game}/command", self._command)
        app.router.add_get("/games/{game}/card", self._card)
        app.router.add_get(r"/games/{game}/{file:preview\.(?:mp4|json)}", self._preview)

    async def _page(self, request: web.Request) -> web.StreamResponse:
        try:
            game = await game_in(request)
        except RefereeError:
            raise web.HTTPSeeOther("/games") from None
        await asyncio.to_thread(videos.note_opened, game)
        return TEMPLATES.render(request, "review.html", game=game, job=self._jobs.untold("piles", game.id))

    @refusing
    async def _state(self, request: web.Request) -> web.StreamResponse:
        def describe(game: Shelved) -> object:
            return {**review_json(games.load(game.id)), "deck": deck_json(decks.deck_of(game.id))}

        return web.json_response(translated(await asyncio.to_thread(describe, await game_in(request))))

    @refusing
    async def _command(self, request: web.Request) -> web.StreamResponse:
        command, game = await body_of(request), await game_in(request)
        answer = await asyncio.to_thread(lambda: review_json(self._carry_out(command, game.id)))
        return web.json_response(translated(answer))

    def _carry_out(self, command: Command, game_id: str) -> StoredGame:
        confirmed = command.get("confirmed") is True
        if command.get("do") == "count":
            ways = books.ways_to_count(games.load(game_id).state)
            if not (way := next((way for way in ways if way.key == command.get("way")), None)):
                raise RefereeError(_("That match is no longer open."))
            return books.count(game_id, way.names, way.match, confirmed=confirmed)
        return books.change(
            game_id, self._dealing(command) if command.get("do") == "piles" else said_by(command), confirmed
        )

    def _dealing(self, command: Command) -> Callable[[StoredGame], Statement | None]:
        """What a job has read from a video of the piles."""

        def read(game: StoredGame) -> Statement | None:
            job = self._jobs.get(str(command.get("job")))
            if not (job and job.state == "done" and (job.order["task"], job.order.get("game")) == ("piles", game.id)):
                raise RefereeError(_("That work is no longer in hand. Start it again."))
            said = entry_of(row_of((job.scratch.folder / job.result).read_text("utf-8")))
            return said if isinstance(said, DealtOut) and said != game.record.latest(DealtOut) else None

        return read

    @refusing
    async def _card(self, request: web.Request) -> web.StreamResponse:
        """The address gives the frame and the corners, so the game need not be worked out for each picture."""
        try:
            t, *numbers = map(float, request.query.get("at", "").split(","))
            quad = tuple(zip(numbers[::2], numbers[1::2], strict=True))
        except ValueError:
            raise web.HTTPNotFound from None
        video = (await game_in(request)).video
        fits = len(quad) == 4 and 0 <= t < 1e6 and all(abs(number) < 1e5 for number in numbers)
        if not (video and fits and (jpeg := await asyncio.to_thread(_photograph, video, t, quad))):
            raise web.HTTPNotFound
        return web.Response(body=jpeg, content_type="image/jpeg")

    @refusing
    async def _preview(self, request: web.Request) -> web.StreamResponse:
        if not (video := (await game_in(request)).video):
            raise web.HTTPNotFound
        return web.FileResponse(video.with_name(preview.PREVIEW if request.path.endswith("mp4") else preview.FRAMES))


def said_by(command: Command) -> Callable[[StoredGame], Statement | None]:
    return lambda game: statement_from(
        command, books.named(game.state), game.record.last_t, decks.deck_of(game.id), by="review"
    )


def _photograph(path: Path, t: float, quad: Quad) -> bytes:
    video = VideoFile(path, max(0.0, t - 0.02), t + 0.15, every_frame=True)
    crop = Crop(t, scaled(quad, 1 / video.shrink), _CARD_ZOOM)
    with closing(video.reduced()) as frames:
        for frame in frames:
            crop.take(frame)
            if frame.t >= t:
                break
    crop.finish()
    return base64.b64decode(crop.uri.partition(",")[2])
