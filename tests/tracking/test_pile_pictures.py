"""What the pile's own pictures show: an unseen card, and a card that has not changed."""

import cv2
import numpy as np
import pytest

from benchmark import stages
from fixtures.canvas import pose
from referee.detection import templates
from referee.vision import comparer
from referee.vision.comparer import alone_since
from referee.vision.reference_frame import ReferenceFrame
from tests.tracking.piles import HIDDEN, NEW, OLD, SIZE, outline, pile


def moved(bgr, x, y):
    return cv2.warpAffine(bgr, pose((x, y))[:2], SIZE, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)


@pytest.mark.parametrize("seed", range(4))
def test_a_card_that_was_never_seen_shows_from_under_the_next(seed):
    before = ReferenceFrame(pile(seed, OLD)).near(outline(OLD))
    assert alone_since(ReferenceFrame(pile(seed, OLD, NEW)), outline(NEW), before) > 1
    assert alone_since(ReferenceFrame(pile(seed, OLD, HIDDEN, NEW)), outline(NEW), before) < -2.2


@pytest.mark.parametrize("seed", range(4))
def test_a_takeback_is_no_play_and_nor_does_the_next_card_lie_on_the_one_taken(seed):
    before = ReferenceFrame(pile(seed, OLD, HIDDEN))
    assert alone_since(ReferenceFrame(pile(seed, OLD)), outline(OLD), before) < -2.2
    assert alone_since(ReferenceFrame(pile(seed, OLD, NEW)), outline(NEW), before) < 0


@pytest.mark.parametrize("seed", range(4))
def test_a_slip_of_the_camera_and_a_new_lamp_are_no_second_card(seed):
    before = cv2.transform(moved(pile(seed, OLD), 4, -3), np.diag([0.6, 0.7, 0.8]))
    assert alone_since(ReferenceFrame(pile(seed, OLD, NEW)), outline(NEW), ReferenceFrame(before)) > 1


def test_most_unseen_cards_are_noticed_on_harsh_tables_and_few_plays_doubted():
    counts = stages.order(12)
    assert counts["indirect doubted"] > 0.75 * counts["indirect"] > 75
    assert counts["direct doubted"] < 0.12 * counts["direct"]


@pytest.mark.parametrize("corner", [(-60, -60), (350, 300), (900, -400)])
def test_a_picture_kept_near_the_edge_shows_what_the_whole_did(corner):
    whole, quad = ReferenceFrame(pile(0, OLD)), outline(OLD) - outline(OLD).mean(axis=0) + corner
    assert np.abs(whole.near(quad).card_window(quad).astype(int) - whole.card_window(quad)).mean() < 0.5


@pytest.mark.parametrize("seed", range(4))
def test_a_tremor_is_no_change_of_the_top_but_another_card_is(seed):
    still, quad = pile(seed, OLD), outline(OLD)
    shaken = moved(still, 1.2, -1.0)
    assert templates.change(templates.pattern(shaken, quad), templates.pattern(still, quad)) > 0.09
    assert templates.Template(still, quad).change(shaken, 0.09) < 0.09
    assert templates.Template(still, quad).change(pile(seed, OLD, ((4, "blue", "moon"), OLD[1])), 0.09) > 0.2


def test_turning_the_comparers_input_equals_making_it_from_turned_windows():
    pair = np.random.default_rng(0).uniform(-1, 0, (6, *comparer.WINDOW[::-1])).astype(np.float32)
    afresh = comparer.with_novelty(pair[:, ::-1, ::-1])
    assert np.allclose(comparer._turned(comparer.with_novelty(pair)), afresh, atol=1e-5)
