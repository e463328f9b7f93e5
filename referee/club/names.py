"""Players' names: what makes a good one, and when two are the same."""

import unicodedata
from collections.abc import Iterable

from referee.errors import RefereeError

LONGEST, LONGEST_TITLE = 60, 200
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
"""Letters and symbols that are drawn as nothing."""


def key(name: str) -> str:
    """Equal for names that differ only in case, spacing, invisible marks or how their letters are encoded."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).replace("’", "'")
    seen = "".join(char for char in folded if unicodedata.category(char) != "Cf" and char not in _BLANK_LETTERS)
    return " ".join(seen.split())


def clean(name: str, what: str = "A name", longest: int = LONGEST) -> str:
    """The name as it is kept: as typed, but for stray spaces."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise RefereeError(f"{what} has a character that cannot be shown: {name[:LONGEST]!r}. Type it again.")
    if not key(name):
        raise RefereeError(f"{what} is empty. Type one, or leave it out.")
    if len(name) > longest:
        raise RefereeError(f"{what} is longer than {longest} characters: “{name[:30]}…”. Shorten it.")
    return name


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Cleans the names of people who will meet, and refuses any that could not be told apart."""
    found: dict[str, tuple[int, str]] = {}
    for place, typed in enumerate(names, 1):
        name = clean(typed, f"Name {place}")
        earlier, _ = found.setdefault(key(name), (place, name))
        if earlier != place:
            raise RefereeError(
                f"“{name}” is there twice, as names {earlier} and {place}. Remove one, or add an initial."
            )
    return tuple(name for _, name in found.values())


def find(name: str, among: Iterable[str]) -> str | None:
    """The spelling that `among` has for this name."""
    wanted = key(name)
    return next((other for other in among if key(other) == wanted), None)


def same_people(some: Iterable[str], others: Iterable[str]) -> bool:
    return set(map(key, some)) == set(map(key, others))
