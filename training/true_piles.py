"""What each change of top in a saved game really was, from the film's truth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from benchmark.scoring import Json, nearest_piles
from referee.game.cards import Card
from referee.tracking.classifiers import Posterior
from referee.tracking.records import CardReading, TopChange

_NEAR_S = 1.0
_DEEPEST = 5
"""How far down a card can stick out and be taken for the top."""


@dataclass(frozen=True)
class TrueChange:
    kind: int
    """An index into the fields of `Posterior`."""
    new: Card | None
    intermediate: Card | None
    """What the two readings are really of, if they lay on top and that can be told."""


class TruePile:
    def __init__(self, truth: list[Json], pile: int) -> None:
        self._acts = [event for event in truth if "pile" in event]
        self._own = [event for event in self._acts if event["pile"] == pile]
        self._first = Card(**truth[0]["piles"][pile]["card"])
        self._end_t = next((event["t"] for event in truth if event["event"] == "end"), math.inf)

    @classmethod
    def at(cls, truth: list[Json], centre_px: Sequence[float]) -> "TruePile | None":
        """None where no pile lies, as at a player's own cards, of which the truth has no word."""
        pile = truth[0]["piles"][index := nearest_piles(truth, [centre_px])[0]]
        return cls(truth, index) if math.dist(centre_px, (pile["x"], pile["y"])) < 2 * pile["within"] else None

    def stack(self, t: float) -> list[tuple[float, Card]]:
        """From the bottom up, each with when it landed."""
        cards = [(0.0, self._first)]
        for event in (event for event in self._own if event["t"] <= t):
            if event["event"] in ("play", "reset"):
                cards.append((event["t"], Card(**event["card"])))
            elif event["event"] == "takeback":
                cards.pop()
        return cards

    def identity(self, reading: CardReading, t: float, likeliest: Card | None) -> Card | None:
        """The card near the pile at that time that is most like the reading. A misread one shares two features."""
        if not reading.guess.candidates:
            return likeliest
        guess = reading.guess.candidates[0][0]
        if guess in [card for _, card in self.stack(t)] and reading.guess.confidence > 0.9:
            return guess
        near = [card for _, card in self.stack(t)[-_DEEPEST:]]
        near += [Card(**event["card"]) for event in self._acts if abs(event["t"] - t) < _NEAR_S]
        merits = {card: len(guess.shared(card)) + 0.6 * (card == likeliest) for card in near}
        best = max(merits, key=lambda card: merits[card])
        return best if merits[best] > 1.5 else None

    def change(self, change: TopChange, seen_t: float) -> TrueChange:
        stack, before = self.stack(seen_t + 0.03), self.stack(change.old_settled_t + 0.03)
        at_first = self.stack(change.new.sighting.seen_at + 0.03)
        new = self.identity(change.new, change.new.sighting.seen_at, at_first[-1][1])
        old = self.identity(change.old, change.old.sighting.seen_at, self.stack(change.since_t)[-1][1])
        cards = [card for _, card in stack]
        depth = cards.index(new) if new in cards else 0
        middle = cards[depth - 1] if depth and cards[depth - 1] != old else None
        glimpse = change.intermediate
        intermediate = self.identity(glimpse.card, glimpse.card.last_t, middle) if glimpse else None
        lifts = (e for e in self._own if e["event"] == "takeback" and change.old_settled_t - 0.3 < e["t"] <= seen_t)
        if change.new.last_t > self._end_t or new is None or new == old or new not in cards:
            kind = "nothing"
        elif stack[depth] in before and old != cards[depth - 1] or not depth:
            kind = "uncovered" if new == cards[-1] and any(lifts) else "nothing"
        elif old == cards[depth - 1]:
            kind = "direct"
        elif depth > 1 and intermediate == cards[depth - 1]:
            kind = "via_intermediate" if old == cards[depth - 2] else "on_intermediate"
        elif old in cards[: max(0, depth - 2)]:
            kind = "via_several"
        else:
            kind = "via_unseen" if old in cards[:depth] or stack[depth - 1] not in before else "off_old"
        new, intermediate = None if kind == "nothing" else new, intermediate if kind.endswith("intermediate") else None
        return TrueChange(Posterior._fields.index(kind), new, intermediate)
