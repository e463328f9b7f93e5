"""What the set-up pages share: their templates, small pictures, uploads, and the socket that borrows the camera."""

import asyncio
import base64
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import cv2
import numpy as np
from aiohttp import web

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.languages import translated
from referee.live.station import Activity, Station
from referee.messages import _
from referee.video.images import Photograph, read_photograph
from referee.web.frame import Templates

Json = dict[str, Any]
LARGEST_PHOTOGRAPH_MB = 100
_REFRESH_S = 0.1


def points(outline: np.ndarray) -> str:
    """For an SVG polygon in a box from -1 to 1."""
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in outline.tolist())


def data_uri(bgr: np.ndarray) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(cv2.imencode(".jpg", bgr)[1].tobytes()).decode()


TEMPLATES = Templates("referee.web.setup", points=points, data_uri=data_uri)


def refusal(error: Exception) -> web.HTTPBadRequest:
    return web.HTTPBadRequest(text=translated(str(error)).encode(errors="replace").decode())


async def form_of(request: web.Request) -> dict[str, str]:
    try:
        return {name: value for name, value in (await request.post()).items() if isinstance(value, str)}
    except (ValueError, LookupError) as error:
        raise refusal(RefereeError(_("The form could not be read. Send it again."))) from error


async def uploaded_photograph(request: web.Request) -> Photograph:
    """The request's body is the file, and `name` in its address is for messages. Nothing stays on disk."""
    name = request.query.get("name", "")
    try:
        with tempfile.TemporaryFile() as file:  # The system removes it, even after a kill.
            async for chunk in request.content.iter_any():
                if file.tell() + len(chunk) > LARGEST_PHOTOGRAPH_MB * 10**6:
                    limit = LARGEST_PHOTOGRAPH_MB
                    raise RefereeError(
                        _("{path} is larger than {limit} MB. Use a smaller picture.", path=name, limit=limit)
                    )
                file.write(chunk)
            return await asyncio.to_thread(read_photograph, file, name)
    except OSError as error:
        raise refusal(RefereeError(_("Cannot read {path}: {cause}.", path=name, cause=cause_of(error)))) from error
    except RefereeError as error:
        raise refusal(error) from error


async def borrow_camera(
    request: web.Request,
    station: Station,
    activity: Activity,
    state: Callable[[], Json],
    on_message: Callable[[], None] = lambda: None,
) -> web.WebSocketResponse:
    """Lends the camera for as long as the page keeps this socket open, so a closed tab gives it back.

    The page is sent `state` whenever that changes, and the last time when it is `done`.
    """
    socket = web.WebSocketResponse(max_msg_size=64, heartbeat=20, compress=False)
    await socket.prepare(request)

    async def send_states() -> None:
        sent, pictures = None, station.table.pictures
        with suppress(ConnectionError):
            while station.is_lent_to(activity) and not (sent and sent.get("done")):
                if (now := state() | {"pictured": bool(pictures and pictures.latest)}) != sent:
                    await socket.send_json(translated(sent := now))
                await asyncio.sleep(_REFRESH_S)
            await socket.close()

    try:
        await asyncio.wrap_future(station.lend(activity))
        sending = asyncio.create_task(send_states())
        try:
            async for _message in socket:
                on_message()
        finally:
            sending.cancel()
    finally:
        station.take_back(activity)
    return socket
