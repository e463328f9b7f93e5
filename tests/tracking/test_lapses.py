"""A camera that fails for a moment."""

import numpy as np
import pytest

from referee.tracking.lapses import Lapses


def picture(seed, light=120):
    return np.random.default_rng(seed).integers(light // 2, light, (48, 48, 3), np.uint8)


def watch(*pictures, hands_moving=False):
    """At ten frames a second: which were used, and when the last lapse ended. None is a dropped frame."""
    lapses = Lapses()
    lapses.shows(-0.1, picture(99), False)
    used = [lapses.shows(n / 10, bgr, hands_moving) for n, bgr in enumerate(pictures) if bgr is not None]
    return used, lapses.ended_at


def test_a_steady_camera_has_no_lapse_though_one_frame_repeats():
    assert watch(picture(0), picture(1), picture(1), picture(2), picture(3, light=70)) == ([True] * 5, -0.1)


@pytest.mark.parametrize("middle", [None, picture(0), picture(1, light=10)], ids=["dropped", "frozen", "dark"])
def test_a_lapse_ends_with_the_next_good_frame(middle):
    used, ended_at = watch(picture(0), middle, middle, middle, picture(2), picture(3), hands_moving=True)
    assert (sum(used), ended_at) == (3, 0.4)


def test_a_still_table_is_watched_but_may_have_been_a_frozen_picture():
    assert watch(*[picture(0)] * 5, picture(1)) == ([True] * 6, 0.5)


def test_a_lamp_that_stays_off_is_the_new_light():
    used, _ = watch(picture(0), *(picture(n, light=20) for n in range(40)))
    assert used == [True] + [False] * 29 + [True] * 11
