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
_NEGLIGIBLE = 1e-6
_OTHER_DEAL = 1e-3
"""How often play stops where no miscount explains it, because the deal was not the one given."""
_TIE = 0.3
"""How often two last cards both fail to match."""

Counts = tuple[int, ...]
"""One number for each player, in the order of the deal."""
Label = tuple[Result, int | None]
"""A result and its winner."""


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
    """`left` is what the players say that they held at the end."""
    trailing = [1.0] * (len(lines) + 1)
    for i in reversed(range(len(lines))):
        trailing[i] = trailing[i + 1] * lines[i].after_the_end
    weights: dict[Label, float] = defaultdict(float)
    forward = [{to_shed: 1.0}]
    for i, line in enumerate(lines):
        reached: dict[Counts, float] = defaultdict(float)
        for counts, before in forward[-1].items():
            for way in line.ways:
                after = tuple(map(sub, counts, way.shed))
                if (chance := before * way.chance) > _NEGLIGIBLE:
                    goes_on, wins = _branches(after, line, left)
                    reached[after] += chance * goes_on
                    if wins:
                        weights["win", after.index(min(after))] += chance * wins * trailing[i + 1]
        forward.append(reached)
    backward = {}
    for counts, chance in forward[-1].items():
        endings = list(_endings(counts, still, left))
        backward[counts] = sum(weight for _, weight in endings)
        for label, weight in endings:
            weights[label] += chance * weight
    total = sum(weights.values()) + _OTHER_DEAL
    ways = []
    for i in reversed(range(len(lines))):
        line, shares, earlier = lines[i], [0.0] * len(lines[i].ways), defaultdict[Counts, float](float)
        for counts, before in forward[i].items():
            for n, way in enumerate(line.ways):
                after = tuple(map(sub, counts, way.shed))
                goes_on, wins = _branches(after, line, left)
                onward = way.chance * (goes_on * backward.get(after, 0.0) + wins * trailing[i + 1])
                earlier[counts] += onward
                shares[n] += before * onward
        backward = earlier
        ways.append(tuple((s + _OTHER_DEAL * way.chance) / total for s, way in zip(shares, line.ways, strict=True)))
    return Outcome({label: weight / total for label, weight in weights.items()}, tuple(reversed(ways)))


def _branches(counts: Counts, line: Line, left: Counts | None) -> tuple[float, float]:
    """The weights of play going on from these counts, and of its ending here."""
    if min(counts) > 0:
        return 1.0, 0.0
    return 1 - line.may_win, line.may_win * (left is None or counts == left)


def _endings(counts: Counts, still: Stillness, left: Counts | None) -> Iterator[tuple[Label, float]]:
    for player in (player for player, cards in enumerate(counts) if cards == 1):
        if left is None or left == tuple(map(sub, counts, one(len(counts), player))):
            yield ("win", player), still.unseen_last_card
    if left is None or counts == left:
        tie = still.stalled and all(cards == 1 for cards in counts)
        yield (("tie", None), _TIE) if tie else (("unfinished", None), still.going_on)
