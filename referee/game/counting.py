"""Who went out, and how sure that is, summed over every way in which the cards may have been miscounted.

Each line of the ledger is something that changed the count, with what else it may have been. A game ends when a player
lays their last card, so the ways that stop play where it did stop are the likely ones.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import sub
from typing import NamedTuple

from referee.game.statements import Result

CERTAIN_ABOVE = 0.98
_NEGLIGIBLE = 3e-6
_OTHER_DEAL = 1e-3
"""How often play stops where no miscount explains it, because the deal was not the one given."""
_TIE = 0.3
"""How often two last cards both fail to match."""

Counts = tuple[int, ...]
"""One number for each player, in the order of the deal."""
Label = tuple[Result, int | None]
"""A result and its winner."""
_Edge = tuple[Counts, Counts, int, float, float, float]
"""From which counts to which, by which way, the chance of getting there, and the weights of going on and of ending."""


class Way(NamedTuple):
    shed: Counts
    chance: float


@dataclass(frozen=True)
class Line:
    ways: tuple[Way, ...]
    may_win: float = 0.0
    """The chance that it is a card with which a player may go out."""
    after_the_end: float = 1.0
    """How likely it is to be reported, as it was, if the game was over already."""


@dataclass(frozen=True)
class Stillness:
    """How likely play is to have stopped as it did, though nobody was seen to go out."""

    going_on: float
    unseen_last_card: float
    stalled: bool


@dataclass(frozen=True)
class Outcome:
    chances: dict[Label, float]
    """What they leave over is the chance of another deal."""
    ways: tuple[tuple[float, ...], ...]
    """For each line, the chance of each of its ways. What they leave over is the chance that the game was over."""

    @property
    def won(self) -> float:
        return sum(chance for (result, _), chance in self.chances.items() if result == "win")


def one(players: int, player: int | None, cards: int = 1) -> Counts:
    return tuple(cards * (each == player) for each in range(players))


def outcome(to_shed: Counts, lines: Sequence[Line], still: Stillness, left: Counts | None = None) -> Outcome:
    """By the forward-backward algorithm. `left` is what the players say that they held at the end."""
    trailing = [1.0] * (len(lines) + 1)
    for i in reversed(range(len(lines))):
        trailing[i] = trailing[i + 1] * lines[i].after_the_end
    weights: dict[Label, float] = defaultdict(float)
    reached, edges = {to_shed: 1.0}, list[list[_Edge]]()
    for line, afterwards in zip(lines, trailing[1:], strict=True):
        earlier, reached = reached, defaultdict(float)
        edges.append([])
        for n, (shed, chance) in enumerate(line.ways):
            for counts, before in earlier.items():
                if before * chance < _NEGLIGIBLE:
                    continue
                after, goes_on, ends = tuple(map(sub, counts, shed)), chance, 0.0
                if min(after) <= 0:
                    goes_on = chance * (1 - line.may_win)
                    ends = chance * line.may_win * afterwards * (left in (None, after))
                    weights["win", after.index(min(after))] += before * ends
                reached[after] += before * goes_on
                edges[-1].append((counts, after, n, before, goes_on, ends))
    onward: dict[Counts, float] = defaultdict(float)
    for counts, chance in reached.items():
        for label, weight in _endings(counts, still, left):
            onward[counts] += weight
            weights[label] += chance * weight
    total, ways = sum(weights.values()) + _OTHER_DEAL, []
    for line, taken in zip(reversed(lines), reversed(edges), strict=True):
        later, onward, shares = onward, defaultdict(float), [_OTHER_DEAL * way.chance for way in line.ways]
        for counts, after, n, before, goes_on, ends in taken:
            weight = goes_on * later[after] + ends
            onward[counts] += weight
            shares[n] += before * weight
        ways.append(tuple(share / total for share in shares))
    return Outcome({label: weight / total for label, weight in weights.items()}, tuple(reversed(ways)))


def _endings(counts: Counts, still: Stillness, left: Counts | None) -> Iterator[tuple[Label, float]]:
    for player in (player for player, cards in enumerate(counts) if cards == 1):
        if left is None or left == tuple(map(sub, counts, one(len(counts), player))):
            yield ("win", player), still.unseen_last_card
    if left is None or counts == left:
        tie = still.stalled and all(cards == 1 for cards in counts)
        yield (("tie", None), _TIE) if tie else (("unfinished", None), still.going_on)
