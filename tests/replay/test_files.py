"""Every ordinary file gives the same frames at the same times, and every bad one its own sentence."""

import os
import threading
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from referee.errors import RefereeError
from referee.video import hdr
from referee.video.compat import HAS_INDEX
from referee.video.file import VideoFile
from tests.replay.films import BLUE, PAPER, RED, beep_after_one_second, film, number_in, picture

X265 = {"x265-params": "log-level=none:keyint=15", "preset": "ultrafast"}
VP8 = {"deadline": "realtime"}
KINDS = {
    "plain.mp4": {},
    "Partie für Zoë 纸牌 12:30.MP4": {"form": "mp4"},
    "100%d.mp4": {},
    "no suffix": {"form": "mp4"},
    "really-matroska.mp4": {"form": "matroska"},
    "fragmented.mp4": {"muxing": {"movflags": "frag_keyframe+empty_moov"}, "options": {"bf": "0"}},
    "with-sound.mov": {"sound": "aac"},
    "hevc.mov": {"codec": "libx265", "options": X265},
    "editor.mov": {"codec": "prores", "pix_fmt": "yuv422p10le"},
    "browser.webm": {"codec": "libvpx", "options": VP8, "muxing": {"live": "1"}},
    "vp9.webm": {"codec": "libvpx-vp9", "options": VP8},
    "odd-size.mkv": {"size": (161, 97), "pix_fmt": "yuv444p"},
    "late-clock.mkv": {"times": [100_000 + number / 30 for number in range(90)]},
    "camcorder.mts": {"form": "mpegts"},
    "reordered.avi": {},
    "webcam.avi": {"codec": "mjpeg", "pix_fmt": "yuvj420p"},
    "old.wmv": {"codec": "wmv2"},
    "stream.flv": {},
    "bare.h264": {},
}


def near(bgr, wanted, within=8):
    return np.abs(bgr.astype(int) - wanted).max() <= within


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_gives_each_frame_at_its_time(tmp_path, name):
    made = film(tmp_path / f"made{os.path.splitext(name)[1]}", **KINDS[name]).rename(tmp_path / name)
    video = VideoFile(made)
    frames = list(video)
    assert [number_in(frame.bgr) for frame in frames] == list(range(90))
    assert [frame.t for frame in frames] == pytest.approx([number / 30 for number in range(90)], abs=0.07)
    assert near(frames[0].bgr[16, 16], RED) and near(frames[0].bgr[16, 80], PAPER)
    assert video.notices == []
    part = [(frame.t, number_in(frame.bgr)) for frame in VideoFile(made, 1.71, 2.31)]
    assert part == [(pytest.approx(frame.t), number_in(frame.bgr)) for frame in frames if 1.71 <= frame.t <= 2.31]


def test_uneven_frames_keep_their_own_times(tmp_path):
    times = [0, 1 / 30, 2 / 30, 0.2, 0.3, 2.0, 2.1, 5.0]
    video = VideoFile(film(tmp_path / "uneven.mp4", times=times))
    assert [frame.t for frame in video] == pytest.approx(times)
    assert video.notices == []


def test_recordings_joined_end_to_end_run_on(tmp_path):
    (tmp_path / "twice.ts").write_bytes(film(tmp_path / "once.ts", frames=60).read_bytes() * 2)
    frames = list(VideoFile(tmp_path / "twice.ts"))
    assert frames[-1].t == pytest.approx(119 / 30, abs=0.2)
    assert number_in(frames[-1].bgr) == 59


@pytest.mark.parametrize("fps", [50, 60, 120, 240])
@pytest.mark.parametrize("coding", ["bframes=0", "bframes=3:b-adapt=0", "bframes=8:b-adapt=0:b-pyramid=none"])
def test_fast_video_is_thinned_to_about_thirty_a_second(tmp_path, fps, coding):
    path = film(tmp_path / "fast.mp4", fps=fps, frames=2 * fps, options={"x264-params": coding})
    frames = list(VideoFile(path))
    assert all(number_in(frame.bgr) == round(frame.t * fps) for frame in frames)
    assert 22 <= sum(frame.t >= 1 for frame in frames) <= 35
    assert len(list(VideoFile(path, every_frame=True))) == 2 * fps


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.skipif(not hasattr(av.VideoStream, "set_display_rotation"), reason="PyAV 15 cannot write the tag")
def test_rotation_tags_are_obeyed(tmp_path, degrees, mirrored):
    path = film(tmp_path / "turned.mp4", frames=3, prepare=lambda s: s.set_display_rotation(degrees, hflip=mirrored))
    shown = np.rot90(picture(0), degrees // 90)
    shown = shown[:, ::-1] if mirrored else shown
    bgr = next(iter(VideoFile(path))).bgr
    assert bgr.shape == shown.shape and np.abs(bgr.astype(int) - shown).mean() < 8


def test_oblong_pixels_are_made_square(tmp_path):
    def squeeze(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    path = film(tmp_path / "anamorphic.mp4", frames=3, size=(120, 96), prepare=squeeze)
    assert next(iter(VideoFile(path))).bgr.shape == (96, 160, 3)


def test_a_change_of_size_midway_gives_every_frame_the_larger_size(tmp_path):
    parts = (film(tmp_path / "a.h264", frames=15), film(tmp_path / "b.h264", frames=15, size=(320, 192)))
    (tmp_path / "both.h264").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert [frame.bgr.shape for frame in VideoFile(tmp_path / "both.h264")] == [(192, 320, 3)] * 30


def as_hdr(bgr, transfer):
    """The forward curves and matrices of BT.2100, with white at 203 nits, as 10-bit planes."""
    to_2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    nits = 203 * (bgr[..., ::-1] / 255) ** 2.4 @ to_2020.T
    if transfer == hdr.HLG:
        scene = (nits / 1000) ** (1 / 1.2)
        high = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-6)) + 0.55991073
        rgb = np.where(scene <= 1 / 12, np.sqrt(3 * scene), high)
    else:
        power = (nits / 10000) ** 0.1593017578125
        rgb = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    y = rgb @ (0.2627, 0.6780, 0.0593)
    u, v = (rgb[..., 2] - y) / 1.8814, (rgb[..., 0] - y) / 1.4746
    planes = [64 + 876 * y, 512 + 896 * u[::2, ::2], 512 + 896 * v[::2, ::2]]
    return np.concatenate([plane.ravel() for plane in planes]).round().astype(np.uint16)


@pytest.mark.parametrize(("transfer", "size"), [(hdr.HLG, (160, 96)), (hdr.PQ, (160, 96)), (hdr.HLG, (2560, 1536))])
def test_hdr_comes_out_in_the_colours_of_the_original(tmp_path, transfer, size):
    frame = av.VideoFrame(*size, "yuv420p10le")
    samples = as_hdr(cv2.resize(picture(0), size), transfer)
    for plane, part in zip(
        frame.planes, np.split(samples, [size[0] * size[1], size[0] * size[1] * 5 // 4]), strict=True
    ):
        np.frombuffer(plane, np.uint16).reshape(plane.height, -1)[:, : plane.width] = part.reshape(plane.height, -1)

    def tag(stream):
        codec = stream.codec_context
        codec.color_trc, codec.color_primaries, codec.colorspace = transfer, 9, 9

    settings = {"size": size, "pix_fmt": "yuv420p10le", "options": X265, "prepare": tag, "draw": lambda _: frame}
    # With fewer than three frames, x265 takes their decoding times from uninitialised memory.
    bgr = next(iter(VideoFile(film(tmp_path / "hdr.mov", "libx265", frames=3, **settings)))).bgr
    assert bgr.shape[1::-1] == size
    small = cv2.resize(bgr, (160, 96), interpolation=cv2.INTER_AREA)
    assert near(small[16, 16], RED, 12) and near(small[16, 80], PAPER) and near(small[16, 144], BLUE, 12)


FRAGILE = {"index-first.mp4": {"muxing": {"movflags": "+faststart"}}} | {
    name: KINDS[name] for name in ("fragmented.mp4", "browser.webm", "odd-size.mkv", "camcorder.mts", "webcam.avi")
}


@pytest.mark.parametrize("name", FRAGILE)
def test_a_file_cut_short_gives_what_is_there_and_a_warning(tmp_path, name):
    path = film(tmp_path / name, **FRAGILE[name])
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3 | 1])
    video = VideoFile(path)
    numbers = [number_in(frame.bgr) for frame in video]
    assert numbers[:40] == list(range(40))
    assert video.notices[-1].code == "cut-short"
    assert video.notices[-1].t == pytest.approx(len(numbers) / 30, abs=0.2)


@pytest.mark.parametrize("name", ["index-first.mp4", "odd-size.mkv", "camcorder.mts"])
def test_a_hole_is_reported_and_no_garbled_frame_passes(tmp_path, name):
    path = film(tmp_path / name, **FRAGILE[name])
    content = bytearray(path.read_bytes())
    middle, length = len(content) // 2, len(content) // 12
    content[middle : middle + length] = bytes(length)
    path.write_bytes(content)
    video = VideoFile(path)
    frames = list(video)
    assert all(number_in(frame.bgr) == round(frame.t * 30) for frame in frames)
    assert number_in(frames[-1].bgr) == 89
    assert [notice.code for notice in video.notices] == ["damaged"]


def test_data_after_the_end_is_not_damage(tmp_path):
    path = film(tmp_path / "phone.mp4")
    path.write_bytes(path.read_bytes() + b"\x00\x00\x01\x0aSEFH and a maker's own notes")
    video = VideoFile(path)
    assert len(list(video)) == 90 and video.notices == []


def sound_only(path):
    with av.open(str(path), "w") as container:
        beep_after_one_second(container, container.add_stream("aac", 48000, layout="mono"), 1)


def header_only(path):
    content = film(path, muxing={"movflags": "+faststart"}).read_bytes()
    path.write_bytes(content[: content.index(b"mdat") + 20])


BAD = {
    "does not exist": lambda path: None,
    "is empty": lambda path: path.touch(),
    "is a folder": lambda path: path.mkdir(),
    "is not a video": lambda path: path.write_text("Shopping: eggs, milk.\n" * 500),
    "has no usable index": lambda path: path.write_bytes(film(path).read_bytes()[:20000]),
    "is a still picture": lambda path: path.write_bytes(cv2.imencode(".png", picture(0))[1].tobytes()),
    "holds sound but no video": sound_only,
    "holds no frame": header_only,
    "damaged before its first frame": lambda path: path.write_bytes(film(path, form="matroska").read_bytes()[:60]),
    "the limit is 8704": lambda path: film(path, frames=1, size=(8800, 16)),
    "the limit of 24 hours": lambda path: film(path, times=[0, 90_000], form="matroska"),
}


@pytest.mark.parametrize("cause", BAD)
def test_each_bad_file_is_told_apart(tmp_path, cause):
    BAD[cause](tmp_path / "game.mp4")
    with pytest.raises(RefereeError, match=rf"game\.mp4 .*{cause}"):
        list(VideoFile(tmp_path / "game.mp4"))


def test_a_playlist_is_not_followed(tmp_path):
    film(tmp_path / "other.mp4", frames=3)
    (tmp_path / "game.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(RefereeError, match="is not a video"):
        VideoFile(tmp_path / "game.mp4")


def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "game.mp4")
    with pytest.raises(RefereeError, match="pipe"):
        VideoFile(tmp_path / "game.mp4")


@pytest.mark.parametrize(("name", "seekable"), [("a.mp4", True), ("a.mkv", True), ("a.ts", False)])
def test_seeking_is_worth_it_only_past_a_key_frame_that_can_be_reached(tmp_path, name, seekable):
    video = VideoFile(film(tmp_path / name, frames=180, options={"g": "60", "sc_threshold": "0"}))
    assert video.worth_seeking(0.5, 2.5) is (seekable and HAS_INDEX)
    assert not video.worth_seeking(2.1, 3.8)
    assert not video.worth_seeking(1.8, 2.5)


def test_stopping_early_ends_the_decoder(tmp_path):
    frames, before = iter(VideoFile(film(tmp_path / "game.mp4"))), set(threading.enumerate())
    next(frames)
    (decoder,) = set(threading.enumerate()) - before
    frames.close()
    assert not decoder.is_alive()
