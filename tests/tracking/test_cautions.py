"""When two cards that read as a mismatch are still no foul, from described looks and no pictures."""

from types import SimpleNamespace

import numpy as np
import pytest

from referee.tracking import cautions, glimpses
from referee.tracking.layers import Change, Layer
from referee.tracking.stay import Stay
from referee.tracking.visits import Visit
from referee.vision import inks

RED, BROWN, BLUE, GREEN, GRAY = "#d2423d", "#8a5634", "#3468b0", "#3f9e45", "#8a958c"


def look(count, ink, shape, symbol_px=40, stroke_px=10, sameness=0.98, bodies=None, **card):
    facts = {"hidden": 0.0, "moving": 0.0, "touched": 0.0, "misfit_px": 1.0, "is_card": 1.0, "card_px": 90} | card
    return SimpleNamespace(
        card=SimpleNamespace(**facts),
        count=count,
        counts=np.eye(5)[count - 1],
        ink_lab=inks.to_lab(inks.from_hex(ink))[0],
        shape=np.eye(2)[shape],
        symbol_px=symbol_px,
        stroke_px=stroke_px,
        sameness=sameness,
        bodies=bodies or count,
    )


def caution(new, *beneath, rivals=()):
    lower, upper = Stay([0.0] * len(beneath), list(beneath), None), Stay([1.0], [new], None)
    change = Change(upper, lower, [], 0.8, 0.8, (0.8, 1.0), 0)
    return cautions.against_mismatch(
        [Layer(lower, rivals=rivals), Layer(upper)], Visit(1.0, upper, None, most_spotted=0.5), change
    )


def test_two_plain_and_unlike_cards_need_no_caution():
    assert caution(look(3, RED, 0), look(2, BLUE, 1)) is None


def test_one_shape_under_two_names_is_a_lookalike():
    assert caution(look(3, RED, 0), look(2, BLUE, 0)) == "lookalike"


@pytest.mark.parametrize("symbol_px, expected", [(40, None), (14, "lookalike")])
def test_small_symbols_must_differ_more_in_ink(symbol_px, expected):
    assert caution(look(3, RED, 0), look(2, BROWN, 1, symbol_px)) == expected


@pytest.mark.parametrize("ink, stroke_px, expected", [(GRAY, 6, None), (GRAY, 2.5, "lookalike"), (RED, 2.5, None)])
def test_a_thin_symbol_that_looks_gray_may_have_lost_its_color(ink, stroke_px, expected):
    assert caution(look(3, GREEN, 0), look(2, ink, 1, stroke_px=stroke_px)) == expected


@pytest.mark.parametrize("stroke_px, expected", [(3, "lookalike"), (4, None)])
def test_a_hairline_that_looks_gray_may_be_of_any_ink(stroke_px, expected):
    assert caution(look(3, RED, 0), look(2, GRAY, 1, stroke_px=stroke_px)) == expected
    assert caution(look(3, GRAY, 0, stroke_px=stroke_px), look(2, RED, 1)) == expected


@pytest.mark.parametrize("stroke_px, expected", [(4.5, "lookalike"), (8, None)])
def test_a_thin_dark_symbol_of_the_others_hue_may_be_its_ink_inside_an_outline(stroke_px, expected):
    assert caution(look(1, "#64532d", 0, stroke_px=stroke_px), look(2, "#eec234", 1)) == expected


@pytest.mark.parametrize(
    "count, card_px, expected", [(1, 78, "beneath-unread"), (3, 98, None), (3, 104, "beneath-unread")]
)
def test_outlines_of_unlike_size_are_not_both_of_a_card(count, card_px, expected):
    assert caution(look(count, RED, 0), look(2, BLUE, 1, card_px=card_px)) == expected


@pytest.mark.parametrize(
    "rival, doubted",
    [(look(3, BLUE, 1), True), (look(2, RED, 1), True), (look(2, BLUE, 0), True), (look(4, GREEN, 1), False)],
    ids=["count", "ink", "shape", "nothing"],
)
def test_another_reading_of_the_card_beneath_counts_if_it_matches(rival, doubted):
    assert caution(look(3, RED, 0), look(2, BLUE, 1), rivals=[rival]) == ("beneath-unread" if doubted else None)


def test_an_outline_that_holds_unlike_symbols_is_of_no_one_card():
    mixed = look(2, BLUE, 1, sameness=0.3)
    assert caution(look(3, RED, 0), mixed) == "beneath-unread"
    assert caution(mixed, look(3, RED, 0)) == "card-unread"
    assert caution(look(3, RED, 0), mixed, look(2, BLUE, 1)) is None


def test_symbols_that_run_together_are_of_no_sure_shape_or_count():
    joined = look(1, BLUE, 1, bodies=2)
    assert caution(look(3, RED, 0), joined) == "beneath-unread"
    assert caution(joined, look(3, RED, 0)) == "card-unread"
    assert caution(look(3, RED, 0), look(1, BLUE, 1)) is None


def test_a_card_once_counted_as_the_other_is_in_doubt():
    assert caution(look(3, RED, 0), look(3, BLUE, 1, hidden=0.05, touched=1), look(2, BLUE, 1)) == "beneath-unread"


@pytest.mark.parametrize("count, expected", [(3, "beneath-unread"), (1, None)])
def test_a_loose_outline_may_have_left_symbols_out_but_adds_none(count, expected):
    assert caution(look(count, RED, 0), look(2, BLUE, 1, misfit_px=11)) == expected


@pytest.mark.parametrize("count, card_px, expected", [(3, 83, "beneath-unread"), (3, 88, None), (1, 83, None)])
def test_an_outline_shorter_than_the_next_cards_may_have_cut_symbols_off(count, card_px, expected):
    assert caution(look(count, RED, 0), look(2, BLUE, 1, card_px=card_px)) == expected


@pytest.mark.parametrize(
    "brought, left_t, expected", [(False, 0.9, "unseen-card"), (False, 0.4, None), (True, 0.9, None)]
)
def test_a_card_whose_hand_never_left_it_may_have_been_withdrawn(brought, left_t, expected):
    lower, upper = Stay([0.2], [look(2, BLUE, 1)], None), Stay([1.0], [look(3, RED, 0)], None)
    layers = [Layer(lower, reach=SimpleNamespace(times=[0.1, left_t]), brought=brought), Layer(upper)]
    change = Change(upper, lower, [], 0.8, 0.8, (0.8, 1.0), 0)
    assert cautions.against_mismatch(layers, Visit(1.0, upper, None, most_spotted=0.5), change) == expected


def glimpsed(*sights):
    """A change from two blue symbols to three red, with these (time, look) in between."""
    old, new = Stay([0.0], [look(2, BLUE, 1)], None), Stay([1.4], [look(3, RED, 0)], None)
    return Change(new, old, [Stay([t], [seen], None) for t, seen in sights], 0.8, 0.8, (0.8, 1.4), 0)


@pytest.mark.parametrize(
    "t, seen, rival",
    [
        (1.3, look(4, RED, 0), True),
        (1.5, look(1, GREEN, 1), True),
        (1.3, look(1, GREEN, 1), False),
        (1.5, look(2, BLUE, 1), False),
        (1.3, look(4, RED, 0, moving=0.9), False),
    ],
    ids=["recounted", "beside it", "covered by it", "the old top", "blurred"],
)
def test_which_glimpses_rival_the_new_top(t, seen, rival):
    assert len(glimpses.rivals(glimpsed((t, seen)))) == rival


@pytest.mark.parametrize("moving, lifted", [(0.9, True), (0.0, False)])
def test_an_old_top_seen_in_motion_was_lifted(moving, lifted):
    assert glimpses.lifted(glimpsed((1.0, look(2, BLUE, 1, moving=moving)))) == lifted


@pytest.mark.parametrize("last_seen, feint", [(1.3, True), (1.1, False)])
def test_a_card_still_whole_after_the_next_came_in_never_landed(last_seen, feint):
    third = look(5, BROWN, 1)
    change = glimpsed((1.0, third), (1.2, look(3, RED, 0)), (last_seen, third))
    assert glimpses.outlasted(change.between[0], change) == feint


@pytest.mark.parametrize(
    "away_px, moving, aloft", [(30, 0.0, True), (16, 0.9, True), (16, 0.0, False), (5, 0.9, False)]
)
def test_a_glimpse_near_the_place_of_rest_is_of_a_card_on_its_way_only_if_blurred(away_px, moving, aloft):
    quad = np.array([(0, 0), (60, 0), (60, 90), (0, 90)], float)
    glimpse = Stay([0.95], [look(3, RED, 0, moving=moving)], quad + (away_px, 0))
    assert (Stay([1.0], [look(3, RED, 0)], quad).last_aloft([glimpse]) is glimpse) == aloft
