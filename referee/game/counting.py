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
_State = tuple[Counts, int | None]
"""The counts, and whose card is waiting to be covered."""
_Edge = tuple[_State, _State, int, float, float, float]
"""From which state to which, by which way, the chance of getting there, and the weights of going on and of ending."""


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
    covered: bool = False
    """Another card covered it at once. That is the next line to have `covers`."""
    covers: tuple[float, float] | None = None
    """The factors on its ways if the card that it covered was another player's, and if it was the same player's."""


@dataclass(frozen=True)
class Stillness:
    """How likely play is to have stopped as it did, though nobody was seen to go out."""

    going_on: float
    unseen_last_card: float
    stalled: bool
    """Play has stopped for good, after a stillness that may have been a stall."""
    waiting: bool = False
    """The cards still lie there, so the players may be stuck."""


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
    reached: dict[_State, float] = {(to_shed, None): 1.0}
    edges: list[list[_Edge]] = []
    for line, afterwards in zip(lines, trailing[1:], strict=True):
        earlier, reached = reached, defaultdict(float)
        edges.append([])
        for n, (shed, chance) in enumerate(line.ways):
            player = shed.index(1) if 1 in shed else None
            for state, before in earlier.items():
                if before * chance < _NEGLIGIBLE:
                    continue
                counts, waiting = state
                after, goes_on, ends = tuple(map(sub, counts, shed)), chance, 0.0
                if line.covers:
                    goes_on *= 1.0 if None in (player, waiting) else line.covers[player == waiting]
                if min(after) <= 0:
                    ends = goes_on * line.may_win * afterwards * (left in (None, after))
                    goes_on *= 1 - line.may_win
                    weights["win", after.index(min(after))] += before * ends
                onto = after, player if line.covered else None if line.covers else waiting
                reached[onto] += before * goes_on
                edges[-1].append((state, onto, n, before, goes_on, ends))
    onward: dict[_State, float] = defaultdict(float)
    for state, chance in reached.items():
        for label, weight in _endings(state[0], still, left):
            onward[state] += weight
            weights[label] += chance * weight
    total, ways = sum(weights.values()) + _OTHER_DEAL, []
    for line, taken in zip(reversed(lines), reversed(edges), strict=True):
        later, onward, shares = onward, defaultdict(float), [_OTHER_DEAL * way.chance for way in line.ways]
        for state, onto, n, before, goes_on, ends in taken:
            weight = goes_on * later[onto] + ends
            onward[state] += weight
            shares[n] += before * weight
        ways.append(tuple(share / total for share in shares))
    return Outcome({label: weight / total for label, weight in weights.items()}, tuple(reversed(ways)))


def _endings(counts: Counts, still: Stillness, left: Counts | None) -> Iterator[tuple[Label, float]]:
    for player in (player for player, cards in enumerate(counts) if cards == 1):
        if left is None or left == tuple(map(sub, counts, one(len(counts), player))):
            yield ("win", player), still.unseen_last_card
    if left is None or counts == left:
        one_each = all(cards == 1 for cards in counts)
        going_on = max(still.going_on, _TIE * (one_each and still.waiting))
        yield (("tie", None), _TIE) if one_each and still.stalled else (("unfinished", None), going_on)
