"""A foul is checked against the pile's pictures, whatever the tracker believed."""

import numpy as np
import pytest

from fixtures.canvas import pose, project
from referee.tracking import review
from referee.tracking.footage import Reel
from referee.tracking.layers import Change
from referee.tracking.stay import Stay
from referee.vision.inspector import inspect
from referee.vision.past import Past
from referee.vision.pose import foreshortening
from referee.vision.symbols import describe
from tests.tracking.piles import CARD_PX, HIDDEN, NEW, OLD, VIEW, outline, pile

SEEDS = range(4)
CENTRE_PX = project(VIEW, np.zeros(2))[0]


def stay(t, bgr, card):
    seen = Stay.of(t, describe(bgr, inspect(bgr, outline(card))))
    seen.picture = Past(bgr)
    return seen


def objection(seed, earlier=(OLD,), between=(), glimpsed=None, now=(OLD, NEW), most_spotted=0.5):
    """The tracker believes that NEW was laid on OLD. The pile truly held those cards earlier, meanwhile and now."""
    old, new = stay(0.0, pile(seed, OLD), OLD), stay(1.2, pile(seed, OLD, NEW), NEW)
    new.picture, reel = Past(pile(seed, *now)), Reel()
    reel.saw_top(1.0, pile(seed, *earlier))
    reel.looked(1.1, meanwhile := pile(seed, *(between or earlier)), CENTRE_PX, CARD_PX)
    footage = reel.footage(1.0, CENTRE_PX, CARD_PX, foreshortening(outline(OLD)))
    glimpses = [stay(1.1, meanwhile, glimpsed)] if glimpsed else []
    return review.objection(
        new, old, Change(new, old, glimpses, 1.0, 1.0, (1.0, 1.2), 0, footage=footage), most_spotted
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_plain_foul_stands(seed):
    assert objection(seed) is None


def test_a_foul_stands_on_the_cards_own_outlines_if_the_finder_overlooks_them(monkeypatch):
    monkeypatch.setattr(review.finder, "around", lambda view: [])
    assert objection(0) is None
    assert objection(0, earlier=()) == "beneath-unread"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_card_that_shows_for_one_frame_and_is_covered_exactly_forbids_it(seed):
    assert objection(seed, between=(OLD, (HIDDEN[0], NEW[1]))) == "unseen-card"


def test_the_spotter_is_allowed_only_what_the_other_signs_leave():
    assert objection(0, most_spotted=1e-9) == "unseen-card"
    assert objection(0, between=(OLD, (HIDDEN[0], NEW[1])), most_spotted=1) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_the_new_card_on_its_way_in_is_no_third_card(seed):
    coming = (NEW[0], pose((9, -10), 0.5))
    assert objection(seed, between=(OLD, coming), glimpsed=coming) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_a_card_that_lay_on_top_unnoticed_forbids_it(seed):
    assert objection(seed, earlier=(OLD, HIDDEN), now=(OLD, HIDDEN, NEW)) == "beneath-unread"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_card_beneath_that_the_last_frames_do_not_show_forbids_it(seed):
    assert objection(seed, earlier=()) == "beneath-unread"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_new_card_that_reads_otherwise_the_second_time_forbids_it(seed):
    assert objection(seed, now=(OLD, ((3, "red", "star"), NEW[1]))) == "card-unread"


def test_a_card_with_no_picture_cannot_be_checked():
    old = stay(0.0, pile(0, OLD), OLD)
    assert review.objection(None, old, Change(old, old, [], 0.0, 0.0, (0.0, 0.1), 0), 0.5) == "unseen-card"


def test_the_footage_is_short_however_long_a_top_lies():
    reel, bgr = Reel(), np.zeros((60, 60, 3), np.uint8)
    for t in np.arange(0, 10, 0.1).tolist():
        reel.saw_top(t, bgr)
        reel.looked(t, bgr, np.array([30, 30]), 40)
    footage = reel.footage(0, np.array([30, 30]), 40, np.eye(2))
    assert len(footage.clear) == 2
    assert footage.moments[0][0] > 7.8
