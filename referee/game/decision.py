"""The one decision: from the chances that a move carries, whether to clear it, call it, ask, or say nothing."""

from dataclasses import dataclass

from referee.game.cards import Belief
from referee.game.events import Verdict
from referee.game.moves import Placement

ACCUSE_ABOVE = 0.985
"""The chance of a foul at which it is called. Lower calls more fouls, and accuses more honest players."""
ASK_ABOVE = 0.35
"""The chance of a foul at which the players are asked to look. Lower catches more, and interrupts more fair play."""
CLEAR_ABOVE = 0.8
"""The chance of a legal play at which it is cleared. Lower leaves fewer unverified, and excuses more fouls."""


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
    if not belief.candidates:
        return Decision("unverified", "card-unread")
    unread = "card-unread" if belief.confidence <= beneath.confidence else "beneath-unread"
    named = bool(belief.card and beneath.card)
    if move.direct is None:  # The move gives no chances, as in a log of version 1.
        if move.after_gap:
            return Decision("unverified", "unseen-card")
        if match > CLEAR_ABOVE and move.caution != "unfamiliar-deck":
            return Decision("legal")
        if mismatch > ACCUSE_ABOVE and named and not caution:
            return Decision("illegal")
        misleading = move.caution == "lookalike" and mismatch <= ACCUSE_ABOVE
        return Decision("unverified", unread if misleading else caution or unread)
    foul = move.direct * move.distinct * mismatch
    if move.direct * match > CLEAR_ABOVE and move.caution != "unfamiliar-deck":
        return Decision("legal", foul_chance=foul)
    if foul > ACCUSE_ABOVE and named and not caution:
        return Decision("illegal", foul_chance=foul)
    weakest = min((move.direct, "unseen-card"), (move.distinct, "lookalike"), (max(match, mismatch), unread))[1]
    return Decision("unverified", caution or weakest, foul > ASK_ABOVE and move.caution != "unfamiliar-deck", foul)
