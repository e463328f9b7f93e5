"""The page that turns a phone into the camera, and the socket on which its pictures arrive."""

import asyncio

from aiohttp import WSCloseCode, WSMsgType, web

from referee.video.phone import LARGEST_MESSAGE_BYTES, Phone
from referee.web.access import Access, Allowance
from referee.web.frame import Templates

_TEMPLATES = Templates()
_CHECK_S = 0.5
_REPLACED, _DISMISSED = 4000, 4001
"""Each tells a phone to turn its camera off, and not to reconnect."""


def add_routes(app: web.Application, phone: Phone, access: Access) -> None:
    senders: list[web.WebSocketResponse] = []

    async def page(request: web.Request) -> web.StreamResponse:
        return _TEMPLATES.render(request, "phone.html")

    async def pictures(request: web.Request) -> web.StreamResponse:
        invitation = access.camera_token
        socket = web.WebSocketResponse(max_msg_size=LARGEST_MESSAGE_BYTES, heartbeat=10, compress=False, timeout=1)
        await socket.prepare(request)
        senders[:] = [socket]
        allowance = Allowance(per_s=40, burst=40)
        while socket in senders and access.camera_token == invitation:
            try:
                message = await socket.receive(_CHECK_S)
            except TimeoutError:
                continue
            if socket.closed:
                return socket
            if not allowance.spend():
                await asyncio.sleep(0.025)  # Reading more slowly holds the sender back.
                await socket.send_str("skipped")
                continue
            try:
                phone.receive(message.data if message.type is WSMsgType.BINARY else b"")
            except ValueError as error:
                await socket.close(code=WSCloseCode.UNSUPPORTED_DATA, message=str(error).encode())
                return socket
            await socket.send_str("taken")
        await socket.close(code=_DISMISSED if socket in senders else _REPLACED)
        return socket

    app.router.add_get("/phone", page)
    app.router.add_get("/phone/socket", pictures)
