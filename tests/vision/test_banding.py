import cv2
import numpy as np
import pytest

from benchmark.games import easy
from fixtures.film import Film
from fixtures.lighting import Bands, Light
from referee.video.banding import Debander


def frames(seconds=2.5, **changes):
    film = Film(*easy(3, size_px=(320, 240), card_px=60, **changes))
    return [frame for frame, _ in zip(film.frames(3), range(round(15 * seconds)), strict=False)]


@pytest.fixture(scope="module")
def game():
    return frames()


def unevenness(bgr, clean):
    ratios = np.log((bgr[..., 1] + 1.0) / (clean[..., 1] + 1.0))
    return max(np.median(ratios, axis=axis).std() for axis in (0, 1))


@pytest.mark.parametrize("upright", [False, True])
@pytest.mark.parametrize(("period_px", "hertz"), [(35, 4.0), (90, -1.3), (230, 6.5)])
def test_rolling_bands_are_divided_out(game, period_px, hertz, upright):
    light, debander = Light(bands=Bands(0.4, period_px, 0, hertz, upright)), Debander()
    steadied = [(debander.steady(t, light.fall_on(bgr, t)), light.fall_on(bgr, t), bgr) for t, bgr in game][20:]
    assert min(unevenness(banded, clean) for _, banded, clean in steadied) > 0.12
    assert max(unevenness(steady, clean) for steady, _, clean in steadied) < 0.045
    assert 0.12 < debander.depth < 0.3


@pytest.mark.parametrize("trouble", ["none", "hand-held"])
def test_a_picture_without_bands_is_left_alone(trouble):
    debander = Debander()
    assert all(debander.steady(t, bgr) is bgr for t, bgr in frames(trouble=trouble))


@pytest.mark.parametrize("sway_px", [2, 5])
def test_a_striped_cloth_under_a_swaying_camera_is_not_bands(game, sway_px):
    striped, debander = Light(bands=Bands(0.5, 40, 0, 0, False)).fall_on(game[0][1]), Debander()
    for t in np.arange(0, 3, 1 / 15):
        shift = np.array([(1, 0, 0), (0, 1, sway_px * np.sin(5 * t))])
        bgr = cv2.warpAffine(striped, shift, (320, 240), borderMode=cv2.BORDER_REFLECT)
        assert debander.steady(t, bgr) is bgr


def test_a_frozen_picture_stays_frozen_and_another_size_starts_afresh(game):
    light, debander = Light(bands=Bands(0.4, 90, 0, 4, False)), Debander()
    for t, bgr in game:
        last = debander.steady(t, banded := light.fall_on(bgr, t))
    assert np.array_equal(debander.steady(t + 0.5, banded), last)
    assert debander.steady(t + 0.6, smaller := banded[::2, ::2]) is smaller
    assert debander.depth == 0
