"""Fills in a case from a game's log, as its players left it."""

from dataclasses import replace
from typing import Any

from referee.game import seating, words
from referee.game.amending import corrected
from referee.game.corrections import AddCard, Answer, Correction, Overrule, SetCard, SetResult, SetSeat, SetUp, Strike
from referee.game.events import CardEvent, End, Event, Start
from referee.game.log import GameLog, Tick
from referee.game.moves import Move, Notice, Opening, Placement, Stuck
from referee.game.rules import Rules
from referee.messages import _, joined, listed
from referee.report.case import Case, Remark


def fill(case: Case, log: GameLog, offset_s: float) -> None:
    """A time in the log, less `offset_s`, is a time in the video."""
    seen, events = log.moves, list(log.events)
    mended = corrected(seen, log.order, log.standing, log.added)
    own_calls = _uncorrected(log).events
    if log.players_result and log.end:
        events[events.index(log.end)] = _timed_by_the_cards(log.end, events)
    case.called = [_in_video_time(event, offset_s) for event in events]
    case.own_calls = [_in_video_time(event, offset_s) for event in own_calls]
    case.moves = [_in_video_time(new or old, offset_s) for new, old in zip(mended, seen, strict=True)]
    case.seen_moves = [_in_video_time(move, offset_s) for move in seen]
    case.rules, case.names = log.rules, names_of(log)
    end_t = max(event.t for event in case.called if isinstance(event, Start | CardEvent | End))
    added = {id(card): move for move, card in log.added.items()}
    for word in log.standing:
        move = getattr(word, "move", added.get(id(word)))
        t = case.moves[move].t if move is not None else min(max(0.0, word.t - offset_s), end_t)
        if not isinstance(word, SetUp):
            text = _say(word, None if move is None else seen[move], case.names)
            case.remarks.append(Remark(t, text, move, word))
    case.remarks[:0] = _new_deal(log, min(event.t for event in case.called if isinstance(event, Start)))


def seats_of(log: GameLog) -> list[str]:
    """In the order of the deal."""
    return seating.seats(log.events, log.players)


def names_of(log: GameLog) -> dict[str, str]:
    seats = seats_of(log)
    return {seat: name for seat, name in zip(seats, log.names, strict=False) if name and len(seats) == len(log.names)}


def _uncorrected(log: GameLog) -> GameLog:
    """The referee's own calls, under the rules as they now are. A blank notice keeps each later move's number."""
    entries: list[Move | Tick] = []
    for entry in log.entries:
        if isinstance(entry, AddCard) or (isinstance(entry, Stuck) and entry not in log.standing):
            entries.append(Notice(entry.t, entry.t, "", ""))
        elif isinstance(entry, Move | Tick):
            entries.append(entry)
    return GameLog(log.rules, entries)


def _timed_by_the_cards(end: End, events: list[Event]) -> End:
    """The players may give their result long after the last card."""
    last_t = max(event.t for event in events if isinstance(event, Start | CardEvent))
    return replace(end, t=last_t, decided=max(end.decided, last_t))


def _in_video_time(item: Any, offset_s: float) -> Any:
    """A move or an event. What came before the video is put at its start, but keeps its negative `seen_at`."""
    changes = {name: max(0.0, getattr(item, name) - offset_s) for name in ("t", "decided") if hasattr(item, name)}
    if hasattr(item, "seen_at"):
        changes["seen_at"] = item.seen_at - offset_s
    if hasattr(item, "sighting"):
        changes["sighting"] = _in_video_time(item.sighting, offset_s)
    if hasattr(item, "piles"):
        changes["piles"] = tuple(_in_video_time(pile, offset_s) for pile in item.piles)
    return replace(item, **changes)


def _new_deal(log: GameLog, t: float) -> list[Remark]:
    """Names need no remark, but a deal that was changed afterwards may have changed the winner."""
    word = next((word for word in reversed(log.standing) if isinstance(word, SetUp)), None)
    players, first = log.players, next(entry for entry in log.entries if isinstance(entry, Rules))
    if word is None or word.rules.dealt(players) == first.dealt(players):
        return []
    return [Remark(t, _("The players gave the deal as {deal}.", deal=listed(map(str, word.rules.dealt(players)))))]


def _say(word: Correction | Stuck, move: Move | None, names: words.Names) -> str:
    seen = move.sighting if isinstance(move, Placement) else None
    match word:
        case SetCard():
            seen = move.piles[word.pile] if isinstance(move, Opening) else seen
            said = _("The players said that the card was {card}.", card=word.card.words())
            read = seen.belief.card if seen else None
            return joined([said, _("The referee had seen {card}.", card=read.words()) if read else None])
        case SetSeat():
            return _("The players said that the card was played by {player}.", player=words.player(word.seat, names))
        case Overrule(verdict="legal"):
            return _("The players overruled the call: the play was legal.")
        case Overrule():
            return _("The players overruled the call: the play was a foul.")
        case Answer(verdict="legal"):
            return _("The players answered the question: the play was legal.")
        case Answer(verdict="illegal"):
            return _("The players answered the question: the play was a foul.")
        case Answer():
            return _("The players answered the question: they were stuck, and the card was a reset.")
        case Strike() if seen:
            return _(
                "The players said that this play of {card} never happened.", card=words.card_words(seen.belief.card)
            )
        case Strike():
            return _("The players said that this takeback never happened.")
        case AddCard():
            return _("The players added a card that the referee had missed: {card}.", card=words.card_words(word.card))
        case SetResult(result=None):
            return _("The players left the result to the referee's count.")
        case SetResult(result=str(result)):
            return players_result(result, word.winner, names)
    return _("The players said that they were stuck.")


def players_result(result: str, winner: str | None, names: words.Names) -> str:
    if result == "win":
        return _("The players gave the win to {player}.", player=words.player(winner, names))
    return _("The players called it a tie.") if result == "tie" else _("The players said that the game does not count.")
