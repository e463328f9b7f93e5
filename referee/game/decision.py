"""The one decision: from the chances that a move carries, whether to clear it, call it, ask, or say nothing."""

from dataclasses import dataclass

from referee.game.cards import Belief
from referee.game.events import Verdict
from referee.game.moves import Placement

ACCUSE_ABOVE = 0.97
"""The chance of a foul at which it is called. Lower calls more fouls, and accuses more honest players."""
ASK_ABOVE = 0.6
"""The chance of a foul at which the players are asked to look. Lower catches more, and interrupts more fair play."""
CLEAR_ABOVE = 0.8
"""The chance of a legal play at which it is cleared. Lower leaves fewer unverified, and excuses more fouls."""
SEAT_ABOVE = 0.99
"""The chance at which a foul names its player. Just below it, one seat in twenty is wrong."""
_ACCUSE_BY_NAMES, _CLEAR_BY_NAMES = 0.985, 0.8
"""These two must not change, or stored logs would replay to other calls."""


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    doubt: str | None = None
    """A key of `referee.game.events.DOUBTS`: the one thing that most stood in the way of a verdict."""
    check: bool = False
    foul_chance: float | None = None


def decide(move: Placement, beneath: Belief, match: float, mismatch: float, caution: str | None) -> Decision:
    """`match` and `mismatch` are the chances that the two cards' names give, under the table's rules.

    `caution` is what forbids an accusation, whatever the chances.
    """
    belief = move.sighting.belief
    unread = "card-unread" if belief.confidence <= beneath.confidence or not belief.candidates else "beneath-unread"
    if move.direct is None:
        return _by_the_names(move, match, mismatch, bool(belief.card and beneath.card), caution, unread)
    # The players' word on a card outranks its pixels, and so does a house rule under which the names match.
    by_pixels = move.distinct is not None and max(belief.confidence, beneath.confidence) < 1 and match < 0.5
    distinct = move.distinct if by_pixels and move.distinct is not None else mismatch
    foul, known_deck = move.direct * distinct, move.caution != "unfamiliar-deck"
    if move.direct * match * (1 - move.far) > CLEAR_ABOVE and known_deck:
        return Decision("legal", foul_chance=foul)
    if foul > ACCUSE_ABOVE and belief.card and beneath.card and not caution:
        return Decision("illegal", foul_chance=foul)
    if belief.card and move.direct < max(distinct, match):
        weakest = "unseen-card"
    else:
        weakest = "lookalike" if mismatch > ACCUSE_ABOVE else unread
    return Decision("unverified", caution or weakest, foul > ASK_ABOVE and known_deck, foul)


def _by_the_names(
    move: Placement, match: float, mismatch: float, named: bool, caution: str | None, unread: str
) -> Decision:
    """For a move with no chances: one from a log of version 1, one that the players added, or one after a blackout."""
    if not move.sighting.belief.candidates:
        return Decision("unverified", "card-unread")
    if move.after_gap:
        return Decision("unverified", "unseen-card")
    if match > _CLEAR_BY_NAMES and move.caution != "unfamiliar-deck":
        return Decision("legal")
    if mismatch > _ACCUSE_BY_NAMES and named and not caution:
        return Decision("illegal")
    misleading = move.caution == "lookalike" and mismatch <= _ACCUSE_BY_NAMES
    return Decision("unverified", unread if misleading else caution or unread)
