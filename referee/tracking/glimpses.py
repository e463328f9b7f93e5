"""What the cards that were only glimpsed over a pile say about the hands that held them."""

import numpy as np

from referee.tracking import likeness
from referee.tracking.arms import Reach, bearing_of, turn_between
from referee.tracking.layers import Change
from referee.tracking.pile import PileWatch
from referee.tracking.stay import AT_REST, Stay
from referee.vision.symbols import Look

ANOTHER_INK = 3.5


def strangers(change: Change, pile: PileWatch) -> list[Stay]:
    """Cards that were seen well enough over the pile, and are neither the old top nor the new."""
    return [other for other in change.glimpses if _is_stranger(other, change, pile)]


def _is_stranger(other: Stay, change: Change, pile: PileWatch) -> bool:
    best, card = other.best, other.best[0].card
    if card.is_card < 0.9 or card.hidden > 0.45 or card.moving > 0.4:
        return False
    if np.linalg.norm(other.centre_px - pile.centre_px) > 0.7 * pile.card_px:
        return False

    def resembles(known: Stay) -> bool:
        plain = (len(other.looks) > 1 or lay_free(other)) and card.hidden < 0.15
        recounted = plain and card.hidden < 0.08 and best[0].counts[known.best[0].count - 1] < 0.02
        reshaped = plain and likeness.shape_likeness(best, known.best) < 0.3
        return likeness.ink_gap(best, known.best) < ANOTHER_INK and not (recounted or reshaped)

    return not resembles(change.stay) and not resembles(change.old)


def lay_free(stay: Stay) -> bool:
    """Whether it was last seen at rest with no finger on it. A tossed card may lie so for a single frame."""
    return stay.free() and stay.looks[-1].card.moving < AT_REST


def rivals(change: Change) -> list[Look]:
    """Other plain readings of the pile, one of which may be its true top.

    A card of another ink that was gone before the new one lay there has only been covered by it.
    """

    def is_rival(other: Stay) -> bool:
        best, card = other.best, other.best[0].card
        plain = card.hidden < 0.1 and card.moving < AT_REST and card.touched < 0.5 and card.is_card > 0.9
        covered = other.times[-1] < change.stay.times[0] and likeness.ink_gap(best, change.stay.best) > ANOTHER_INK
        return plain and not covered and not likeness.same_symbols(best, change.old.best)

    return [other.best[0] for other in change.glimpses if is_rival(other)]


def holder(stay: Stay, reaches: list[Reach], pile: PileWatch) -> Reach | None:
    """The arm that was there when the card was first seen, on the side where fingers were on it."""
    there = [r for r in reaches if r.times[0] - 0.15 < stay.times[0] < r.times[-1] + 0.1]
    grips = [hand - look.card.centre_px for look in stay.looks[:4] if (hand := look.card.hand_px()) is not None]
    if not there or not grips:
        return there[0] if len(there) == 1 else None
    side = bearing_of(np.linalg.solve(pile.table, np.mean(grips, axis=0)))
    nearest = min(there, key=lambda reach: float(turn_between(reach.bearing, side)))
    return nearest if turn_between(nearest.bearing, side) < np.pi / 2 else None


def withdrawn(stay: Stay, reach: Reach, players: list[Reach]) -> bool:
    """A card that was held until every hand that left one had gone cannot lie under another: it was a feint."""
    last_t, others = stay.times[-1], [other for other in players if other is not reach]
    card = stay.best[0].card
    kept = reach.left_laden > 0.08 and reach.span[1] - reach.span[0] > 0.15
    kept |= card.touched > 0.8 and card.hidden < 0.13 and last_t - stay.times[0] > 0.2
    held = kept and card.hidden < 0.2 and reach.times[-1] > last_t - 0.05
    return held and bool(others) and all(other.span[1] < last_t + 0.02 for other in others)


def flight(change: Change, pile: PileWatch) -> Reach | None:
    """The new card's own way in, as a stand-in for an arm. A tossing hand may hardly enter the picture."""
    if not change.aloft:
        return None
    way = np.linalg.solve(pile.table, change.aloft.centre_px - change.stay.centre_px)
    return Reach([change.aloft.times[-1]], [0.5], [0.5], way)


def laid_down(held: list[Stay], pile: PileWatch) -> Stay | None:
    """Of the glimpses of one hand's card, the one that shows it on the pile, if they all agree about its count."""
    lying = max((stay for stay in held if _lay_flat(stay, pile)), key=lambda stay: len(stay.looks), default=None)
    counts = {look.count for stay in held for look in stay.looks if look.card.hidden < 0.2 and look.counts.max() > 0.8}
    return lying if len(counts) <= 1 else None


def _lay_flat(stay: Stay, pile: PileWatch) -> bool:
    """A card held over the pile is nearer the camera, and so looks larger."""
    card = stay.best[0].card
    near = np.linalg.norm(stay.centre_px - pile.centre_px) < 0.5 * pile.card_px
    return bool(near and len(stay.looks) > 1 and card.hidden < 0.13 and card.card_px < 1.05 * pile.card_px)


def seen_leaving(change: Change, card_px: float) -> bool:
    """Whether the old top was glimpsed in a hand, away from where it had lain."""
    old, new = change.old.best, change.stay.best

    def is_old(seen: list[Look]) -> bool:
        unlike_new = likeness.ink_gap(seen, new) > 2 or seen[0].count != new[0].count
        return likeness.ink_gap(seen, old) < 2.5 and seen[0].count == old[0].count and unlike_new

    return any(
        other.times[0] > change.since
        and other.best[0].card.touched > 0.5
        and np.linalg.norm(other.centre_px - change.old.centre_px) > 0.1 * card_px
        and is_old(other.best)
        for other in change.between
    )


def lifted(change: Change) -> bool:
    """Whether the old top was plainly seen in motion, so that the new one may have lain under it."""
    return any(seen.best[0].card.moving > 0.5 for seen in _plain_glimpses(change, change.old))


def outlasted(stay: Stay, change: Change) -> bool:
    """Whether a glimpsed card was still whole once the new one had come in. Then it was above, and never landed."""
    first_t = min(seen.times[0] for seen in (change.stay, *_plain_glimpses(change, change.stay)))
    return any(seen.times[-1] > first_t + 0.05 for seen in _plain_glimpses(change, stay))


def _plain_glimpses(change: Change, known: Stay) -> list[Stay]:
    return [
        other
        for other in change.glimpses
        if other.best[0].card.hidden < 0.1
        and other.best[0].count == known.best[0].count
        and likeness.same_symbols(other.best, known.best)
    ]


def counted_otherwise(change: Change, count: int) -> bool:
    """Whether the new card was also glimpsed with `count` symbols, so that its last outline may be the false one."""
    glimpsed = (other.best for other in change.glimpses)
    return change.stay.best[0].count != count and any(
        seen[0].counts[count - 1] > 0.7 and seen[0].card.hidden < 0.15 and likeness.ink_gap(seen, change.stay.best) < 2
        for seen in glimpsed
    )
