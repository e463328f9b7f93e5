"""Puts a dealing in the game's own names. A deck that nobody taught is named afresh by each reader that meets it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from referee.game.cards import Belief, Card
from referee.game.dealing import Stack

_RUN = 3
"""So many cards in a row with the same counts are seldom chance, and chance ones agree on no renaming."""
_LEAST_VOTES, _MARGIN = 3, 2.0


def in_the_names_of(piles: Sequence[list[Belief]], stacks: Sequence[Stack]) -> list[Stack]:
    """Counts need no names, so runs of like counts tell which of the one's colours and shapes is which."""
    played = [[belief.card for belief in pile] for pile in piles]
    dealt = [[card.sighting.belief.card for card in stack] for stack in stacks]
    runs = [run for pile in played for stack in dealt for way in (stack, stack[::-1]) for run in _runs(pile, way)]
    colors, shapes = (_renaming(runs, feature) for feature in ("color", "shape"))

    def renamed(belief: Belief) -> Belief:
        cards = (
            (Card(card.count, colors.get(card.color, card.color), shapes.get(card.shape, card.shape)), chance)
            for card, chance in belief.candidates
        )
        return Belief(tuple(cards))

    return [
        tuple(replace(card, sighting=replace(card.sighting, belief=renamed(card.sighting.belief))) for card in stack)
        for stack in stacks
    ]


def _runs(pile: list[Card | None], stack: list[Card | None]) -> list[list[tuple[Card, Card]]]:
    """Stretches in which the two have the same counts, and change colour and shape at the same cards."""
    runs = []
    for shift in range(-len(stack), len(pile)):
        run: list[tuple[Card, Card]] = []
        for own, other in (*zip(pile[max(shift, 0) :], stack[max(-shift, 0) :], strict=False), (None, None)):
            pair = [(own, other)] if own and other and own.count == other.count else []
            if pair and (not run or run[-1][0].shared(pair[0][0]) == run[-1][1].shared(pair[0][1])):
                run += pair
            else:
                runs += [run] * (len(run) >= _RUN)
                run = pair
    return runs


def _renaming(runs: list[list[tuple[Card, Card]]], feature: str) -> dict[str, str]:
    """From the dealing's names to the game's. It is one to one, so two cards that differed still do."""
    votes: Counter[tuple[str, str]] = Counter()
    for run in runs:
        for own, other in run:
            votes[getattr(other, feature), getattr(own, feature)] += len(run) - _RUN + 1
    names: dict[str, str] = {}
    for (old, new), count in votes.most_common():
        plain = count >= _LEAST_VOTES and (old == new or count > _MARGIN * max(votes[old, old], votes[new, new]))
        if plain and old not in names and new not in names.values():
            names[old] = new
    taken = [new for new in names.values() if new not in names]
    return names | dict(zip(taken, (old for old in names if old not in names.values()), strict=True))
