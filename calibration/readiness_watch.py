"""Before each game, checks that the cards in view can be read, so that the page says "Ready" only when it is so."""

import math
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import cv2
import numpy as np

from calibration.burst import Burst
from calibration.diagnosis import SPOILS_READING, diagnose
from calibration.room import measure
from referee.game.moves import Quad
from referee.live.readiness import READY, UNCHECKED, Readiness, lying_whole
from referee.live.table import LiveTable
from referee.messages import _, ngettext
from referee.video.frame import Frame
from referee.video.registration import size_of
from referee.vision import crops, search

LIGHT_PAGE, LEARNING_PAGE = "/setup/light", "/setup/learn"
READ_ABOVE = 0.8
"""How surely a card must be read. It need have no name yet, since the game will teach its ink and shape."""
COVERED = Readiness(False, _("Lay the cards face up in the middle of the picture, with nothing covering them."))
_GAP_S, _AGAIN_S = 0.7, 4.0
"""The least time between checks, and the most while there is something to put right."""
_CHANGED_LEVELS = 24


def check(bgr: np.ndarray, quads: Sequence[Quad]) -> Readiness:
    """`quads` are where the tracker sees face-up cards."""
    room = measure(burst := Burst.of_picture(bgr), search.in_video)
    if spoilt := [problem for problem in diagnose(room) if problem.code in SPOILS_READING]:
        return Readiness(False, spoilt[0].advice, LIGHT_PAGE)
    places = [np.array(quad) / burst.shrink for quad in lying_whole(quads, size_of(bgr))]
    cards = [card for card in room.cards if any(search.overlap(card.quad, place) > 0.5 for place in places)]
    if unread := sum(not card.look or card.look.counts.max() <= READ_ABOVE for card in cards):
        advice = ngettext(
            "{n} card cannot be read. Check that it lies flat and uncovered.",
            "{n} cards cannot be read. Check that they lie flat and uncovered.",
            unread,
        )
        return Readiness(False, advice, LIGHT_PAGE)
    return READY if cards and len(cards) >= min(3, len(places)) else COVERED


class ReadinessWatch:
    """Checks on a thread of its own, when the cards have changed."""

    def __init__(self, table: LiveTable) -> None:
        self._table = table
        self._worker = ThreadPoolExecutor(1, "readiness")
        self._checking: Future[Readiness] | None = None
        self._checked: np.ndarray | None = None
        self._due_t = self._checked_t = -math.inf
        table.readiness = UNCHECKED

    def see(self, frame: Frame) -> None:
        """Call it after the table has been given the frame."""
        table = self._table
        with table.lock:
            game, quads = table.game, table.health.quads
            begun, playing = bool(game and game.begun), table.playing
        if begun or not quads:
            # In play the tracker says what keeps it from calling fouls.
            self._checking = self._checked = None
            table.readiness = READY if begun and playing else UNCHECKED
        elif self._checking:
            if self._checking.done():
                table.readiness, self._checking, self._due_t = self._checking.result(), None, frame.t + _GAP_S
        elif frame.t >= self._due_t:
            faces, self._due_t = _faces(frame.bgr, quads), frame.t + _GAP_S / 3
            if self._checked is not None and len(faces) != len(self._checked):
                table.readiness, self._checked = UNCHECKED, None
            overdue = not table.readiness.ready and frame.t - self._checked_t > _AGAIN_S
            if overdue or self._checked is None or _differ(faces, self._checked):
                self._checked, self._checked_t = faces, frame.t
                self._checking = self._worker.submit(check, frame.bgr, quads)

    def close(self) -> None:
        self._worker.shutdown()


def _faces(bgr: np.ndarray, quads: Sequence[Quad]) -> np.ndarray:
    windows = (crops.card_window(bgr, np.array(quad)) for quad in quads)
    return np.array([cv2.resize(window, (6, 9), interpolation=cv2.INTER_AREA) for window in windows], np.int16)


def _differ(faces: np.ndarray, others: np.ndarray) -> bool:
    return bool(np.abs(faces - others).max() > _CHANGED_LEVELS)
