"""A finished game as piles of cards: what lay on what, and when each card was on top."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from referee.game.cards import Belief, Card
from referee.game.decision import CLEAR_ABOVE
from referee.game.events import CardEvent, End, Event, Play, Reset, Ruling, Start, Takeback
from referee.game.figures import split_games
from referee.game.moves import Blackout, Move, Opening, Placement, Quad, Removal, Sighting
from referee.game.questions import as_it_stands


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
    move: int = -1
    """The number of the move that laid it."""
    found_beneath: "Laid | None" = None
    """What showed when the players lifted it to answer a question, which may be a card that was missed."""

    @property
    def under(self) -> "Laid | None":
        """The card that its call rests on."""
        return self.found_beneath or self.beneath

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
        return bool(self.seat and self.placement and self.placement.seat_sure and self.laid_directly)

    @property
    def laid_directly(self) -> bool:
        """Straight onto the card that is known to be beneath it."""
        move = self.placement
        return move is not None and not move.after_gap and (move.direct is None or move.direct > CLEAR_ABOVE)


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
    return [_history(game, moves) for game in split_games(as_it_stands(events))]


def _history(events: list[Event], moves: Sequence[Move]) -> History:
    start = events[0]
    assert isinstance(start, Start)
    number, opening = next((i, move) for i, move in enumerate(moves) if isinstance(move, Opening) and move.t == start.t)
    end_t = max((event.decided for event in events if isinstance(event, End)), default=math.inf)
    cards = [
        Laid(pile, start.t, _as_called(seen, top.card), on_top=[(start.t, end_t)], move=number)
        for pile, (seen, top) in enumerate(zip(opening.piles, start.piles, strict=True))
    ]
    tops = list(cards)
    for event in (event for event in events if isinstance(event, CardEvent)):
        old, move = tops[event.pile], moves[event.move]
        old.on_top[-1] = (old.on_top[-1][0], event.t)
        if isinstance(event, Takeback) and old.beneath:
            old.lifted_t, tops[event.pile] = event.t, old.beneath
            if isinstance(move, Removal) and sum(laid.lifted_t == event.t for laid in cards) >= move.depth:
                _reread(old.beneath, move.uncovered)
        elif isinstance(event, Play | Reset) and isinstance(move, Placement):
            _reread(old, move.beneath)
            sighting = _as_called(move.sighting, event.card)
            tops[event.pile] = Laid(event.pile, event.t, sighting, event, move, old, old.latest, move=event.move)
            cards.append(tops[event.pile])
        tops[event.pile].on_top.append((event.t, end_t))
    for ruling in (event for event in events if isinstance(event, Ruling)):
        _look_under(next(laid for laid in cards if laid.move == ruling.move), ruling, moves)
    blackouts_t = [move.t for move in moves if isinstance(move, Blackout) and start.t <= move.t <= end_t]
    return History(events, cards, len(tops), opening.fresh, blackouts_t)


def _look_under(laid: Laid, ruling: Ruling, moves: Sequence[Move]) -> None:
    lifts = (move for move in moves if isinstance(move, Removal) and (move.t, move.pile) == (ruling.t, ruling.pile))
    laid.on = next((lift.uncovered for lift in lifts if lift.uncovered), Belief.of(ruling.on))
    laid.found_beneath = Laid(laid.pile, ruling.decided, Sighting(laid.on), beneath=laid.beneath)


def _reread(laid: Laid, belief: Belief | None) -> None:
    """As for the judge, no reading replaces what the players have said."""
    if belief and laid.latest.confidence < 1:
        laid.reread = belief


def _as_called(seen: Sighting, card: Card | None) -> Sighting:
    return seen if seen.belief.card == card else replace(seen, belief=Belief.of(card))
