"""The deck that each game was called by, so that its cards can be drawn and named later."""

from contextlib import suppress
from pathlib import Path

from referee.errors import RefereeError
from referee.library import games
from referee.vision.deck import Deck, built_in_editions, merge
from referee.vision.deck_shelf import learnt_decks
from referee.vision.reader import Reader


def path_of(game_id: str) -> Path:
    return games.path_of(game_id).with_suffix(".deck.json")


def save_deck(game_id: str, deck: Deck) -> None:
    deck.save(path_of(game_id))


def deck_of(game_id: str) -> Deck:
    """For a game that was saved without one, every name that this referee knows."""
    with suppress(RefereeError):
        return Deck.load(path_of(game_id))
    return merge([*built_in_editions(), *learnt_decks()])


def reader_for(game_id: str) -> Reader:
    """One that gives the cards the names that they had in that game."""
    with suppress(RefereeError):
        return Reader.open(path_of(game_id))
    return Reader.open()
