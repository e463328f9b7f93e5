"""Turns what a page asks into one correction of a game's log. Every field is checked, and a refusal says why."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from referee.club import names as naming
from referee.errors import RefereeError
from referee.game import seating
from referee.game.cards import Card
from referee.game.corrections import (
    AddCard,
    Answer,
    Correction,
    Edit,
    Overrule,
    SetCard,
    SetResult,
    SetSeat,
    SetUp,
    Strike,
    Undo,
)
from referee.game.events import Play, Reset
from referee.game.log import GameLog
from referee.game.moves import Opening, Placement, Removal
from referee.game.rules import Rules
from referee.messages import _
from referee.vision.deck import Deck

Command = dict[str, Any]
_VERDICTS = ("legal", "illegal")
_LONGEST_ALARM_S = 600


def correction_from(command: Command, log: GameLog, t: float, deck: Deck) -> Correction | None:
    """None if the players have said just that already, as after a double click."""
    word = _parse(command, log, t, deck)
    return None if word is None or _is_said_already(word, log) else word


def _parse(command: Command, log: GameLog, t: float, deck: Deck) -> Correction | None:
    seats = seating.seats(log.events, log.players)
    match command.get("do"):
        case "overrule":
            return Overrule(t, _move(command, log, Placement), choice(command, "verdict", _VERDICTS))
        case "answer":
            return Answer(t, _move(command, log, Placement), choice(command, "verdict", (*_VERDICTS, "reset")))
        case "seat":
            return SetSeat(t, _move(command, log, Placement), choice(command, "seat", seats))
        case "card":
            pile = choice(command, "pile", range(log.players))
            return SetCard(t, _move(command, log, Placement, Opening), _card(command, deck), pile)
        case "edit":
            return _edit(command, log, t, deck, seats)
        case "strike":
            return Strike(t, _move(command, log, Placement, Removal))
        case "add":
            return _addition(command, log, t, deck, seats)
        case "result":
            result = choice(command, "result", ("win", "tie", "unfinished", "count"))
            winner = choice(command, "winner", seats) if result == "win" else None
            return SetResult(t, None if result == "count" else result, winner)
        case "set-up":
            rules, names = set_up_from(command, log.rules, deck)
            if len(names) != log.players:
                raise RefereeError(_("This game has {number} players.", number=log.players))
            return SetUp(t, rules, names)
        case "undo" if command.get("corrections", len(log.actions)) != len(log.actions):
            return None  # The page had not yet heard of the last one.
        case "undo" if log.actions:
            return Undo(t)
        case "undo":
            raise RefereeError(_("There is no correction to undo."))
    raise RefereeError(_("The referee does not know that command. Reload the page."))


def _is_said_already(word: Correction, log: GameLog) -> bool:
    if isinstance(word, SetUp):
        named = log.names or ("",) * log.players
        return (replace(word.rules, players=log.rules.players), word.names) == (log.rules, named)
    if isinstance(word, SetResult) and word.result is None:
        return log.players_result is None
    return any(replace(last, t=word.t) == word for last in log.actions[-1:])


def _edit(command: Command, log: GameLog, t: float, deck: Deck, seats: list[str]) -> Edit | None:
    """Only what differs from the game as it stands is a correction."""
    move = _move(command, log, Placement, Opening)
    card = _card(command["card"], deck) if command.get("card") is not None else None
    if isinstance(log.moves[move], Opening):
        return Edit(t, move, card, pile=choice(command, "pile", range(log.players))) if card else None
    seat, verdict = choice(command, "seat", (*seats, None)), choice(command, "verdict", (*_VERDICTS, None))
    if now := next((e for e in log.events if isinstance(e, Play | Reset) and e.move == move), None):
        card = None if card == now.card and getattr(now, "doubt", None) != "card-unread" else card
        seat = None if seat == now.seat else seat
        verdict = None if verdict == getattr(now, "verdict", None) and not card else verdict
    return Edit(t, move, card, seat, verdict) if card or seat or verdict else None


def _addition(command: Command, log: GameLog, t: float, deck: Deck, seats: list[str]) -> AddCard:
    """It landed beneath the card of `move`, or `at` a time, or else just now."""
    card = _card(command["card"], deck) if command.get("card") is not None else None
    seat = choice(command, "seat", seats)
    if command.get("move") is not None:
        above = log.moves[move := _move(command, log, Placement)]
        assert isinstance(above, Placement)
        return AddCard(t, log.just_before(move), above.pile, seat, card)
    landed_t = command.get("at", t)
    if type(landed_t) not in (int, float) or not 0 <= landed_t < 1e9:
        raise RefereeError(_("That is not a possible {field}.", field="time"))
    return AddCard(t, landed_t, choice(command, "pile", range(log.players)), seat, card)


def set_up_from(command: Command, rules: Rules, deck: Deck) -> tuple[Rules, tuple[str, ...]]:
    """The rules and the names. A rule that the command leaves out stays as in `rules`."""
    typed, deal = command.get("names"), command.get("deal", rules.deal and list(rules.deal))
    if not isinstance(typed, list) or len(typed) not in (2, 3) or not all(isinstance(name, str) for name in typed):
        raise RefereeError(_("A game has two or three players."))
    whole = isinstance(deal, list) and all(type(cards) is int for cards in deal) and len(deal) in (0, len(typed))
    if deal is not None and not whole:
        raise RefereeError(_("A deal is a whole number of cards for each player."))
    given = iter(naming.distinct(name for name in typed if name.strip()))
    names = tuple(next(given) if name.strip() else "" for name in typed)
    players = 3 if len(names) == 3 else rules.players and 2  # Two is only what the form begins with.
    try:
        return replace(rules, players=players, deal=tuple(deal or ()) or None, **_house_rules(command, deck)), names
    except ValueError as error:
        raise RefereeError(str(error)) from error


def _house_rules(command: Command, deck: Deck) -> dict[str, Any]:
    choices: dict[str, tuple[str, Sequence[Any]]] = {
        "foul": ("foul", ("take-back", "stand", "penalty")),
        "penalty": ("penalty_cards", range(1, 11)),
        "stall_alarm": ("stall_alarm", (True, False)),
        "ask": ("ask", (True, False)),
    }
    rules = {rule: choice(command, field, among) for field, (rule, among) in choices.items() if field in command}
    if "stall_s" in command:
        rules["stall_s"] = seconds = command["stall_s"]
        if seconds is not None and not (type(seconds) in (int, float) and 0 < seconds <= _LONGEST_ALARM_S):
            raise RefereeError(_("The stall alarm takes a time of up to {most} seconds.", most=_LONGEST_ALARM_S))
    if "same_colors" in command:
        pair = command["same_colors"]
        if pair is not None and not (isinstance(pair, list) and len(pair) == 2 and all(c in deck.colors for c in pair)):
            raise RefereeError(_("Choose two of the deck's colours to count as one."))
        rules["same_colors"] = pair and tuple(pair)
    return rules


def choice(command: Command, field: str, among: Sequence[Any]) -> Any:
    value = command.get(field)
    if not any(type(value) is type(each) and value == each for each in among):
        raise RefereeError(_("That is not a possible {field}.", field=field))
    return value


def _card(fields: Any, deck: Deck) -> Card:
    fields = fields if isinstance(fields, dict) else {}
    count = choice(fields, "count", range(1, 6))
    return Card(count, choice(fields, "color", deck.colors), choice(fields, "shape", deck.shapes))


def _move(command: Command, log: GameLog, *kinds: type) -> int:
    moves = log.moves
    return int(choice(command, "move", [i for i in log.order if isinstance(moves[i], kinds)]))
