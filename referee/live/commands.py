"""What a page may ask of the table. Every field is checked, and a refusal says why."""

from dataclasses import replace

from referee import books
from referee.club.names import same_people
from referee.errors import RefereeError
from referee.game.rules import Rules
from referee.game.state import State
from referee.game.statements import SetUp, Statement, Stuck
from referee.library import videos
from referee.library.correcting import Command, choice, set_up_from, statement_from
from referee.live import settings
from referee.live.announcer import HUSH
from referee.live.game import Game
from referee.live.lineup import spelt_as_in
from referee.live.table import LiveTable
from referee.messages import _
from referee.vision.deck import Deck

_YES_OR_NO = (True, False)


def carry_out(command: Command, table: LiveTable, deck: Deck) -> None:
    """Raises RefereeError, with nothing changed, if the command makes no sense. May wait for the disk.

    One that would change a result raises NeedsConfirmation, until it is sent again as `confirmed`.
    """
    match command.get("do"):
        case "countdown":
            with table.lock:
                table.announcer.count_in()
        case "pause":
            with table.lock:
                table.pause(choice(command, "paused", _YES_OR_NO))
        case "record":
            with table.lock:
                table.set_recording(choice(command, "record", _YES_OR_NO))
            table.remember(record=command["record"])
        case "gentle":
            table.announcer.gentle = choice(command, "gentle", _YES_OR_NO)
            table.remember(gentle=command["gentle"])
        case "welcomed":
            _welcome(command, table)
        case "line-up":
            _line_up(command, table, deck)
        case "play-the-match":
            with table.lock:
                table.lineup.take_up_match()
                table.seat_afresh()
        case "count":
            _count(command, table)
        case "keep":
            game, keep = _game(command, table), choice(command, "keep", _YES_OR_NO)
            table.books.catch_up()
            videos.set_kept(game.id, keep)
            game.kept = keep
        case "check-piles":
            with table.lock:
                table.check_piles(_game(command, table))
        case "end-check":
            _end_check(choice(command, "how", ("finish", "cancel", "accept")), table)
        case "stuck":
            if not (game := _game(command, table)).playing or table.paused:
                raise RefereeError(_("No game is being played."))
            table.books.say(game, lambda state: None if state.stall == "said" or state.end else Stuck(table.t))
        case _:
            _correct(command, table, deck)


def _correct(command: Command, table: LiveTable, deck: Deck) -> None:
    game, before = _game(command, table), (table.lineup.rules, table.lineup.names)

    def saying(state: State) -> Statement | None:
        return statement_from(command, state, _now(game, state, table), deck)

    table.books.say(game, saying, command.get("confirmed") is True)
    if (table.lineup.rules, table.lineup.names) != before:
        _remember_line_up(table)


def _line_up(command: Command, table: LiveTable, deck: Deck) -> None:
    """It is for the game in progress and those to come, and never for one that was over before it was typed.

    `since` is the last game that was over when the typing began, or null if there was none.
    """
    with table.lock:
        rules, names = set_up_from(command, table.next_game()[0], deck)
        if fixture := table.fixture:
            if not same_people(names, fixture.players):
                raise RefereeError(
                    _("The match decides who plays. Put it aside on the Club page to change the players.")
                )
            names = spelt_as_in(fixture, names)
        ids = [game.id for game in table.games]
        first = ids.index(command["since"]) + 1 if command.get("since") in ids else 0
        named_a_game = "since" in command and (first or command["since"] is None)
        meant = [game for game in list(table.games)[first:] if game.begun and (named_a_game or game.playing)]
    for game in meant:
        if game.state.players == len(names) and not game.earlier:
            _set_up(game, rules, names, table, command.get("confirmed") is True)
    with table.lock:
        table.set_up(rules, names)
    _remember_line_up(table)


def _set_up(game: Game, rules: Rules, names: tuple[str, ...], table: LiveTable, confirmed: bool) -> None:
    def saying(state: State) -> Statement | None:
        same = (replace(rules, players=state.rules.players), names) == (state.rules, state.names)
        return None if same else SetUp(_now(game, state, table), rules, names)

    table.books.say(game, saying, confirmed)


def _welcome(command: Command, table: LiveTable) -> None:
    """The first evening's question has been answered. `children` are some of the names at the table."""
    given = command.get("children", [])
    with table.lock:
        names = table.next_game()[1]
        if not (isinstance(given, list) and all(type(seat) is int and 0 <= seat < 3 for seat in given)):
            raise RefereeError(_("That is not a possible {field}.", field="children"))
        table.welcomed, table.children = True, [name for seat, name in enumerate(names) if name and seat in given]
        table.announcer.gentle |= bool(given)
    table.remember(welcomed=True, children=table.children, **({"gentle": True} if given else {}))


def _count(command: Command, table: LiveTable) -> None:
    if (game := _game(command, table)).origin != "video":
        raise RefereeError(_("Only a game from a video needs to be counted by hand."))
    table.books.catch_up()
    if not all(names := game.state.names):
        raise RefereeError(_("Give every player a name first, so that the game can be counted for them."))
    match = game.fixture if game.fixture and same_people(names, game.fixture.players) else None
    books.count(game.id, names, match, "table", command.get("confirmed") is True)
    table.books.catch_up()


def _end_check(how: str, table: LiveTable) -> None:
    if not (check := table.check):
        return
    if how == "finish":
        check.enough = True
    elif how == "cancel":
        check.stage = "done"
        table.announce(HUSH)
    elif check.stage == "asking":
        check.conclude(table.books, confirmed=True)


def _now(game: Game, state: State, table: LiveTable) -> float:
    return state.record.last_t if game.gathered or game.earlier else table.t


def _remember_line_up(table: LiveTable) -> None:
    if not table.is_example:
        table.remember(names=list(table.lineup.names), **settings.house_rules(table.lineup.rules))


def _game(command: Command, table: LiveTable) -> Game:
    with table.lock:
        if game := next((game for game in table.games if game.id == command.get("game")), None):
            return game
    raise RefereeError(
        _("That game is no longer at the table.") if command.get("game") else _("No game has begun yet.")
    )
