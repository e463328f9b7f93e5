"""When the camera moves, or the whole picture turns, flips or changes size, the detectors go on seeing it as it was."""

import cv2
import numpy as np
import pytest

from fixtures import camerawork
from referee.video.frame import Frame
from referee.video.stabiliser import Stabiliser
from referee.views import drawn
from tests.pictures.scenes import QUADS, SKIN, filmed, table, with_hand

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


def steadied(frames):
    """The stabiliser, and the last frame with its steady picture. It is told which tops lie as they did at first."""
    camera, tops, first = None, [np.array(quad, float) for quad in QUADS], None
    for t, bgr in frames:
        camera = camera or Stabiliser(bgr.shape[1::-1])
        steady = drawn(camera.steady(t, bgr, tops)[0])
        first = cv2.blur(steady, (5, 5)) if first is None else first
        unlike, scale = cv2.absdiff(cv2.blur(steady, (5, 5)), first), steady.shape[1] / 640
        quads = [np.multiply(quad, scale).astype(int) for quad in QUADS]
        tops = [q.astype(float) for q in quads if unlike[q[0, 1] : q[2, 1], q[0, 0] : q[2, 0]].max() < 60]
    return camera, Frame(t, bgr), steady


@pytest.mark.parametrize("jump", JUMPS.values(), ids=JUMPS)
def test_a_jump_is_undone_and_places_follow_it(jump):
    camera, (t, _), steady = steadied(jumping(jump))
    assert 1.25 < camera.motion.moved_t < 1.4
    assert cv2.absdiff(steady, with_hand(TABLE, t))[PILES].mean() < 4
    marked = cv2.fillConvexPoly(np.zeros_like(TABLE), np.array(QUADS[1]), (255, 255, 255))
    shown_at = np.argwhere(boxed(jump(marked))[..., 0] > 128).mean(axis=0)[::-1]
    assert np.mean(camera.shown_quad(np.array(QUADS[1])), axis=0) == pytest.approx(shown_at, abs=2)
    assert camera.shown_quad(np.array(QUADS[1]), t=1) == QUADS[1]


@pytest.mark.parametrize("move", camerawork.MOVES.values(), ids=camerawork.MOVES)
def test_a_zoom_or_a_pan_is_undone_while_a_hand_comes_and_goes(move):
    frames = camerawork.moved(filmed(lambda t: with_hand(TABLE, t), 10.9, fps=15), move)
    camera, (t, _), steady = steadied(frame for frame in frames if frame[0] > 2.8)
    true_px = cv2.transform(np.array([QUADS[0]], float), camerawork.to_view(move(t), (640, 360)))[0]
    assert np.abs(camera.shown_quad(np.array(QUADS[0])) - true_px).max() < 2.5
    assert camera.source_scale == pytest.approx(move(t)[0], rel=0.02)


def test_a_picture_that_turns_back_is_passed_on_untouched():
    _, frame, steady = steadied(jumping(JUMPS["turned and boxed"], 0.5, 3, seconds=3.2))
    assert steady is frame.bgr


def test_a_turn_is_found_across_black_frames_and_keeps_every_pixel():
    frames = filmed(lambda t: TABLE if t < 0.5 else TABLE * 0 if t < 0.8 else cv2.flip(TABLE, -1), 1)
    camera, _, steady = steadied(frames)
    assert np.array_equal(steady, TABLE) and camera.motion.jumped_t < 0


def test_a_jump_to_other_pixels_is_noted_and_so_is_how_few_there_are():
    camera = steadied(jumping(lambda bgr: cv2.resize(bgr, (160, 90), interpolation=cv2.INTER_AREA), 0.4))[0]
    assert (camera.motion.jumped_t, camera.source_scale) == pytest.approx((0.4, 0.25), abs=0.02)


def test_a_game_that_opens_small_keeps_the_detail_that_comes_later():
    large = cv2.resize(TABLE, (960, 540))
    camera, _, steady = steadied(filmed(lambda t: cv2.resize(TABLE, (320, 180)) if t < 0.5 else large, 0.6))
    assert np.array_equal(steady, large) and camera.source_scale == pytest.approx(1)


def test_a_pile_that_the_camera_has_turned_away_from_is_out_of_sight():
    frames = camerawork.moved(filmed(lambda t: TABLE, 3, fps=15), lambda t: (1, 0.15 * t, 0, 0))
    camera = steadied(frames)[0]
    assert [camera.shows(np.array(quad)) for quad in QUADS] == [True, False]


def striped_sleeve(bgr, t):
    bgr = bgr.copy()
    for x in range(0, 200, 24):
        for y in range(0, 360, 24):
            cv2.circle(bgr, (x + round(20 * np.sin(3 * t)), y), 7, SKIN, -1)
    return bgr


@pytest.mark.parametrize(
    "spoil", [striped_sleeve, lambda bgr, t: bgr // (1 + (t > 1))], ids=["a patterned sleeve", "a lamp"]
)
def test_a_still_camera_is_left_alone(spoil):
    camera, frame, steady = steadied(filmed(lambda t: spoil(with_hand(TABLE, t), t), 3, fps=15))
    assert steady is frame.bgr and not camera.has_moved
