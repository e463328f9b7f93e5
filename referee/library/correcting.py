"""Turns what a page asks into one statement about a game. Every field is checked, and a refusal says why."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from referee.club import names as naming
from referee.errors import RefereeError
from referee.game.cards import Card
from referee.game.events import Takeback
from referee.game.rules import HouseRule, Rules
from referee.game.state import Laid, State
from referee.game.statements import (
    AddCard,
    CardsLeft,
    Edit,
    Place,
    Redo,
    Reviewed,
    SaidVerdict,
    SetResult,
    SetUp,
    Statement,
    Strike,
    Undo,
)
from referee.library.games import resolved
from referee.messages import _
from referee.vision.deck import Deck

Command = dict[str, Any]
LARGEST_COMMAND_BYTES = 4096
_LONGEST_ALARM_S = 600
_JUST_AFTER_S = 0.001


def statement_from(command: Command, state: State, t: float, deck: Deck, by: Place = "table") -> Statement | None:
    """None if just that has been said already, as after a double click."""
    if (said := _parse(command, state, t, deck)) is None:
        return None
    said, record = replace(said, by=by), state.record
    if record.undoable is not None and replace(record.statements[record.undoable], t=t, by=by) == said:
        return None
    if isinstance(said, AddCard) and not resolved(record.plus(said)).laid(-1 - _additions(state)):
        raise RefereeError(_("By the count, the game was over by then. Check the deal, or choose an earlier frame."))
    return said


def _parse(command: Command, state: State, t: float, deck: Deck) -> Statement | None:
    record = state.record
    match command.get("do"):
        case "edit":
            return _edit(command, state, t, deck)
        case "strike":
            lifts = [event.move for event in state.events if isinstance(event, Takeback)]
            return Strike(t, choice(command, "move", [*(laid.move for laid in state.cards if laid.event), *lifts]))
        case "add":
            return _addition(command, state, t, deck)
        case "result":
            return _result(command, state, t)
        case "left":
            return _cards_left(command, state, t)
        case "reviewed":
            return None if record.latest(Reviewed) else Reviewed(t)
        case "set-up":
            rules, names = set_up_from(command, state.rules, deck)
            if len(names) != state.players:
                raise RefereeError(_("This game has {number} players.", number=state.players))
            same = (replace(rules, players=state.rules.players), names) == (state.rules, state.names)
            return None if same else SetUp(t, rules, names)
        case "undo" | "redo" if command.get("revision", len(record.statements)) != len(record.statements):
            return None  # The page had not yet heard of the last change.
        case "undo":
            if record.undoable is None:
                raise RefereeError(_("There is no correction to undo."))
            return Undo(t, record.undoable)
        case "redo":
            if record.redoable is None:
                raise RefereeError(_("There is nothing to redo."))
            return Redo(t, record.redoable)
    raise RefereeError(_("The referee does not know that command. Reload the page."))


def _edit(command: Command, state: State, t: float, deck: Deck) -> Edit | None:
    """Only what differs from the game as it stands is a correction, but a card that was in doubt may be confirmed."""
    laid, card = _laid(command, state), _card(command, "card", deck)
    if not laid.event:
        news = card != laid.card or (laid.facts.card.source != "said" and _bears_on_a_doubt(laid, state))
        return Edit(t, laid.move, card, pile=laid.pile) if card and news else None
    on, seat = _card(command, "on", deck), choice(command, "seat", (*state.seats, None))
    verdict = choice(command, "verdict", (*get_args(SaidVerdict), None))
    if not (laid.play and laid.play.doubt):
        card, on = (None if card == laid.card else card), (None if on == laid.on.card else on)
    seat = None if seat == laid.seat else seat
    verdict = None if verdict == (laid.play.verdict if laid.play else "reset") and not (card or on) else verdict
    return Edit(t, laid.move, card, seat, verdict, laid.pile, on) if card or on or seat or verdict else None


def _bears_on_a_doubt(laid: Laid, state: State) -> bool:
    return any(above.beneath is laid for above in state.doubts)


def _addition(command: Command, state: State, t: float, deck: Deck) -> AddCard:
    """It landed beneath the card of `move`, or `at` a time, or else after all the others."""
    card, seat = _card(command, "card", deck), choice(command, "seat", state.seats)
    if command.get("move") is not None:
        above = state.laid(choice(command, "move", [laid.move for laid in state.cards if laid.event]))
        assert above
        return AddCard(t, state.just_before(above), above.pile, seat, card)
    landed_t = command.get("at", t if state.playing else max(laid.t for laid in state.cards) + _JUST_AFTER_S)
    if type(landed_t) not in (int, float) or not 0 <= landed_t < 1e9:
        raise RefereeError(_("That is not a possible {field}.", field="time"))
    return AddCard(t, landed_t, choice(command, "pile", range(state.players)), seat, card)


def _additions(state: State) -> int:
    return sum(isinstance(said, AddCard) for said in state.record.statements)


def _result(command: Command, state: State, t: float) -> SetResult | None:
    result = choice(command, "result", ("win", "tie", "unfinished", "count"))
    if result == "count":
        return SetResult(t, None) if (said := state.record.latest(SetResult)) and said.result else None
    return SetResult(t, result, choice(command, "winner", state.seats) if result == "win" else None)


def _cards_left(command: Command, state: State, t: float) -> CardsLeft:
    left, most = command.get("left"), sum(state.rules.dealt(state.players))
    whole = isinstance(left, list) and all(type(cards) is int and 0 <= cards <= most for cards in left)
    if not (isinstance(left, list) and whole and len(left) == state.players):
        raise RefereeError(_("Give the number of cards that each player has left."))
    if left.count(0) > 1:
        raise RefereeError(_("More than one player has no cards left. Say who was out first."))
    return CardsLeft(t, tuple(left))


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
        raise RefereeError(error.args[0]) from error


def _house_rules(command: Command, deck: Deck) -> dict[str, Any]:
    choices: dict[str, tuple[str, Sequence[Any]]] = {
        "foul": ("foul", get_args(HouseRule)),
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


def _card(command: Command, field: str, deck: Deck) -> Card | None:
    if (fields := command.get(field)) is None:
        return None
    fields = fields if isinstance(fields, dict) else {}
    count = choice(fields, "count", range(1, 6))
    return Card(count, choice(fields, "color", deck.colors), choice(fields, "shape", deck.shapes))


def _laid(command: Command, state: State) -> Laid:
    move = choice(command, "move", [laid.move for laid in state.cards])
    laid = state.laid(move, 0 if move else choice(command, "pile", range(state.players)))
    assert laid
    return laid
