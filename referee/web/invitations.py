"""The addresses at which other devices are let in. The referee listens on the network only once it is asked to."""

import threading
from collections.abc import Callable

import segno

from referee.web.access import Access, new_token
from referee.web.network import own_address
from referee.web.server import LOOPBACK, Server

Issued = dict[str, dict[str, str]]


class Invitations:
    """One HTTPS listener, on the port of the pages, serves them all. Not for the server's thread.

    `address` is this computer's on the network, and is found if it is not given.
    """

    def __init__(
        self,
        server: Server,
        access: Access,
        address: str | None = None,
        on_change: Callable[[Issued], None] = lambda issued: None,
    ) -> None:
        self._server, self._access, self._address, self._on_change = server, access, address, on_change
        self.issued: Issued = {}
        """The address and QR code for a `phone` camera and for a `shared` page, while each holds."""
        self._listening: tuple[str, int] | None = None
        self._lock = threading.Lock()

    def share(self, page: str = "/") -> str:
        with self._lock:
            return self._issue("shared", page, self._access.token)

    def invite_phone(self) -> str:
        with self._lock:
            self._access.camera_token = self._access.camera_token or new_token()
            return self._issue("phone", "/phone", self._access.camera_token)

    def dismiss_phone(self) -> None:
        with self._lock:
            self._access.camera_token = None
            self._publish({kind: one for kind, one in self.issued.items() if kind != "phone"})
            if self._listening and not self.issued:
                self._server.stop_listening(*self._listening)
                self._listening = None

    def _issue(self, kind: str, page: str, token: str) -> str:
        from referee.web.certificate import tls_for

        if not self._listening:
            host = self._address or own_address()
            port = 0 if host == LOOPBACK else self._server.port
            self._listening = host, self._server.listen(host, port, tls_for(host))
        host, port = self._listening
        link = f"https://{host}:{port}{page}?token={token}"
        code = segno.make(link).svg_data_uri(light="#fff", omitsize=True)
        self._publish(self.issued | {kind: {"address": link, "qr": code}})
        return link

    def _publish(self, issued: Issued) -> None:
        self.issued, self._access.shared = issued, bool(issued)
        self._on_change(issued)
