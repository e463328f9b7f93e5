"""The part of a recording that was asked about."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from referee.game.events import Alert, End, Event, Pile, Start
from referee.game.history import histories
from referee.game.moves import Move

_LEAD_IN_S = 90.0
"""What led up to the span decides its calls: the count of cards, and whether two cards were a reset."""
_LEAD_OUT_S = 15.0
"""A call may wait for a partner's card, and the stall audit needs the cards that follow."""


@dataclass(frozen=True)
class CutOff(End):
    """The span ends while the game goes on."""


@dataclass(frozen=True)
class Span:
    from_s: float = 0.0
    to_s: float = math.inf

    def __contains__(self, t: float) -> bool:
        return self.from_s <= t <= self.to_s

    def with_context(self) -> "Span":
        return Span(max(0.0, self.from_s - _LEAD_IN_S), self.to_s + _LEAD_OUT_S)

    def select(self, events: Iterable[Event], moves: list[Move]) -> Iterator[Event]:
        """The events within, as they come. A game that crosses an edge is given a Start or an End there."""
        seen: list[Event] = []
        playing = announced = False
        for event in events:
            within = event.t in self or (isinstance(event, End) and announced and event.t < self.from_s)
            reached = event.t >= self.from_s and not isinstance(event, Alert)
            if playing and not announced and reached and _latest_start(seen).t <= self.to_s:
                announced = True
                yield self._start(seen, moves)
            seen.append(event)
            if isinstance(event, Start):
                playing, announced = True, within
            if within:
                yield event
            if isinstance(event, End):
                if announced and not within:
                    yield CutOff(self.to_s, self.to_s, "unfinished", None, certain=False)
                playing = announced = False

    def _start(self, seen: list[Event], moves: list[Move]) -> Start:
        piles = (
            Pile(pile.x, pile.y, top.latest.card, top.sighting.quad, top.sighting.seen_at)
            for pile, top in zip(_latest_start(seen).piles, histories(seen, moves)[-1].tops(self.from_s), strict=True)
        )
        return Start(self.from_s, self.from_s, tuple(piles))


def _latest_start(events: list[Event]) -> Start:
    return next(event for event in reversed(events) if isinstance(event, Start))
