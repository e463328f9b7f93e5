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
    """As a person says it: `three green triangles`."""
    ending = "" if count == 1 else "es" if shape.endswith(("s", "x", "ch", "sh")) else "s"
    made = CardName(f"{('one', 'two', 'three', 'four', 'five')[count - 1]} {color} {shape}{ending}")
    made.symbols, made.color, made.shape = count, color, shape
    return made


def color_name(color: str) -> str:
    """A name that a learnt deck's owner made up stays as it was typed. So does a shape's."""
    return COLORS.get(color, color)


def shape_name(shape: str) -> str:
    return SHAPES.get(shape, shape)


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
        pgettext("shape", "bolt"),
        pgettext("shape", "circle"),
        pgettext("shape", "cross"),
        pgettext("shape", "diamond"),
        pgettext("shape", "drop"),
        pgettext("shape", "flower"),
        pgettext("shape", "heart"),
        pgettext("shape", "moon"),
        pgettext("shape", "square"),
        pgettext("shape", "star"),
        pgettext("shape", "triangle"),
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
