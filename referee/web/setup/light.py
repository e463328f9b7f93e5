"""The page that checks the light, again and again as the lamp is moved, or once in a photograph."""

import asyncio
import math

from aiohttp import web

from calibration import keeping
from calibration.burst import LENGTH_S, Burst, bursts
from calibration.picture import marked
from calibration.survey import SETTLING_S, Survey
from referee.errors import RefereeError
from referee.game.moves import Notice
from referee.languages import translated
from referee.live.station import Station
from referee.messages import _, color_name
from referee.video.frame import Frame
from referee.vision.profile import profile_path
from referee.vision.reader import Reader
from referee.web.setup.common import TEMPLATES, Json, borrow_camera, data_uri, refusal, uploaded_photograph


class _LightCheck:
    def __init__(self, reader: Reader) -> None:
        self.survey: Survey | None = None
        self.state: Json = {}
        self._reader = reader
        self._frames: list[Frame] = []
        self._from_t = math.nan

    def see(self, item: Frame | Notice) -> None:
        if isinstance(item, Notice):
            self._frames = []
        elif math.isnan(self._from_t):
            self._from_t = item.t + SETTLING_S
        elif item.t >= self._from_t:
            self._frames.append(item)
            if item.t - self._frames[0].t >= LENGTH_S:
                self.survey = Survey.of(next(bursts(self._frames)), self._reader)
                # Frames are dropped while a survey is made, which must not pass for a slow camera.
                self.state, self._frames, self._from_t = _state(self.survey), [], math.nan


def _state(survey: Survey) -> Json:
    seen = bool(survey.room.cards)
    return {
        "picture": data_uri(marked(survey, 800, 600)),
        "problems": [{"title": problem.title, "advice": problem.advice} for problem in survey.problems],
        "verdict": "" if survey.problems else survey.all_clear if seen else _("No face-up card is in view."),
        "good": seen and not (survey.problems or survey.unread),
        "inks": [{"name": color_name(ink.name) if ink.name else "?", "swatch": ink.swatch} for ink in survey.inks],
        "can_save": seen,
    }


class LightPages:
    def __init__(self, station: Station) -> None:
        self._station = station
        self._check: _LightCheck | None = None

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/setup/light", self._page),
            web.post("/setup/light", self._save),
            web.get("/setup/light/socket", self._socket),
            web.post("/setup/light/photograph", self._photograph),
        ]

    async def _page(self, request: web.Request) -> web.Response:
        station = self._station
        return TEMPLATES.render(request, "light.html", choice=station.choice, under_way=station.game_under_way)

    async def _reader(self) -> Reader:
        try:
            reader = await asyncio.to_thread(self._station.open_reader)
        except RefereeError as error:
            raise refusal(error) from error
        reader.profile = None  # It is about to be measured afresh.
        return reader

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        self._check = check = _LightCheck(await self._reader())
        return await borrow_camera(request, self._station, check, lambda: check.state)

    async def _photograph(self, request: web.Request) -> web.Response:
        photograph, reader = await uploaded_photograph(request), await self._reader()
        state = await asyncio.to_thread(lambda: _state(Survey.of(Burst.of_picture(*photograph), reader)))
        return web.json_response(translated(state | {"can_save": False}))  # A profile belongs to one camera.

    async def _save(self, request: web.Request) -> web.Response:
        check, choice = self._check, self._station.choice
        try:
            if not (choice and check and check.survey and (profile := check.survey.profile)):
                raise RefereeError(_("No face-up card is in view."))
            await asyncio.to_thread(keeping.save, profile_path(choice.label), profile.save)
        except RefereeError as error:
            raise refusal(error) from error
        self._station.reload(profile=True)
        return web.Response(status=204)
