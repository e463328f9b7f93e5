import json

import cv2
import numpy as np
import pytest

from referee.cli.main import main
from referee.vision.deck import Deck, built_in_path

NOISE = np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)
JPEG = cv2.imencode(".jpg", NOISE)[1].tobytes()
CLASSIC = json.loads(built_in_path("classic").read_text())


@pytest.fixture
def picture(tmp_path):
    (tmp_path / "good.jpg").write_bytes(JPEG)
    return str(tmp_path / "good.jpg")


@pytest.mark.parametrize(
    "content, cause", [(None, "Cannot open"), (b"", "empty"), (b"notes", "not a picture"), (JPEG[:900], "cut short")]
)
def test_a_bad_picture_is_named_and_the_others_are_still_read(tmp_path, picture, capsys, content, cause):
    if content is not None:
        (tmp_path / "bad.jpg").write_bytes(content)
    assert main(["read", str(tmp_path / "bad.jpg"), picture, "--json"]) == 2
    out, error = capsys.readouterr()
    assert "bad.jpg" in error and cause in error
    assert json.loads(out) == {"image": picture, "cards": []}


@pytest.mark.parametrize(
    "document, cause",
    [
        ("{", "not valid JSON"),
        ([], "not a deck"),
        (CLASSIC | {"version": 99}, "newer"),
        (CLASSIC | {"colors": {}}, "damaged"),
        (CLASSIC | {"colors": {"red": ["crimson"]}}, "crimson"),
        (CLASSIC | {"shapes": {"dot": [[[0, 0], [0, 0], [0, 0]]]}}, "polygon"),
        (CLASSIC | {"shapes": 3}, "damaged"),
    ],
)
def test_a_damaged_deck_is_named(tmp_path, picture, capsys, document, cause):
    (tmp_path / "mine.json").write_text(document if isinstance(document, str) else json.dumps(document))
    assert main(["read", picture, "--deck", str(tmp_path / "mine.json")]) == 2
    error = capsys.readouterr().err
    assert "mine.json" in error and cause in error


def test_a_deck_is_saved_as_it_was_loaded(tmp_path):
    Deck.load(built_in_path("recent")).save(tmp_path / "copy.json")
    assert json.loads((tmp_path / "copy.json").read_text()) == json.loads(built_in_path("recent").read_text())
