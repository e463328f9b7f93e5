"""What a page may ask of the table. Every field is checked here, and a refusal says why."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from referee.club import names as naming
from referee.errors import RefereeError
from referee.game.cards import Card
from referee.game.corrections import Overrule, SetCard, SetResult, SetSeat, Strike, Undo
from referee.game.moves import Opening, Placement, Removal
from referee.live import settings
from referee.live.game import Game
from referee.live.table import LiveTable
from referee.live.voice import Announcement
from referee.vision.deck import Deck

Command = dict[str, Any]


def carry_out(command: Command, table: LiveTable, deck: Deck) -> None:
    """Raises RefereeError, with nothing changed, if the command makes no sense. May wait for the disk."""
    with table.lock:
        afterwards = _at_the_table(command, table, deck)
    if afterwards:
        afterwards()


def _at_the_table(command: Command, table: LiveTable, deck: Deck) -> Callable[[], None] | None:
    """Gives whatever is left to do on the disk."""
    match command.get("do"):
        case "countdown":
            table.announce(Announcement("countdown"))
        case "pause":
            table.pause(_choice(command, "paused", (True, False)))
        case "record":
            table.set_recording(_choice(command, "record", (True, False)))
            return lambda: settings.remember(record=command["record"])
        case "set-up":
            _set_up(command, table)
            return lambda: settings.remember(names=list(table.names))
        case "change-later-rounds":
            table.scorer.confirm()
        case "keep":
            game = _game(command, table)
            if not (saved := table.recorder.saved.get(game.id)):
                raise RefereeError("That game was not recorded.")
            game.keep = _choice(command, "keep", (True, False))
            return lambda: saved.set_keep(game.keep)
        case "stuck":
            if not (game := _game(command, table)).playing or table.paused:
                raise RefereeError("No game is being played.")
            table.say_stuck(game)
        case _:
            game = _game(command, table)
            table.correct(game, _correction(command, game, table.t, deck))
    return None


def _correction(
    command: Command, game: Game, t: float, deck: Deck
) -> Overrule | SetCard | SetResult | SetSeat | Strike | Undo:
    match command.get("do"):
        case "overrule":
            return Overrule(t, _move(command, game, Placement), _choice(command, "verdict", ("legal", "illegal")))
        case "seat":
            return SetSeat(t, _move(command, game, Placement), _choice(command, "seat", game.seats))
        case "card":
            count, pile = _choice(command, "count", range(1, 6)), _choice(command, "pile", range(game.players))
            card = Card(count, _choice(command, "color", deck.colors), _choice(command, "shape", deck.shapes))
            return SetCard(t, _move(command, game, Placement, Opening), card, pile)
        case "strike":
            return Strike(t, _move(command, game, Placement, Removal))
        case "result":
            result = _choice(command, "result", ("win", "tie", "unfinished"))
            return SetResult(t, result, _choice(command, "winner", game.seats) if result == "win" else None)
        case "undo" if game.log.standing:
            return Undo(t)
        case "undo":
            raise RefereeError("There is no correction to undo.")
    raise RefereeError("The referee does not know that command. Reload the page.")


def _set_up(command: Command, table: LiveTable) -> None:
    typed, deal = command.get("names"), command.get("deal")
    if not isinstance(typed, list) or len(typed) not in (2, 3) or not all(isinstance(name, str) for name in typed):
        raise RefereeError("A game has two or three players.")
    if deal is not None and (not isinstance(deal, list) or any(type(cards) is not int for cards in deal)):
        raise RefereeError("A deal is a whole number of cards for each player.")
    if table.game and table.game.playing and table.game.begun and len(typed) != table.game.players:
        raise RefereeError(f"The game in progress has {table.game.players} players. Change that when it is over.")
    given = iter(naming.distinct(name for name in typed if name.strip()))
    names = tuple(next(given) if name.strip() else "" for name in typed)
    if (fixture := table.scorer.fixture) and sorted(names) != sorted(fixture.players):
        raise RefereeError("The match decides who plays. Put it aside on the Club page to change the players.")
    foul = _choice(command, "foul", ("take-back", "stand", "penalty"))
    penalty = _choice(command, "penalty", range(1, 11))
    players = 3 if len(names) == 3 else table.rules.players and 2  # Two is only what the form begins with.
    try:
        rules = replace(table.rules, players=players, deal=tuple(deal or ()) or None, foul=foul, penalty_cards=penalty)
    except ValueError as error:
        raise RefereeError(str(error)) from error
    if rules.deal and len(rules.deal) != len(names):
        raise RefereeError("A deal is a whole number of cards for each player.")
    table.set_up(rules, names)


def _choice(command: Command, field: str, among: Sequence[Any]) -> Any:
    value = command.get(field)
    if not any(type(value) is type(choice) and value == choice for choice in among):
        raise RefereeError(f"That is not a possible {field}.")
    return value


def _game(command: Command, table: LiveTable) -> Game:
    for game in table.games:
        if game.id == command.get("game"):
            return game
    raise RefereeError("That game is no longer at the table." if command.get("game") else "No game has begun yet.")


def _move(command: Command, game: Game, *kinds: type) -> int:
    return int(_choice(command, "move", [i for i, move in enumerate(game.log.moves) if isinstance(move, kinds)]))
