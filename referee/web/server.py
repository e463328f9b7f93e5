"""Runs an application on a thread of its own, so that no page can hold up the referee."""

import asyncio
import errno
import ssl
import threading
from collections.abc import Coroutine
from typing import Any, Self, TypeVar

from aiohttp import web

from referee.errors import RefereeError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8460
T = TypeVar("T")


class Server:
    """`with Server(app) as server: port = server.listen()`"""

    def __init__(self, app: web.Application) -> None:
        self._app = app
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="pages", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._runner = self._wait_for(self._set_up())
        return self

    def __exit__(self, *_: object) -> None:
        self._wait_for(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def listen(self, host: str = LOOPBACK, port: int | None = None, tls: ssl.SSLContext | None = None) -> int:
        """Returns the port. With none given it is the usual one, or the next that is free."""
        for candidate in [*range(USUAL_PORT, USUAL_PORT + 10), 0] if port is None else [port]:
            try:
                return self._wait_for(self._listen(host, candidate, tls))
            except OSError as error:
                problem = error
                if error.errno != errno.EADDRINUSE:
                    break
        if problem.errno == errno.EADDRINUSE:
            raise RefereeError(f"Port {port} is in use by another program. Choose another with --port.") from problem
        raise RefereeError(f"Cannot serve the page at {host}: {problem.strerror}. Check the address and the port.")

    async def _set_up(self) -> web.AppRunner:
        runner = web.AppRunner(self._app, access_log=None, shutdown_timeout=0.2, handler_cancellation=True)
        await runner.setup()
        return runner

    async def _listen(self, host: str, port: int, tls: ssl.SSLContext | None) -> int:
        await web.TCPSite(self._runner, host, port, ssl_context=tls).start()
        return int(self._runner.addresses[-1][1])

    def _wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()
