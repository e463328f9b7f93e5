"""The referee for other Python programs. docs/api.md describes it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from referee.errors import RefereeError
from referee.game.rules import Rules

if TYPE_CHECKING:
    import numpy as np

    from referee.video.frame import Frame


def events(
    source: str | PathLike[str] | Iterable[tuple[float, np.ndarray]],
    *,
    players: int | None = None,
    deal: Sequence[int] | None = None,
    deck: str | PathLike[str] | None = None,
    profile: str | PathLike[str] | None = None,
) -> Iterator[dict[str, Any]]:
    """Referees a video file, or `(seconds, picture)` pairs, and yields what `referee replay --json` prints.

    A picture is a (height, width, 3) uint8 array in BGR order, as OpenCV gives. Bad input raises RefereeError.
    """
    from referee.pipeline import referee_frames
    from referee.replay import Replay
    from referee.video.file import VideoFile
    from referee.vision.reader import Reader

    try:
        rules = Rules(players, None if deal is None else tuple(deal))
    except ValueError as error:
        raise RefereeError(str(error)) from error
    reader = Reader.open(None if deck is None else Path(deck), None if profile is None else Path(profile))
    if isinstance(source, str | PathLike):
        called = Replay(VideoFile(Path(source)), reader, rules).run()
    else:
        called = referee_frames(_checked(source), reader, rules)
    return (event.to_json() for event in called)


def _checked(pairs: Iterable[tuple[float, np.ndarray]]) -> Iterator[Frame]:
    import numpy as np

    from referee.video.frame import Frame

    last = None
    for number, pair in enumerate(pairs):
        try:
            seconds, bgr = pair
            t = float(seconds)
        except (TypeError, ValueError) as error:
            raise RefereeError(f"Frame {number} is not a pair of a time in seconds and a picture.") from error
        if not (isinstance(bgr, np.ndarray) and bgr.dtype == np.uint8 and bgr.shape[2:] == (3,) and bgr.size):
            raise RefereeError(f"Frame {number} is not a BGR picture: give a (height, width, 3) array of uint8.")
        if not math.isfinite(t) or (last and t < last.t):
            raise RefereeError(f"Frame {number} has the time {t}. Times must be finite, and never go back.")
        if last and bgr.shape != last.bgr.shape:
            raise RefereeError(f"Frame {number} has another size than those before it. Resize them all alike.")
        last = Frame(t, bgr.copy())  # The caller may fill the same array again, while the tracker still needs it.
        yield last
