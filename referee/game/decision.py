"""The one decision: from the chances that a move carries, whether to clear it, call it, ask, or say nothing."""

from dataclasses import dataclass

from referee.game.cards import Belief
from referee.game.events import Verdict
from referee.game.moves import Placement

ACCUSE_ABOVE = 0.97
"""The chance of a foul at which it is called. Lower calls more fouls, and accuses more honest players."""
ASK_ABOVE = 0.5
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


def weighed(chance: float, factor: float) -> float:
    """The chance, with that factor on its odds."""
    return chance * factor / (chance * factor + 1 - chance)


def decide(move: Placement, beneath: Belief, match: float, mismatch: float, caution: str | None) -> Decision:
    """`match` and `mismatch` are the chances that the two cards' names give, under the table's rules.

    `caution` is what forbids an accusation, whatever the chances.
    """
    belief = move.sighting.belief
    unread = "card-unread" if belief.confidence <= beneath.confidence or not belief.candidates else "beneath-unread"
    by_pixels = match < 0.5  # A house rule under which the names match outranks the pixels.
    distinct = move.distinct if by_pixels and move.distinct is not None else mismatch
    foul, known_deck = move.direct * distinct, move.caution != "unfamiliar-deck"
    if move.direct * match > CLEAR_ABOVE and known_deck:
        near = move.direct * match * (1 - move.far) > CLEAR_ABOVE
        return Decision("legal", foul_chance=foul) if near else Decision("unverified", "maybe-wrong-pile")
    if foul > ACCUSE_ABOVE and belief.card and beneath.card and not caution:
        return Decision("illegal", foul_chance=foul)
    if belief.card and move.direct < max(distinct, match):
        weakest = "unseen-card"
    else:
        weakest = "lookalike" if mismatch > ACCUSE_ABOVE else unread
    return Decision("unverified", caution or weakest, foul > ASK_ABOVE and known_deck, foul)
