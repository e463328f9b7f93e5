"""Who may see the table: a token, the Host and Origin of each request, and a cap on how fast one may send."""

import ipaddress
import secrets
import socket
import time
from collections import defaultdict
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from referee.languages import translated
from referee.messages import _

_READING = ("GET", "HEAD")
_STRANGE_NAME = _("The referee does not answer to that name. Use the address that it printed.")
_ANOTHER_SITE = _("Only the referee's own pages may ask for this.")
_STALE = _(
    "This tab is from an earlier run of the referee, and nothing was changed from it. Close it, and use the tab that "
    "the referee opened last. Or open the whole address that the referee printed, which changes at every start."
)
_ELSEWHERE = _("This can be done only on the computer that the referee runs on.")


class Allowance:
    """Permits `per_s` uses a second on average, and `burst` at once."""

    def __init__(self, per_s: float, burst: int) -> None:
        self._per_s, self._burst = per_s, burst
        self._left, self._at = float(burst), time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        self._left, self._at = min(self._burst, self._left + (now - self._at) * self._per_s), now
        if self._left < 1:
            return False
        self._left -= 1
        return True


@dataclass
class Access:
    """`shared` admits this computer's network addresses and name as the Host, and not only loopback."""

    shared: bool = False
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))

    def knows_host(self, host: str | None) -> bool:
        """Any other name could be a stranger's, pointed at this computer to get round the browser's checks."""
        try:
            return ipaddress.ip_address(host or "").is_loopback or self.shared
        except ValueError:
            own = socket.gethostname().lower().removesuffix(".local")
            return host == "localhost" or (self.shared and host in (own, f"{own}.local"))

    def accepts(self, token: str | None) -> bool:
        return secrets.compare_digest((token or "").encode(errors="replace"), self.token.encode())


def guard(access: Access) -> Middleware:
    """The token arrives once in the address, and from then on in a cookie."""
    allowances: dict[str | None, Allowance] = defaultdict(lambda: Allowance(per_s=10, burst=40))

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            host, port = request.url.host, request.url.port
        except ValueError:
            host = port = None
        if not access.knows_host(host):
            raise web.HTTPForbidden(text=translated(_STRANGE_NAME))
        if _from_another_site(request):
            raise web.HTTPForbidden(text=translated(_ANOTHER_SITE))
        cookie = f"referee-{port}"  # Browsers share cookies between ports, and two tables may run on one computer.
        in_address = access.accepts(request.query.get("token"))
        if not in_address and not access.accepts(request.cookies.get(cookie)):
            raise web.HTTPForbidden(text=translated(_STALE))
        opens_socket = "Upgrade" in request.headers
        if in_address and request.method == "GET" and not opens_socket:
            onward = web.HTTPSeeOther("/" + str(request.rel_url.without_query_params("token")).lstrip("/"))
            onward.set_cookie(cookie, access.token, httponly=True, samesite="Lax", secure=request.secure)
            raise onward
        if (opens_socket or request.method not in _READING) and not allowances[request.remote].spend():
            raise web.HTTPTooManyRequests(text=translated(_("Too many requests. Wait a moment.")))
        return await handler(request)

    return check


def is_local(request: web.Request) -> bool:
    return bool(request.remote and ipaddress.ip_address(request.remote).is_loopback)


def local_only(handler: Handler) -> Handler:
    """A guest who was given the table's address must not see through other cameras, or stop the referee."""

    async def handle(request: web.Request) -> web.StreamResponse:
        if not is_local(request):
            raise web.HTTPForbidden(text=translated(_ELSEWHERE))
        return await handler(request)

    return handle


def _from_another_site(request: web.Request) -> bool:
    own = f"{request.scheme}://{request.host}"
    if request.headers.get("Origin", own) != own:
        return True
    # Pictures and scripts are fetched with no Origin. Following a link is harmless.
    follows_link = request.headers.get("Sec-Fetch-Mode") == "navigate" and request.method in _READING
    return request.headers.get("Sec-Fetch-Site") in ("same-site", "cross-site") and not follows_link
