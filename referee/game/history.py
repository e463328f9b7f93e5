"""A finished game as piles of cards: what lay on what, and when each card was on top."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from referee.game.cards import Belief, Card
from referee.game.events import CardEvent, End, Event, Play, Reset, Start, Takeback
from referee.game.figures import split_games
from referee.game.moves import Blackout, Move, Opening, Placement, Quad, Removal, Sighting


@dataclass(eq=False)
class Laid:
    """A card on a pile. An opening card has no `event`, `placement` or `beneath`."""

    pile: int
    t: float
    sighting: Sighting
    event: Play | Reset | None = None
    placement: Placement | None = None
    beneath: "Laid | None" = None
    on: Belief = Belief()
    """The reading of the card beneath that this one was judged against."""
    reread: Belief | None = None
    """What the tracker made of it after its own play had been called."""
    on_top: list[tuple[float, float]] = field(default_factory=list)
    """From when to when. A takeback of the card above adds another span."""
    lifted_t: float = math.inf
    hindsight: str = ""
    """How it was read later, if it could not be read at the time."""

    @property
    def belief(self) -> Belief:
        return self.sighting.belief

    @property
    def latest(self) -> Belief:
        return self.reread or self.belief

    @property
    def card(self) -> Card | None:
        return self.belief.card

    @property
    def seat(self) -> str | None:
        return self.event.seat if self.event else None

    @property
    def near(self) -> Quad:
        """Where it lay or, if it was never seen, where its pile did."""
        return self.sighting.quad or (self.beneath.near if self.beneath else ())

    @property
    def accounted(self) -> bool:
        """Whose card it is is certain, and no other can have landed unseen before it."""
        return bool(self.seat and self.placement and self.placement.seat_sure and not self.placement.after_gap)


@dataclass
class History:
    """`cards` are in the order laid. `fresh` is false if the video began in mid-game."""

    events: list[Event]
    cards: list[Laid]
    piles: int
    fresh: bool
    blackouts_t: list[float]
    settled: dict[int, str] = field(default_factory=dict)
    """For each play that looking ahead has settled, by its `move`: how."""

    @property
    def end(self) -> End | None:
        return next((event for event in self.events if isinstance(event, End)), None)

    def tops(self, t: float) -> list[Laid]:
        """The top card of each pile just before `t`."""
        lying = {laid.pile: laid for laid in self.cards if laid.event is None or laid.t < t <= laid.lifted_t}
        return [lying[pile] for pile in range(self.piles)]

    def laid_by(self, event: Play | Reset) -> Laid:
        return next(laid for laid in self.cards if laid.event and laid.event.move == event.move)


def histories(events: Sequence[Event], moves: Sequence[Move]) -> list[History]:
    """`moves` are all that the judge was given. Where the players corrected an event, the event counts."""
    return [_history(game, moves) for game in split_games(events)]


def _history(events: list[Event], moves: Sequence[Move]) -> History:
    start = events[0]
    assert isinstance(start, Start)
    opening = next(move for move in moves if isinstance(move, Opening) and move.t == start.t)
    end_t = max((event.decided for event in events if isinstance(event, End)), default=math.inf)
    cards = [
        Laid(pile, start.t, _as_called(seen, top.card), on_top=[(start.t, end_t)])
        for pile, (seen, top) in enumerate(zip(opening.piles, start.piles, strict=True))
    ]
    tops = list(cards)
    for event in sorted((event for event in events if isinstance(event, CardEvent)), key=lambda event: event.move):
        old, move = tops[event.pile], moves[event.move]
        old.on_top[-1] = (old.on_top[-1][0], event.t)
        if isinstance(event, Takeback) and old.beneath:
            old.lifted_t, tops[event.pile] = event.t, old.beneath
            if isinstance(move, Removal) and sum(laid.lifted_t == event.t for laid in cards) >= move.depth:
                _reread(old.beneath, move.uncovered)
        elif isinstance(event, Play | Reset) and isinstance(move, Placement):
            _reread(old, move.beneath)
            sighting = _as_called(move.sighting, event.card)
            tops[event.pile] = Laid(event.pile, event.t, sighting, event, move, old, old.latest)
            cards.append(tops[event.pile])
        tops[event.pile].on_top.append((event.t, end_t))
    blackouts_t = [move.t for move in moves if isinstance(move, Blackout) and start.t <= move.t <= end_t]
    return History(events, cards, len(tops), opening.fresh, blackouts_t)


def _reread(laid: Laid, belief: Belief | None) -> None:
    """As for the judge, no reading replaces what the players have said."""
    if belief and laid.latest.confidence < 1:
        laid.reread = belief


def _as_called(seen: Sighting, card: Card | None) -> Sighting:
    return seen if seen.belief.card == card else replace(seen, belief=Belief.of(card))
