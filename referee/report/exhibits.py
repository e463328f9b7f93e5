"""The kinds of picture and clip that are cut from the recording."""

import base64
import io
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median
from typing import Any, TypeVar, cast

import cv2
import numpy as np

from referee.game.moves import Quad
from referee.video.encoding import Mp4Writer, fitted, resized
from referee.video.frame import Frame
from referee.vision import crops

_STRIP_SIDE_PX = 260
_CLIP_CRF = 26


def _data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _jpeg(bgr: np.ndarray, quality: int = 82) -> str:
    return _data_uri("image/jpeg", cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes())


def _around(quads: Iterable[Quad], margin_cards: float, bgr: np.ndarray) -> tuple[slice, slice]:
    """The rows and columns of the picture that hold the cards, with a margin in card lengths."""
    corners, size = np.array([quad for quad in quads if quad]), np.array(bgr.shape[1::-1])
    if not len(corners):
        return slice(0, size[1]), slice(0, size[0])
    margin_px = margin_cards * max(map(crops.card_length, corners))
    left, top = np.clip(corners.min(axis=(0, 1)) - margin_px, 0, size - 2).astype(int)
    right, bottom = np.clip(corners.max(axis=(0, 1)) + margin_px, (left + 2, top + 2), size).astype(int)
    return slice(top, bottom), slice(left, right)


class Exhibit:
    """Is shown every frame from `from_s` to `to_s`, then finished. Its quads are in pixels of reduced frames."""

    def __init__(self, from_s: float, to_s: float) -> None:
        self.from_s, self.to_s, self.done = max(0.0, from_s), to_s, False

    def take(self, frame: Frame) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        pass


class Crop(Exhibit):
    """A card, straightened but otherwise untouched, from the frame nearest `t`. `uri` is empty if there was none."""

    def __init__(self, t: float, quad: Quad, zoom: float = 2.5) -> None:
        super().__init__(t - 0.15, t + 0.15)
        self.t, self.uri = t, ""
        self._quad, self._zoom = quad, zoom
        self._nearest: Frame | None = None

    def take(self, frame: Frame) -> None:
        if self._nearest is None or abs(frame.t - self.t) < abs(self._nearest.t - self.t):
            self._nearest = frame
        if frame.t >= self.t:
            self.to_s = frame.t

    def finish(self) -> None:
        if self._nearest and self._quad:
            quad = np.array(self._quad)
            quad = np.roll(quad, 2, axis=0) if quad[:2, 1].sum() > quad[2:, 1].sum() else quad  # The way up it lay.
            width, height = (round(side * self._zoom) for side in crops.CARD_WINDOW)
            to_image = crops.window_to_image(quad) @ crops.scaling(1 / self._zoom)
            shrink = crops.card_length(quad) / (0.75 * height)
            self.t, self.uri = (
                self._nearest.t,
                _jpeg(crops.sample(self._nearest.bgr, to_image, (width, height), shrink)),
            )
        self._nearest = None


class Strip(Exhibit):
    """The frame in which a card landed and those either side, as `(t, uri)`."""

    def __init__(self, t: float, quads: Sequence[Quad]) -> None:
        super().__init__(t - 0.3, t + 0.3)
        self.frames: list[tuple[float, str]] = []
        self.landing, self.frame_gap_s = 0, 0.3
        self._t, self._quads = t, quads
        self._seen: list[Frame] = []

    def take(self, frame: Frame) -> None:
        pile = frame.bgr[_around(self._quads, 0.35, frame.bgr)]
        self._seen.append(Frame(frame.t, resized(pile, fitted(pile.shape[1::-1], _STRIP_SIDE_PX))))

    def finish(self) -> None:
        seen, self._seen = self._seen, []
        if len(seen) > 1:
            nearest = min(range(len(seen)), key=lambda index: abs(seen[index].t - self._t))
            first = max(0, nearest - 2)
            shown = seen[first : nearest + 3]
            self.frames, self.landing = [(t, _jpeg(bgr)) for t, bgr in shown], nearest - first
            self.frame_gap_s = median(b.t - a.t for a, b in pairwise(shown))


class Clip(Exhibit):
    """The piles and the hands around them, in every frame. `times` are those of its frames in the recording."""

    def __init__(self, from_s: float, to_s: float, t: float, quads: Sequence[Quad], fps: float, side_px: int) -> None:
        """`t` is the moment at issue, and the first of `quads` the card."""
        super().__init__(from_s, to_s)
        self.t, self.uri, self.poster, self.size_px = t, "", "", (0, 0)
        self.times: list[float] = []
        self.spot = (0.0, 0.0, 0.0)
        """The card's centre, as shares of the width and height, and its length as a share of the width."""
        self._quads, self._fps, self._side_px = quads, fps, side_px
        self._bytes = io.BytesIO()
        self._writer: Mp4Writer | None = None

    def take(self, frame: Frame) -> None:
        if self._writer is None:
            self._begin(frame.bgr)
        assert self._writer
        picture = resized(frame.bgr[self._box], self.size_px)
        if not self.poster or self.times[-1] < self.t <= frame.t:
            self.poster = _jpeg(picture, 70)
        self.times.append(frame.t)
        self._writer.write(frame.t - self.times[0], picture)

    def _begin(self, bgr: np.ndarray) -> None:
        self._box = rows, columns = _around(self._quads, 1.0, bgr)
        width, height = int(columns.stop - columns.start), int(rows.stop - rows.start)
        if quad := self._quads[0]:
            x, y = np.mean(quad, axis=0)
            self.spot = (
                (x - columns.start) / width,
                (y - rows.start) / height,
                crops.card_length(np.array(quad)) / width,
            )
        self.size_px = fitted((width, height), self._side_px)
        self._writer = Mp4Writer(self._bytes, self.size_px, self._fps, _CLIP_CRF)

    def finish(self) -> None:
        if self._writer:
            self._writer.close()
            self._writer, self.uri = None, _data_uri("video/mp4", self._bytes.getvalue())


_Kind = TypeVar("_Kind", bound=Exhibit)


class Stock:
    """Gives one exhibit for one order, however often it is placed."""

    def __init__(self) -> None:
        self._exhibits: dict[tuple[type, tuple[Any, ...]], Exhibit] = {}

    def order(self, kind: type[_Kind], *details: Any) -> _Kind:
        if (kind, details) not in self._exhibits:
            self._exhibits[kind, details] = kind(*details)
        return cast(_Kind, self._exhibits[kind, details])
