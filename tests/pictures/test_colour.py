"""A picture without colour is warned of, and no ruling rests on colour."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.game.cards import Card
from referee.pipeline import FrameStep
from referee.video.colour import is_colourless
from tests.pictures.scenes import (
    BLUE,
    GREY,
    GREY_TABLE,
    WOOD,
    filmed,
    play,
    plays,
    reader,
    refereed,
    table,
    warnings,
    with_hand,
)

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


def grey_between(from_s, to_s, seconds):
    return filmed(lambda t: grey(TABLE) if from_s <= t < to_s else TABLE, seconds, fps=10)


@pytest.mark.parametrize("spoil", FILTERS.values(), ids=FILTERS)
def test_monochrome_is_told_from_colour_in_any_tint(spoil):
    compressed = cv2.imdecode(cv2.imencode(".jpg", spoil(TABLE), [cv2.IMWRITE_JPEG_QUALITY, 60])[1], cv2.IMREAD_COLOR)
    assert is_colourless([compressed])


@pytest.mark.parametrize("light", [(1, 1, 1), (0.25, 0.25, 0.25), (0.5, 0.8, 1)], ids=["day", "dim", "warm"])
def test_a_colour_picture_has_colour_in_any_light(light):
    assert not is_colourless([(TABLE * light).astype(np.uint8)])


def test_a_black_picture_is_another_fault():
    assert not is_colourless([TABLE * 0])


def test_without_colour_only_count_and_shape_clear_a_card_and_nobody_is_accused_or_asked(tracker):
    tracker(play(1.7, "2 gray drop"), play(2.2, "4 gray bolt"), play(2.7, "5 gray bolt"), play(3.2, "1 red star"))
    events = refereed(filmed(lambda t: grey(with_hand(TABLE, t, began=0.3)), fps=15))
    assert warnings(events) == ["no-colour"]
    assert [(p.verdict, p.doubt) for p in plays(events)] == [("legal", None), ("unverified", "no-colour")] * 2
    assert not any(p.card or p.check for p in plays(events))


def test_a_card_on_the_wrong_pile_is_not_cleared_by_its_shape(tracker):
    tracker(play(1.5, "1 gray star", far_pile=True))
    assert plays(refereed(grey_between(1, 9, 2)))[0].verdict == "unverified"


def test_a_card_seen_in_the_first_grey_frames_is_not_taken_for_a_grey_one(tracker):
    tracker(play(1.0, "1 gray drop"))
    assert plays(refereed(grey_between(1.05, 9, 2)))[0].doubt == "no-colour"


def test_fouls_are_called_again_once_both_cards_were_seen_in_colour(tracker):
    misread = play(0, "3 gray moon").sighting.belief
    tracker(
        play(1.5, "1 gray drop"),
        play(3.0, "4 green bolt"),
        play(3.3, "5 yellow star"),
        play(3.6, "4 blue flower", pile=1, beneath=misread),
    )
    events = refereed(grey_between(1, 2, 4))
    assert warnings(events) == ["no-colour", "colour-back"]
    assert [p.doubt or p.verdict for p in plays(events)] == ["no-colour", "no-colour", "illegal", "legal"]
    assert plays(events)[-1].on == Card.parse("3 blue moon")


def test_a_top_card_that_only_lost_its_colour_is_no_play(tracker):
    beside = play(1.6, "3 gray moon", pile=1)
    moved = tuple((x + 20, y) for x, y in beside.sighting.quad)
    tracker(play(1.1, "2 gray star"), replace(beside, sighting=replace(beside.sighting, quad=moved)))
    assert [p.pile for p in plays(refereed(grey_between(1, 9, 2)))] == [1]


def test_a_card_uncovered_after_the_colour_went_is_a_takeback(tracker):
    tracker(play(0.5, "1 green drop"), play(1.6, "2 gray star"))
    assert [e.event for e in refereed(grey_between(1, 9, 2)) if e.event != "warning"] == ["start", "play", "takeback"]


def test_the_warning_stands_and_recurs_and_no_ink_is_learnt(tracker):
    tracker()
    step, moves, spoilt = FrameStep(pupil := reader()), [], grey(TABLE)
    for frame in filmed(lambda t: TABLE if t < 1 else spoilt, 33, fps=4):
        moves += step.feed(frame)
        assert [obstacle.code for obstacle in step.obstacles(step.view)] == ["no-colour"] * (frame.t > 1.25)
        assert pupil.learning == (frame.t < 1)
    assert [move.code for move in moves[1:]] == ["no-colour"] * 2


def test_the_last_colour_may_be_covered_by_a_hand_that_shows_none(tracker):
    tracker()
    before, after = table(GREY_TABLE, ((50, 50, 210), GREY)), table(GREY_TABLE, (GREY, GREY))
    gloved = cv2.line(after.copy(), (262, 150), (262, 500), (30, 30, 30), 70)
    assert not warnings(refereed(filmed(lambda t: before if t < 1.4 else gloved if t < 1.7 else after, 3, fps=10)))


@pytest.mark.parametrize("draw_pile", [True, False], ids=["by a draw pile", "alone"])
def test_brown_cards_on_wood_are_no_fault(tracker, draw_pile):
    tracker()
    brown = table(inks=(WOOD, WOOD))
    if draw_pile:
        brown[:36, 100:140] = BLUE
    face_down = brown.copy()
    face_down[136:224, 236:288] = face_down[136:224, 356:408] = BLUE  # Backs have white borders.
    assert not warnings(refereed(filmed(lambda t: face_down if t < 1 else with_hand(brown, t), 3.6, fps=10)))
    assert not (draw_pile and is_colourless([brown]))


def test_grey_cards_on_a_grey_table_are_no_fault(tracker):
    tracker(play(1.4, "1 gray star"), play(2.9, "4 gray drop"))
    before, after = table(GREY_TABLE, ((50, 50, 210), GREY)), table(GREY_TABLE, (GREY, GREY))
    events = refereed(filmed(lambda t: with_hand(before if t < 1.4 else after, t) if t < 3 else after, 6))
    assert not warnings(events)
    assert [(p.verdict, p.card.color) for p in plays(events)] == [("legal", "gray")] * 2
