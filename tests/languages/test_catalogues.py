"""After a message is added or changed, run `python -m referee.languages.update` and translate what it lists."""

from string import Formatter

import pytest

from referee.game import words
from referee.game.cards import Card
from referee.languages import LANGUAGES, catalogue, speaking, translated
from referee.languages.update import extract
from referee.messages import _, capitalised, ngettext

each_language = pytest.mark.parametrize("code", sorted(LANGUAGES.keys() - {"en"}))


@pytest.fixture(scope="module")
def messages():
    """What the source says today, and whether a script says it."""
    return {
        (each.context, tuple(each.id) if each.pluralizable else (each.id,), bool(each.auto_comments))
        for each in extract()
        if each.id
    }


def placeholders(pattern, cases=()):
    fields = [(name, "" if spec in cases else spec) for _words, name, spec, _conversion in Formatter().parse(pattern)]
    return {(name, spec) for name, spec in fields if name is not None}


@each_language
def test_every_message_is_translated(code, messages):
    entries = catalogue.load(code).entries
    assert (
        messages - {(context, entry.sources, entry.in_scripts) for (context, _one), entry in entries.items()} == set()
    )


@each_language
def test_every_translation_has_its_message_s_placeholders_and_plural(code):
    for entry in catalogue.load(code).entries.values():
        cases = ("accusative", "dative") if code == "de" and not entry.in_scripts else ()
        assert [placeholders(form, cases) for form in entry.forms] == list(map(placeholders, entry.sources)), entry


def test_scripts_use_only_placeholders_that_they_can_fill(messages):
    sources = [source for _context, forms, in_scripts in messages if in_scripts for source in forms]
    assert sources
    assert [source for source in sources if any(spec for _name, spec in placeholders(source))] == []


@pytest.mark.parametrize(
    ("code", "counts"),
    [("de", "0 Karten|1 Karte|2 Karten"), ("es", "0 cartas|1 carta|2 cartas"), ("fr", "0 carte|1 carte|2 cartes")],
)
def test_plurals_follow_the_language(code, counts):
    with speaking(code):
        assert [translated(ngettext("{n} card", "{n} cards", n)) for n in range(3)] == counts.split("|")


def test_a_german_card_takes_the_case_of_its_sentence():
    star, unread = words.card_words(Card.parse("1 red star")), words.card_words(None)
    played = _("{player} played {card} on {beneath}.", player=words.player("top"), card=star, beneath=unread)
    with speaking("de"):
        assert translated(played) == "Oben legte einen roten Stern auf eine ungelesene Karte."
        on = _("{card} on {beneath}.", card=star, beneath=star)
        assert translated(capitalised(on)) == "Ein roter Stern auf einen roten Stern."
