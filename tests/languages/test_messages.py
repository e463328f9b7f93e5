import copy
import itertools
import json
import pickle
import re

import jinja2
import pytest
from markupsafe import Markup

from referee.errors import RefereeError
from referee.languages import speaking, translated
from referee.languages.templates import translating
from referee.messages import COLORS, SHAPES, _, capitalised, card_name, joined, listed, ngettext, shape_name
from referee.vision.deck import common
from referee.web.language import preferred

STAR, MOONS = card_name(1, "red", "star"), card_name(2, "green", "moon")


def said(language, message):
    with speaking(language):
        return translated(message)


@pytest.mark.parametrize(
    ("card", "names"),
    [
        ((3, "green", "triangle"), "drei grüne Dreiecke|tres triángulos verdes|trois triangles verts"),
        ((1, "red", "star"), "ein roter Stern|una estrella roja|une étoile rouge"),
        ((2, "green", "moon"), "zwei grüne Monde|dos lunas verdes|deux lunes vertes"),
        ((1, "purple", "cross"), "ein violettes Kreuz|una cruz morada|une croix violette"),
        ((1, "gray", "bolt"), "ein grauer Blitz|un rayo gris|un éclair gris"),
        ((5, "brown", "flower"), "fünf braune Blumen|cinco flores marrones|cinq fleurs marron"),
        ((5, "green", "shape-5"), "fünf grüne Symbole|cinco símbolos verdes|cinq symboles verts"),
        ((1, "color-2", "shape-1"), "ein Symbol|un símbolo|un symbole"),
        ((2, "light-green", "house"), "zwei hellgrüne Häuser|dos casas verde claro|deux maisons vert clair"),
        ((1, "dark-red", "hourglass"), "eine dunkelrote Sanduhr|un reloj de arena rojo oscuro|un sablier rouge foncé"),
        ((2, "Mint", "star"), "zwei Sterne in Mint|dos estrellas en Mint|deux étoiles en Mint"),
        ((1, "red", "Pac Man"), "einmal Pac Man in Rot|una vez Pac Man en rojo|une fois Pac Man en rouge"),
    ],
)
def test_card_names_agree(card, names):
    assert [said(language, card_name(*card)) for language in ("de", "es", "fr")] == names.split("|")


def test_every_common_colour_and_shape_has_a_word_in_every_language():
    for color, shape in zip(itertools.cycle(common().colors), common().shapes):
        names = [said(language, card_name(2, color, shape)) for language in ("de", "es", "fr")]
        assert color in COLORS and shape in SHAPES and not re.search("mal | in | en |veces|fois", " ".join(names))


def test_a_kind_with_no_word_is_described_in_english_too():
    names = card_name(3, "dark-blue", "shape-12"), card_name(2, "color-1", "fish"), shape_name("shape-2")
    assert names == ("three dark blue symbols", "two fish", "symbol 2")


def test_a_message_is_english_until_it_is_translated():
    message = joined([capitalised(listed([STAR, MOONS])), "", ngettext("({n} pile)", "({n} piles)", 2)])
    assert json.dumps(message) == '"One red star and two green moons (2 piles)"'
    assert said("fr", {"a": [message]})["a"][0].startswith("Une étoile rouge et deux lunes vertes (2 ")


@pytest.mark.parametrize(
    "carry", [copy.deepcopy, lambda text: pickle.loads(pickle.dumps(text)), lambda text: str(RefereeError(text))]
)
def test_a_message_survives_being_carried(carry):
    assert said("de", carry(listed([STAR, MOONS]))) == "ein roter Stern und zwei grüne Monde"


def test_what_a_user_typed_is_never_a_pattern_nor_translated():
    assert said("de", listed(["{last}", "red"])) == "{last} und red"


def test_numbers_take_a_decimal_comma():
    assert said("de", _("{late:.2f} s", late=0.256)) == "0,26 s"


def test_templates_translate_and_still_escape():
    page = translating(jinja2.Environment(autoescape=True)).from_string(
        '{{ card }}|{{ _("{items} and {last}", items=name, last=card) }}'
        '|{{ _("{items} and {last}", items=name, last=link) }}|{{ 1.25|decimal(2) }}'
    )
    values = {"card": STAR, "name": "<b>", "link": Markup("<a>x</a>")}
    assert page.render(values) == "one red star|&lt;b&gt; and one red star|&lt;b&gt; and <a>x</a>|1.25"
    with speaking("es"):
        assert page.render(values) == "una estrella roja|&lt;b&gt; y una estrella roja|&lt;b&gt; y <a>x</a>|1,25"


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("de-AT,de;q=0.9,en;q=0.8", "de"),
        ("nl, en;q=0.5, FR-ca;q=0.7", "fr"),
        ("es-419,en", "es"),
        ("de;q=0, ja", "en"),
        ("de;q=high,;,*", "en"),
        ("", "en"),
    ],
)
def test_the_browser_s_best_language_is_taken(header, language):
    assert preferred(header) == language
