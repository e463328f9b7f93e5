"""The home page, the example game, and stopping the referee."""

import asyncio

from aiohttp import web

from referee.live.station import Station
from referee.messages import _
from referee.video import camera
from referee.web.access import is_local, local_only
from referee.web.frame import Templates
from referee.web.notices import notice
from referee.web.visitors import following_visitors

_TEMPLATES = Templates()
_LAST_ANSWER_S = 0.2


def add_routes(app: web.Application, station: Station) -> None:
    async def home(request: web.Request) -> web.Response:
        has_camera = bool(station.choice or await asyncio.to_thread(camera.cameras))
        values = {"local": is_local(request), "has_camera": has_camera, "under_way": station.game_under_way}
        return _TEMPLATES.render(request, "home.html", 200, **values)

    async def play_example(request: web.Request) -> web.Response:
        await asyncio.wrap_future(station.play_example())
        raise web.HTTPSeeOther("/")

    async def stop_example(request: web.Request) -> web.Response:
        raise web.HTTPSeeOther("/home")  # Leaving the live page is what stops it.

    async def stop(request: web.Request) -> web.Response:
        asyncio.get_running_loop().call_later(_LAST_ANSWER_S, station.stop.set)
        return notice(request, _("The referee has stopped"), _("Everything is saved. You can close this tab."))

    app.middlewares.append(following_visitors(station))
    app.router.add_get("/home", home)
    app.router.add_post("/example", local_only(play_example))
    app.router.add_post("/example/stop", stop_example)
    app.router.add_post("/stop", local_only(stop))
