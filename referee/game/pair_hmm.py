"""Aligns two faulty lists of one row of cards, with the chance of every way of doing so (a pair hidden Markov model).

Either list may leave a card out, or have an entry that is no card of the row.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_BEAM = 1e-10
"""A way that is this much less likely than the best one to the same entry is given up."""
_NEGLIGIBLE = 1e-6

_Node = tuple[int, int, int]
"""How many entries of each list are used up, and which list has just left a card out: 1, 2 or neither."""


class Gap(NamedTuple):
    """The odds that a list leaves a card out at one place, and that it leaves out each further one there."""

    first: float
    further: float


@dataclass(frozen=True)
class Listing:
    """`real` and `false` weigh that each entry is a card of the row or not. There is a gap before each, and a last."""

    real: Sequence[float]
    false: Sequence[float]
    gaps: Sequence[Gap]


class Move(NamedTuple):
    """Uses up an entry of either list or of both. One that is not `real` is no card."""

    first: int | None
    second: int | None
    real: bool


_Edge = tuple[_Node, _Node, float, Move]
"""From which node to which, with what weight, and by which move."""


class Alignment:
    """`alike[i][j]` is how much likelier two entries are to read as they do if they are of the same card.

    `odds` compares this with the lists being of different rows, and `best` is the likeliest way.
    """

    def __init__(self, first: Listing, second: Listing, alike: Sequence[Sequence[float]]) -> None:
        edges, self._forward = _lattice(first, second, alike)
        ends = [(len(first.real), len(second.real), left_out) for left_out in range(3)]
        self.odds = sum(self._forward.get(end, 0.0) for end in ends)
        self._backward: dict[_Node, float] = defaultdict(float, dict.fromkeys(ends, 1 / (self.odds or 1)))
        for start, end, weight, _ in reversed(edges):
            self._backward[start] += weight * self._backward[end]
        self._edges = [edge for edge in edges if self._chance(edge) > _NEGLIGIBLE]
        self.best = self._likeliest(ends)

    def _chance(self, edge: _Edge) -> float:
        start, end, weight, _ = edge
        return self._forward[start] * weight * self._backward[end]

    def chance(self, made: Callable[[Move], bool]) -> float:
        return min(1.0, sum(self._chance(edge) for edge in self._edges if made(edge[3])))

    def chance_in_turn(self, card: Callable[[Move], bool], then: Callable[[Move], bool]) -> float:
        """The chance of a real card of the one kind and then a move of the other, with no card between them."""
        after: dict[_Node, float] = defaultdict(float)
        total = 0.0
        for start, end, weight, move in self._edges:
            if start in after and then(move):
                total += after[start] * weight * self._backward[end]
            elif start in after and not move.real:
                after[end] += after[start] * weight
            if move.real and card(move):
                after[end] += self._forward[start] * weight
        return min(1.0, total)

    def _likeliest(self, ends: list[_Node]) -> list[Move]:
        ways: dict[_Node, tuple[float, tuple[Move, ...]]] = {(0, 0, 0): (1.0, ())}
        for start, end, weight, move in self._edges:
            if start in ways and ways[start][0] * weight > ways.get(end, (0.0,))[0]:
                ways[end] = ways[start][0] * weight, (*ways[start][1], move)
        return list(max((ways[end] for end in ends if end in ways), key=lambda way: way[0], default=(0, ()))[1])


def _lattice(a: Listing, b: Listing, alike: Sequence[Sequence[float]]) -> tuple[list[_Edge], dict[_Node, float]]:
    """The edges, each after all that lead to it, and the weight of all the ways to each node."""
    edges: list[_Edge] = []
    forward: dict[_Node, float] = {(0, 0, 0): 1.0}
    rows, columns = len(a.real), len(b.real)
    for i in range(rows + 1):
        least = _BEAM * max(forward.get((i, j, 0), 0.0) for j in range(columns + 1)) * (i < rows)
        for j in range(columns + 1):
            for left_out in range(3):
                if not (reached := forward.get(node := (i, j, left_out))):
                    continue
                onward: list[tuple[_Node, float, tuple[int | None, int | None, bool]]] = []
                if i < rows and j < columns:
                    onward.append(((i + 1, j + 1, 0), a.real[i] * b.real[j] * alike[i][j], (i, j, True)))
                if i < rows:
                    onward.append(((i + 1, j, 2), a.real[i] * b.gaps[j][left_out == 2], (i, None, True)))
                    onward.append(((i + 1, j, left_out), a.false[i], (i, None, False)))
                if j < columns:
                    onward.append(((i, j + 1, 1), b.real[j] * a.gaps[i][left_out == 1], (None, j, True)))
                    onward.append(((i, j + 1, left_out), b.false[j], (None, j, False)))
                for end, weight, move in onward:
                    if reached * weight > least:
                        edges.append((node, end, weight, Move(*move)))
                        forward[end] = forward.get(end, 0.0) + reached * weight
    return edges, forward
