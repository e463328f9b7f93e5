"""Which of the stacks that were dealt out is which pile, and from which end it was dealt."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from referee.game.cards import Belief
from referee.game.dealing import Stack
from referee.game.readings import likeness

_CONVINCING = 3.0
"""The log odds by which cards must agree to count. One card that is read alike twice gives about 5."""
_MOST_TRIED = 6


class Match(NamedTuple):
    """`places` are the indices of the stacks that hold the pile. `cards` are as they were dealt."""

    agreement: float
    places: tuple[int, ...] = ()
    cards: Stack = ()
    from_top: bool = False


def matched(piles: Sequence[list[Belief]], stacks: Sequence[Stack]) -> list[Match]:
    """One for each pile, whose cards are given from the bottom up. It has no cards if no stack is plainly that pile."""
    fits = [[_match(pile, (place,), stack) for place, stack in enumerate(stacks)] for pile in piles]
    likely = sorted(range(len(stacks)), key=lambda place: -max(row[place].agreement for row in fits))[:_MOST_TRIED]
    ways = (
        [Match(0) if place is None else row[place] for row, place in zip(fits, order, strict=True)]
        for order in permutations([*likely, *[None] * len(piles)], len(piles))
    )
    found = max(ways, key=lambda way: sum(match.agreement for match in way))
    for index, pile in enumerate(piles):
        for place in (place for place in likely if all(place not in match.places for match in found)):
            found[index] = _extended(found[index], pile, place, stacks[place])
    return found


def _extended(match: Match, pile: list[Belief], place: int, stack: Stack) -> Match:
    """A dealer may go on in another place, and any number of cards may go by meanwhile."""
    if not match.cards:
        return match
    earlier, later = sorted((match.cards, stack), key=lambda cards: cards[0].t)
    if earlier[-1].t > later[0].t:
        return match
    whole = _match(pile, (*match.places, place), (*earlier, replace(later[0], unseen=0.5), *later[1:]))
    return whole if whole.agreement > match.agreement + 3 * _CONVINCING else match


def _match(pile: list[Belief], places: tuple[int, ...], stack: Stack) -> Match:
    alike = likeness([card.sighting.belief for card in stack], pile)
    upward, downward = _in_order(alike), _in_order(alike[::-1])
    unclear = abs(upward - downward) < _CONVINCING and len(stack) > 1
    if max(upward, downward) < _CONVINCING or (unclear and len(pile) > 2):
        return Match(max(upward, downward))
    return Match(max(upward, downward), places, stack, downward > upward)


def _in_order(alike: list[list[float]]) -> float:
    """The log odds of the best pairs that keep their order: a weighted longest common subsequence."""
    best = [0.0] * (len(alike[0]) + 1)
    for row in alike:
        before, best = best, [0.0]
        for column, odds in enumerate(row):
            best.append(max(best[-1], before[column + 1], before[column] + math.log(odds) if odds > 2 else 0))
    return best[-1]
