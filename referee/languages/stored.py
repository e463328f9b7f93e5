"""Game logs keep their warnings in English. This finds the message that such a sentence was made from."""

import re
from functools import cache
from string import Formatter

from referee.languages import catalogue
from referee.languages.viewer import language
from referee.messages import Message, Phrase


def recognised(english: str) -> str:
    """For the viewer's language. Only for the referee's own sentences, never for what a user typed."""
    if language() == "en" or isinstance(english, Message):
        return english
    for pattern, sources in _patterns(language()):
        if found := pattern.fullmatch(english):
            values: dict[str, object] = {name: recognised(text) for name, text in found.groupdict().items()}
            message = Phrase(english)
            message.context, message.source, message.plural = None, sources[0], sources[1] if sources[1:] else None
            message.values = values | {"n": int(found.groupdict().get("n", 1))} if message.plural else values
            return message
    return english


@cache
def _patterns(code: str) -> list[tuple[re.Pattern[str], tuple[str, ...]]]:
    """Whole sentences only, and those with most words of their own first."""
    patterns = []
    for (context, _), entry in catalogue.load(code).entries.items():
        for source in entry.sources:
            parts = list(Formatter().parse(source))
            own_words = "".join(words for words, *_ in parts)
            if context is None and source.endswith((".", "?", "!")) and len(own_words.split()) > 3:
                patterns.append((len(own_words), _pattern(source, counted=len(entry.sources) > 1), entry.sources))
    return [(pattern, sources) for _, pattern, sources in sorted(patterns, key=lambda row: -row[0])]


def _pattern(source: str, counted: bool) -> re.Pattern[str]:
    pattern, seen = "", set()
    for words, name, _, _ in Formatter().parse(source):
        pattern += re.escape(words)
        if name:
            value = r"\d+" if counted and name == "n" else ".+?"
            pattern += f"(?P={name})" if name in seen else f"(?P<{name}>{value})"
            seen.add(name)
    return re.compile(pattern, re.DOTALL)
