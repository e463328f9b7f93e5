import itertools
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import pytest

from benchmark.loopback import jpeg, mjpeg_camera
from referee.cli.main import main
from referee.errors import RefereeError
from referee.game.moves import Notice
from referee.live import settings
from referee.live.station import Station
from referee.video import camera, feed
from referee.video.feed import LiveFeed
from referee.video.frame import Frame
from referee.video.sources import open_feed
from referee.video.stream import Stream
from tests.live.scripted import eventually, picture


@pytest.fixture
def webcams(monkeypatch):
    """Two stand-ins for webcams. A test may unplug, freeze or hold one by changing it."""
    present = [
        SimpleNamespace(index=0, name="Built-in Camera", path="", frozen=False, busy=False),
        SimpleNamespace(index=2, name="USB Camera", path="", frozen=False, busy=False),
    ]
    numbers = itertools.count()

    class Capture:
        def __init__(self, index):
            self.device = next((device for device in present if device.index == index % 100), None)

        def isOpened(self):
            return bool(self.device and not self.device.busy)

        def read(self):
            time.sleep(0.01)
            return (
                (True, picture(0 if self.device.frozen else next(numbers))) if self.device in present else (False, None)
            )

        def set(self, *_):
            pass

        release = set

    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda _: present)
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(camera, "_PERMISSION_S", 0)
    monkeypatch.setattr(camera, "_is_phone", lambda unique_id: False)
    return present


def until(items, kind):
    deadline = time.monotonic() + 30
    for item in items:
        assert time.monotonic() < deadline, f"no {kind.__name__} came"
        if isinstance(item, kind):
            return item


def connected(live):
    live.connect()
    return closing(live.items())


@pytest.mark.parametrize(
    ("wanted", "remembered", "number"),
    [(None, None, 0), (None, "USB Camera", 2), (None, "Gone", 0), ("2", None, 2), ("usb", "Built-in Camera", 2)],
)
def test_a_camera_is_chosen_by_number_name_or_memory(webcams, wanted, remembered, number):
    assert camera.choose(wanted, remembered).number == number


@pytest.mark.parametrize(("wanted", "cause"), [("camera", "Several"), ("7", "Choose from: 0 .*, 2 ")])
def test_an_unclear_choice_lists_the_cameras(webcams, wanted, cause):
    with pytest.raises(RefereeError, match=cause):
        open_feed(wanted)


def test_cameras_lists_them_and_marks_the_remembered_one(webcams, capsys):
    settings.remember(camera="USB Camera")
    assert main(["cameras"]) == 0
    assert " 0  Built-in Camera\n 2  USB Camera  (default)" in capsys.readouterr().out


def test_missing_busy_and_forbidden_cameras_are_told_apart(webcams, monkeypatch, tmp_path):
    monkeypatch.setattr(camera.sys, "platform", "linux")
    webcams[0].busy = True
    with pytest.raises(RefereeError, match="is busy. Close"):
        open_feed(None).connect()
    webcams[0].path = str(tmp_path / "not-ours")
    with pytest.raises(RefereeError, match="may not use.*`video` group"):
        open_feed(None).connect()
    webcams.clear()
    with pytest.raises(RefereeError, match="No camera.*--phone"):
        open_feed(None)


def test_watch_outlasts_a_busy_camera_only_where_a_page_will_try_it_again(webcams, monkeypatch, capsys):
    monkeypatch.setattr(Station, "run", lambda self, until_file_ends: None)
    webcams[0].busy = True
    assert main(["watch", "--port", "0", "--no-browser"]) == 0
    assert "tried again" in capsys.readouterr().err
    assert main(["watch", "--port", "0", "--json"]) == 2


def test_a_replugged_camera_is_found_under_its_new_number(webcams):
    with connected(open_feed("usb")) as items:
        before = until(items, Frame)
        usb = webcams.pop()
        assert until(items, Notice).code == "camera-lost"
        usb.index = 4
        webcams.append(usb)
        assert until(items, Notice).code == "camera-back"
        assert until(items, Frame).t > before.t + 0.3


def test_a_frozen_camera_is_lost_until_its_picture_changes(webcams, monkeypatch):
    monkeypatch.setattr(camera.Camera, "frozen_s", 0.2)
    with connected(open_feed("0")) as items:
        webcams[0].frozen = True
        assert until(items, Notice).code == "camera-lost"
        assert not any(itertools.islice(items, 12))
        webcams[0].frozen = False
        assert until(items, Notice).code == "camera-back"


def test_a_read_that_hangs_is_left_behind(monkeypatch):
    monkeypatch.setattr(feed, "SILENCE_S", 0.2)
    release, numbers = threading.Event(), itertools.count()

    def one_picture_then_silence():
        yield time.monotonic(), picture(next(numbers))
        release.wait()

    with connected(LiveFeed(SimpleNamespace(label="it", frozen_s=9, connect=one_picture_then_silence))) as items:
        assert [until(items, Notice).code for _ in range(2)] == ["camera-lost", "camera-back"]
        release.set()


def test_a_referee_that_falls_behind_drops_the_oldest_frames_and_thins_the_rest():
    burst = ((time.monotonic(), picture(number)) for number in range(40))
    live = LiveFeed(SimpleNamespace(label="it", frozen_s=9, connect=lambda: burst))
    with connected(live) as items:
        eventually(lambda: live.dropped == 25)
        shown = [until(items, Frame).bgr.mean() for _ in range(10)]
    assert shown == [picture(number).mean() for number in (26, 28, 30, 32, 34, 35, 36, 37, 38, 39)]


def test_a_stream_gives_each_picture_without_waiting_for_the_next():
    wanted = threading.Semaphore(2)

    def pictures():
        for number in range(6):
            if wanted.acquire(timeout=20):
                yield jpeg(picture(number))

    with mjpeg_camera(pictures) as address, closing(Stream(address).connect()) as shots:
        for number in range(6):
            assert next(shots)[1].mean() == pytest.approx(picture(number).mean(), abs=1)
            if number:
                wanted.release()


@pytest.mark.parametrize(("path", "cause"), [("/locked", "user and password"), ("/other", "no video at that address")])
def test_a_stream_that_will_not_open_says_why_and_hides_its_password(path, cause):
    with mjpeg_camera(list) as address, pytest.raises(RefereeError, match=cause) as refusal:
        Stream(address.replace("//", "//me:secret@").replace("/video", path)).connect()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("address", ["gopher://", "http://", "http://["])
def test_a_malformed_address_is_refused_unopened(address):
    with pytest.raises(RefereeError, match="not a stream's address"):
        open_feed(address)
