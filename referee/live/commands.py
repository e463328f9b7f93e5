"""What a page may ask of the table. Every field is checked, and a refusal says why."""

from collections.abc import Callable

from referee.club.names import same_people
from referee.errors import RefereeError
from referee.live import settings
from referee.live.correcting import Command, choice, correction_from, set_up_from
from referee.live.game import Game
from referee.live.lineup import spelt_as_in
from referee.live.table import LiveTable
from referee.live.voice import Announcement
from referee.messages import _
from referee.vision.deck import Deck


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
            table.pause(choice(command, "paused", (True, False)))
        case "record":
            table.set_recording(choice(command, "record", (True, False)))
            return lambda: settings.remember(record=command["record"])
        case "gentle":
            table.gentle = choice(command, "gentle", (True, False))
            return lambda: settings.remember(gentle=command["gentle"])
        case "set-up":
            _set_up(command, table, deck)
            return _remembering(table)
        case "play-the-match":
            table.lineup.take_up_match()
        case "change-later-rounds":
            table.scorer.confirm()
        case "count":
            if not (game := _game(command, table)).from_video:
                raise RefereeError(_("Only a game from a video needs to be counted by hand."))
            return table.scorer.count(game)
        case "keep":
            game = _game(command, table)
            if not (saved := table.recorder.saved.get(game.id)):
                raise RefereeError(_("That game was not recorded."))
            game.keep = choice(command, "keep", (True, False))
            return lambda: saved.set_keep(game.keep)
        case "stuck":
            if not (game := _game(command, table)).playing or table.paused:
                raise RefereeError(_("No game is being played."))
            table.say_stuck(game)
        case _:
            game, before = _game(command, table), table.next_game()
            if word := correction_from(command, game.log, table.t, deck):
                table.correct(game, word)
            return _remembering(table) if table.next_game() != before else None
    return None


def _set_up(command: Command, table: LiveTable, deck: Deck) -> None:
    """For the game on the screen and those to come, unless it is for the `next` only."""
    game = None if command.get("next") is True else table.game
    rules, names = set_up_from(command, game.log.rules if game else table.next_game()[0], deck)
    if game and len(names) != game.players:
        if game.playing and game.begun:
            raise RefereeError(
                _("The game in progress has {number} players. Change that when it is over.", number=game.players)
            )
        game = None
    if fixture := game.fixture if game else table.fixture:
        if not same_people(names, fixture.players):
            raise RefereeError(_("The match decides who plays. Put it aside on the Club page to change the players."))
        names = spelt_as_in(fixture, names)
    table.set_up(rules, names)
    if game and (word := correction_from({**command, "names": list(names)}, game.log, table.t, deck)):
        table.correct(game, word)


def _remembering(table: LiveTable) -> Callable[[], None] | None:
    rules, names = table.lineup.rules, list(table.lineup.names)
    return None if table.is_example else lambda: settings.remember(names=names, **settings.house_rules(rules))


def _game(command: Command, table: LiveTable) -> Game:
    for game in table.games:
        if game.id == command.get("game"):
            return game
    raise RefereeError(
        _("That game is no longer at the table.") if command.get("game") else _("No game has begun yet.")
    )
