"""Runs the club's pages off the event loop, since they wait for the disk, and shows bad input beside its form."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import jinja2
from aiohttp import web
from aiohttp.typedefs import Handler

from referee.club import words
from referee.club.database import Database
from referee.club.results import ChangesLaterRounds
from referee.club.scorebook import Scorebook
from referee.errors import RefereeError

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("referee.web.club"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["words"] = words


@dataclass(frozen=True)
class Visit:
    """One request. `fields` are those of its form, or of its address."""

    database: Database
    table: Scorebook | None
    path: str
    parts: Mapping[str, str]
    fields: dict[str, str] = field(default_factory=dict)
    upload: web.FileField | None = None
    error: str = ""

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")

    def render(self, template: str, status: int = 200, **values: Any) -> web.Response:
        page = _TEMPLATES.get_template(template).render(visit=self, fields=self.fields, **values)
        body = page.encode(errors="replace")
        return web.Response(body=body, content_type="text/html", charset="utf-8", status=400 if self.error else status)


Page = Callable[[Visit], web.Response]


@dataclass(frozen=True)
class Site:
    database: Database
    table: Scorebook | None

    def handler(self, page: Page, otherwise: Page | None = None) -> Handler:
        """`otherwise` is the page whose form was sent, which is shown again if the form is refused."""

        async def handle(request: web.Request) -> web.Response:
            visit = Visit(self.database, self.table, request.path, request.match_info)
            try:
                sent = await request.post() if request.method == "POST" else request.query
            except web.HTTPRequestEntityTooLarge:
                error = "That is too large for the page. Import a large export with `referee club import`."
                return replace(visit, error=error).render("base.html")
            except (ValueError, LookupError):
                return replace(visit, error="The form could not be read. Send it again.").render("base.html")
            fields = {name: value for name, value in sent.items() if isinstance(value, str)}
            upload = next((value for value in sent.values() if isinstance(value, web.FileField)), None)
            return await asyncio.to_thread(_answer, replace(visit, fields=fields, upload=upload), page, otherwise)

        return handle


def _answer(visit: Visit, page: Page, otherwise: Page | None = None) -> web.Response:
    try:
        return page(visit)
    except ChangesLaterRounds as question:
        return visit.render("confirm.html", 409, changes=question.changes)
    except RefereeError as error:
        refused = replace(visit, error=str(error))
        return _answer(refused, otherwise) if otherwise else refused.render("base.html")
