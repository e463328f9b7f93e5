"""A view gives what the picture would, had it been redrawn whole."""

import cv2
import numpy as np
import pytest

from referee.views import drawn, kept_near, moved, part, resized
from referee.vision import crops

SIZE = (240, 160)
QUAD = np.array([(100, 50), (140, 55), (135, 115), (95, 110)], float)


@pytest.fixture(params=range(5))
def pair(request):
    """A view of a blotchy picture that is turned, zoomed and shifted, and the same redrawn."""
    rng = np.random.default_rng(request.param)
    source = cv2.resize(rng.integers(0, 256, (16, 20, 3), np.uint8), (400, 320), interpolation=cv2.INTER_CUBIC)
    forwards = cv2.getRotationMatrix2D((0, 0), rng.uniform(-5, 5), rng.uniform(0.8, 1.1))
    forwards[:, 2] = rng.uniform(-50, -30, 2)
    view = moved(source, np.linalg.inv(np.vstack([forwards, (0, 0, 1)])), SIZE)
    return view, cv2.warpAffine(source, forwards, SIZE)


def unlike(a, b):
    assert a.shape == b.shape
    return cv2.absdiff(a, b).mean()


def test_a_card_is_cut_from_the_same_place(pair):
    view, whole = pair
    assert unlike(crops.card_window(view, QUAD), crops.card_window(whole, QUAD)) < 1
    assert unlike(crops.card_window(view, QUAD + 1), crops.card_window(whole, QUAD)) > 2


@pytest.mark.parametrize("bounds", [(30, 20, 90, 70), (200, 100, 300, 300)], ids=["inside", "over the edge"])
def test_a_part_is_the_slice(pair, bounds):
    view, whole = pair
    assert unlike(drawn(part(view, *bounds)), part(whole, *bounds)) < 0.5


@pytest.mark.parametrize("interpolation", [cv2.INTER_LINEAR, cv2.INTER_NEAREST])
def test_it_shrinks_about_the_same_centres(pair, interpolation):
    view, whole = pair
    assert unlike(resized(view, (60, 40), interpolation), resized(whole, (60, 40), interpolation)) < 1


def test_what_is_kept_near_a_card_is_small_and_outlives_the_frame(pair):
    for picture in pair:
        kept, window = kept_near(picture, QUAD.mean(axis=0), 50), crops.card_window(picture, QUAD)
        getattr(picture, "source", picture)[:] = 0
        assert max(kept.source.shape) < 130 and kept.shape == picture.shape
        assert unlike(crops.card_window(kept, QUAD), window) < 0.1
