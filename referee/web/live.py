"""The live page's routes. Each page is sent only the newest state and picture, so a slow one holds up nothing."""

import asyncio
import base64
import json
from collections.abc import AsyncIterator
from contextlib import suppress

from aiohttp import web

from referee.books import NeedsConfirmation
from referee.errors import RefereeError
from referee.languages import translated
from referee.library.correcting import LARGEST_COMMAND_BYTES
from referee.live.commands import carry_out
from referee.live.pictures import Pictures
from referee.live.table import LiveTable
from referee.vision.deck import Deck
from referee.web.frame import Templates
from referee.web.plays import deck_json
from referee.web.state import table_json

_TEMPLATES = Templates()
_REFRESH_S = 0.5
_PICTURE_GAP_S = 0.05


class _Bell:
    """Any thread rings it, and it wakes the coroutines that are waiting."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.next_ring = asyncio.Event()

    def ring(self) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(self._wake)

    def _wake(self) -> None:
        rung, self.next_ring = self.next_ring, asyncio.Event()
        rung.set()


class LivePage:
    def __init__(self, table: LiveTable, pictures: Pictures, deck: Deck) -> None:
        self._table, self._pictures = table, pictures
        self.deck = deck
        """It may be replaced at any time, as may `invitations`, and open pages follow."""
        self.invitations: dict[str, dict[str, str]] = {}
        """The addresses for a `phone` camera and for a `shared` page, each with its QR code."""

    def add_routes(self, app: web.Application) -> None:
        app.cleanup_ctx.append(self._listen)
        app.router.add_get("/", self._page)
        app.router.add_get("/socket", self._socket)
        app.router.add_get("/video", self._video, allow_head=False)
        app.router.add_get("/cards/{key}", self._card)
        app.router.add_get("/clips/{key}", self._clip)
        app.router.add_post("/command", self._command)

    async def _listen(self, _: web.Application) -> AsyncIterator[None]:
        self._changed, self._pictured = _Bell(), _Bell()
        self._table.on_change, self._pictures.on_picture = self._changed.ring, self._pictured.ring
        yield

    async def _page(self, request: web.Request) -> web.StreamResponse:
        return _TEMPLATES.render(request, "live.html")

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(max_msg_size=64, heartbeat=20, compress=False)
        await socket.prepare(request)
        sending = asyncio.create_task(self._send_states(socket))
        self._table.listeners += 1
        try:
            await socket.receive()  # Pages only listen here, so anything that they send ends it.
        finally:
            self._table.listeners -= 1
            sending.cancel()
        return socket

    async def _send_states(self, socket: web.WebSocketResponse) -> None:
        sent, introduced = "", None
        with suppress(ConnectionError):
            while True:
                change = self._changed.next_ring
                with self._table.lock:
                    deck, state = self.deck, table_json(self._table)
                if introduced != (now := (id(deck), dict(self.invitations))):
                    introduced, sent = now, ""
                    await socket.send_json({"deck": deck_json(deck), "invitations": self.invitations})
                if (text := json.dumps(translated(state))) != sent:
                    await socket.send_str(sent := text)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_REFRESH_S):
                        await change.wait()

    async def _video(self, request: web.Request) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
        await response.prepare(request)
        # Browsers show a part only once the next one begins, so each is followed by its successor's heading.
        heading = b"\r\n--frame\r\nContent-Type: image/jpeg\r\n\r\n"
        with suppress(ConnectionError):
            await response.write(heading.lstrip())
            while True:
                picture = self._pictured.next_ring
                if still := self._pictures.latest:
                    await response.write(still.jpeg + heading)
                await asyncio.sleep(_PICTURE_GAP_S)
                await picture.wait()
        return response

    async def _card(self, request: web.Request) -> web.Response:
        if not (jpeg := self._pictures.card(request.match_info["key"])):
            raise web.HTTPNotFound(text="There is no picture of that card.")
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def _clip(self, request: web.Request) -> web.Response:
        stills = self._pictures.clip(request.match_info["key"])
        return web.json_response([{"t": still.t, "jpeg": base64.b64encode(still.jpeg).decode()} for still in stills])

    async def _command(self, request: web.Request) -> web.Response:
        try:
            command = json.loads(await request.clone(client_max_size=LARGEST_COMMAND_BYTES).read())
        except (ValueError, RecursionError):
            command = None
        try:
            if not isinstance(command, dict):
                raise RefereeError("A command is a JSON object.")
            await asyncio.to_thread(carry_out, command, self._table, self.deck)
        except RefereeError as error:
            refusal = web.HTTPConflict if isinstance(error, NeedsConfirmation) else web.HTTPBadRequest
            raise refusal(text=translated(str(error)).encode(errors="replace").decode()) from error
        self._changed.ring()
        return web.Response(status=204)
