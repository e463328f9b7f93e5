"""A game that `watch` recorded, as its players left it."""

from dataclasses import replace
from typing import Any

from referee.game import words
from referee.game.corrections import Correction, Overrule, SetCard, SetResult, SetSeat, Strike
from referee.game.events import CardEvent
from referee.game.log import GameLog
from referee.game.moves import Move, Opening, Placement, Stuck
from referee.game.rules import clockwise
from referee.report.case import Remark

_TIMES = ("t", "decided", "seen_at")


def in_video_time(item: Any, offset_s: float) -> Any:
    """A move or an event, with every time in it moved from the log's clock to the video's."""
    changes = {name: max(0.0, getattr(item, name) - offset_s) for name in _TIMES if hasattr(item, name)}
    if hasattr(item, "sighting"):
        changes["sighting"] = in_video_time(item.sighting, offset_s)
    if hasattr(item, "piles"):
        changes["piles"] = tuple(in_video_time(pile, offset_s) for pile in item.piles)
    return replace(item, **changes)


def names_of(log: GameLog) -> dict[str, str]:
    seats = clockwise(event.seat for event in log.events if isinstance(event, CardEvent) and event.seat)
    return {seat: name for seat, name in zip(seats, log.names, strict=False) if name and len(seats) == len(log.names)}


def remarks_of(log: GameLog, offset_s: float) -> list[Remark]:
    """Each is timed at the move that it corrects."""
    remarks, moves, names = [], log.moves, names_of(log)
    for word in log.standing:
        index = getattr(word, "move", None)
        move = None if index is None else moves[index]
        remarks.append(Remark(max(0.0, (move or word).t - offset_s), _say(word, move, names), index))
    return remarks


def _say(word: Correction | Stuck, move: Move | None, names: words.Names) -> str:
    seen = move.sighting if isinstance(move, Placement) else None
    match word:
        case SetCard():
            seen = move.piles[word.pile] if isinstance(move, Opening) else seen
            read = words.card_words(seen.belief.card if seen else None)
            return f"The players said that the card was {word.card.words()}. The referee had seen {read}."
        case SetSeat():
            return f"The players said that the card was played by {words.player(word.seat, names)}."
        case Overrule():
            return f"The players overruled the call: the play was {'legal' if word.verdict == 'legal' else 'a foul'}."
        case Strike():
            what = f"play of {words.card_words(seen.belief.card)}" if seen else "takeback"
            return f"The players said that this {what} never happened."
        case SetResult():
            results = {"win": f"{words.player(word.winner, names)} won", "tie": "a tie", "unfinished": "unfinished"}
            return f"The players gave the result: {results[word.result]}."
    return "The players said that they were stuck."
