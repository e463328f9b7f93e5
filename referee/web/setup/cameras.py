"""The first page of set-up, where the camera is chosen."""

import asyncio
from collections.abc import Mapping

from aiohttp import web

from referee.errors import RefereeError
from referee.languages import translated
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
        self._previewed: list[str] = []

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/setup", self._page),
            web.post("/setup", self._choose),
            web.get("/setup/camera", self._status),
            web.get("/setup/camera/preview", self._preview),
        ]

    async def close(self, app: web.Application) -> None:
        await asyncio.to_thread(self._previews.wait_for_release)

    async def _page(self, request: web.Request, error: str = "", address: str = "") -> web.Response:
        station, cameras = self._station, await self._cameras()
        return TEMPLATES.render(
            request,
            "setup.html",
            400 if error else 200,
            error=error or station.problem,
            address=address,
            retrying=station.problem and not error,
            choice=None if station.problem else station.choice,
            cameras=cameras,
            previewed=self._previewed,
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
        present, choice = await asyncio.to_thread(camera.cameras), self._station.choice
        self._previewed = [one.name for one in present if not (one.is_phone or (choice and choice.label == one.name))]
        return [one.name for one in present]

    async def _preview(self, request: web.Request) -> web.Response:
        name, choice = request.query.get("name", ""), self._station.choice
        # The chosen one may be busy for now, and a preview would take it from under the station's next try.
        if (choice and choice.label == name) or name not in self._previewed or self._choosing.locked():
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
            return await self._page(request, str(error), form.get("address", ""))
        raise web.HTTPSeeOther("/setup")

    def _switch(self, form: Mapping[str, str]) -> None:
        station, use = self._station, form.get("use")
        if use == "phone":
            self._invitations.invite_phone()
            station.use(phone_choice(self._phone))
            return
        if use == "none":
            self._invitations.dismiss_phone()
            station.switch_off()
            return
        choice = _stream(form) if use == "stream" else _camera(form)
        self._previews.wait_for_release(choice.label)
        station.change_to(choice)
        self._invitations.dismiss_phone()
        if choice.kind == "camera":
            station.table.remember(camera=choice.label)


def _camera(form: Mapping[str, str]) -> Choice:
    return camera_choice(camera.choose(form.get("camera")).name)


def _stream(form: Mapping[str, str]) -> Choice:
    if not (address := form.get("address", "").strip()).lower().startswith(_SCHEMES):
        raise RefereeError(_("A camera's address begins with http:// or rtsp://. Copy it from the camera's app."))
    return choice_of(address)
