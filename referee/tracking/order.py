"""What lies on what, from pictures of the pile alone. The arms tell it from other evidence, so each checks the other.

The bounds are log odds from `referee.vision.comparer`.
"""

from dataclasses import replace

from referee.tracking import likeness
from referee.tracking.layers import Change, Middle
from referee.tracking.stay import AT_REST, Stay
from referee.vision.comparer import alone_since
from referee.vision.reader import Reader

SURELY_NOT, UNLIKELY, DOUBTFUL, LIKELY, SURELY = -3.0, -2.2, -0.8, 1.0, 3.5
_MOST_TRIED = 3


def compared(change: Change, reader: Reader) -> Change:
    """The change, with whether the new card lies directly on the old, or on one that was glimpsed between them."""
    old, new = change.old, change.stay
    if (alone := _on(new, old)) > LIKELY:
        return replace(change, alone=alone)
    known = [reader.name(stay.best).card for stay in (old, new)]

    def may_have_lain(stay: Stay) -> bool:
        card = stay.best[0].card
        flat = card.moving < AT_REST and card.card_px < 1.1 * new.best[0].card.card_px
        if not (stay.picture and flat):
            return False
        belief = reader.name(stay.best)
        return belief.confidence > 0.9 and belief.card not in known and not _recounted(stay, change.between)

    plainest = sorted(filter(may_have_lain, change.glimpses), key=lambda stay: stay.hindrance)[:_MOST_TRIED]
    middles = (Middle(stay, _on(stay, old), _on(new, stay)) for stay in plainest)
    fitting = (middle for middle in middles if middle.on_old > UNLIKELY and middle.under_new > 0)
    return replace(change, alone=alone, middle=max(fitting, key=lambda middle: middle.under_new, default=None))


def _recounted(stay: Stay, glimpses: list[Stay]) -> bool:
    """Whether the same symbols were also glimpsed in a greater number. A hand can hide one for as long as it stays."""
    best = stay.best
    fuller = (look for other in glimpses for look in other.looks if look.count > best[0].count)
    return any(look.counts.max() > 0.8 and likeness.same_symbols([look], best) for look in fuller)


def _on(upper: Stay, lower: Stay) -> float:
    return alone_since(upper.picture, upper.quad, lower.picture) if upper.picture and lower.picture else SURELY_NOT
