"""The language of whoever is being answered, and messages put into it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from string import Formatter
from typing import Any

from referee.languages import catalogue
from referee.languages.cards import card_in
from referee.messages import Capitalised, CardName, Joined, Message, Phrase, _, capitalised

LANGUAGES = {"en": "English", "de": "Deutsch", "es": "Español", "fr": "Français"}
_language = ContextVar("language", default="en")
_FOREIGN = _("a technical fault, which is named only in English")


def language() -> str:
    return _language.get()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Tasks and `asyncio.to_thread` inherit the language. A thread of one's own starts in English."""
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


def translated(value: Any) -> Any:
    """A message, or JSON-like data with every message in it, in the viewer's language. All else is left alone."""
    if isinstance(value, Message):
        return value if language() == "en" else _said(value)
    if isinstance(value, dict):
        return {key: translated(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [translated(item) for item in value]
    return value


def pieces(message: Phrase) -> Iterator[Any]:
    """The translation's words and its placeholders' values, in order. A value that is a `str` keeps its type."""
    opening = message[:1].isupper()
    for words, name, spec, _conversion in Formatter().parse(catalogue.look_up(language(), message)):
        yield words
        if name:
            value = _FOREIGN if _is_foreign(name, message.values[name]) else message.values[name]
            said = _said(value, spec or "")
            yield capitalised(said)[:] if opening and not words and isinstance(value, Message) else said
        opening = False


def _is_foreign(name: str, value: object) -> bool:
    """A library's or a parser's own account of a fault, which exists only in English."""
    return name in ("cause", "detail") and language() != "en" and not isinstance(str(value), Message)


def _said(value: object, spec: str = "") -> str:
    """`spec` formats a number, or names the grammatical case that a translation needs: `{card:dative}`."""
    match value:
        case Phrase():
            return "".join(pieces(value))
        case Joined():
            return _said(value.separator).join(_said(part, spec) for part in value.parts)
        case Capitalised():
            return capitalised(_said(value.inner, spec))[:]
        case CardName():
            return card_in(language(), value, spec)
        case str():
            return value
        case float() if language() != "en":
            return format(value, spec).replace(".", ",")
        case Exception():
            return _said(str(value))
    return format(value, spec)
