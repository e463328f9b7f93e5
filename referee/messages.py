"""Text for players. A message is its English as a `str`, and remembers enough to be translated for each viewer later.

Slicing, `+`, `join` and f-strings give plain English. Build a message from others with placeholders, `joined`, `listed`
and `capitalised`. `referee.languages` does the translating.
"""

from collections.abc import Iterable, Mapping


class Message(str):
    def __str__(self) -> str:
        """Itself, so that `str(error)` can still be translated."""
        return self


class Phrase(Message):
    """An entry of the catalogue, with what fills its placeholders."""

    context: str | None
    source: str
    plural: str | None
    values: Mapping[str, object]


class Joined(Message):
    parts: tuple[str, ...]
    separator: str


class Capitalised(Message):
    inner: str


class CardName(Message):
    symbols: int
    shade: str
    color: str
    shape: str


def _(source: str, /, **values: object) -> Message:
    """`_("{player} wins.", player=name)`. The source must be a literal, or the catalogue will not find it."""
    return phrase(None, source, None, values)


def pgettext(context: str, source: str, /, **values: object) -> Message:
    """For English that means two things, such as `Play` the button and `Play` the card laid."""
    return phrase(context, source, None, values)


def ngettext(source: str, plural: str, n: int, /, **values: object) -> Message:
    """`ngettext("{n} card", "{n} cards", count)`"""
    return phrase(None, source, plural, {"n": n, **values})


def phrase(context: str | None, source: str, plural: str | None, values: Mapping[str, object]) -> Phrase:
    made = Phrase((plural if plural and values["n"] != 1 else source).format_map(values))
    made.context, made.source, made.plural, made.values = context, source, plural, values
    return made


def joined(parts: Iterable[str | None], separator: str = " ") -> Message:
    """Whole sentences, one after another. Empty ones are left out."""
    present = tuple(filter(None, parts))
    made = Joined(separator.join(present))
    made.parts, made.separator = present, separator
    return made


def listed(parts: Iterable[str]) -> Message:
    """`colour, shape and count`"""
    items = list(parts)
    return _("{items} and {last}", items=joined(items[:-1], ", "), last=items[-1]) if items[1:] else joined(items)


def capitalised(text: str) -> Message:
    made = Capitalised(text[:1].upper() + text[1:])
    made.inner = text
    return made


def card_name(count: int, color: str, shape: str) -> Message:
    """As a person says it: `three green triangles`. A shape with no word is a symbol, and such a colour is left out."""
    shade, color = ("", "") if _number_of(color, "color") else _shade_of(color)
    shape = "symbol" if _number_of(shape, "shape") else shape
    ending = "" if count == 1 or shape == "fish" else "es" if shape.endswith(("s", "x", "ch", "sh")) else "s"
    words = ("one", "two", "three", "four", "five")[count - 1], shade, color, shape + ending
    made = CardName(" ".join(filter(None, words)))
    made.symbols, made.shade, made.color, made.shape = count, shade, color, shape
    return made


def color_name(color: str) -> str:
    """For a list, in which no two may read alike. A name that a learnt deck's owner made up stays as it was typed."""
    if number := _number_of(color, "color"):
        return _("colour {number}", number=number)
    match _shade_of(color):
        case "light", word:
            return _("light {color}", color=COLORS[word])
        case "dark", word:
            return _("dark {color}", color=COLORS[word])
    return COLORS.get(color, color)


def shape_name(shape: str) -> str:
    """As `color_name`."""
    if number := _number_of(shape, "shape"):
        return _("symbol {number}", number=number)
    return SHAPES.get(shape, shape)


def _number_of(name: str, stem: str) -> str:
    """The 5 of `shape-5`, which is how a deck lists a kind that has no word."""
    head, _dash, number = name.partition("-")
    return number if head == stem and number.isdecimal() else ""


def _shade_of(color: str) -> tuple[str, str]:
    shade, _dash, word = color.partition("-")
    return (shade, word) if shade in ("light", "dark") and word in COLORS else ("", color)


def seat_name(seat: str) -> str:
    """What a player with no name is called: `Bottom`."""
    return SEATS.get(seat, seat.capitalize())


COLORS: dict[str, str] = {
    name.lower(): name
    for name in (
        pgettext("colour", "black"),
        pgettext("colour", "blue"),
        pgettext("colour", "brown"),
        pgettext("colour", "gray"),
        pgettext("colour", "green"),
        pgettext("colour", "orange"),
        pgettext("colour", "pink"),
        pgettext("colour", "purple"),
        pgettext("colour", "red"),
        pgettext("colour", "turquoise"),
        pgettext("colour", "yellow"),
    )
}
SHAPES: dict[str, str] = {
    name.lower(): name
    for name in (
        pgettext("shape", "arrow"),
        pgettext("shape", "balloon"),
        pgettext("shape", "bolt"),
        pgettext("shape", "circle"),
        pgettext("shape", "cross"),
        pgettext("shape", "crown"),
        pgettext("shape", "diamond"),
        pgettext("shape", "drop"),
        pgettext("shape", "fish"),
        pgettext("shape", "flag"),
        pgettext("shape", "flower"),
        pgettext("shape", "heart"),
        pgettext("shape", "hexagon"),
        pgettext("shape", "hourglass"),
        pgettext("shape", "house"),
        pgettext("shape", "kite"),
        pgettext("shape", "moon"),
        pgettext("shape", "oval"),
        pgettext("shape", "pentagon"),
        pgettext("shape", "ring"),
        pgettext("shape", "square"),
        pgettext("shape", "star"),
        pgettext("shape", "sun"),
        pgettext("shape", "symbol"),
        pgettext("shape", "tree"),
        pgettext("shape", "triangle"),
        pgettext("shape", "wave"),
    )
}
SEATS: dict[str, str] = {
    name.lower(): name
    for name in (
        pgettext("seat", "Bottom"),
        pgettext("seat", "Bottom-left"),
        pgettext("seat", "Bottom-right"),
        pgettext("seat", "Left"),
        pgettext("seat", "Right"),
        pgettext("seat", "Top"),
        pgettext("seat", "Top-left"),
        pgettext("seat", "Top-right"),
    )
}
