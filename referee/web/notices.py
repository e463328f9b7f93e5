"""A page of one sentence, in place of a bare error. It stands alone, since its reader may be refused all else."""

from aiohttp import web
from aiohttp.typedefs import Handler

from referee.messages import _
from referee.web.frame import Templates

_TEMPLATES = Templates()


def notice(request: web.Request, title: str, text: str, status: int = 200, way_back: bool = False) -> web.Response:
    return _TEMPLATES.render(request, "notice.html", status, title=title, text=text, way_back=way_back)


@web.middleware
async def explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Only for a page that a browser is opening. Scripts and programs get the plain answer."""
    try:
        return await handler(request)
    except web.HTTPError as error:
        if "text/html" not in request.headers.get("Accept", ""):
            raise
        if error is request.match_info.http_exception:
            text = _("The address may be mistyped, or it may belong to a form that was sent earlier.")
            return notice(request, _("There is no such page"), text, error.status, way_back=True)
        refused = error.status == web.HTTPForbidden.status_code
        title = _("This page cannot be opened here") if refused else _("That did not work")
        return notice(request, title, error.text or "", error.status, way_back=not refused)
