"""The moves as the players say they were."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from referee.game.cards import Belief
from referee.game.corrections import Correction, SetCard, SetSeat, Strike
from referee.game.moves import Move, Opening, Placement, Removal, Stuck


def corrected(
    seen: list[Move], order: list[int], standing: list[Correction | Stuck], added: Collection[int]
) -> list[Move | None]:
    """One for each move seen, with None for each that did not happen. `order` is that of play."""
    moves: list[Move | None] = list(seen)
    for word in standing:
        if isinstance(word, SetCard | SetSeat | Strike):
            moves[word.move] = _with(word, moves[word.move])
    _mend_piles(seen, moves, order)
    _fill_gaps(moves, order, added)
    return moves


def _with(word: SetCard | SetSeat | Strike, move: Move | None) -> Move | None:
    match word, move:
        case Strike(), _:
            return None
        case SetCard(card=card), Placement() as placed:
            sighting = replace(placed.sighting, belief=Belief.of(card))
            return replace(placed, sighting=sighting, caution=None, distinct=1.0)
        case SetCard(card=card, pile=pile), Opening() as opening:
            piles = (replace(top, belief=Belief.of(card)) if i == pile else top for i, top in enumerate(opening.piles))
            return replace(opening, piles=tuple(piles))
        case SetSeat(seat=seat), Placement() as placed:
            return replace(placed, seat=seat, seat_sure=True, far_pile=placed.far_pile and seat == placed.seat)
    return move


def _mend_piles(seen: list[Move], moves: list[Move | None], order: list[int]) -> None:
    """Once a move is struck from a pile, what was later seen of the cards beneath is about the wrong cards."""
    stacks: dict[int, list[int]] = defaultdict(list)
    disturbed: set[int] = set()
    for index in order:
        original, move = seen[index], moves[index]
        if not isinstance(original, Placement | Removal):
            continue
        stack = stacks[original.pile]
        if isinstance(move, Placement) and move.pile in disturbed:
            moves[index] = replace(move, beneath=None)
        elif isinstance(move, Removal) and move.pile in disturbed:
            depth = move.depth - sum(moves[card] is None for card in stack[-move.depth :])
            moves[index] = replace(move, depth=depth, uncovered=None) if depth else None
        elif move is None:
            disturbed.add(original.pile)
        if isinstance(original, Placement):
            stack.append(index)
        else:
            del stack[-original.depth :]


def _fill_gaps(moves: list[Move | None], order: list[int], added: Collection[int]) -> None:
    """The card after an added one lay on that, and not on the one that the referee last saw."""
    filled: set[int] = set()
    for index in order:
        move = moves[index]
        if not isinstance(move, Placement | Removal):
            continue
        if index in added:
            filled.add(move.pile)
        elif move.pile in filled:
            filled.remove(move.pile)
            if isinstance(move, Placement):
                direct = None if move.direct is None else 1.0
                caution = None if move.caution == "unseen-card" else move.caution
                moves[index] = replace(move, after_gap=False, beneath=None, direct=direct, caution=caution)
