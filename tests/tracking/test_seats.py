"""Who sits where, from the bearings of the arms that lay the cards."""

import numpy as np
import pytest

from referee.tracking.seats import Seats

NEIGHBOURS = (8, 38, 10, 36, 6, 37, 9, 39)


def claim(seats, *degrees):
    return [seats.claim(np.radians(bearing), True)[0] for bearing in degrees]


@pytest.mark.parametrize("degrees, names", [((5, 175), ("bottom", "top")), ((60, 125), ("bottom-left", "top-left"))])
def test_players_opposite_or_side_by_side_keep_their_seats(degrees, names):
    seats = Seats(2)
    claimed = [seats.claim(np.radians(bearing + sway), True)[0] for sway in (0, 12, -12, 5) for bearing in degrees]
    assert claimed == list(names) * 4


def test_the_far_pile_lies_between_the_other_two_players():
    seats = Seats(3)
    seat, _ = seats.claim(0.0, True)
    assert seats.far_pile(seat, np.radians([60, 180, 300]).tolist()) == 1
    assert seats.far_pile(seat, np.radians([0, 120, 240]).tolist()) is None


def test_neighbours_who_were_taken_for_one_player_are_told_apart():
    seats = Seats(2)
    assert claim(seats, *NEIGHBOURS[:7]) == ["bottom"] * 7
    assert claim(seats, 39, 7, 38, 11) == ["bottom-left", "bottom", "bottom-left", "bottom"]


def test_a_stray_arm_does_not_keep_a_neighbour_from_their_seat():
    seats = Seats(2)
    claim(seats, 8, 200, *NEIGHBOURS, *NEIGHBOURS)
    assert claim(seats, 7, 38) == ["bottom", "bottom-left"]


def test_one_players_two_hands_are_one_seat_again_when_the_other_player_comes():
    seats = Seats(2)
    claim(seats, *NEIGHBOURS)
    opposite, left_hand, right_hand = claim(seats, 180, 8, 38)
    assert opposite == "top" != left_hand == right_hand


def test_one_player_who_lays_many_cards_alone_keeps_one_seat():
    assert set(claim(Seats(2), *[0, 9, 18, 27, 4, 14, 22, 30] * 2)) == {"bottom"}
