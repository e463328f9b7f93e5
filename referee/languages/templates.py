"""Gives Jinja templates the viewer's language. Translations are escaped like any other text."""

from collections.abc import Callable
from datetime import date, datetime

import jinja2
from markupsafe import Markup

from referee.languages.viewer import LANGUAGES, language, pieces, translated
from referee.messages import Message, Phrase, color_name, phrase, seat_name, shape_name


def translating(templates: jinja2.Environment) -> jinja2.Environment:
    """Call it before any template is loaded. A message from Python is translated wherever `{{ }}` shows it."""
    templates.finalize = lambda value: translated(value) if isinstance(value, Message) else value
    templates.globals.update(
        _=lambda source, /, **values: _shown(phrase(None, source, None, values)),
        pgettext=lambda context, source, /, **values: _shown(phrase(context, source, None, values)),
        ngettext=lambda source, plural, n, /, **values: _shown(phrase(None, source, plural, {"n": n, **values})),
        language=language,
        languages=LANGUAGES,
        color_name=color_name,
        shape_name=shape_name,
        seat_name=seat_name,
    )
    templates.filters.update({each.__name__: _per_viewer(each) for each in (translated, day, decimal)})
    return templates


def _per_viewer(function: Callable[..., object]) -> Callable[..., object]:
    """Jinja works out a filter of a constant only once, for the first viewer, unless the filter takes the context."""
    return jinja2.pass_context(lambda _, *arguments: function(*arguments))


def _shown(message: Phrase) -> str:
    """A placeholder may hold markup, such as a link from a macro. Everything round it is then escaped here."""
    has_markup = any(isinstance(value, Markup) for value in message.values.values())
    return (Markup() if has_markup else "").join(pieces(message))


def day(when: date) -> str:
    """`29 Dec 2026`, with the time of day if it has one."""
    from babel.dates import format_date

    written = format_date(when, locale="en_GB" if language() == "en" else language())
    return f"{written}, {when:%H:%M}" if isinstance(when, datetime) else written


def decimal(number: float, places: int = 1) -> str:
    return translated(phrase(None, f"{{number:.{places}f}}", None, {"number": float(number)}))
