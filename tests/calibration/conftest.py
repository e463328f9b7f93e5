import json

import cv2
import numpy as np
import pytest

from fixtures.art import Art
from fixtures.rooms import Spread
from referee.cli.main import main
from referee.game.cards import Card


def clear_art(edition):
    """Large, flat, upright symbols on a plain card: a printing that any sound reader reads."""
    art = Art(np.random.default_rng(5), edition)
    art.radius_mm, art.growth, art.shading, art.rim, art.wobble, art.eye = 10.5, 0, 0, 1, 0, 0
    art.border, art.marks, art.sleeved, art.worn = "none", 0, False, False
    return art


@pytest.fixture(scope="session")
def classic():
    return clear_art("classic")


@pytest.fixture(scope="session")
def other():
    return clear_art("other")


@pytest.fixture(scope="session")
def other_cards(other):
    """Three cards of every colour and of every shape."""
    return [
        Card(1 + (i + 2 * lot) % 4, color, other.shapes[(i + lot) % 6])
        for lot in range(3)
        for i, color in enumerate(other.colors)
    ]


@pytest.fixture
def photo(tmp_path):
    def save(spread, name="cards.png"):
        (tmp_path / name).write_bytes(cv2.imencode(".png", spread.picture())[1].tobytes())
        return tmp_path / name

    return save


@pytest.fixture
def good_photo(photo, classic):
    return photo(Spread(1, art=classic))


@pytest.fixture
def referee(capsys):
    """Runs a command, and gives its exit code, its last JSON line or else its output, and its standard error."""

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return status, json.loads(out.splitlines()[-1]) if "--json" in words and out else out, err

    return run
