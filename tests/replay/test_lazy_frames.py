"""A frame at half size is the same picture, however and whenever it is made."""

import av
import cv2
import numpy as np
import pytest

from referee.video.encoding import Mp4Writer
from referee.video.file import VideoFile
from referee.video.lazy_frame import LazyFrame
from referee.video.picture import Developer, halve


def patches(size=(1920, 1080), seed=0):
    colors = np.random.default_rng(seed).integers(30, 226, (9, 16, 3), np.uint8)
    return cv2.resize(colors, size, interpolation=cv2.INTER_NEAREST)


def decoded(format="yuv420p", colorspace=2, color_range=1, size=(1920, 1080)):
    frame = av.VideoFrame.from_ndarray(patches(size), "bgr24").reformat(format=format)
    frame.colorspace, frame.color_range = colorspace, color_range
    return frame


def gap(a, b):
    return np.percentile(np.abs(a.astype(int) - b), 95)


@pytest.mark.parametrize("colorspace", [1, 2, 5, 6])
@pytest.mark.parametrize("format, color_range", [("yuv420p", 0), ("yuv420p", 1), ("yuv420p", 2), ("yuvj420p", 2)])
def test_the_quick_half_has_the_colors_of_the_whole(format, colorspace, color_range):
    frame = decoded(format, colorspace, color_range)
    developer = Developer(frame, None)
    assert developer.halves_quickly(frame)
    assert gap(developer.half(frame), halve(developer.bgr(frame))) <= 3


@pytest.mark.parametrize(
    "how", [{"format": "yuv422p"}, {"format": "yuv420p10le"}, {"colorspace": 9}, {"size": (1921, 1081)}], ids=str
)
def test_any_other_frame_is_halved_from_the_whole(how):
    frame = decoded(**how)
    lazy = LazyFrame(0.0, frame, Developer(frame, None))
    assert np.array_equal(lazy.half, halve(lazy.frame.bgr))


def test_a_change_of_size_midway_gives_the_same_pixels_as_one_size_throughout(tmp_path):
    writer = Mp4Writer(path := tmp_path / "large.mp4", (1920, 1080), 30)
    for n in range(30):
        writer.write(n / 30, patches(seed=n))
    writer.close()
    wholes = [frame.bgr[::40, ::40].copy() for frame in VideoFile(path)]
    halves = [lazy.half[::20, ::20].copy() for lazy in VideoFile(path).lazy_frames()]
    assert len(wholes) == len(halves) == 30
    for n, lazy in enumerate(VideoFile(path).lazy_frames()):
        if n // 10 == 1:
            assert np.array_equal(lazy.half[::20, ::20], halves[n])
        else:
            assert np.array_equal(lazy.frame.bgr[::40, ::40], wholes[n])


@pytest.mark.parametrize("shape, halved", [((1081, 1921, 3), (540, 960, 3)), ((1, 1, 3), (1, 1, 3))])
def test_a_picture_of_any_size_can_be_halved(shape, halved):
    assert halve(np.zeros(shape, np.uint8)).shape == halved
