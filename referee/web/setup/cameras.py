"""The first page of set-up, where the camera is chosen."""

import asyncio
from collections.abc import Mapping

from aiohttp import web

from referee.errors import RefereeError
from referee.languages import translated
from referee.live import settings
from referee.live.camera_input import Choice
from referee.live.station import Station, camera_choice, choice_of, phone_choice
from referee.messages import _
from referee.video import camera
from referee.video.phone import Phone
from referee.vision.deck_shelf import learnt_paths
from referee.web.invitations import Invitations
from referee.web.setup.common import TEMPLATES, form_of, refusal
from referee.web.setup.previews import Previews

_SCHEMES = ("http://", "https://", "rtsp://", "rtsps://")


class CameraPages:
    def __init__(self, station: Station, phone: Phone, invitations: Invitations) -> None:
        self._station, self._phone, self._invitations = station, phone, invitations
        self._previews, self._choosing = Previews(), asyncio.Lock()
        self._present: list[str] = []

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/setup", self._page),
            web.post("/setup", self._choose),
            web.get("/setup/camera", self._status),
            web.get("/setup/camera/preview", self._preview),
        ]

    async def close(self, app: web.Application) -> None:
        await asyncio.to_thread(self._previews.wait_for_release)

    async def _page(self, request: web.Request, error: str = "") -> web.Response:
        station = self._station
        return TEMPLATES.render(
            request,
            "setup.html",
            400 if error else 200,
            error=error or station.problem,
            stream_failed=bool(error and (await form_of(request)).get("use") == "stream"),
            choice=None if station.problem else station.choice,
            cameras=await self._cameras(),
            phone=self._invitations.issued.get("phone"),
            decks=learnt_paths(),
            under_way=station.game_under_way,
        )

    async def _status(self, request: web.Request) -> web.Response:
        station, pictures = self._station, self._station.table.pictures
        pictured = bool(pictures and pictures.latest) and station.table.health.camera != "lost"
        status = {"pictured": pictured, "problem": station.problem, "cameras": await self._cameras()}
        return web.json_response(translated(status))

    async def _cameras(self) -> list[str]:
        self._present = [listing.name for listing in await asyncio.to_thread(camera.cameras)]
        return self._present

    async def _preview(self, request: web.Request) -> web.Response:
        name, choice = request.query.get("name", ""), self._station.choice
        in_use = choice and choice.label == name and not self._station.problem
        if in_use or name not in self._present or self._choosing.locked():
            return web.Response(status=204)
        try:
            jpeg = self._previews.picture(name)
        except RefereeError as error:
            raise refusal(error) from error
        return web.Response(body=jpeg, content_type="image/jpeg") if jpeg else web.Response(status=204)

    async def _choose(self, request: web.Request) -> web.Response:
        form = await form_of(request)
        try:
            async with self._choosing:
                await asyncio.to_thread(self._switch, form)
        except RefereeError as error:
            return await self._page(request, str(error))
        raise web.HTTPSeeOther("/setup")

    def _switch(self, form: Mapping[str, str]) -> None:
        station, use = self._station, form.get("use")
        if use == "phone":
            self._invitations.invite_phone()
            station.use(phone_choice(self._phone))
            return
        choice = None if use == "none" else _stream(form) if use == "stream" else _camera(form)
        self._invitations.dismiss_phone()
        if choice is None:
            station.switch_off()
            return
        self._previews.wait_for_release(choice.label)
        station.wait_for(station.use(choice))
        if choice.kind == "camera":
            settings.remember(camera=choice.label)


def _camera(form: Mapping[str, str]) -> Choice:
    return camera_choice(camera.choose(form.get("camera")).name)


def _stream(form: Mapping[str, str]) -> Choice:
    if not (address := form.get("address", "").strip()).lower().startswith(_SCHEMES):
        raise RefereeError(_("A camera's address begins with http:// or rtsp://. Copy it from the camera's app."))
    return choice_of(address)
