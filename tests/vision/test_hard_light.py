import json
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from benchmark import confidence
from benchmark.games import easy
from calibration.burst import Burst
from calibration.survey import Survey
from fixtures import lighting
from fixtures.art import Art
from fixtures.canvas import camera, pose
from fixtures.film import Film
from fixtures.stills import Stage
from referee.cli.main import main
from referee.vision.inspector import inspect
from referee.vision.reader import Reader
from referee.vision.symbols import describe

SIZE = (400, 280)
CARDS = ["3 gray star", "4 blue triangle"]
ROWS, COLUMNS = np.indices(SIZE[::-1], np.float32)
SHADOWS = {
    "a bar": np.abs(ROWS - 150) < 11,
    "stripes": (ROWS + 0.4 * COLUMNS) % 44 < 20,
    "half of each card": ROWS > 135,
}


def stage():
    rng = np.random.default_rng(1)
    return Stage(rng, Art(rng, "classic"), camera(SIZE, 1.2, 0.2, 0, 700), SIZE, surface="wood")


@pytest.fixture(scope="module")
def still():
    table = stage()
    table.lay((3, "gray", "star"), pose((-70, 0), 0.1))
    table.lay((4, "blue", "triangle"), pose((70, 0), -0.2))
    return table.photograph(107, harshness=0.2)


def shaded(still, shadow):
    return lighting.Light(1 - 0.5 * cv2.GaussianBlur(np.float32(SHADOWS[shadow]), (0, 0), 2)[..., None]).fall_on(
        still.bgr
    )


def names(bgr):
    return sorted(str(reading.belief.card) for reading in Reader.built_in().read(bgr))


def look_at(bgr, card):
    return describe(bgr, inspect(bgr, card.quad_px))


@pytest.mark.parametrize("shadow", SHADOWS)
def test_cards_are_read_whole_through_a_shadow(still, shadow):
    bgr = shaded(still, shadow)
    assert names(bgr) == CARDS
    for card in still.cards:
        assert look_at(bgr, card).ink_bgr == pytest.approx(look_at(still.bgr, card).ink_bgr, abs=0.1)


@pytest.mark.parametrize("shadow", SHADOWS)
def test_calibration_names_a_shadow_across_the_cards(still, shadow):
    survey = Survey.of(Burst.of_picture(shaded(still, shadow)), Reader.built_in())
    assert [problem.code for problem in survey.problems] == ["uneven"]


@pytest.mark.parametrize("out_mm", [38, 46, 54])
def test_the_end_of_a_lower_card_is_left_out(out_mm):
    table = stage()
    table.lay((5, "red", "moon"), pose((out_mm - 36, 0), np.pi / 2))
    table.lay((2, "green", "star"), pose((-20, 0)))
    assert names(table.photograph(107, harshness=0.2).bgr) == ["2 green star"]


def test_a_look_says_which_channels_are_burnt_out(still):
    gain = np.float32([200, 235, 330]) / look_at(still.bgr, still.cards[1]).card.paper_bgr
    assert look_at(lighting.Light(gain).fall_on(still.bgr), still.cards[1]).clipped == pytest.approx([0, 0, 1], abs=0.1)


def test_what_spoils_a_look_is_named(still):
    card = still.cards[1]
    glare = lighting.Light(glare=np.float32(0.7 * (ROWS < 140)), lamp_bgr=210).fall_on(still.bgr)
    pictures = {
        None: still.bgr,
        "blur": lighting.Light(blur_px=7).fall_on(still.bgr),
        "glare": glare,
        "shadow": shaded(still, "stripes"),
    }
    assert [look_at(bgr, card).quality.fault(doubtful=True) for bgr in pictures.values()] == list(pictures)
    assert look_at(pictures["shadow"], card).fault is None


def test_read_blames_the_focus_and_is_sure_of_nothing(still, tmp_path, capsys):
    cv2.imwrite(str(tmp_path / "soft.png"), lighting.Light(blur_px=11).fall_on(still.bgr))
    assert main(["read", str(tmp_path / "soft.png"), "--json"]) == 0
    cards = json.loads(capsys.readouterr().out)["cards"]
    assert "blur" in [card["fault"] for card in cards]
    assert max(card["confidence"] for card in cards) < 0.99


def test_the_benchmark_counts_a_sure_reading_that_is_wrong(still):
    mislabelled = replace(still, cards=[replace(still.cards[0], count=2), still.cards[1]])
    assert sorted(right for _, right in confidence.marked(mislabelled, Reader.built_in())) == [False, True]


@pytest.mark.parametrize("change", [{"light": kind} for kind in lighting.KINDS] + [{"barrel": 0.3}], ids=str)
def test_hard_light_changes_the_picture_and_not_the_game(change):
    plain, changed = (Film(*easy(2, size_px=(160, 120), card_px=36, deal=(3, 3), **c)) for c in ({}, change))
    ((_, before),), ((_, after),) = (islice(film.frames(2), 1) for film in (plain, changed))
    assert cv2.absdiff(before, after).max() > 12
    assert plain.script.acts == changed.script.acts
    assert plain.rng.random() == changed.rng.random()


def test_a_lens_says_where_it_puts_a_point():
    lens, picture = lighting.Lens(SIZE, 0.3), np.zeros((*SIZE[::-1], 3), np.uint8)
    bent = lens.bend(cv2.circle(picture, (340, 60), 3, (255,) * 3, -1))
    seen = np.argwhere(bent[..., 0] > 127).mean(axis=0)[::-1]
    assert seen == pytest.approx(lens.place([(340, 60)])[0], abs=0.7)
    assert seen[0] < 332
