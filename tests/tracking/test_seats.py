"""Who played, from the side that each card seems to come from."""

from itertools import count

import numpy as np
import pytest

from referee.tracking.seats import Seats, turn_between, with_approach
from referee.vision.motion import BEARINGS

clock = count()


def side(degrees, spread=12):
    chances = np.exp(-0.5 * (turn_between(BEARINGS, np.radians(degrees)) / np.radians(spread)) ** 2)
    return chances / chances.sum()


def claims(players, *degrees):
    seats = Seats(players)
    return [seats.claim(next(clock), side(bearing))[0] for bearing in degrees]


def test_seats_are_named_for_where_they_are():
    assert claims(2, 0, 180, 185, 355) == ["bottom", "top", "top", "bottom"]
    assert claims(3, 240, 0, 125, 235) == ["top-right", "bottom", "top-left", "top-right"]


@pytest.mark.parametrize("from_mm, seat", [((5, 40), "bottom"), ((-10, -30), "top")])
def test_the_cards_own_path_settles_which_of_two_arms_brought_it(from_mm, seat):
    seats = Seats(2)
    for bearing in (0, 180, 0, 180):
        seats.claim(next(clock), side(bearing))
    assert seats.claim(next(clock), with_approach((side(0) + side(180)) / 2, np.array(from_mm)))[0] == seat


def test_a_players_second_hand_is_not_another_player():
    assert claims(2, 20, 340, 25, 335, 160, 200, 340) == ["bottom"] * 4 + ["top"] * 2 + ["bottom"]


def test_neighbours_are_told_apart():
    named = claims(2, *[40, 320] * 5)
    assert named[2:] == ["bottom-left", "bottom-right"] * 4


def test_one_stray_card_moves_no_seat_and_is_not_sure():
    seats = Seats(2)
    for bearing in (0, 180) * 3:
        seats.claim(next(clock), side(bearing))
    assert seats.claim(next(clock), side(90))[1] < 0.7
    assert seats.claim(next(clock), np.full(len(BEARINGS), 1 / len(BEARINGS)))[1] == pytest.approx(0.5)
    seat, chance = seats.claim(next(clock), side(175))
    assert seat == "top" and chance > 0.98


@pytest.mark.parametrize("seed", range(6))
def test_any_table_is_learnt_from_noisy_sides(seed):
    rng, players = np.random.default_rng(seed), 2 + seed % 2
    where, turns = rng.uniform(0, 360) + np.arange(players) * 360 / players, rng.integers(players, size=40)
    named = claims(players, *(where[turns] + rng.normal(0, 14, 40)))
    assert len(set(zip(turns, named, strict=True))) == len(set(named)) == players


def test_a_card_that_may_not_have_come_alone_is_less_surely_anyones():
    def chance(plain):
        seats = Seats(2)
        for bearing in (0, 180) * 3:
            seats.claim(next(clock), side(bearing))
        return seats.claim(next(clock), 0.965 * side(0) + 0.035 * side(180), plain=plain)[1]

    assert chance(plain=False) < 0.95 and chance(plain=True) > 0.99


def test_the_far_pile_is_opposite_unless_the_layout_leaves_that_unclear():
    seats = Seats(3)
    for bearing in (0, 120, 240, 0):
        seats.claim(next(clock), side(bearing))
    assert seats.far_pile("bottom", np.radians([60, 180, 300]).tolist()) == 1
    assert seats.far_pile("bottom", np.radians([0, 120, 240]).tolist()) is None


def test_a_vague_first_card_does_not_leave_the_two_names_open_to_swapping():
    seats = Seats(2)
    seats.claim(next(clock), side(0) + side(180))
    claimed = [seats.claim(next(clock), side(bearing)) for bearing in (0, 180) * 20]
    assert len({name for name, _ in claimed[::2]} | {name for name, _ in claimed[1::2]} - {None}) == 2
    assert min(chance for _, chance in claimed[4:]) > 0.95


def test_a_card_from_between_two_players_goes_to_the_one_who_may_use_that_pile():
    seats = Seats(3)
    for bearing in (0, 120, 240) * 3:
        seats.claim(next(clock), side(bearing))
    assert seats.claim(next(clock), side(55, 25), barred=["bottom"])[0] not in ("bottom", None)
    seat, chance = seats.claim(next(clock), side(0), barred=["bottom"])
    assert seat == "bottom" and chance > 0.95


def test_a_card_that_follows_at_once_is_more_likely_the_other_players():
    seats = Seats(2)
    for t, bearing in enumerate((180, 0) * 3):
        seats.claim(t, side(bearing))
    assert seats.claim(5.2, 0.6 * side(0) + 0.4 * side(180))[0] == "top"
    assert seats.claim(7, 0.6 * side(0) + 0.4 * side(180))[0] == "bottom"
