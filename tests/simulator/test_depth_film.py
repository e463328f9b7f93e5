"""Pictures and labels of both films. Those with depth need the `film` extra."""

from dataclasses import replace
from importlib.util import find_spec
from itertools import islice

import cv2
import numpy as np
import pytest

from benchmark import baseline
from fixtures.canvas import project
from fixtures.footage import Depth, Setup
from fixtures.labels import hand_id
from fixtures.script import Habits
from fixtures.stills import HAND
from fixtures.variety import film_of

needs_extra = pytest.mark.skipif(
    not all(map(find_spec, ("anny", "fast_simplification", "moderngl"))), reason="needs the film extra"
)
FLAT = Setup((320, 240), 15, (6, 6), 60, 10, surface="plain", trouble="none", harshness=0, habits=Habits(fouls=0))
DEEP = replace(FLAT, depth=Depth(distance_mm=700, side_degrees=90, hover=0, gloss=0, smoothing=0))
LOW = replace(DEEP, tilt_degrees=70, depth=replace(DEEP.depth, camera="phone", distance_mm=350))
FILMS = [
    pytest.param(FLAT, id="flat"),
    pytest.param(DEEP, id="overhead", marks=needs_extra),
    pytest.param(LOW, id="low", marks=needs_extra),
]


def inside(polygon_px, shape):
    return cv2.fillPoly(np.zeros(shape, np.uint8), [np.round(polygon_px).astype(np.int32)], 1) > 0


@pytest.mark.parametrize("setup", FILMS)
def test_the_labels_say_where_the_top_cards_are_after_the_camera_is_bumped(setup):
    film = film_of(3, replace(setup, trouble="bump"))
    t, bgr = next(film.frames(film.script.end_t - 0.2))
    labels = film.labels
    assert not np.allclose(labels.homography, film.view)
    for index, pile in enumerate(labels.piles):
        played = [n for n, act in enumerate(film.script.acts) if act.pile == index and act.on and act.t <= t]
        assert [card.act for card in pile.stack] == [None, *played]
        top = pile.stack[-1]
        shown, quad = labels.ids == top.id, inside(top.quad_px, labels.ids.shape)
        assert (shown & quad).sum() > 0.9 * shown.sum()
        share = shown.sum() / cv2.contourArea(top.quad_px.astype("f4"))
        assert pile.uncovered == pytest.approx(min(1, share), abs=0.07)
        assert project(labels.homography, top.centre_mm)[0] == pytest.approx(top.quad_px.mean(axis=0), abs=5)
    assert max(pile.uncovered for pile in labels.piles) > 0.9
    assert np.percentile(bgr[labels.ids == top.id], 70) > 150


@pytest.mark.parametrize("setup", FILMS)
def test_a_card_is_carried_by_its_player_until_it_lands(setup):
    film = film_of(3, setup)
    act = film.script.acts[0]
    next(film.frames(np.floor(act.t * 15) / 15))
    (hand,) = (hand for hand in film.labels.hands if hand.carried and hand.carried.act == 0)
    assert (hand.seat, hand.carried.card, hand.carried.shows_face) == (act.seat, act.card, True)
    assert (film.owner[film.ids == hand_id(act.seat, 0)] == HAND).sum() > 100
    next(film.frames(np.ceil(act.t * 15) / 15))
    assert film.labels.piles[act.pile].stack[-1].act == 0
    assert all(hand.carried.act != 0 for hand in film.labels.hands if hand.carried)


@needs_extra
def test_a_raised_hand_hides_the_table_behind_it_from_a_low_camera():
    film = film_of(3, replace(LOW, depth=replace(LOW.depth, hover=1)))
    behind_mm = []
    for _ in islice(film.frames(2), 40):
        labels = film.labels
        for hand in (hand for hand in labels.hands if hand.tip_mm[2] > 40 and 0 < hand.tip_px[0] < 320):
            x, y = hand.tip_px.astype(int)
            if y > 8 and (labels.ids[y - 8 : y + 8, max(0, x - 8) : x + 8] == hand_id(hand.seat, hand.hand)).any():
                behind_mm.append(hand.tip_mm[1] - project(np.linalg.inv(labels.homography), hand.tip_px)[0, 1])
    assert np.median(behind_mm) > 100


@needs_extra
def test_redrawing_only_what_moved_gives_the_picture_that_a_fresh_start_gives():
    setup = replace(
        DEEP,
        habits=Habits(paces_s=(0.6, 0.6), fouls=0.3, takebacks=1, nudges=0.3),
        depth=replace(DEEP.depth, slide_mm=25),
    )
    running, fresh = film_of(5, setup), film_of(5, setup)
    running.optics.adapts = 0
    assert {"takeback", "nudge"} <= {act.kind for act in running.script.acts}
    *_, (t, last) = running.frames()
    _, first = next(fresh.frames(t))
    assert (running.ids != fresh.ids).mean() < 0.01
    assert cv2.absdiff(last, first)[(running.ids > 0) & (running.owner < 240)].mean() < 4
    truth = [event for event in running.truth() if event["event"] == "play"]
    assert sum(event["plain"] for event in truth) > len(truth) / 2
    assert all(event["clear_at"] >= event["t"] for event in truth if event["plain"])


@needs_extra
def test_symbols_are_where_the_ink_is():
    film = film_of(3, replace(DEEP, size_px=(480, 360), card_px=130, depth=replace(DEEP.depth, bend_mm=2)))
    _, bgr = next(film.frames(film.script.end_t - 0.2))
    top = max((pile[-1] for pile in film.piles), key=film.uncovered)
    symbols = film.symbols_px(top)
    ink = np.any([inside(symbol, film.ids.shape) for symbol in symbols], axis=0)
    assert len(symbols) == top.card.count
    assert np.median(bgr.min(axis=2)[ink]) < 0.9 * np.median(bgr.min(axis=2)[(film.ids == top.label) & ~ink])


@needs_extra
def test_the_seeded_games_with_depth_score_no_worse_than_the_baseline():
    assert baseline.setbacks("depth") == {}
