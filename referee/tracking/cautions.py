"""Reasons not to call a foul, even though the two cards read as a mismatch."""

from referee.tracking import glimpses, likeness
from referee.tracking.layers import Change, Layer
from referee.tracking.stay import Stay
from referee.tracking.visits import Visit

_SURELY_A_CARD = 0.97
_LOOSE_OUTLINE_PX = 4.5
_SHORT_OUTLINE = 0.94
"""Two cards on one pile are of one size, so an outline much shorter than the other has cut part of its card off."""
_FALSE_OUTLINE = 0.9
"""Below this share, one of the two outlines is of no single card."""


def against_mismatch(layers: list[Layer], visit: Visit, change: Change) -> str | None:
    """A key of `referee.game.events.DOUBTS`. The last of `layers` is the card that the visit brought."""
    new, beneath = visit.stay, layers[-2].stay
    if visit.suspect_gap or _may_have_been_withdrawn(layers[-2], change) or _may_lie_on_the_one_below(layers, visit.t):
        return "unseen-card"
    if not (new and beneath):
        return None
    if likeness.too_alike_to_accuse(new.best, beneath.best):
        return "lookalike"
    if _may_be_miscounted(new, beneath) or glimpses.counted_otherwise(change, beneath.best[0].count):
        return "card-unread"
    if _may_be_miscounted(beneath, new) or _may_be_another_card(layers[-2], beneath, new):
        return "beneath-unread"
    return None


def _may_be_another_card(layer: Layer, beneath: Stay, new: Stay) -> bool:
    """A lower card that sticks out can be taken for the top, or lend it symbols."""
    lengths = [stay.best[0].card.card_px for stay in (beneath, new)]
    if min(lengths) < _FALSE_OUTLINE * max(lengths):
        return True
    return any(likeness.may_match(rival, new.best) for rival in layer.rivals)


def _may_have_been_withdrawn(beneath: Layer, change: Change) -> bool:
    """A card that waits over the pile, with its fingers out of sight, can hide a play and then uncover it."""
    return not beneath.brought and beneath.reach is not None and beneath.reach.times[-1] > change.since - 0.1


def _run_together(stay: Stay) -> bool:
    """Two symbols that touch can pass for one of another shape, as two triangles do for a bolt."""
    return any(look.bodies > look.count for look in stay.best)


def _may_be_miscounted(stay: Stay, other: Stay) -> bool:
    """Whether it may have the other card's count. A poor outline leaves symbols out, or takes in a lower card's."""
    cards, count = [look.card for look in stay.looks], other.best[0].count
    if max(card.is_card for card in cards) < _SURELY_A_CARD or likeness.mixed_symbols(stay.best) or _run_together(stay):
        return True
    loose = min(card.misfit_px for card in cards) > _LOOSE_OUTLINE_PX
    short = stay.best[0].card.card_px < _SHORT_OUTLINE * other.best[0].card.card_px
    if count > stay.best[0].count and (loose or short):
        return True
    plain = (look for look in stay.looks if look.card.hidden < 0.1 and look.card.is_card > _SURELY_A_CARD)
    return any(look.counts[count - 1] > 0.7 for look in plain)


def _may_lie_on_the_one_below(layers: list[Layer], t: float) -> bool:
    """The card beneath may be a misreading, if no arm was seen to leave it. Then a match with the next one counts."""
    if len(layers) < 3:
        return False
    below, doubted, new = layers[-3:]
    would_match = new.belief.chances(below.belief)[1] < 0.9
    if doubted.reach and doubted.reach is below.reach:
        return would_match  # One arm brought one card, so the other stuck out from under it.
    if doubted.reach and doubted.reach.strength > 0.6 and doubted.reach.left_laden < 0.5:
        return False
    lasted = doubted.reach and doubted.stay and t - doubted.stay.plain_from > 0.4
    if lasted and doubted.stay and below.stay and not likeness.same_symbols(doubted.stay.best, below.stay.best):
        return False
    return would_match
