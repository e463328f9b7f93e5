"""Two readings that may be of one card: whether they are, and what the card is if so."""

from collections import defaultdict
from functools import lru_cache

from referee.game.cards import FEATURES, Belief, Card

_VALUES = (6, 6, 5)
"""How many there are of each of FEATURES."""
_MISREAD = 0.02
"""How often two sure readings of one card differ in any one feature."""
_ANOTHER_CARD = 0.004
"""How often a reading is of some other card altogether, such as one that stuck out from below."""
_NEAR_CARDS = 14
"""How many cards differ from one in a single feature."""
_SURE = 0.9999


@lru_cache(maxsize=512)
def _by_feature(belief: Belief) -> tuple[float, list[dict[object, float]]]:
    shares: list[dict[object, float]] = [defaultdict(float) for _ in FEATURES]
    for card, chance in belief.candidates:
        for share, feature in zip(shares, FEATURES, strict=True):
            share[getattr(card, feature)] += chance
    return min(1.0, sum(chance for _, chance in belief.candidates)), shares


def likeness(rows: list[Belief], columns: list[Belief]) -> list[list[float]]:
    """For each pair, how much likelier their readings are if they are of the same card. An unread card gives 1."""
    others = list(map(_by_feature, columns))
    return [[_likeness(*own, *other) for other in others] for own in map(_by_feature, rows)]


def _likeness(known: float, own: list[dict[object, float]], also: float, other: list[dict[object, float]]) -> float:
    if not (both := known * also):
        return 1.0
    odds = 1.0
    for values, mine, theirs in zip(_VALUES, own, other, strict=True):
        agree = sum([chance * theirs[value] for value, chance in mine.items() if value in theirs]) / both
        odds *= values * (agree * (1 - _MISREAD) + (1 - agree) * _MISREAD / (values - 1))
    return both * (odds + _ANOTHER_CARD) + 1 - both


def combined(dealt: Belief, played: Belief) -> Belief:
    """A card is calmer when it is dealt out, so that reading counts for more.

    Both were made in one light and err alike, so together they are only a little surer than the better one.
    """
    if not (dealt.candidates and played.candidates):
        return Belief(tuple((card, min(chance, _SURE)) for card, chance in dealt.candidates or played.candidates))
    chances = dict(dealt.candidates), dict(played.candidates)
    floors = [(1 - min(1, sum(own.values())) + wrong) / _NEAR_CARDS for own, wrong in zip(chances, (0.01, 0.06))]  # noqa: B905
    weights: dict[Card, float] = {
        card: (chances[0].get(card, 0) + floors[0]) * (chances[1].get(card, 0) + floors[1])
        for card in {**chances[0], **chances[1]}
    }
    total, best = sum(weights.values()) + _NEAR_CARDS * floors[0] * floors[1], max(weights, key=weights.__getitem__)
    better = max(chances, key=lambda own: own.get(best, 0))
    mixed = {card: min(_SURE, 0.75 * weight / total + 0.25 * better.get(card, 0)) for card, weight in weights.items()}
    return Belief(tuple(sorted(((c, p) for c, p in mixed.items() if p > 1e-4), key=lambda pair: -pair[1])[:12]))
