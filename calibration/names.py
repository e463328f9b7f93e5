"""Names for a deck's inks and shapes."""

import unicodedata

_LONGEST = 24


def tidy(text: str, what: str) -> str:
    """A name as it is stored. A colour is one word, because cards are written as `3 green triangle`."""
    name = ("-" if what == "color" else " ").join(unicodedata.normalize("NFC", text).lower().split())
    if not name or len(name) > _LONGEST or not name.isprintable():
        raise ValueError(f"{text!r} is not a name for a {what}: give 1 to {_LONGEST} printable characters")
    return name
