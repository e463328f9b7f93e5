"""The addresses at which other devices are let in. The referee listens on the network only once it is asked to."""

import asyncio
import threading
from collections.abc import Callable
from functools import partial

import segno
from aiohttp import web
from aiohttp.typedefs import Handler

from referee.web.access import Access
from referee.web.live import LivePage
from referee.web.network import own_address
from referee.web.server import LOOPBACK, Server


class Invitations:
    """`address` is this computer's on the network, and is found if it is not given. Not for the server's thread."""

    def __init__(self, server: Server, access: Access, address: str | None, page: LivePage) -> None:
        self._server, self._access, self._address, self._page = server, access, address, page
        self._phone_at: tuple[int, str] | None = None
        self._hang_ups: set[Callable[[], object]] = set()
        self._lock = threading.Lock()

    @property
    def issued(self) -> dict[str, dict[str, str]]:
        """The address and QR code for a `phone` camera and for a `shared` page, while each holds."""
        return self._page.invitations

    @web.middleware
    async def keep_track(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Only the phone's address has TLS. What is open there is cut off when the phone is dismissed."""
        if not (request.secure and request.transport):
            return await handler(request)
        self._hang_ups.add(hang_up := partial(asyncio.get_running_loop().call_soon_threadsafe, request.transport.abort))
        try:
            return await handler(request)
        finally:
            self._hang_ups.discard(hang_up)

    def share(self, port: int) -> str:
        address = self._address or own_address()
        if address != LOOPBACK:
            self._server.listen(address, port)
        return self._issue("shared", f"http://{address}:{port}/")

    def invite_phone(self) -> str:
        from referee.web.certificate import tls_for

        with self._lock:
            if not self._phone_at:
                address = self._address or own_address()
                self._phone_at = self._server.listen(address, tls=tls_for(address)), address
                self._issue("phone", f"https://{address}:{self._phone_at[0]}/phone")
            return self.issued["phone"]["address"]

    def dismiss_phone(self) -> None:
        with self._lock:
            if self._phone_at:
                self._server.stop_listening(*self._phone_at)
                for hang_up in list(self._hang_ups):
                    hang_up()
                self._page.invitations = {kind: one for kind, one in self.issued.items() if kind != "phone"}
                self._phone_at, self._access.shared = None, bool(self.issued)

    def _issue(self, kind: str, page: str) -> str:
        link, self._access.shared = f"{page}?token={self._access.token}", True
        code = segno.make(link).svg_data_uri(light="#fff", omitsize=True)
        self._page.invitations = self.issued | {kind: {"address": link, "qr": code}}
        return link
