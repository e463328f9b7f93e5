"""Players' names: what makes a good one, and when two are the same."""

import re
import unicodedata
from collections.abc import Iterable

from referee.errors import RefereeError
from referee.messages import _

LONGEST, LONGEST_TITLE = 60, 200
_A_NAME = _("A name")
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
"""Letters and symbols that are drawn as nothing."""


def key(name: str) -> str:
    """Equal for names that differ only in case, spacing, invisible marks or how their letters are encoded."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).replace("’", "'")
    seen = "".join(char for char in folded if unicodedata.category(char) != "Cf" and char not in _BLANK_LETTERS)
    return " ".join(seen.split())


def clean(name: str, what: str = _A_NAME, longest: int = LONGEST) -> str:
    """The name as it is kept: as typed, but for stray spaces."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise RefereeError(
            _(
                "{what} has a character that cannot be shown: {text}. Type it again.",
                what=what,
                text=repr(name[:LONGEST]),
            )
        )
    if not key(name):
        raise RefereeError(_("{what} is empty. Type one, or leave it out.", what=what))
    if len(name) > longest:
        raise RefereeError(
            _(
                "{what} is longer than {most} characters: “{text}…”. Shorten it.",
                what=what,
                most=longest,
                text=name[:30],
            )
        )
    return name


def as_typed(name: str) -> str:
    """Without the commas and semicolons that people type between names."""
    name = " ".join(name.split()).strip(",，、، ")
    return name.rstrip("; ") if re.fullmatch(r"[\w .'’-]+;", name) else name


def clean_title(title: str) -> str:
    return clean(title, _("The title"), LONGEST_TITLE)


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Cleans the names of people who will meet, and refuses any that could not be told apart."""
    found: dict[str, tuple[int, str]] = {}
    for place, typed in enumerate(names, 1):
        name = clean(typed, _("Name {number}", number=place))
        earlier = found.setdefault(key(name), (place, name))[0]
        if earlier != place:
            raise RefereeError(
                _(
                    "“{name}” is there twice, as names {first} and {second}. Remove one, or add an initial.",
                    name=name,
                    first=earlier,
                    second=place,
                )
            )
    return tuple(name for _place, name in found.values())


def find(name: str, among: Iterable[str]) -> str | None:
    """The spelling that `among` has for this name."""
    wanted = key(name)
    return next((other for other in among if key(other) == wanted), None)


def same_people(some: Iterable[str], others: Iterable[str]) -> bool:
    return set(map(key, some)) == set(map(key, others))
