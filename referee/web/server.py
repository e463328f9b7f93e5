"""Runs an application on a thread of its own, so that no page can hold up the referee."""

import asyncio
import errno
import ssl
import threading
from collections.abc import Coroutine
from typing import Any, Self, TypeVar

from aiohttp import web

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.messages import _

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8460
_RESERVED = (errno.EACCES, 10013)
"""Windows sets ranges of ports aside for Hyper-V and WSL, and refuses them with WSAEACCES (WSL#5514)."""
T = TypeVar("T")


class Server:
    """`with Server(app) as server: port = server.listen()`"""

    def __init__(self, app: web.Application) -> None:
        self._app = app
        # Windows' usual loop prints tracebacks when a page drops, and may stop listening for good (cpython#124779).
        self._loop = asyncio.SelectorEventLoop()
        self._sites: dict[tuple[str, int], web.TCPSite] = {}
        self._thread = threading.Thread(target=self._loop.run_forever, name="pages", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._runner = self._wait_for(self._set_up())
        return self

    def __exit__(self, *raised: object) -> None:
        self._wait_for(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def port(self) -> int:
        """The first that it listened on."""
        return next(iter(self._sites))[1]

    def listen(self, host: str = LOOPBACK, port: int | None = None, tls: ssl.SSLContext | None = None) -> int:
        """Returns the port. With none given it is the usual one, or the next that is free."""
        for candidate in [*range(USUAL_PORT, USUAL_PORT + 10), 0] if port is None else [port]:
            try:
                return self._wait_for(self._listen(host, candidate, tls))
            except OSError as error:
                problem = error
                if error.errno not in (errno.EADDRINUSE, *_RESERVED):
                    break
        if problem.errno == errno.EADDRINUSE:
            message = _("Port {port} is in use by another program. Choose another with --port.", port=str(candidate))
        elif problem.errno in _RESERVED:
            message = _("Port {port} is reserved by the system. Choose another with --port.", port=str(candidate))
        else:
            message = _(
                "Cannot serve the page at {address}: {cause}. Check the address and the port.",
                address=host,
                cause=cause_of(problem),
            )
        raise RefereeError(message) from problem

    def stop_listening(self, host: str, port: int) -> None:
        """Takes no new connection there. Those that are open stay so."""
        self._wait_for(self._sites.pop((host, port)).stop())

    async def _set_up(self) -> web.AppRunner:
        runner = web.AppRunner(self._app, access_log=None, shutdown_timeout=0.2, handler_cancellation=True)
        await runner.setup()
        return runner

    async def _listen(self, host: str, port: int, tls: ssl.SSLContext | None) -> int:
        site = web.TCPSite(self._runner, host, port, ssl_context=tls)
        await site.start()
        port = int(self._runner.addresses[-1][1])
        self._sites[host, port] = site
        return port

    def _wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()
