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
_ONLY_A_CAMERA = _("This device was invited only as the camera. Use the referee's own computer for everything else.")
_FOR_A_CAMERA = ("/phone", "/phone/socket", "/alive", "/catalogue.js", "/static")
"""Routes, as the router names them."""


def new_token() -> str:
    return secrets.token_urlsafe(16)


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
    """`shared` admits this computer's network addresses and name as the Host, and not only loopback.

    `camera_token` holds while a phone is invited, and lets it send pictures and nothing else.
    """

    shared: bool = False
    token: str = field(default_factory=new_token)
    camera_token: str | None = None

    def knows_host(self, host: str | None) -> bool:
        """Any other name could be a stranger's, pointed at this computer to get round the browser's checks."""
        try:
            return ipaddress.ip_address(host or "").is_loopback or self.shared
        except ValueError:
            own = socket.gethostname().lower().removesuffix(".local")
            return host == "localhost" or (self.shared and host in (own, f"{own}.local"))


def _same(shown: str | None, token: str | None) -> bool:
    return bool(shown and token and secrets.compare_digest(shown.encode(errors="replace"), token.encode()))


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
        # Browsers share cookies between ports, and let no plain page replace one that a secure page has set.
        suffix = f"{port}-tls" if request.secure else port
        full, camera = f"referee-{suffix}", f"referee-camera-{suffix}"
        tokens, in_address = {full: access.token, camera: access.camera_token}, request.query.get("token")
        offered = next((cookie for cookie, token in tokens.items() if _same(in_address, token)), None)
        held = {cookie for cookie, token in tokens.items() if _same(request.cookies.get(cookie), token)}
        if not (offered or held):
            raise web.HTTPForbidden(text=translated(_STALE))
        if full not in (offered, *held) and not _is_for_a_camera(request):
            raise web.HTTPForbidden(text=translated(_ONLY_A_CAMERA))
        opens_socket = "Upgrade" in request.headers
        if offered and in_address and request.method == "GET" and not opens_socket:
            onward = web.HTTPSeeOther("/" + str(request.rel_url.without_query_params("token")).lstrip("/"))
            onward.set_cookie(offered, in_address, httponly=True, samesite="Lax", secure=request.secure)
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


def _is_for_a_camera(request: web.Request) -> bool:
    resource = request.match_info.route.resource
    return resource is not None and resource.canonical in _FOR_A_CAMERA


def _from_another_site(request: web.Request) -> bool:
    own = f"{request.scheme}://{request.host}"
    if request.headers.get("Origin", own) != own:
        return True
    # Pictures and scripts are fetched with no Origin. Following a link is harmless.
    follows_link = request.headers.get("Sec-Fetch-Mode") == "navigate" and request.method in _READING
    return request.headers.get("Sec-Fetch-Site") in ("same-site", "cross-site") and not follows_link
