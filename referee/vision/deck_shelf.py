"""The decks that this user has taught the referee: those kept by name, and those written to a file of their choice."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from referee import files
from referee.errors import RefereeError
from referee.messages import _
from referee.vision.deck import BUILT_IN, Deck, decks_folder

FROM_PLAY = "from-play"
_INDEX_VERSION = 1


def learnt_paths() -> dict[str, Path]:
    """By what `--deck` takes for each: its name, or else its path."""
    kept = {path.stem: path for path in sorted(decks_folder().glob("[!.]*.json")) if path.stem not in BUILT_IN}
    return kept | {str(path): path for path in _elsewhere() if os.path.isfile(path)}


def learnt_decks() -> list[Deck]:
    """A damaged deck must not stop a game with another. The lists of decks report it."""
    decks = []
    for path in learnt_paths().values():
        with suppress(RefereeError):
            decks.append(Deck.load(path))
    return decks


def path_for(name: str) -> Path:
    """Where a deck of that name is kept. Letter case makes no difference, as on Windows and macOS."""
    if not re.fullmatch(r"\w[\w -]{0,39}", name) or name.lower() in BUILT_IN:
        raise RefereeError(
            _("A deck cannot be called “{name}”. Use letters, digits and hyphens, and no built-in name.", name=name)
        )
    same = (path for kept, path in learnt_paths().items() if kept.casefold() == name.casefold())
    return next(same, decks_folder() / f"{name}.json")


def remembered() -> list[Path]:
    """The decks that were learnt from play, and have not been given a name since."""
    return [path for name, path in learnt_paths().items() if re.fullmatch(rf"{FROM_PLAY}(-\d+)?", name)]


def remember(deck: Deck) -> Deck:
    """Keeps a deck that a game has shown, under a name that is free. It never replaces one, and is kept only once.

    Nobody asked for it, so a disk that is full or read-only is no error: the next game learns the deck again.
    """
    for known in learnt_decks():
        if (set(known.colors), set(known.shapes)) == (set(deck.colors), set(deck.shapes)):
            return known
    names = (FROM_PLAY if number == 1 else f"{FROM_PLAY}-{number}" for number in count(1))
    deck = replace(deck, name=next(name for name in names if not os.path.exists(path_for(name))))
    with suppress(RefereeError):
        deck.save(path_for(deck.name))
    return deck


def shelve(path: Path) -> None:
    """Has a deck file recognised from now on, for as long as it stays where it is."""
    if path.resolve().parent != decks_folder().resolve():
        _write_index([*(other for other in _elsewhere() if other != path.resolve()), path.resolve()])


def unshelve(path: Path) -> None:
    _write_index([other for other in _elsewhere() if other != path.resolve()])


def _index_path() -> Path:
    return files.data_folder() / "deck-files.json"


def _elsewhere() -> list[Path]:
    """The index only points at files, so a damaged one is taken as empty."""
    with suppress(RefereeError, KeyError, TypeError):
        return [Path(text) for text in files.read_document(_index_path(), "deck-files", _INDEX_VERSION)["paths"]]
    return []


def _write_index(paths: list[Path]) -> None:
    files.write_document(_index_path(), "deck-files", _INDEX_VERSION, {"paths": list(map(str, paths))})
