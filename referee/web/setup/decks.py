"""A learnt deck's page: its colours and shapes, their names, and forgetting it."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlencode

from aiohttp import web

from calibration import deck_files, review
from calibration.deck_files import Saved
from calibration.lesson import Lesson
from calibration.names import SameName
from referee.errors import RefereeError
from referee.languages import translated
from referee.live.station import Station
from referee.messages import _, color_name, shape_name
from referee.vision.deck import Deck
from referee.vision.deck_shelf import learnt_paths, path_for
from referee.web.setup.common import TEMPLATES, form_of


def deck_page(handle: str) -> str:
    return f"/setup/deck?{urlencode({'name': handle})}"


def _shown_names(deck: Deck) -> dict[str, str]:
    """By field of the form. A built-in word is shown in the viewer's language."""
    colors = {f"color:{color}": translated(color_name(color)) for color in deck.colors}
    return colors | {f"shape:{shape}": translated(shape_name(shape)) for shape in deck.shapes}


class DeckPages:
    def __init__(self, station: Station) -> None:
        self._station = station
        self._fresh: tuple[Saved, Lesson] | None = None

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/setup/deck", self._page), web.post("/setup/deck", self._change)]

    def just_learnt(self, saved: Saved, lesson: Lesson) -> None:
        """Until it is changed, the deck is shown beside the cards that it was learnt from."""
        self._fresh = saved, lesson
        self._station.reload(deck=True)

    def _path(self, request: web.Request) -> Path:
        if path := learnt_paths().get(request.query.get("name", "")):
            return path
        raise web.HTTPNotFound(text=translated(_("There is no such deck. It may have been renamed or forgotten.")))

    async def _page(self, request: web.Request, error: str = "", typed: Mapping[str, str] = {}) -> web.Response:
        return await asyncio.to_thread(self._render, request, error, typed)

    def _render(self, request: web.Request, error: str, typed: Mapping[str, str]) -> web.Response:
        path, deck = self._path(request), None
        saved, lesson = self._fresh if self._fresh and self._fresh[0].path == path else (None, None)
        try:
            deck = Deck.load(path)
        except RefereeError as damage:
            error = str(damage)
        return TEMPLATES.render(
            request,
            "deck.html",
            400 if error else 200,
            error=error,
            deck=deck,
            lesson=lesson,
            title=path.stem,
            fields={"title": path.stem, **(_shown_names(deck) if deck else {}), **typed},
            remarks=saved.remarks if saved else review.close_pairs(deck) if deck else [],
        )

    async def _change(self, request: web.Request) -> web.Response:
        path, form = self._path(request), await form_of(request)
        try:
            await asyncio.to_thread(*((deck_files.forget, path) if "forget" in form else (_rename, path, form)))
        except SameName as clash:
            advice = _(
                "Two would be called {name}. If they really are one, tick the box to join them.", name=clash.name
            )
            return await self._page(request, advice, form)
        except RefereeError as error:
            return await self._page(request, str(error), form)
        self._fresh = None
        self._station.reload(deck=True)
        raise web.HTTPSeeOther("/setup" if "forget" in form else "/setup/test")


def _rename(path: Path, form: Mapping[str, str]) -> None:
    shown, title = _shown_names(Deck.load(path)), " ".join(form.get("title", path.stem).split())
    if title != path.stem:
        deck_files.check_name_free(path_for(title), path)
    # A name that is typed as another field shows it means that one, whatever the language.
    stored = {(field[:5], name.casefold()): field[6:] for field, name in shown.items()}
    changes = {
        field: stored.get((field[:5], form[field].strip().casefold()), form[field])
        for field, name in shown.items()
        if form.get(field, name) != name
    }
    if changes:
        deck_files.rename(path, changes, join="join" in form)
    if title != path.stem:
        deck_files.retitle(path, title)
