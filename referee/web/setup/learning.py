"""The page that learns a deck, from the camera and from photographs in any mix."""

import asyncio
import itertools
import threading
from collections.abc import Sequence

from aiohttp import web

from calibration import deck_files, unlabelled
from calibration.collecting import Collector, in_picture
from calibration.lesson import Lesson
from calibration.specimens import Specimen
from referee.errors import RefereeError
from referee.game.moves import Notice
from referee.languages import translated
from referee.live.station import Station
from referee.messages import _
from referee.video.frame import Frame
from referee.vision.deck_shelf import learnt_paths, path_for
from referee.web.setup.common import TEMPLATES, Json, borrow_camera, form_of, points, refusal, uploaded_photograph
from referee.web.setup.decks import DeckPages, deck_page


class _Collection:
    """The cards shown so far, and what they teach. The camera's thread and uploads both add to it."""

    def __init__(self) -> None:
        self.lesson: Lesson | None = None
        self.state: Json = {"cards": 0, "colors": [], "shapes": []}
        self._cards: list[Specimen] = []
        self._collector = Collector("camera")
        self._lock = threading.Lock()

    def see(self, item: Frame | Notice) -> None:
        if isinstance(item, Frame) and len(self._cards) < unlabelled.MOST_CARDS:
            self._collector.feed(item)
            new, self._collector.cards = self._collector.cards, []
            self.add(new)

    def add(self, cards: Sequence[Specimen]) -> None:
        if not cards:
            return
        with self._lock:
            self._cards += cards
            self.lesson = unlabelled.learn(self._cards)
            deck = self.lesson.deck("")
            self.state = {
                "cards": len(set(self.lesson.cards.values())),
                "colors": [deck.swatch(color) for color in deck.colors],
                "shapes": [points(deck.outline(shape)) for shape in deck.shapes],
            }


class LearningPages:
    def __init__(self, station: Station, decks: DeckPages) -> None:
        self._station, self._decks, self._collection = station, decks, _Collection()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/setup/learn", self._page),
            web.post("/setup/learn", self._finish),
            web.get("/setup/learn/socket", self._socket),
            web.post("/setup/learn/photograph", self._photograph),
        ]

    async def _page(self, request: web.Request, error: str = "", name: str = "") -> web.Response:
        taken, stem = {name.casefold() for name in learnt_paths()}, translated(_("My deck"))
        numbered = itertools.chain([stem], (f"{stem} {number}" for number in itertools.count(2)))
        return TEMPLATES.render(
            request,
            "learning.html",
            400 if error else 200,
            error=error,
            name=name or next(free for free in numbered if free.casefold() not in taken),
            state=self._collection.state,
            choice=self._station.choice,
            under_way=self._station.game_under_way,
        )

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        collection = self._collection
        return await borrow_camera(request, self._station, collection, lambda: collection.state)

    async def _photograph(self, request: web.Request) -> web.Response:
        photograph, collection = await uploaded_photograph(request), self._collection
        cards = await asyncio.to_thread(in_picture, photograph.bgr, object())
        if not cards:
            advice = _("No face-up card was found in {name}.", name=request.query.get("name", ""))
            raise refusal(RefereeError(advice))
        await asyncio.to_thread(collection.add, cards)
        return web.json_response(collection.state)

    async def _finish(self, request: web.Request) -> web.Response:
        form, lesson = await form_of(request), self._collection.lesson
        if "again" in form:
            self._collection = _Collection()
            raise web.HTTPSeeOther("/setup/learn")
        name = " ".join(form.get("name", "").split())
        try:
            if lesson is None:
                raise RefereeError(_("Show the referee some cards first."))
            path = path_for(name)
            await asyncio.to_thread(deck_files.check_writable, path)
            saved = await asyncio.to_thread(deck_files.save_lesson, lesson, path)
        except RefereeError as error:
            return await self._page(request, str(error), name)
        self._collection = _Collection()
        self._decks.just_learnt(saved, lesson)
        raise web.HTTPSeeOther(deck_page(path.stem))
