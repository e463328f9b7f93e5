"""Boils the events of one game down to its record."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from referee.club import names
from referee.club.records import Game, Result, Share, now
from referee.game.events import CardEvent, End, Event, Play, Start, Takeback
from referee.game.rules import SEATS, Rules, clockwise


def game_from(
    game_id: str,
    events: Sequence[Event],
    players: Sequence[str],
    rules: Rules,
    contest: str | None,
    source: Literal["live", "recording"],
) -> Game:
    """`players` are in the order of the deal. A game with no `End`, or won from no player's seat, is unfinished."""
    cards = [event for event in events if isinstance(event, CardEvent)]
    end = next((event for event in reversed(events) if isinstance(event, End)), None)
    shed: Counter[str] = Counter()
    for event in cards:
        if event.seat:
            shed[event.seat] += -1 if isinstance(event, Takeback) else 1
    if end and end.winner:
        shed[end.winner] += 0
    fouls = Counter(event.seat for event in cards if isinstance(event, Play) and event.verdict == "illegal")
    seats = _seats(shed, len(players))
    shares = tuple(
        Share(name, dealt, max(0, shed[seat or ""]), fouls[seat] if seat else 0)
        for name, seat, dealt in zip(players, seats, rules.dealt(len(players)), strict=True)
    )
    winner = players[seats.index(end.winner)] if end and end.winner and end.winner in seats else None
    result: Result = "win" if winner else "tie" if end and end.result == "tie" else "unfinished"
    began = next((event.t for event in events if isinstance(event, Start)), cards[0].t if cards else 0.0)
    seconds = round(max(0.0, cards[-1].t - began), 2) if cards else 0.0
    certain = bool(end and end.certain) and len(shed) <= len(players)
    call = f"win {names.key(winner)}" if winner else result
    return Game(game_id, now(), contest, shares, result, winner, certain, seconds, source, call)


def _seats(shed: Counter[str], players: int) -> list[str | None]:
    """Each player's seat, or None for one who never played. A stray arm from elsewhere takes nobody's place."""
    seats: list[str | None] = [*clockwise(seat for seat, _ in shed.most_common(players))]
    if 0 < len(seats) < players and seats[0] not in (SEATS[-1], *SEATS[:3]):
        seats.insert(0, None)
    return seats + [None] * (players - len(seats))
