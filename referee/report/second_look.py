"""Goes back to the frames of cards that were in doubt, with a reader that has since seen the whole game."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from referee.game import hindsight
from referee.game.history import Laid
from referee.game.moves import Sighting
from referee.report.case import Case
from referee.video.file import VideoFile
from referee.video.frame import Frame
from referee.vision.inspector import inspect
from referee.vision.reader import Reader
from referee.vision.symbols import describe

_LOOK_FOR_S = 0.6
"""From each time that the card came to the top."""
_IS_CARD, _MOVING = 0.9, 0.3


def look_ahead(case: Case, reader: Reader) -> None:
    """Settles what hindsight can in the case's games."""
    windows = sorted(
        (
            (from_t, min(to_t, from_t + _LOOK_FOR_S), laid)
            for game in case.games_shown()
            for laid in hindsight.wanted(game)
            if any(laid in (play, play.beneath) for play in game.cards if play.t in case.span)
            for from_t, to_t in laid.on_top
        ),
        key=lambda window: window[0],
    )
    looks: dict[Laid, list[Sighting]] = defaultdict(list)
    for from_s, to_s in _stretches(case.video, [window[:2] for window in windows]):
        for frame in VideoFile(case.video.path, from_s, to_s, every_frame=True).reduced():
            for from_t, to_t, laid in windows:
                if from_t <= frame.t < to_t and (seen := _look(frame, laid, reader, case.video.shrink)):
                    looks[laid].append(seen)
    for game in list(case.games_shown()):
        hindsight.settle(game, looks)


def _stretches(video: VideoFile, windows: list[tuple[float, float]]) -> Iterator[tuple[float, float]]:
    """Joins sorted windows wherever decoding on is cheaper than seeking."""
    while windows:
        from_s, to_s = windows.pop(0)
        while windows and not video.worth_seeking(to_s, windows[0][0]):
            to_s = max(to_s, windows.pop(0)[1])
        yield from_s, to_s


def _look(frame: Frame, laid: Laid, reader: Reader, shrink: int) -> Sighting | None:
    if not laid.near:
        return None
    card = inspect(frame.bgr, np.array(laid.near) / shrink)
    if card.is_card < _IS_CARD or card.moving > _MOVING or not (look := describe(frame.bgr, card)):
        return None
    return Sighting(reader.name([look]), tuple((x, y) for x, y in (look.quad * shrink).tolist()), frame.t)
