"""Draws the calls on a frame."""

import unicodedata
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from referee.game import words
from referee.game.events import CardEvent, End, Event, Start
from referee.report.case import Case
from referee.report.explanation import explain

_RGB: dict[words.Kind, tuple[int, int, int]] = {
    "start": (70, 90, 100),
    "legal": (28, 140, 80),
    "foul": (215, 35, 35),
    "race": (215, 95, 10),
    "doubt": (160, 125, 0),
    "takeback": (26, 116, 166),
    "stall": (116, 75, 185),
    "reset": (26, 116, 166),
    "end": (70, 90, 100),
    "warning": (160, 125, 0),
}
_BRIEF_S, _LONG_S = 1.2, 3.0
_OUTLINED_S = 1.2
_MOST_CAPTIONS = 3
_PLAIN_LETTERS = str.maketrans("øØłŁđĐı’", "oOlLdDi'") | str.maketrans({"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe"})


class Overlay:
    """Captions stack up from the bottom left. A foul stays long enough to be read, whatever is played after it."""

    def __init__(self, case: Case) -> None:
        calls = [
            (event, explain(game, event, {seat: _drawable(name) for seat, name in game.names.items()}))
            for game in case.games_shown
            for event in case.events_of(game)
            if not getattr(event, "source", None)  # Nobody knows when such a card landed.
        ]
        self._calls = [
            (event, said.call._replace(why="Settled with hindsight.") if said.hindsight else said.call)
            for event, said in sorted(calls, key=lambda pair: pair[0].t)
        ]

    def draw(self, t: float, bgr: np.ndarray, scale: float) -> None:
        """`t` must never go back. `scale` takes the recording's pixels to those of `bgr`."""
        self._calls = [(event, call) for event, call in self._calls if t < event.t + _stay_s(event, call)]
        showing = [(event, call) for event, call in self._calls if event.t <= t]
        latest = {event.pile: (event, call) for event, call in showing if isinstance(event, CardEvent)}
        for card, call in latest.values():
            if card.quad and call.kind != "takeback" and t < card.t + _OUTLINED_S:
                corners = np.round(np.array(card.quad) * scale).astype(np.int32)
                width_px = max(2, len(bgr) // 180) * (3 if call.kind in ("foul", "race") else 1)
                cv2.polylines(bgr, [corners], True, _RGB[call.kind][::-1], width_px, cv2.LINE_AA)
        bottom = len(bgr)
        for _event, call in sorted(showing, key=lambda pair: (pair[1].kind == "legal", -pair[0].t))[:_MOST_CAPTIONS]:
            caption = _caption(call, *bgr.shape[1::-1])
            if len(caption) <= bottom:
                place = bgr[bottom - len(caption) : bottom, : caption.shape[1]]
                place[:] = cv2.addWeighted(caption, 0.88, place, 0.12, 0)
                bottom -= len(caption)


def _drawable(name: str) -> str:
    """Pillow's own font has only English letters. A name loses its accents, or else gives way to its seat's."""
    letters = unicodedata.normalize("NFKD", name.translate(_PLAIN_LETTERS))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return plain if plain.isascii() else ""


def _stay_s(event: Event, call: words.Call) -> float:
    return (
        2 * _LONG_S
        if isinstance(event, End)
        else _BRIEF_S
        if call.kind == "legal" or isinstance(event, Start)
        else _LONG_S
    )


@lru_cache(maxsize=2 * _MOST_CAPTIONS)
def _caption(call: words.Call, width_px: int, height_px: int) -> np.ndarray:
    size = max(10, round(min(width_px / 28, height_px / 32)))
    font, pad = ImageFont.load_default(size), size // 3
    indent = round(font.getlength("Taken back")) + 2 * pad
    lines = [""]
    for word in f"{call.what} {call.why}".split():
        if lines[-1] and indent + 2 * pad + font.getlength(lines[-1] + word) > width_px:
            lines.append("")
        lines[-1] += f"{word} "
    wide = min(width_px, indent + 2 * pad + round(max(map(font.getlength, lines))))
    picture = Image.new("RGB", (wide, len(lines) * (size + pad) + pad), (14, 26, 31))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, indent, picture.height), _RGB[call.kind])
    pen.text((pad, pad // 2), call.title, "white", font)
    for row, line in enumerate(lines):
        pen.text((indent + pad, pad // 2 + row * (size + pad)), line, "white", font)
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)
