"""Gets a tournament's names from the arguments, a file or the keyboard, and has them approved."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from referee.cli.club.asking import ask, can_ask, require_yes
from referee.club import name_lists, names
from referee.club.name_lists import NameList, WhichColumn
from referee.errors import RefereeError


def approved(options: Namespace) -> list[str]:
    """Names given one by one need no approval. A list is shown to a person, and refused to a script if in doubt."""
    if len(options.entrants) > 1 and not options.file:
        if options.column:
            raise RefereeError("--column is for a list in a file or pasted in. Leave it out.")
        return _arguments(options.entrants)
    found = _read(_source(options), options.column)
    players = [*(options.entrants if options.file else ()), *found.names]
    if options.yes:
        return players
    if can_ask():
        listing = (f"{number:>4}  {name}" for number, name in enumerate(names.distinct(players), 1))
        left_out = [f"Left out: {', '.join(found.left_out)}"] * bool(found.left_out)
        require_yes(*listing, *left_out, *found.doubts, f"Draw the bracket with these {len(players)}?")
    elif found.doubts:
        where = f"{options.file}: " if options.file else ""
        raise RefereeError(f"{where}{found.doubts[0]} Mend the list, or add --yes to take it as it is.")
    return players


def _arguments(words: list[str]) -> list[str]:
    """The shell splits `Ann, Bo Lee, Cy and Di` at its spaces, so commas after only some words leave a doubt."""
    if stray := {"and", "&"} & set(words):
        raise RefereeError(f"“{stray.pop()}” would be a player. Leave it out, or put that name in quotes.")
    commas = [word.endswith(",") for word in words[:-1]]
    if sum(commas) > 1 and not all(commas):
        raise RefereeError(
            "It is not clear where each name ends. Put each name in quotes, or the whole list in one pair."
        )
    return words


def _source(options: Namespace) -> Callable[[str], NameList]:
    if options.file:
        return partial(name_lists.from_file, options.file)
    if options.entrants:
        return partial(name_lists.from_text, options.entrants[0])
    if not can_ask():
        return partial(name_lists.from_text, name_lists.decode(sys.stdin.buffer.read()) if sys.stdin else "")
    print("Type or paste the names, one a line, and end with an empty line.", file=sys.stderr)
    return partial(name_lists.from_text, "\n".join(iter(lambda: sys.stdin.readline().strip("\r\n "), "")))


def _read(source: Callable[[str], NameList], column: str) -> NameList:
    try:
        return source(column)
    except WhichColumn as doubt:
        choices = [f"{number} ({', '.join(cells)}…)" for number, cells in doubt.columns.items()]
        if not can_ask():
            raise RefereeError(f"{doubt} Choose one with --column: {' or '.join(choices)}.") from None
        if answer := ask(str(doubt), *(f"  {choice}" for choice in choices), "Which one?"):
            return source(answer)
        raise RefereeError("Nothing was changed.") from None
