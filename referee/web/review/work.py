"""The routes of slow work: receiving a video, starting a job, following it, and fetching what it made."""

import asyncio
import math
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import quote

from aiohttp import web

from referee.errors import RefereeError
from referee.languages import language, translated
from referee.messages import _
from referee.report.outputs import SUFFIXES
from referee.review import uploads
from referee.review.jobs import Job, Jobs
from referee.web.review.requests import body_of, game_in, refusing

_CHUNK_BYTES = 1 << 20
_SILENCE_S = 60.0
"""An upload that sends nothing for this long is over: a phone that leaves the Wi-Fi does not say goodbye."""
_LONGEST_TITLE = 200


class WorkRoutes:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs

    def add_routes(self, app: web.Application) -> None:
        app.router.add_get("/disputes/room", self._room)
        app.router.add_put("/disputes/video", self._receive)
        app.router.add_get("/disputes/jobs/{job}", self._progress)
        app.router.add_delete("/disputes/jobs/{job}", self._cancel)
        app.router.add_get("/disputes/jobs/{job}/file", self._file)
        app.router.add_post("/games/{game}/{task:referee|preview|export}", self._start)

    @refusing
    async def _room(self, request: web.Request) -> web.StreamResponse:
        size = request.query.get("bytes", "")
        uploads.check_size(_title(request), int(size) if size.isdecimal() and len(size) < 20 else 0)
        return web.Response(status=204)

    @refusing
    async def _receive(self, request: web.Request) -> web.StreamResponse:
        title = _title(request)
        uploads.check_size(title, request.content_length or 0)
        scratch, self._jobs.broken_off = uploads.new_scratch(), ""
        try:
            await _copy(request, uploads.video_in(scratch))
        except BaseException:  # A tab that closes cancels this handler.
            self._jobs.broken_off = title
            shutil.rmtree(scratch, ignore_errors=True)
            raise
        return self._begin({"task": "referee", "title": title}, scratch)

    @refusing
    async def _start(self, request: web.Request) -> web.StreamResponse:
        game = await asyncio.to_thread(game_in, request)
        order: dict[str, Any] = {"task": request.match_info["task"], "game": game.name, "title": game.title}
        if order["task"] == "export":
            body = await body_of(request)
            kind, at_s, note = body.get("kind"), body.get("at_s"), str(body.get("note", ""))
            if kind not in list(SUFFIXES) or not isinstance(at_s, int | float) or not 0 <= at_s < math.inf:
                raise RefereeError("An export needs its kind and a time.")
            stem = Path(game.title).stem if game.upload else game.name
            order |= {"task": kind, "at_s": at_s, "note": note, "title": stem}
        return self._begin(order, uploads.new_scratch())

    def _begin(self, order: dict[str, Any], scratch: Path) -> web.Response:
        return web.json_response({"job": self._jobs.start({**order, "language": language()}, scratch).id})

    @refusing
    async def _progress(self, request: web.Request) -> web.StreamResponse:
        job = self._job(request)
        made_a_file = job.order["task"] in SUFFIXES
        address = f"/disputes/jobs/{job.id}/file" if made_a_file else f"/games/{quote(job.result)}"
        told = {"state": job.state, "share": job.share, "doing": _doing(job), "message": job.message}
        return web.json_response(translated({**told, "address": address}))

    @refusing
    async def _cancel(self, request: web.Request) -> web.StreamResponse:
        await asyncio.to_thread(self._jobs.cancel, self._job(request))
        return web.Response(status=204)

    @refusing
    async def _file(self, request: web.Request) -> web.StreamResponse:
        job = self._job(request)
        if job.state != "done" or job.order["task"] not in SUFFIXES:
            raise RefereeError(_("That work is no longer in hand. Start it again."))
        name = quote(f"{job.order['title']}-{job.result}", safe="", errors="replace")
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
        return web.FileResponse(job.scratch / job.result, headers=headers)

    def _job(self, request: web.Request) -> Job:
        if (job := self._jobs.get(request.match_info["job"])) is None:
            raise RefereeError(_("That work is no longer in hand. Start it again."))
        return job


def _title(request: web.Request) -> str:
    name = "".join(filter(str.isprintable, request.query.get("name", ""))).strip()
    return name[-_LONGEST_TITLE:] or "video"


async def _copy(request: web.Request, path: Path) -> None:
    """The server reads no more than the length that the request declared, and fails if it gets less."""
    try:
        with path.open("wb") as file:
            while chunk := await asyncio.wait_for(request.content.read(_CHUNK_BYTES), _SILENCE_S):
                await asyncio.to_thread(file.write, chunk)
    except (ConnectionError, TimeoutError, web.RequestPayloadError) as error:
        raise RefereeError(_("The copy was interrupted, and nothing of it was kept. Try again.")) from error
    except OSError as error:
        raise RefereeError(_("The video could not be saved: {cause}.", cause=error.strerror)) from error


def _doing(job: Job) -> str:
    if job.state == "waiting":
        return _("Waiting for other work to finish…")
    if job.order["task"] == "referee":
        return _("Refereeing {file}…", file=job.order["title"])
    return _("Preparing the video…") if job.order["task"] == "preview" else _("Preparing the download…")
