"""A camera that fails for a moment, and the resets that this can disguise."""

import numpy as np
import pytest

from referee.tracking.lapses import Lapses
from referee.tracking.pauses import Pauses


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


@pytest.mark.parametrize("earliest", [None, 0.4], ids=["invented", "timed late"])
def test_a_doubtful_move_in_a_pause_does_not_rob_the_reset_of_its_excuse(earliest):
    pauses = Pauses(0, 2)
    pauses.note(1.5, 0, earliest)
    assert pauses.may_be_hidden_reset(3, 0)
    pauses.note(3, 0, earliest=3)
    assert [pauses.may_be_hidden_reset(3.4, pile) for pile in (0, 1)] == [False, True]
    pauses.note(3.4, 1, earliest=3.4)
    assert not any(pauses.may_be_hidden_reset(4, pile) for pile in (0, 1))


def test_a_takeback_after_a_pause_begins_no_reset():
    pauses = Pauses(0, 2)
    pauses.note(1, 0, earliest=None)
    pauses.note(2.5, None, earliest=2.5)
    assert not any(pauses.may_be_hidden_reset(3.3, pile) for pile in (0, 1))


def test_a_blackout_between_a_resets_cards_leaves_the_second_its_excuse():
    pauses = Pauses(0, 2)
    pauses.note(3, 0, earliest=3)
    assert not pauses.may_be_hidden_reset(3.5, 1)
    pauses.muddle(3.7)
    assert pauses.may_be_hidden_reset(4, 1)


@pytest.mark.parametrize("every_s", [0.6, 2.5], ids=["quick", "slow"])
def test_a_doubtful_move_excuses_nothing_once_play_has_gone_on(every_s):
    pauses = Pauses(0, 2)
    pauses.note(every_s, 0, earliest=None)
    for turn in range(2, 6):
        assert not pauses.may_be_hidden_reset(turn * every_s, turn % 2) or turn == 2
        pauses.note(turn * every_s, turn % 2, earliest=turn * every_s)
