"""When the whole picture turns, flips or changes size, the tracker goes on seeing it as it was."""

import cv2
import numpy as np
import pytest

from referee.game.moves import Gathering, Opening
from referee.video.frame import Frame
from tests.pictures.scenes import QUADS, filmed, play, plays, refereed, seen, table, warnings, with_hand

TABLE = table()
PILES = np.s_[120:240, 220:424]


def boxed(bgr):
    scale = min(640 / bgr.shape[1], 360 / bgr.shape[0])
    small = cv2.resize(bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    top, left = (360 - small.shape[0]) // 2, (640 - small.shape[1]) // 2
    return np.pad(small, ((top, 360 - top - small.shape[0]), (left, 640 - left - small.shape[1]), (0, 0)))


JUMPS = {
    "mirrored": lambda bgr: bgr[:, ::-1],
    "flipped": lambda bgr: bgr[::-1],
    **{f"turned {90 * turns}": lambda bgr, turns=turns: np.rot90(bgr, turns) for turns in (1, 2, 3)},
    "turned and boxed": lambda bgr: boxed(np.rot90(bgr)),
    "turned and stretched": lambda bgr: cv2.resize(np.rot90(bgr, 3), (640, 360)),
    "turned in its frame": lambda bgr: cv2.warpAffine(bgr, cv2.getRotationMatrix2D((319.5, 179.5), 90, 1), (640, 360)),
    "larger": lambda bgr: cv2.resize(bgr, (960, 540)),
    "smaller and mirrored": lambda bgr: cv2.resize(bgr, (480, 270))[:, ::-1],
    "stretched": lambda bgr: cv2.resize(bgr, (640, 480)),
    "cropped": lambda bgr: cv2.resize(bgr[:, 80:560], (640, 480)),
    "zoomed": lambda bgr: cv2.resize(bgr[40:310, 60:540], (640, 360)),
}


def jumping(jump, from_s=1.25, to_s=9, seconds=1.6):
    for t, bgr in filmed(lambda t: with_hand(TABLE, t), seconds, fps=15):
        yield Frame(t, np.ascontiguousarray(jump(bgr)) if from_s <= t < to_s else bgr)


@pytest.mark.parametrize("jump", JUMPS.values(), ids=JUMPS)
def test_a_jump_is_warned_of_and_undone_and_places_follow_it(tracker, jump):
    scripted = tracker(play(1.4, "2 green drop", pile=1))
    events = refereed(jumping(jump))
    assert warnings(events) == ["camera-moved"]
    t, steady = scripted.frames[-1]
    assert cv2.absdiff(steady, with_hand(TABLE, t))[PILES].mean() < 4
    marked = cv2.fillConvexPoly(np.zeros_like(TABLE), np.array(QUADS[1]), (255, 255, 255))
    shown_at = np.argwhere(boxed(jump(marked))[..., 0] > 128).mean(axis=0)[::-1]
    assert np.mean(plays(events)[0].quad, axis=0) == pytest.approx(shown_at, abs=2)


def test_a_picture_that_turns_back_is_passed_on_untouched(tracker):
    scripted, frames = tracker(), list(jumping(JUMPS["turned and boxed"], 0.5, 3, seconds=3.2))
    assert warnings(refereed(frames)) == ["camera-moved"] * 2
    assert scripted.frames[-1].bgr is frames[-1].bgr


def test_a_turn_is_found_across_black_frames(tracker):
    scripted = tracker()
    refereed(filmed(lambda t: TABLE if t < 0.5 else TABLE * 0 if t < 0.8 else cv2.flip(TABLE, -1), 1))
    assert np.array_equal(scripted.frames[-1].bgr, TABLE)


@pytest.mark.parametrize(("jump", "verdict"), [("turned 180", "illegal"), ("zoomed", "unverified")])
def test_a_foul_just_after_a_jump_is_called_only_if_every_pixel_is_as_it_was(tracker, jump, verdict):
    tracker(play(1.4, "1 green drop"))
    assert plays(refereed(jumping(JUMPS[jump])))[0].verdict == verdict


def test_a_picture_that_shrinks_too_far_calls_no_foul(tracker):
    tracker(play(1.7, "1 green drop"))
    events = refereed(jumping(lambda bgr: cv2.resize(bgr, (160, 90), interpolation=cv2.INTER_AREA), 0.4, seconds=2))
    assert warnings(events) == ["camera-moved", "poor-view"] and plays(events)[0].doubt == "poor-view"


def test_a_game_that_opens_small_keeps_the_detail_that_comes_later(tracker):
    scripted, large = tracker(), cv2.resize(TABLE, (960, 540))
    refereed(filmed(lambda t: cv2.resize(TABLE, (320, 180)) if t < 0.5 else large, 0.6))
    assert np.array_equal(scripted.frames[-1].bgr, large) and scripted.frames[0].bgr.shape == large.shape
    assert (scripted.scales[0], scripted.scales[-1]) == pytest.approx((1 / 3, 1), abs=0.01)


def test_the_next_game_takes_the_picture_as_it_now_is(tracker):
    scripted = tracker(Gathering(0.8, 0.9), Opening(1.1, 1.2, tuple(seen("1 red star", p, 1.2) for p in (0, 1))))
    frames = list(jumping(JUMPS["turned 90"], 0.5))
    assert [event.piles[0].quad for event in refereed(frames) if event.event == "start"] == [QUADS[0]] * 2
    assert scripted.frames[-1].bgr is frames[-1].bgr


@pytest.mark.parametrize(
    "mishap",
    [lambda bgr: cv2.warpAffine(bgr, cv2.getRotationMatrix2D((0, 0), 4, 1.02), (640, 360)), lambda bgr: bgr // 2],
    ids=["bump", "lamp"],
)
def test_a_bump_or_a_change_of_light_is_left_to_the_tracker(tracker, mishap):
    scripted, frames = tracker(), list(jumping(mishap))
    assert not warnings(refereed(frames)) and scripted.frames[-1].bgr is frames[-1].bgr
