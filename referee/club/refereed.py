"""Boils the events of one game down to its record."""

from collections.abc import Sequence
from typing import Literal

from referee.club.records import Game, Result, Share, call_of, now
from referee.game import seating
from referee.game.events import CardEvent, End, Event, Start
from referee.game.figures import figures
from referee.game.rules import Rules


def video_game_id(sha256: str, number: int) -> str:
    """A video's games are known by its content, so each counts once. `number` counts every opening in it, from 1."""
    return f"{sha256[:24]}-{number}"


def game_from(
    game_id: str,
    events: Sequence[Event],
    players: Sequence[str],
    rules: Rules,
    contest: str | None,
    source: Literal["live", "recording"],
) -> Game:
    """`players` are in the order of the deal. A game with no `End`, or won from no player's seat, is unfinished."""
    end = next((event for event in reversed(events) if isinstance(event, End)), None)
    rows = {row.seat: row for row in figures(events) if row.seat}
    seats = seating.seats(events, len(players))
    shares = tuple(
        Share(name, dealt, max(0, rows[seat].cards), rows[seat].fouls) if seat in rows else Share(name, dealt)
        for name, seat, dealt in zip(players, seats, rules.dealt(len(players)), strict=True)
    )
    winner = players[seats.index(end.winner)] if end and end.winner and end.winner in seats else None
    result: Result = "win" if winner else "tie" if end and end.result == "tie" else "unfinished"
    times = [event.t for event in events if isinstance(event, Start | CardEvent)] or [0.0]
    certain, seconds = bool(end and end.certain), round(max(times) - min(times), 2)
    return Game(game_id, now(), contest, shares, result, winner, certain, seconds, source, call_of(result, winner))
