"""The routes of slow work: receiving a video, starting a job, following it, and fetching what it made."""

import asyncio
import math
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote
from weakref import WeakKeyDictionary

from aiohttp import web

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.languages import language, translated
from referee.library import folders
from referee.library.folders import Held
from referee.messages import _
from referee.report.outputs import SUFFIXES
from referee.review.jobs import Job, Jobs
from referee.review.uploads import Arrival, Arrivals, Offer
from referee.web.review.requests import body_of, game_in, refusing

_CHUNK_BYTES = 1 << 20
_SILENCE_S = 60.0
"""A request that sends nothing for this long is over: a phone that locks or leaves the Wi-Fi does not say goodbye."""
_LONGEST_TITLE = 200


class WorkRoutes:
    def __init__(self, jobs: Jobs, arrivals: Arrivals) -> None:
        self._jobs, self._arrivals = jobs, arrivals
        self._senders: WeakKeyDictionary[Arrival, web.Request] = WeakKeyDictionary()
        """The one request that may write to each. An earlier one may still seem to be connected."""
        self._started: dict[Offer, str] = {}
        """So that a page which missed the answer to its last bytes finds the job."""

    def add_routes(self, app: web.Application) -> None:
        app.router.add_post("/disputes/video", self._offered)
        app.router.add_put("/disputes/video", self._receive)
        app.router.add_delete("/disputes/video", self._withdrawn)
        app.router.add_get("/disputes/jobs/{job}", self._progress)
        app.router.add_delete("/disputes/jobs/{job}", self._cancel)
        app.router.add_get("/disputes/jobs/{job}/file", self._file)
        app.router.add_post("/games/{game}/{task:referee|preview|export}", self._start)

    @refusing
    async def _offered(self, request: web.Request) -> web.StreamResponse:
        """Says how much of the file is here already."""
        offer = _offer(request)
        if (job := self._jobs.get(self._started.get(offer, ""))) and not job.told and job.state != "cancelled":
            return web.json_response({"job": job.id})
        self._senders[arrival := self._arrivals.of(offer)] = request
        return web.json_response({"received": arrival.received_bytes})

    @refusing
    async def _receive(self, request: web.Request) -> web.StreamResponse:
        offer = _offer(request)
        self._senders[arrival := self._arrivals.of(offer)] = request
        if request.content_length == offer.size_bytes - arrival.received_bytes:
            await self._copy(request, arrival)
        if arrival.received_bytes < offer.size_bytes or offer not in self._arrivals.unfinished():
            return web.json_response({"received": arrival.received_bytes})
        order = {"task": "piles", "game": offer.game} if offer.game else {"task": "referee"}
        self._started[offer] = self._begin({**order, "title": offer.title}, self._arrivals.hand_over(arrival))
        return web.json_response({"job": self._started[offer]})

    async def _copy(self, request: web.Request, arrival: Arrival) -> None:
        """The server reads no more than the length that the request declared."""
        try:
            while chunk := await asyncio.wait_for(request.content.read(_CHUNK_BYTES), _SILENCE_S):
                if self._senders[arrival] is not request:
                    return
                with arrival.video.open("ab") as file:
                    file.write(chunk)
                arrival.heard_at = time.monotonic()
        except (ConnectionError, TimeoutError, web.RequestPayloadError):
            pass
        except OSError as error:
            self._arrivals.drop(arrival.offer)
            raise RefereeError(_("The video could not be saved: {cause}.", cause=cause_of(error))) from error

    async def _withdrawn(self, request: web.Request) -> web.StreamResponse:
        self._arrivals.drop(_offer(request))
        return web.Response(status=204)

    @refusing
    async def _start(self, request: web.Request) -> web.StreamResponse:
        game = await game_in(request)
        title = (game.footage and game.footage.title) or game.name
        order: dict[str, Any] = {"task": request.match_info["task"], "game": game.id, "title": title}
        if order["task"] == "export":
            body = await body_of(request)
            kind, at_s, note = body.get("kind"), body.get("at_s"), str(body.get("note", ""))
            if kind not in list(SUFFIXES) or not isinstance(at_s, int | float) or not 0 <= at_s < math.inf:
                raise RefereeError("An export needs its kind and a time.")
            for_strangers = kind in ("bug-report", "truth")  # The video's own name may hold the players'.
            order |= {
                "task": kind,
                "at_s": at_s,
                "note": note,
                "title": game.name if for_strangers else Path(title).stem,
            }
        return web.json_response({"job": self._begin(order, await asyncio.to_thread(folders.new_scratch, game.folder))})

    def _begin(self, order: dict[str, Any], scratch: Held) -> str:
        return self._jobs.start({**order, "language": language()}, scratch).id

    @refusing
    async def _progress(self, request: web.Request) -> web.StreamResponse:
        job = self._job(request)
        state, made_a_file = job.state, job.order["task"] in SUFFIXES
        job.told = state in ("done", "failed")
        address = f"/disputes/jobs/{job.id}/file" if made_a_file else f"/games/{quote(job.result)}"
        told = {"state": state, "share": job.share, "doing": _doing(job), "message": job.message}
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
        return web.FileResponse(job.scratch.folder / job.result, headers=headers)

    def _job(self, request: web.Request) -> Job:
        if (job := self._jobs.get(request.match_info["job"])) is None:
            raise RefereeError(_("That work is no longer in hand. Start it again."))
        return job


def _offer(request: web.Request) -> Offer:
    query = request.query
    title, size = "".join(filter(str.isprintable, query.get("name", ""))).strip(), query.get("bytes", "")
    size_bytes = int(size) if size.isdecimal() and len(size) < 20 else 0
    return Offer(title[-_LONGEST_TITLE:] or "video", size_bytes, query.get("modified", ""), query.get("game"))


def _doing(job: Job) -> str:
    if job.state == "waiting":
        return _("Waiting for other work to finish…")
    return {
        "referee": _("Refereeing {file}…", file=job.order["title"]),
        "piles": _("Reading the piles…"),
        "preview": _("Preparing the video…"),
    }.get(job.order["task"], _("Preparing the download…"))
