"""A picture without colour is warned of, and no ruling rests on colour."""

import cv2
import numpy as np
import pytest

import referee
from benchmark.games import easy
from benchmark.games import filmed as filmed_game
from benchmark.scoring import score_game
from referee.video.colour import ColourWatch, Ink, is_colourless
from referee.video.thumbnail import Thumbnail
from tests.pictures.scenes import BLUE, GREY, GREY_TABLE, QUADS, WOOD, filmed, measured, table, warnings, with_hand

BRIGHTNESS = np.array([0.114, 0.587, 0.299])
TABLE = table()
TONES = np.arange(256.0)[None, :, None]
WARM_MIDDLE = (TONES + np.exp(-(((TONES - 110) / 45) ** 2)) * (-45, 0, 45)).astype(np.uint8)


def grey(bgr):
    return cv2.transform(bgr, np.outer((1, 1, 1), BRIGHTNESS))


def with_a_red_clock(bgr):
    return cv2.putText(grey(bgr), "REC 21:04", (10, 24), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (20, 20, 230), 2)


FILTERS = {
    "grey": grey,
    "sepia": lambda bgr: cv2.transform(bgr, np.outer((0.94, 1.2, 1.35), BRIGHTNESS)),
    "green": lambda bgr: cv2.transform(bgr, np.outer((0.2, 1, 0.3), BRIGHTNESS)),
    "blue wash": lambda bgr: cv2.add(grey(bgr), (40, 5, -20, 0)),
    "infrared": lambda bgr: cv2.transform(bgr, np.outer((0.95, 0.75, 1), (0.1, 0.1, 0.8))),
    "warm middle tones": lambda bgr: cv2.LUT(grey(bgr), WARM_MIDDLE),
    "washed out": lambda bgr: cv2.addWeighted(grey(bgr), 0.9, bgr, 0.1, 0),
    "red clock": with_a_red_clock,
}


@pytest.mark.parametrize("spoil", FILTERS.values(), ids=FILTERS)
def test_monochrome_is_told_from_colour_in_any_tint(spoil):
    compressed = cv2.imdecode(cv2.imencode(".jpg", spoil(TABLE), [cv2.IMWRITE_JPEG_QUALITY, 60])[1], cv2.IMREAD_COLOR)
    assert is_colourless([compressed])


@pytest.mark.parametrize("light", [(1, 1, 1), (0.25, 0.25, 0.25), (0.5, 0.8, 1)], ids=["day", "dim", "warm"])
def test_a_colour_picture_has_colour_in_any_light(light):
    assert not is_colourless([(TABLE * light).astype(np.uint8)])


def test_a_black_picture_is_another_fault():
    assert not is_colourless([TABLE * 0])


def test_without_colour_only_count_and_shape_clear_a_card_and_fouls_are_called_again_after():
    film = filmed_game(easy(1, deal=(12, 12)))
    said = list(referee.events((t, grey(bgr) if 4 < t < 10 else bgr) for t, bgr in film.frames()))
    assert [event["code"] for event in said if event["event"] == "warning"] == ["no-colour", "colour-back"]
    blind = [event for event in said if event["event"] == "play" and 6 < event["t"] < 9.5]
    assert {(play["verdict"], play.get("doubt")) for play in blind} == {("legal", None), ("unverified", "no-colour")}
    assert not any(play["card"] or play.get("check") for play in blind)
    score = score_game(film.truth(), said)
    assert score.false_accusations == score.counts["excused"] == score.counts["phantoms"] == 0
    assert any(event.get("verdict") == "illegal" and event["t"] > 10 for event in said)


def test_a_camera_that_never_had_colour_is_noticed_once_hands_have_moved():
    assert warnings(measured(filmed(lambda t: grey(with_hand(TABLE, t, began=0.3)), fps=15))) == ["no-colour"]


def test_the_warning_recurs_until_the_colour_is_back():
    spoilt = grey(TABLE)
    frames = filmed(lambda t: spoilt if 1 <= t < 33 else TABLE, 34, fps=10)
    assert warnings(measured(frames)) == ["no-colour", "no-colour", "colour-back"]


def test_the_last_colour_may_be_covered_by_a_hand_that_shows_none():
    before, after = table(GREY_TABLE, ((50, 50, 210), GREY)), table(GREY_TABLE, (GREY, GREY))
    gloved = cv2.line(after.copy(), (262, 150), (262, 500), (30, 30, 30), 70)
    assert not warnings(measured(filmed(lambda t: before if t < 1.4 else gloved if t < 1.7 else after, 3, fps=10)))


@pytest.mark.parametrize("draw_pile", [True, False], ids=["by a draw pile", "alone"])
def test_brown_cards_on_wood_are_no_fault(draw_pile):
    brown = table(inks=(WOOD, WOOD))
    if draw_pile:
        brown[:36, 100:140] = BLUE
    face_down = brown.copy()
    face_down[136:224, 236:288] = face_down[136:224, 356:408] = BLUE  # Backs have white borders.
    assert not warnings(measured(filmed(lambda t: face_down if t < 1 else with_hand(brown, t), 3.6, fps=10)))
    assert not (draw_pile and is_colourless([brown]))


def test_grey_cards_on_a_grey_table_are_no_fault():
    before, after = table(GREY_TABLE, ((50, 50, 210), GREY)), table(GREY_TABLE, (GREY, GREY))
    assert not warnings(measured(filmed(lambda t: with_hand(before if t < 1.4 else after, t) if t < 3 else after, 6)))


RED_INK, BLUE_INK, GREY_INK, SEPIA_INK = (45, 55 + 35j), (45, 5 - 45j), (50, 1 + 1j), (55, 8 + 25j)


@pytest.mark.parametrize(
    "inks, in_colour",
    [
        ([Ink(0, *RED_INK)], True),
        ([Ink(2, *RED_INK), Ink(2, *BLUE_INK)], True),
        ([Ink(2, *RED_INK), Ink(2, *GREY_INK)], True),
        ([Ink(0, *GREY_INK)], False),
        ([Ink(2, *SEPIA_INK), Ink(2, 35, 10 + 30j)], False),
    ],
    ids=["one that lay there before", "two hues", "beside grey", "grey", "one hue, and both came since"],
)
def test_symbols_that_are_too_small_for_a_thumbnail_still_prove_colour(inks, in_colour):
    watch = ColourWatch()
    for t in np.arange(0, 3, 0.1):
        watch.see(t, Thumbnail(TABLE if t < 1 else grey(TABLE)), [ink for ink in inks if ink.t <= t])
    assert (watch.in_sight, watch.lost) == (in_colour, not in_colour)


@pytest.mark.parametrize("spoil, in_colour", [(np.copy, True), (grey, False), (FILTERS["sepia"], False)])
def test_a_close_up_shows_the_colour_of_small_cards(spoil, in_colour):
    wide = np.full((2160, 3840, 3), WOOD, np.uint8)
    wide[:360, :640] = TABLE
    watch, whole = ColourWatch(), Thumbnail(spoil(wide))
    watch.see(0, whole)
    assert not watch.in_sight
    watch.see(1, again := Thumbnail(spoil(wide)), close_ups=[again.close_up(np.array(quad)) for quad in QUADS])
    assert watch.in_sight == in_colour
