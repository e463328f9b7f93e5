"""Reads the `.po` files as they are, when first needed, so there is nothing to compile."""

import gettext
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple, cast

from referee.messages import Phrase

FOLDER = Path(__file__).parent
IN_SCRIPTS = "script"
"""The comment on a message that the pages' scripts use. They get no others, and fill in only plain `{name}`s."""


class Entry(NamedTuple):
    sources: tuple[str, ...]
    forms: tuple[str, ...]
    in_scripts: bool


class Catalogue(NamedTuple):
    entries: dict[tuple[str | None, str], Entry]
    """By context and English singular."""
    plural_form: Callable[[int], int]


@cache
def load(language: str) -> Catalogue:
    from babel.messages.pofile import read_po

    with (FOLDER / f"{language}.po").open("rb") as file:
        po = read_po(file, abort_invalid=True)
    entries = {}
    for message in po:
        sources, forms = _tuple(message.id), _tuple(message.string)
        if message.id and all(forms) and not message.fuzzy:
            entries[message.context, sources[0]] = Entry(sources, forms, IN_SCRIPTS in message.auto_comments)
    return Catalogue(entries, gettext.c2py(po.plural_expr))


def _tuple(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def look_up(language: str, message: Phrase) -> str:
    """The message's pattern in that language, or in English if the catalogue lacks it."""
    n = cast(int, message.values["n"]) if message.plural else 1
    if language != "en" and (entry := load(language).entries.get((message.context, message.source))):
        return entry.forms[load(language).plural_form(n) if message.plural else 0]
    return message.plural if message.plural and n != 1 else message.source
