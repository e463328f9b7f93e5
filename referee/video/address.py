"""A network camera's address, which may hold a password that must never be printed."""

import ipaddress
import re
from urllib.parse import SplitResult, urlsplit

from referee.errors import RefereeError
from referee.messages import _

SCHEMES = ("http", "https", "rtsp", "rtsps")
_PASSWORD_IN_PATH = re.compile(r"(pass\w*|pwd)=.*", re.IGNORECASE)


def looks_like_address(text: str) -> bool:
    """Also one with a user and password, whose scheme was left out."""
    return "://" in text or bool(re.match(r"[^\s:/\\]{2,}:.*@", text))


def parse(address: str) -> SplitResult:
    try:
        parts = urlsplit(address)
        if parts.scheme in SCHEMES and parts.hostname and parts.port != 0 and not _password_spills(parts):
            return parts
    except ValueError:
        pass
    if "@" in address and address.partition("://")[0].lower() in SCHEMES:
        raise RefereeError(
            _(
                "That address cannot be read, perhaps because of a sign in its password. Write # as %23, / as %2F, "
                "? as %3F, @ as %40, [ as %5B, ] as %5D and % as %25, in the form rtsp://USER:PASSWORD@HOST/live."
            )
        )
    raise RefereeError(_("That is not a stream's address. It should look like http://HOST/video or rtsp://HOST/live."))


def label(parts: SplitResult) -> str:
    """Without the user, the query, or a password that is part of the path."""
    path = _PASSWORD_IN_PATH.sub(r"\1=…", parts.path)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"


def _password_spills(parts: SplitResult) -> bool:
    """In `me:12/34@camera`, the user passes for the host, and the password for its port and path."""
    before, at, _after = parts.geturl().partition("://")[2].rpartition("@")
    if not at or len(before) < len(parts.netloc) or ":" not in before:
        return False
    in_a_query = re.search(r"/.*\?.*=", before)
    return not (in_a_query or _is_numeric(parts.hostname or ""))


def _is_numeric(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
