"""How long ago a video was made or opened, by a clock that never goes back and cannot jump far ahead.

A laptop's own clock may be wrong by years, and nothing may be deleted for that.
"""

import time
from contextlib import suppress

from referee.errors import RefereeError
from referee.files import read_document, write_document
from referee.library import games

DAY_S = 24 * 3600.0
_LONGEST_STEP_S, _SHORTEST_STEP_S = 5 * DAY_S, 0.001


def now() -> float:
    """In seconds. Each call gives a later time."""
    path, wall = games.records_folder() / "clock.json", time.time()
    with games.locked():
        time_s = 0.0
        with suppress(RefereeError, LookupError, TypeError):
            last = read_document(path, "clock", 1)
            time_s = last["time_s"] + min(max(wall - last["wall"], _SHORTEST_STEP_S), _LONGEST_STEP_S)
        write_document(path, "clock", 1, {"time_s": time_s, "wall": wall})
    return time_s
