"""Repeated, frozen and missing pictures, and the still tables that must not be taken for them."""

from itertools import pairwise

import cv2
import numpy as np
import pytest

from referee.game.moves import Notice
from referee.pipeline import FrameStep
from referee.video.file import VideoFile
from tests.pictures.scenes import BLUE, filmed, play, plays, reader, refereed, table, warnings, with_hand
from tests.replay.films import film

TABLE, LATER = table(), table(inks=(BLUE, (60, 220, 230)))


def busy(t):
    return with_hand(TABLE, t, began=0.3)


def compressed(path, draw, seconds, crf):
    options = {"crf": str(crf), "b": "0", "preset": "ultrafast"}
    return VideoFile(film(path, frames=30 * seconds, size=(640, 360), draw=lambda n: draw(n / 30), options=options))


@pytest.mark.parametrize(("rate", "verdict"), [(5, "unverified"), (7, "unverified"), (15, "illegal")])
def test_a_padded_video_is_followed_at_its_true_rate_even_when_still(tracker, tmp_path, rate, verdict):
    scripted = tracker(play(1.7, "1 green drop"))
    events = refereed(compressed(tmp_path / "a.mp4", lambda t: busy(min(2.2, int(t * rate + 1e-6) / rate)), 4, crf=30))
    steps_s = [b.t - a.t for a, b in pairwise(scripted.frames) if a.t > 1.5]
    assert 1 / np.mean(steps_s) == pytest.approx(rate, rel=0.15)
    assert plays(events)[0].verdict == verdict and not warnings(events)


def test_every_frame_counts_again_when_the_padding_ends(tracker):
    scripted = tracker()
    refereed(filmed(lambda t: busy(t if t > 2 else int(t * 5) / 5)))
    assert sum(frame.t >= 3 for frame in scripted.frames) == 30


@pytest.mark.parametrize("crf", [10, 45])
def test_a_table_that_falls_still_is_no_fault_however_it_is_compressed(tracker, tmp_path, crf):
    scripted = tracker()
    events = refereed(compressed(tmp_path / "a.mp4", lambda t: TABLE if 1.2 < t < 4.2 else busy(t), 5, crf))
    assert not warnings(events) and len(scripted.frames) == 150 and not scripted.interruptions


STALLS = {
    "frames missing": lambda: (frame for frame in filmed(busy) if not 0.55 < frame.t < 2.05),
    "frozen in a play": lambda: filmed(lambda t: busy(0.5 if 0.5 < t < 2.05 else t)),
    "frozen while still": lambda: filmed(lambda t: TABLE if t < 2.05 else LATER),
}


@pytest.mark.parametrize("frames", STALLS.values(), ids=STALLS)
def test_a_card_that_lands_in_a_stall_is_given_to_nobody(tracker, frames):
    scripted = tracker(play(2.1, "1 green drop"), play(3, "4 red bolt"))
    events = refereed(frames())
    assert warnings(events) == ["picture-stalled"] and scripted.interruptions == 1
    unseen, seen = plays(events)
    assert (unseen.seat, unseen.verdict, unseen.check) == (None, "unverified", None)
    assert seen.seat == "bottom"


def test_a_gap_that_was_already_announced_gets_no_second_warning(tracker):
    tracker(play(2.1, "1 green drop"), play(3, "4 red bolt"))
    frames = list(STALLS["frames missing"]())
    events = refereed([*frames[:17], Notice(1, 1, "camera-lost", ""), *frames[17:]])
    assert warnings(events) == ["camera-lost"] and plays(events)[0].seat is None


def test_a_frozen_picture_is_an_obstacle_while_it_lasts_and_stops_the_clock(tracker):
    tracker()
    step, standing = FrameStep(reader()), []
    for frame in filmed(lambda t: busy(0.5 if 0.5 < t < 3 else t)):
        step.feed(frame)
        if [obstacle.code for obstacle in step.obstacles(step.view)] == ["picture-stalled"]:
            standing.append(frame.t)
            assert step.quiet_until() < 1.1
    assert (standing[0], standing[-1]) == pytest.approx((1, 3), abs=0.1)


def test_a_noisy_camera_that_freezes_on_a_still_table_is_noticed(tracker):
    tracker()
    noise = np.random.default_rng(0).integers(0, 14, (2, *TABLE.shape), np.uint8)
    noisy = [cv2.add(TABLE, one) for one in noise]
    events = refereed(filmed(lambda t: noisy[round(30 * min(t, 4)) % 2], 5))
    assert [(event.code, event.t > 4) for event in events if event.event == "warning"] == [("picture-stalled", True)]
