"""The few things that a list shows of a game. They are worked out once for each length of its log, and kept."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from referee.errors import RefereeError
from referee.files import replacing
from referee.game.events import End
from referee.game.own_score import OwnScore, own_score, total
from referee.game.statements import DealtOut, Reviewed, SetUp
from referee.library import games, shelf
from referee.version import __version__


@dataclass(frozen=True)
class Digest:
    """`fouls` leaves out races that were lost."""

    end: End | None
    seats: tuple[str, ...]
    names: tuple[str, ...]
    fouls: int
    corrections: int
    score: OwnScore | None


@dataclass(frozen=True)
class _Cached:
    """`stamp` is the referee's version, with the size and the date of the log. Any other makes it out of date."""

    stamp: tuple[str, int, int]
    digest: Digest


def digest_of(game_id: str) -> Digest | None:
    """None if its log cannot be read."""
    try:
        log, cache = games.path_of(game_id).stat(), games.path_of(game_id).with_suffix(".digest.json")
        stamp = __version__, log.st_size, log.st_mtime_ns
        with suppress(OSError, msgspec.DecodeError):
            if (cached := msgspec.json.decode(cache.read_bytes(), type=_Cached)).stamp == stamp:
                return cached.digest
        state = games.load(game_id).state
    except (OSError, RefereeError):
        return None
    fouls = sum(laid.play.late is None for laid in state.fouls if laid.play)
    corrections = sum(not isinstance(said, SetUp | DealtOut | Reviewed) for said in state.record.standing.values())
    digest = Digest(state.end, state.seats, state.names, fouls, corrections, own_score(state))
    with suppress(RefereeError), replacing(cache) as draft:
        draft.write_bytes(msgspec.json.encode(_Cached(stamp, digest), enc_hook=lambda number: number.item()))
    return digest


def running_score(among: Iterable[shelf.Shelved] | None = None) -> OwnScore:
    """The referee's own, over every game whose truth is known."""
    digests = (digest_of(game.id) for game in (shelf.shelf() if among is None else among) if game.vouched_for)
    return total(digest.score for digest in digests if digest)
