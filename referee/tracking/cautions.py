"""Reasons not to call a foul, even though the two cards read as a mismatch."""

from referee.tracking import glimpses, likeness
from referee.tracking.layers import Change, Layer
from referee.tracking.visits import Visit

_SURELY_A_CARD = 0.97


def against_mismatch(layers: list[Layer], visit: Visit, change: Change) -> str | None:
    """A key of `referee.game.events.DOUBTS`. The last of `layers` is the card that the visit brought."""
    new, beneath = visit.stay, layers[-2].stay
    if visit.suspect_gap or _may_lie_on_the_one_below(layers, visit.t):
        return "unseen-card"
    if not (new and beneath):
        return None
    if likeness.too_alike_to_accuse(new.best, beneath.best):
        return "lookalike"
    new_fit, beneath_fit = (max(look.card.is_card for look in stay.looks) for stay in (new, beneath))
    if new_fit < _SURELY_A_CARD or glimpses.counted_otherwise(change, beneath.best[0].count):
        return "card-unread"
    return "beneath-unread" if beneath_fit < _SURELY_A_CARD else None


def _may_lie_on_the_one_below(layers: list[Layer], t: float) -> bool:
    """The card beneath may be a misreading, if no arm was seen to leave it. Then a match with the next one counts."""
    if len(layers) < 3:
        return False
    below, doubted, new = layers[-3:]
    if doubted.reach and doubted.reach.strength > 0.6 and doubted.reach.left_laden < 0.5:
        return False
    lasted = doubted.stay and t - doubted.stay.plain_from > 0.4
    if lasted and doubted.stay and below.stay and not likeness.same_symbols(doubted.stay.best, below.stay.best):
        return False
    return new.belief.chances(below.belief)[1] < 0.9
