"""Takes out of the tracker's moves whatever a faulty picture cannot have shown."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from referee.game.cards import Belief, Card
from referee.game.decision import CLEAR_ABOVE
from referee.game.moves import Move, Opening, Placement, Removal, Sighting
from referee.video.colour import ColourWatch

_READ_FOR_S = 0.3
"""A reading may draw on frames from this long before the landing."""
_HAND_IN_SIGHT_S = 0.4
"""A card that lands sooner than this after a stall may have been brought during it."""
_UNCOVERED_S = 2.0
_SAME_PLACE = 0.08
"""As a share of a card's diagonal."""


def without_a_witness(move: Move, stall: tuple[float, float]) -> Move:
    """Nobody saw who played a card that landed in a stall, or what came before it."""
    if not isinstance(move, Placement) or move.decided < stall[1]:
        return move
    if move.t - stall[1] > (_UNCOVERED_S if move.after_gap else _HAND_IN_SIGHT_S):
        return move
    return replace(_unjudged(move), seat=None, seat_sure=False, seat_chance=0.0)


def without_accusation(move: Move, caution: str) -> Move:
    if not isinstance(move, Placement):
        return move
    return replace(_unjudged(move) if move.far_pile else move, caution=move.caution or caution)


def _unjudged(move: Placement) -> Placement:
    return replace(move, far_pile=False, after_gap=True, direct=None, far=0.0, unseen=0.5)


class ColourDiscount:
    """A card that was seen without colour may have any of the deck's. Its count and shape can still clear it."""

    def __init__(self, watch: ColourWatch, colours: Sequence[str]) -> None:
        self._watch, self._colours = watch, colours
        self._piles: list[list[tuple[float, Sighting]]] = []
        """Each card as the tracker gave it, and when."""

    def apply(self, move: Move) -> Move | None:
        """None for a move that was only the colour going or coming."""
        match move:
            case Opening():
                self._piles = [[(move.decided, top)] for top in move.piles]
                blind = self._watch.lacking(move.t, move.decided)
                return replace(move, piles=tuple(map(self._any_colour_of, move.piles))) if blind else move
            case Placement() if self._recoloured(move, -1):
                return None
            case Placement() if self._recoloured(move, -2):
                self._piles[move.pile].pop()
                return Removal(move.t, move.decided, move.pile, None)
            case Placement():
                return self._placement(move)
            case Removal() if self._watch.switched(move.decided - _READ_FOR_S, move.decided):
                return None
            case Removal():
                pile = self._piles[move.pile]
                del pile[max(1, len(pile) - move.depth) :]
                return replace(move, uncovered=None) if self._watch.lacking(move.t, move.decided) else move
        return move

    def _placement(self, move: Placement) -> Placement:
        top_at, top = self._piles[move.pile][-1]
        self._piles[move.pile].append((move.decided, move.sighting))
        if not self._watch.lacking(top_at - _READ_FOR_S, move.decided):
            return move
        top_blind = self._watch.lacking(top_at - _READ_FOR_S, top_at)
        blind = self._watch.lacking(move.t - _READ_FOR_S, move.decided)
        # The first reading of the card beneath stands, if that one had colour.
        move = replace(move, beneath=self._any_colour(move.beneath or top.belief) if top_blind else None)
        if not (blind or top_blind):
            return move
        sighting = self._any_colour_of(move.sighting) if blind else move.sighting
        # Most cards that share neither count nor shape are legal, so there is no chance of a foul to ask about.
        alike = sighting.belief.chances(move.beneath or top.belief)[0] > CLEAR_ABOVE
        return replace(
            _unjudged(move) if move.far_pile else replace(move, direct=move.direct if alike else None),
            sighting=sighting,
            caution=move.caution if move.caution == "unfamiliar-deck" else "no-colour",
            distinct=Placement.distinct,
        )

    def _recoloured(self, move: Placement, layer: int) -> bool:
        """Whether the new card is that layer of its pile, which looks otherwise since the colour went or came."""
        if len(pile := self._piles[move.pile]) < -layer:
            return False
        (top_at, top), new = pile[layer], move.sighting
        if not (self._watch.switched(top_at, move.decided) and new.quad and top.quad):
            return False
        reach_px = _SAME_PLACE * math.dist(top.quad[0], top.quad[2])
        in_place = all(min(math.dist(corner, other) for other in top.quad) < reach_px for corner in new.quad)
        return in_place and _figures(new.belief)[:1] == _figures(top.belief)[:1]

    def _any_colour_of(self, sighting: Sighting) -> Sighting:
        return replace(sighting, belief=self._any_colour(sighting.belief))

    def _any_colour(self, belief: Belief) -> Belief:
        chances = _chances(belief)
        return Belief(
            tuple(
                (Card(count, colour, shape), chances[count, shape] / len(self._colours))
                for count, shape in _figures(belief)[:3]
                for colour in self._colours
            )
        )


def _chances(belief: Belief) -> dict[tuple[int, str], float]:
    chances: dict[tuple[int, str], float] = defaultdict(float)
    for card, chance in belief.candidates:
        chances[card.count, card.shape] += chance
    return chances


def _figures(belief: Belief) -> list[tuple[int, str]]:
    """The counts and shapes that a card may have, best first."""
    return [figure for figure, _ in Counter(_chances(belief)).most_common()]
