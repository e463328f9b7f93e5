"""Signs that a new top card was not simply laid on the old one. Each grows with the doubt, and none is proof."""

import math
from typing import NamedTuple

import numpy as np

from referee.tracking import glimpses
from referee.tracking.arms import Reach
from referee.tracking.layers import Change
from referee.tracking.pile import PileWatch


class Signs(NamedTuple):
    pictures_doubt: float = 0.0
    """The comparer's log odds that something else came or went."""
    pictures_deny: float = 0.0
    """The same where they are above zero, since they then count for more."""
    log_unseen_s: float = 0.0
    """From the last sight of the old top's symbols to the first of the new one's."""
    arm_late_s: float = 0.0
    """For how long the old top was covered before the new one's arm came."""
    card_late_s: float = 0.0
    """For how long the card was still on its way in after that hand had let go of one."""
    came_empty: float = 0.0
    left_laden: float = 0.0
    came_twice: float = 0.0
    other_hand: float = 0.0
    """Another arm was there first, and left with no card."""
    earlier_hand: float = 0.0
    """One left a card while the old top still seemed whole. It may lie beside that, or look just like it."""
    stranger_lay: float = 0.0
    """A third card was glimpsed with no finger on it."""
    old_in_hand: float = 0.0
    larger: float = 0.0
    """The share by which the card is longer than the old. One that is held is nearer the camera."""


def _left_none(reach: Reach) -> float:
    return reach.strength * (1 - reach.passing) * (1 - reach.left_laden)


def gather(change: Change, pile: PileWatch, reach: Reach, reaches: list[Reach]) -> Signs:
    """`reach` is the arm that is thought to have brought the new card."""
    arrived, by, aloft = reach.span[0], change.landed[1], change.aloft
    others = [other for other in reaches if other is not reach and not other.spent]
    meanwhile = (other for other in others if other.span[1] > change.since and other.span[0] < by)
    earlier = (other for other in others if other.span[1] <= change.since)
    strangers = (stay for stay in glimpses.strangers(change, pile) if stay.times[0] < by)
    doubt = float(np.clip(-change.alone, -6, 4))
    return Signs(
        pictures_doubt=doubt,
        pictures_deny=max(0, doubt),
        log_unseen_s=math.log(max(0, by - change.glimpsed) + 0.05),
        arm_late_s=float(np.clip(arrived - change.glimpsed, 0, 0.5)),
        card_late_s=float(np.clip(aloft.times[-1] - max(arrived, reach.let_go_t), 0, 0.3)) if aloft else 0,
        came_empty=1 - reach.came_laden,
        left_laden=reach.withdrew(change.landed),
        came_twice=reach.came_twice,
        other_hand=max(map(_left_none, meanwhile), default=0),
        # A slap hardly shows the card that it brings.
        earlier_hand=max((_left_none(other) * min(1, 2 * other.came_laden) for other in earlier), default=0),
        stranger_lay=any(stay.free(2) or glimpses.lay_free(stay) for stay in strangers),
        old_in_hand=glimpses.seen_leaving(change, pile.card_px),
        larger=float(np.clip(change.stay.best[0].card.card_px / change.old.best[0].card.card_px - 1, 0, 0.1)),
    )
