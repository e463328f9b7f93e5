"""The page that turns a phone into the camera, and the socket on which its pictures arrive."""

import asyncio

from aiohttp import WSCloseCode, WSMsgType, web

from referee.video.phone import LARGEST_MESSAGE_BYTES, Phone
from referee.web.access import Allowance
from referee.web.frame import Templates

_TEMPLATES = Templates()
_REPLACED = 4000
"""Tells a phone not to reconnect, because another has taken over."""


def add_routes(app: web.Application, phone: Phone) -> None:
    senders: list[web.WebSocketResponse] = []

    async def page(request: web.Request) -> web.StreamResponse:
        return _TEMPLATES.render(request, "phone.html")

    async def pictures(request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(max_msg_size=LARGEST_MESSAGE_BYTES, heartbeat=10, compress=False, timeout=1)
        await socket.prepare(request)
        senders[:] = [socket]
        allowance = Allowance(per_s=40, burst=40)
        async for message in socket:
            if socket not in senders:
                await socket.close(code=_REPLACED)
                break
            if not allowance.spend():
                await asyncio.sleep(0.025)  # Reading more slowly holds the sender back.
                await socket.send_str("skipped")
                continue
            try:
                phone.receive(message.data if message.type is WSMsgType.BINARY else b"")
            except ValueError as error:
                await socket.close(code=WSCloseCode.UNSUPPORTED_DATA, message=str(error).encode())
                break
            await socket.send_str("taken")
        return socket

    app.router.add_get("/phone", page)
    app.router.add_get("/phone/socket", pictures)
