"""Two cards that are laid in one go."""

import numpy as np
import pytest

from fixtures.footage import Depth, Setup
from fixtures.script import Habits
from fixtures.variety import film_of
from tests.simulator.test_depth_film import needs_extra

SETUP = {"size_px": (320, 240), "fps": 15, "deal": (8, 8), "habits": Habits(fouls=0, two_cards=1)}


@pytest.mark.parametrize("depth", [None, pytest.param(Depth(), marks=needs_extra)])
def test_both_cards_land_at_once_and_the_upper_is_the_foul(depth):

    film = film_of(2, Setup(**SETUP, depth=depth))
    under, over = next(pair for pair in zip(film.script.acts, film.script.acts[1:], strict=False) if pair[1].foul)
    assert (over.foul, over.on, over.seat, under.foul) == ("two-cards", under.card, under.seat, None)
    tops = []
    for t, _ in film.frames(over.t - 0.2):
        tops.append(film.labels.piles[over.pile].stack[-1].card)
        if t >= over.t:
            break
    lower, upper = film.labels.piles[over.pile].stack[-2:]
    assert (lower.card, upper.card) == (under.card, over.card) and under.card not in tops
    apart_mm = np.linalg.norm(lower.centre_mm - upper.centre_mm)
    assert apart_mm == pytest.approx(under.fanned_mm, abs=4)  # It may slip.
