"""The page of "Test my table", and the bug report of a test that failed."""

import asyncio
import threading
from contextlib import suppress

from aiohttp import web

from calibration.table_check import TableCheck
from referee.club.names import LONGEST, distinct
from referee.errors import RefereeError
from referee.game.moves import Notice
from referee.library import folders
from referee.live.station import Station
from referee.messages import _
from referee.report.bug_report import write_bug_report
from referee.report.case import Case
from referee.video.file import VideoFile
from referee.video.frame import Frame
from referee.video.rolling_mp4 import RollingMp4
from referee.vision.deck_shelf import learnt_paths
from referee.web.setup.common import TEMPLATES, Json, borrow_camera, refusal


class _FilmedCheck:
    """A test with its video, on a clock of its own. The video lasts until `discard`, or the next start."""

    def __init__(self, names: list[str], station: Station) -> None:
        self._reader = station.open_reader()
        self.test = TableCheck(names, self._reader, station.table.gentle)
        self.size_px = (16, 9)
        self._scratch = folders.new_scratch()
        self._video = self._scratch.folder / "table-test.mp4"
        self._mp4: RollingMp4 | None = None
        self._began: float | None = None
        self._filming, self._lock = True, threading.Lock()

    def see(self, item: Frame | Notice) -> None:
        self._began = item.t if self._began is None else self._began
        t = item.t - self._began
        if isinstance(item, Notice):
            self.test.see(Notice(t, t, item.code, item.message))
        else:
            self.size_px = item.bgr.shape[1], item.bgr.shape[0]
            self._film(frame := Frame(t, item.bgr))
            self.test.see(frame)
        if self.test.progress.verdict:
            self._stop_filming()

    def state(self) -> Json:
        progress, verdict = self.test.progress, self.test.progress.verdict
        return {
            "step": progress.step,
            "prompt": progress.prompt,
            "heard": progress.heard,
            "said": [said._asdict() for said in progress.said],
            "view": {"size": self.size_px, "quads": progress.quads},
            "verdict": verdict and {"ready": verdict.ready, "advice": verdict.advice, "link": verdict.link},
            "filmed": self._mp4 is not None,
            "done": verdict is not None,
        }

    def bug_report(self) -> bytes:
        test, verdict = self.test, self.test.progress.verdict
        assert verdict
        self._stop_filming()
        case = Case.of(VideoFile(self._video), test.rules, test.games.records, self._reader.deck.name)
        if deck := next((path for path in learnt_paths().values() if path.stem == case.deck_name), None):
            case.settings = {"deck": deck}
        write_bug_report(case, path := self._scratch.folder / "report.zip", f"Test my table failed: {verdict.advice}")
        return path.read_bytes()

    def discard(self) -> None:
        self._stop_filming()
        self._scratch.discard()

    def _film(self, frame: Frame) -> None:
        with self._lock:
            if not self._filming:
                return
            try:
                if self._mp4 is None:
                    self._mp4 = RollingMp4(*self.size_px)
                    self._mp4.add(frame)
                    self._mp4.open(self._video)
                elif self._mp4.size_px == self.size_px:
                    self._mp4.add(frame)
            except OSError:  # A full disk costs the bug report, and not the test.
                self._filming, self._mp4 = False, None

    def _stop_filming(self) -> None:
        with self._lock, suppress(OSError):
            self._filming = False
            if self._mp4:
                self._mp4.close()


class TableCheckPages:
    def __init__(self, station: Station) -> None:
        self._station = station
        self._last: _FilmedCheck | None = None

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/setup/test", self._page),
            web.get("/setup/test/socket", self._socket),
            web.get("/setup/test/bug-report.zip", self._bug_report),
        ]

    async def close(self, app: web.Application) -> None:
        self._forget_last()

    def _forget_last(self) -> None:
        last, self._last = self._last, None
        if last:
            last.discard()

    async def _page(self, request: web.Request) -> web.Response:
        station = self._station
        values = {"names": station.table.next_game()[1], "choice": station.choice, "under_way": station.game_under_way}
        return TEMPLATES.render(request, "table_check.html", 200, **values)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        names = [" ".join(name.split())[:LONGEST] for name in request.query.getall("name", [""])[:3]]
        try:
            filmed = await asyncio.to_thread(_FilmedCheck, names, self._station)
        except RefereeError as error:
            raise refusal(error) from error
        self._forget_last()
        self._last, test = filmed, filmed.test
        try:
            return await borrow_camera(request, self._station, filmed, filmed.state, test.object_to_name)
        finally:
            if not test.progress.verdict or test.progress.verdict.ready:
                filmed.discard()
            if test.seated_names:
                self._seat(test.seated_names)

    def _seat(self, typed: list[str]) -> None:
        table = self._station.table
        with suppress(RefereeError):  # Two players with one name, say. The live page can put that right.
            names = distinct(typed)
            with table.lock:
                if table.lineup.rules.piles not in (None, len(names)):
                    return
                table.lineup.reseat(names, table.scorer.fixture)
                table.seat_afresh()
            table.remember(names=list(names))

    async def _bug_report(self, request: web.Request) -> web.Response:
        last = self._last
        if not (last and (verdict := last.test.progress.verdict) and not verdict.ready):
            raise refusal(RefereeError(_("Only the last test is kept, and only if it failed. Run the test again.")))
        try:
            packed = await asyncio.to_thread(last.bug_report)
        except RefereeError as error:
            raise refusal(error) from error
        saved_as = {"Content-Disposition": 'attachment; filename="blink-bug-report.zip"'}
        return web.Response(body=packed, content_type="application/zip", headers=saved_as)
