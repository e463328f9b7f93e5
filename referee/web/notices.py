"""A page of one sentence, in place of a bare error. It stands alone, since its reader may be refused all else."""

import logging

from aiohttp import web
from aiohttp.typedefs import Handler

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.languages import translated
from referee.messages import _
from referee.web.frame import Templates

_TEMPLATES = Templates()
_PLAIN = {"Content-Type": "text/plain; charset=utf-8"}


def notice(request: web.Request, title: str, text: str, status: int = 200, way_back: bool = False) -> web.Response:
    return _TEMPLATES.render(request, "notice.html", status, title=title, text=text, way_back=way_back)


@web.middleware
async def explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    """In the viewer's language, aiohttp's own errors too: as a page if one is being opened, and as text for scripts."""
    opens_page = "text/html" in request.headers.get("Accept", "")
    try:
        return await handler(request)
    except web.HTTPError as error:
        status, text = error.status, _reason(error)
        if opens_page and error is request.match_info.http_exception:
            text = _("The address may be mistyped, or it may belong to a form that was sent earlier.")
            return notice(request, _("There is no such page"), text, status, way_back=True)
        if not opens_page:
            error.text = translated(text)
            raise
    except (web.HTTPException, ConnectionError):
        raise
    except Exception as error:
        if request.writer.output_size:
            raise
        logging.getLogger("aiohttp.server").exception("Error handling request")
        status, text = web.HTTPInternalServerError.status_code, _cause(error)
        if not opens_page:
            return web.Response(status=status, body=translated(text).encode(errors="replace"), headers=_PLAIN)
    refused = status == web.HTTPForbidden.status_code
    title = _("This page cannot be opened here") if refused else _("That did not work")
    return notice(request, title, text, status, way_back=not refused)


def _reason(error: web.HTTPError) -> str:
    if (error.text or "").startswith("Maximum request body size"):
        return _("That is too large to send. Try again with less.")
    if error.text == f"{error.status}: {error.reason}":
        return _("The referee cannot do that (error {code}). Reload the page, and try again.", code=str(error.status))
    return error.text or ""


def _cause(error: Exception) -> str:
    if isinstance(error, RefereeError):
        return str(error)
    if isinstance(error, OSError):
        return _("The referee could not do that: {cause}.", cause=cause_of(error))
    return _("Something went wrong in the referee. Its window says what.")
