"""One request to the club's pages. It runs off the event loop, and bad input is shown beside the form that sent it."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from referee import books
from referee.books import NeedsConfirmation, Table
from referee.club import undo, words
from referee.club.database import Database
from referee.club.records import new_id
from referee.club.store import Store
from referee.errors import RefereeError
from referee.messages import _
from referee.web.frame import Templates

_UNDO_OFFERED = timedelta(hours=12)
_TEMPLATES = Templates("referee.web.club", words=words, text=str)


@dataclass(frozen=True)
class Visit:
    """`fields` are those of its form, or of its address."""

    request: web.Request
    database: Database
    table: Table | None
    fields: dict[str, str] = field(default_factory=dict)
    upload: web.FileField | None = None
    error: str = ""

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")

    @property
    def path(self) -> str:
        return self.request.path

    @property
    def table_number(self) -> int | None:
        """A disk that cannot be written to has no tables, and its results can still be read."""
        with suppress(RefereeError):
            return self.table.number if self.table else None
        return None

    def render(self, template: str, status: int = 200, **values: Any) -> web.Response:
        """Every form in the page must send `ticket` back."""
        values |= {"visit": self, "fields": self.fields, "ticket": new_id(), "undoable": None}
        with suppress(RefereeError), self.database.reading() as store:
            if (found := undo.latest(store)) and words.local(found[1].at) > datetime.now(UTC) - _UNDO_OFFERED:
                values["undoable"] = found
        return _TEMPLATES.render(self.request, template, 400 if self.error else status, **values)

    def once(self, change: Callable[[Store], str]) -> web.Response:
        """Makes a change, and goes to the address that it gives. The same form from the same page only goes there."""
        sent = sorted(pair for pair in self.fields.items() if pair[0] != "confirmed")
        form = hashlib.sha256(json.dumps([self.path, sent]).encode()).hexdigest()
        with books.writing() as store:
            if (address := store.answer_to(form)) is None:
                address = change(store)
                if self["ticket"]:
                    store.answer(form, address)
        return web.Response(status=303, headers={"Location": address})


Page = Callable[[Visit], web.Response]


def handler(table: Table | None, page: Page, otherwise: Page | None = None) -> Handler:
    """`otherwise` is the page whose form was sent, which is shown again if the form is refused."""

    async def handle(request: web.Request) -> web.Response:
        visit = Visit(request, Database(), table)
        try:
            sent = await request.post() if request.method == "POST" else request.query
        except web.HTTPRequestEntityTooLarge:
            error = _("That is too large for the page. Import a large export with `referee club import`.")
            return replace(visit, error=error).render("club_page.html")
        except (ValueError, LookupError):
            return replace(visit, error=_("The form could not be read. Send it again.")).render("club_page.html")
        fields = {name: value for name, value in sent.items() if isinstance(value, str)}
        upload = next((value for value in sent.values() if isinstance(value, web.FileField)), None)
        return await asyncio.to_thread(_answer, replace(visit, fields=fields, upload=upload), page, otherwise)

    return handle


def _answer(visit: Visit, page: Page, otherwise: Page | None = None) -> web.Response:
    try:
        return page(visit)
    except NeedsConfirmation as doubt:
        return visit.render("confirm.html", 409, doubt=doubt)
    except RefereeError as error:
        refused = replace(visit, error=str(error))
        return _answer(refused, otherwise) if otherwise else refused.render("club_page.html")
