"""Counts what each player did."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from referee.game.events import CardEvent, Event, Play, Reset, Takeback
from referee.game.rules import clockwise


@dataclass(frozen=True)
class Figures:
    """`fouls` leaves out `races_lost`. `pace_s` is the median time from one of the player's cards to their next."""

    seat: str | None
    cards: int
    legal: int
    fouls: int
    races_lost: int
    unverified: int
    takebacks: int
    pace_s: float | None


def figures(game: Sequence[Event]) -> list[Figures]:
    """One row a seat, clockwise, then one for any cards whose player was not seen."""
    seats = {event.seat for event in game if isinstance(event, CardEvent)}
    order: list[str | None] = [*clockwise(filter(None, seats)), *(seats & {None})]
    return [_of(seat, [e for e in game if isinstance(e, CardEvent) and e.seat == seat]) for seat in order]


def _of(seat: str | None, events: list[CardEvent]) -> Figures:
    plays = [event for event in events if isinstance(event, Play)]
    takebacks = sum(isinstance(event, Takeback) for event in events)
    gaps_s = [b - a for a, b in pairwise(sorted(play.t for play in plays if not play.source))]
    return Figures(
        seat,
        cards=sum(isinstance(event, Play | Reset) for event in events) - takebacks,
        legal=sum(play.verdict == "legal" for play in plays),
        fouls=sum(play.verdict == "illegal" and play.late is None for play in plays),
        races_lost=sum(play.verdict == "illegal" and play.late is not None for play in plays),
        unverified=sum(play.verdict == "unverified" for play in plays),
        takebacks=takebacks,
        pace_s=median(gaps_s) if gaps_s and seat else None,
    )
