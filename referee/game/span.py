"""A game in the times of its video, and the part of that video that was asked about."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from referee.game.events import Alert, End, Event, Pile, Start
from referee.game.state import Laid, State

_LEAD_IN_S = 90.0
"""What led up to the span decides its calls: the count of cards, and whether two cards were a reset."""
_LEAD_OUT_S = 15.0
"""A call may wait for a partner's card, and the stall audit needs the cards that follow."""
_TIMES = ("t", "decided", "seen_at", "lifted_t")
_PARTS = ("sighting", "placement", "event", "piles")
_Timed = TypeVar("_Timed")


@dataclass(frozen=True)
class CutOff(End):
    """The span ends while the game goes on."""


@dataclass(frozen=True)
class Span:
    from_s: float = 0.0
    to_s: float = math.inf

    def __contains__(self, t: float) -> bool:
        """What came before the video counts as being at its start."""
        return self.from_s <= max(t, 0.0) <= self.to_s

    def with_context(self) -> "Span":
        return Span(max(0.0, self.from_s - _LEAD_IN_S), self.to_s + _LEAD_OUT_S)

    def select(self, events: Iterable[Event], game_of: Callable[[Start], State]) -> Iterator[Event]:
        """The events within, as they come. A game that crosses an edge is given a Start or an End there."""
        start, announced = None, False
        for event in events:
            within = event.t in self or (isinstance(event, End) and announced and event.t < self.from_s)
            reached = event.t >= self.from_s and not isinstance(event, Alert)
            if start and not announced and reached and start.t <= self.to_s:
                announced = True
                yield self._start(start, game_of(start))
            if isinstance(event, Start):
                start, announced = event, within
            if within:
                yield event
            if isinstance(event, End):
                if announced and not within:
                    yield CutOff(self.to_s, self.to_s, "unfinished", None, certain=False)
                start, announced = None, False

    def _start(self, start: Start, game: State) -> Start:
        piles = (
            Pile(pile.x, pile.y, top.card, top.sighting.quad, top.sighting.seen_at)
            for pile, top in zip(start.piles, game.tops(self.from_s), strict=True)
        )
        return Start(self.from_s, self.from_s, tuple(piles))


def in_video_time(state: State, offset_s: float) -> State:
    """With every time less `offset_s`, apart from those in its record."""
    if not offset_s:
        return state
    cards: dict[Laid | None, Laid] = {}
    for laid in state.cards:
        on_top = tuple((from_t - offset_s, to_t - offset_s) for from_t, to_t in laid.on_top)
        beneath = cards.get(laid.beneath) or earlier(laid.beneath, offset_s)
        cards[laid] = replace(earlier(laid, offset_s), on_top=on_top, beneath=beneath)
    events, calls, end = (earlier(part, offset_s) for part in (state.events, state.calls, state.end))
    blackouts_t = tuple(t - offset_s for t in state.blackouts_t)
    parts: Any = {"events": events, "calls": calls, "end": end, "blackouts_t": blackouts_t}
    return replace(state, cards=tuple(cards.values()), **parts)


def earlier(item: _Timed, by_s: float) -> _Timed:
    """A move, an event or a card, or a tuple of them."""
    thing: Any = item
    if isinstance(item, tuple):
        thing = tuple(earlier(each, by_s) for each in item)
    elif item is not None:
        fields = vars(item)
        times = {name: fields[name] - by_s for name in _TIMES if name in fields}
        thing = replace(thing, **times, **{name: earlier(fields[name], by_s) for name in _PARTS if name in fields})
    moved: _Timed = thing
    return moved
