"""Files whose first frame, or largest track, is not what they are like."""

from fractions import Fraction

import av
import numpy as np
import pytest

from referee.video.file import VideoFile
from tests.replay.films import film, number_in, picture


def joined(path, *parts):
    """Each part is a size and a number of frames."""
    stretches = [film(path.with_stem(str(n)), size=size, frames=frames) for n, (size, frames) in enumerate(parts)]
    path.write_bytes(b"".join(stretch.read_bytes() for stretch in stretches))
    return path


def remuxed(source, path, **muxing):
    with av.open(str(source)) as old, av.open(str(path), "w", options=muxing) as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        for number, packet in enumerate(packet for packet in old.demux(video=0) if packet.size):
            packet.stream, packet.time_base, packet.pts, packet.dts = stream, Fraction(1, 30), number, number
            new.mux(packet)
    return path


@pytest.mark.parametrize("muxing", [None, {}, {"live": "1"}], ids=["bare", "matroska", "of no stated length"])
@pytest.mark.parametrize("first_px", [(80, 48), (192, 320)], ids=["small", "upright"])
def test_a_file_is_read_at_the_size_that_it_settles_on(tmp_path, muxing, first_px):
    path = joined(tmp_path / "game.h264", (first_px, 5), ((320, 192), 95))
    video = VideoFile(path if muxing is None else remuxed(path, tmp_path / "game.mkv", **muxing))
    assert {frame.bgr.shape for frame in video} == {(192, 320, 3)}
    assert [notice.code for notice in video.notices] == ["camera-moved"]


@pytest.mark.parametrize(("first_px", "shape"), [((160, 96), (576, 960, 3)), ((800, 480), (480, 800, 3))])
def test_a_later_growth_counts_only_if_the_first_size_was_small(tmp_path, first_px, shape):
    path = joined(tmp_path / "game.h264", (first_px, 50), ((960, 576), 2))
    assert next(iter(VideoFile(path))).bgr.shape == shape


def test_a_picture_of_another_shape_is_boxed_and_not_stretched(tmp_path):
    last = list(VideoFile(joined(tmp_path / "game.h264", ((320, 192), 20), ((96, 192), 5))))[-1].bgr
    assert np.flatnonzero(last.any(axis=(0, 2))).tolist() == list(range(112, 208))
    assert number_in(last[:, 112:208]) == 4


@pytest.mark.parametrize(("name", "stills"), [("game.mkv", 1), ("game.mov", 3)])
@pytest.mark.parametrize("first", [True, False], ids=["before", "after"])
def test_larger_stills_in_a_track_of_their_own_are_passed_over(tmp_path, name, stills, first):
    tracks = [("libx264", "yuv420p", 1, range(60)), ("mjpeg", "yuvj420p", 2, range(0, 20 * stills, 20))]
    with av.open(str(tmp_path / name), "w") as container:
        streams = []
        for codec, pix_fmt, times, numbers in tracks[:: -1 if first else 1]:
            stream = container.add_stream(codec, 30, width=160 * times, height=96 * times, pix_fmt=pix_fmt)
            streams.append((stream, numbers))
        for stream, numbers in streams:
            for number in numbers:
                frame = av.VideoFrame.from_ndarray(picture(number), format="bgr24")
                frame.pts, frame.time_base = number, Fraction(1, 30)
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
    assert [number_in(frame.bgr) for frame in VideoFile(tmp_path / name)] == list(range(60))
