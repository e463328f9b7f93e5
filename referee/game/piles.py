"""The piles while a game is being worked out. No other code lays a card on a pile or lifts one off."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from referee.game.cards import SURE_ABOVE, Belief
from referee.game.events import Play, Reset
from referee.game.facts import Facts
from referee.game.moves import Opening, Placement, Sighting
from referee.game.state import Laid
from referee.game.steps import Key, Step

_UNCOMPARED = 0.9
"""Enough to clear a play or to ask about it."""


@dataclass(eq=False)
class Layer:
    """A `Laid` in the making."""

    key: Key
    t: float
    sighting: Sighting
    facts: Facts
    placement: Placement | None = None
    beneath: "Layer | None" = None
    on: Belief = field(default_factory=Belief)
    event: Play | Reset | None = None
    on_top: list[tuple[float, float]] = field(default_factory=list)
    lifted_t: float = math.inf
    shown: Belief | None = None
    """The latest reading of the pile with this card on top."""

    @property
    def belief(self) -> Belief:
        return self.sighting.belief

    @property
    def timed(self) -> bool:
        return self.placement is not None and self.facts.landing.source == "seen"


class Piles:
    def __init__(self, step: Step) -> None:
        opening = step.move
        assert isinstance(opening, Opening)
        self.layers = [
            Layer(Key(step.number, pile), opening.t, top, Facts(card=fact), on_top=[(opening.t, math.inf)])
            for pile, (top, fact) in enumerate(zip(opening.piles, step.tops, strict=True))
        ]
        self.stacks = [[layer] for layer in self.layers]
        self._aliases: dict[Key, Key] = {}

    def top(self, pile: int) -> Layer:
        return self.stacks[pile][-1]

    def prepare(self, step: Step) -> Layer:
        """The layer that a placement would make, without what was measured against some other card."""
        move = step.move
        assert isinstance(move, Placement)
        top, facts = self.top(move.pile), step.facts
        if step.beneath and self._own(step.beneath) != top.key:
            move, facts = _on_another_card(move, facts, top)
        self.reread(top, move.beneath)
        if step.names_beneath:
            top.sighting = replace(top.sighting, belief=step.names_beneath)
            top.facts, top.shown = replace(top.facts, card=facts.link), None
        if "said" in (facts.card.source, top.facts.card.source):
            # People who name a card vouch for its place too, unless the pictures hint at another card.
            vouched = bool(step.names_beneath) or (bool(move.direct) and not move.after_gap)
            move = replace(move, distinct=None, direct=1.0 if vouched else move.direct)
        return Layer(Key(step.number, move.pile), move.t, move.sighting, facts, move, top, top.shown or top.belief)

    def lay(self, layer: Layer) -> None:
        self.layers.append(layer)
        self._cover(layer, layer.t)

    def put_back(self, layer: Layer, again: Layer) -> None:
        self.same_card(again.key, layer)
        layer.lifted_t = math.inf
        self._cover(layer, again.t)

    def same_card(self, key: Key, layer: Layer) -> None:
        """Later moves that speak of `key` mean this card."""
        self._aliases[key] = layer.key

    def lift(self, pile: int, keys: tuple[Key, ...], t: float) -> Iterator[Layer]:
        """Takes off those cards, with any on top of them."""
        stack, wanted = self.stacks[pile], set(map(self._own, keys))
        while any(layer.key in wanted for layer in stack[1:]):
            layer = stack.pop()
            layer.lifted_t, layer.on_top[-1] = t, (layer.on_top[-1][0], t)
            stack[-1].on_top.append((t, math.inf))
            yield layer

    def shows(self, pile: int, key: Key | None) -> bool:
        return key is not None and self.top(pile).key == self._own(key)

    @staticmethod
    def reread(layer: Layer, belief: Belief | None) -> None:
        """The next card is judged by the latest reading. One that contradicts a plain one may be of another card."""
        if belief and layer.facts.card.source == "seen":
            layer.shown = belief
            if belief.card == layer.belief.card or layer.belief.confidence <= SURE_ABOVE:
                layer.sighting = replace(layer.sighting, belief=belief)

    def frozen(self, end_t: float) -> dict[Key, Laid]:
        cards: dict[Key, Laid] = {}
        for each in self.layers:
            on_top = tuple((from_t, max(from_t, min(to_t, end_t))) for from_t, to_t in each.on_top)
            cards[each.key] = Laid(
                each.key, each.t, each.sighting, each.facts, each.event, each.placement,
                cards[each.beneath.key] if each.beneath else None, each.on, on_top, each.lifted_t,
            )  # fmt: skip
        return cards

    def _own(self, key: Key) -> Key:
        return self._aliases.get(key, key)

    def _cover(self, layer: Layer, t: float) -> None:
        old = self.top(layer.key.pile)
        old.on_top[-1] = (old.on_top[-1][0], t)
        layer.on_top.append((t, math.inf))
        self.stacks[layer.key.pile].append(layer)


def _on_another_card(move: Placement, facts: Facts, top: Layer) -> tuple[Placement, Facts]:
    """It lies on a card that it was never compared with. Only people's word for that is enough to accuse."""
    if top.facts.landing.source == "said":
        move, facts = replace(move, direct=1.0, unseen=0.0), replace(facts, link=top.facts.landing)
    else:
        most = 1.0 if facts.link.source == "said" else _UNCOMPARED
        move = replace(move, direct=min(most, move.played * (1 - move.unseen)))
    return replace(move, distinct=None, beneath=None), facts
