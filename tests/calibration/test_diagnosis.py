import cv2
import numpy as np
import pytest

from calibration import flicker
from calibration.burst import Burst, bursts
from calibration.diagnosis import diagnose
from calibration.gauges import edge_blur
from calibration.room import measure
from fixtures.rooms import FAULTS, Spread
from referee.video.frame import Frame
from referee.vision import search


def problems(spread):
    return diagnose(measure(next(bursts(spread.frames(0.8)))))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_room_with_one_fault_has_that_problem_and_no_other(fault, classic):
    assert [problem.code for problem in problems(Spread(2, fault, classic))] == [fault]


@pytest.mark.parametrize("lamp", [None, "warm"])
def test_a_fair_room_has_no_problem_whatever_its_lamp(lamp, classic):
    room = measure(next(bursts(Spread(2, lamp, classic).frames(0.8))))
    assert (len(room.cards), diagnose(room)) == (12, [])
    assert room.card_px == pytest.approx(110, rel=0.1)


@pytest.mark.parametrize("fault", ["dark", "blurred", "too-small"])
def test_a_fault_is_named_when_no_card_can_be_read(fault, classic, monkeypatch):
    monkeypatch.setattr(search, "in_photograph", lambda bgr: [])
    spread = Spread(2, fault, classic)
    table = spread.stage.canvas.owner == 0
    spread.stage.canvas.bgra[table] = (50, 80, 110, 255)
    assert [problem.code for problem in problems(spread)] == [fault]


def test_two_separate_faults_are_both_named_and_darkness_comes_first(classic):
    spread = Spread(2, "dark", classic)
    spread.flicker = 0.2
    assert [problem.code for problem in problems(spread)] == ["dark", "flicker"]


@pytest.mark.parametrize("side", ["left", "right"])
def test_advice_says_where_the_shade_is(side, classic):
    spread = Spread(2, art=classic)
    third = spread.size_px[0] // 3
    spread.optics.light[:, slice(0, third) if side == "left" else slice(-third, None)] *= 0.4
    (problem,) = problems(spread)
    assert problem.code == "uneven" and f"the {side} of the picture" in problem.advice


def test_a_slow_camera_is_measured_by_its_timestamps(classic):
    room = measure(next(bursts(Spread(2, art=classic).frames(1.6, fps=5))))
    assert room.burst.fps == pytest.approx(5)
    assert [problem.code for problem in diagnose(room)] == ["slow"]


def test_a_covered_lens_is_dark():
    assert [problem.code for problem in diagnose(measure(Burst(np.full((240, 320, 3), 3, np.uint8))))] == ["dark"]


@pytest.mark.parametrize("contrast", [20, 200])
@pytest.mark.parametrize("sigma", [1.0, 2.0, 3.5])
def test_blur_is_measured_whatever_the_contrast(sigma, contrast):
    step = np.zeros((80, 80), np.float32)
    step[:, 40:] = contrast
    measured = edge_blur(cv2.GaussianBlur(step, (0, 0), sigma), np.ones(step.shape, bool), 1.5)
    assert measured == pytest.approx(sigma, abs=0.25)


def _flicker_of(change):
    rng = np.random.default_rng(0)
    table = cv2.resize(rng.uniform(40, 200, (40, 8, 3)).astype(np.float32), (320, 240), interpolation=cv2.INTER_CUBIC)
    table += cv2.resize(rng.normal(0, 12, (60, 80, 3)).astype(np.float32), (320, 240))
    thumbnails = [flicker.thumbnail(np.clip(change(table, i), 0, 255).astype(np.uint8)) for i in range(30)]
    return flicker.depth(thumbnails, thumbnails[15])


def _with_hand(table, i):
    return cv2.circle(table.copy(), (10 * i, 120), 50, (20, 20, 20), -1)


@pytest.mark.parametrize(
    "change",
    [
        lambda table, i: table * (1 + 0.1 * np.sin(2.1 * i)),
        lambda table, i: table * (1 + 0.1 * np.sin(np.linspace(0, 20, 240) + 0.4 * i))[:, None, None],
        lambda table, i: table * (1 + 0.1 * np.sin(np.linspace(0, 20, 320) + 2.1 * i))[None, :, None],
    ],
    ids=["pulse", "bands", "upright phone"],
)
def test_flicker_is_measured(change):
    assert _flicker_of(change) == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize(
    "change",
    [
        lambda table, i: table * (1 - 0.4 * np.exp(-i / 8)),
        lambda table, i: table * (1 if i > 12 else 0.6),
        lambda table, i: np.roll(table, round(5 * np.sin(i / 2)), axis=0),
        _with_hand,
    ],
    ids=["exposure settling", "lamp switched on", "held in the hand", "passing hand"],
)
def test_other_change_is_not_flicker(change):
    assert _flicker_of(change) < 0.03


def test_a_change_of_picture_size_starts_the_burst_again():
    frames = [Frame(i / 10, np.zeros((40, 60 if i < 5 else 80, 3), np.uint8)) for i in range(25)]
    assert [burst.bgr.shape for burst in bursts(frames)] == [(40, 80, 3)]
