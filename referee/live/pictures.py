"""Pictures for the page: the live view, a photograph of each card played, and the moments around each foul."""

import queue
import threading
from collections import OrderedDict, deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np

from referee.game.moves import Quad
from referee.video.frame import Frame

_VIEW_PX = 640
_CARD_PX = (200, 310)
_MARGIN_PX = 10
_BEFORE_S, _AFTER_S = 1.2, 0.6
_HISTORY_FRAMES = 240
_RAW_FRAMES = 12
_MOST_CLIPS, _MOST_CARDS = 12, 100


class Still(NamedTuple):
    t: float
    jpeg: bytes


class Pictures:
    """Keeps a bounded amount in memory, and nothing on disk. Cards and clips are known by keys of the caller's."""

    def __init__(self) -> None:
        self.latest: Still | None = None
        self.on_picture: Callable[[], None] = lambda: None
        self._raw: deque[Frame] = deque(maxlen=_RAW_FRAMES)
        self._history: deque[Still] = deque(maxlen=_HISTORY_FRAMES)
        self._cards: OrderedDict[str, bytes] = OrderedDict()
        self._clips: OrderedDict[str, tuple[float, list[Still]]] = OrderedDict()
        self._lock = threading.Lock()
        self._waiting: queue.Queue[Frame | None] = queue.Queue(3)
        self._thread = threading.Thread(target=self._work, name="pictures", daemon=True)
        self._thread.start()

    def add(self, frame: Frame) -> None:
        self._raw.append(frame)
        with suppress(queue.Full):
            self._waiting.put_nowait(frame)

    def keep_card(self, key: str, quad: Quad, seen_at: float) -> None:
        """Call it from the thread that calls `add`, as soon as the card is known."""
        frame = min(self._raw, key=lambda frame: abs(frame.t - seen_at), default=None)
        if frame is None or len(quad) != 4:
            return
        (width, height), edge = _CARD_PX, _MARGIN_PX
        corners = [(edge, edge), (width - edge, edge), (width - edge, height - edge), (edge, height - edge)]
        source = np.array(quad, np.float32)
        if cv2.contourArea(source, oriented=True) < 0:  # Going round the other way would mirror the card.
            source = source[[1, 0, 3, 2]]
        warp = cv2.getPerspectiveTransform(source, np.array(corners, np.float32))
        jpeg = _jpeg(cv2.warpPerspective(frame.bgr, warp, _CARD_PX), 88)
        with self._lock:
            self._cards[key] = jpeg
            if len(self._cards) > _MOST_CARDS:
                self._cards.popitem(last=False)

    def keep_clip(self, key: str, t: float) -> None:
        with self._lock:
            self._clips[key] = (t, [still for still in self._history if -_BEFORE_S <= still.t - t <= _AFTER_S])
            if len(self._clips) > _MOST_CLIPS:
                self._clips.popitem(last=False)

    def card(self, key: str) -> bytes | None:
        with self._lock:
            return self._cards.get(key)

    def clip(self, key: str) -> list[Still]:
        """Times are from the card's landing."""
        with self._lock:
            t, stills = self._clips.get(key, (0.0, []))
            return [Still(still.t - t, still.jpeg) for still in stills]

    def forget_moments(self) -> None:
        """The clock is about to start again."""
        with self._lock:
            self._history.clear()
            self._clips.clear()

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join()

    def _work(self) -> None:
        while frame := self._waiting.get():
            height, width = frame.bgr.shape[:2]
            scale = min(1.0, _VIEW_PX / max(width, height))
            small = cv2.resize(frame.bgr, (max(1, round(width * scale)), max(1, round(height * scale))))
            self.latest = still = Still(frame.t, _jpeg(small, 80))
            with self._lock:
                self._history.append(still)
                for t, stills in self._clips.values():
                    if -_BEFORE_S <= still.t - t <= _AFTER_S:
                        stills.append(still)
            self.on_picture()


def _jpeg(bgr: np.ndarray, quality: int) -> bytes:
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
