import itertools
import json
import os
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from PIL import Image

from benchmark.loopback import jpeg, mjpeg_camera
from fixtures.rooms import Spread
from referee.vision.profile import Profile, profile_path, saved_profile


def test_a_good_photograph_gives_a_profile_that_read_accepts(referee, good_photo, classic, tmp_path):
    out, picture = tmp_path / "room.json", tmp_path / "room.png"
    status, said, _ = referee("calibrate", good_photo, "--out", out, "--picture", picture, "--json")
    assert (status, said["problems"], said["cards"], said["measures"]["flicker"]) == (0, [], 12, None)
    assert sorted(Profile.load(out).inks) == sorted(classic.colors)
    assert set(said["closest"]["inks"]) < set(classic.colors)
    assert Image.open(picture).width == 1000
    assert len(referee("read", good_photo, "--profile", out, "--json")[1]["cards"]) == 12


def test_a_warm_lamp_is_corrected_away(referee, photo, classic):
    said = referee("calibrate", photo(Spread(1, "warm", classic)), "--json")[1]
    gray = next(ink for ink in said["inks"] if ink["name"] == "gray")
    seen, corrected = (np.ptp(list(bytes.fromhex(gray[key][1:]))) for key in ("seen", "corrected"))
    assert corrected < 20 < seen


def test_a_clip_with_a_problem_exits_1_and_says_it_in_words(referee, classic, tmp_path):
    Spread(1, "flicker", classic).write_clip(tmp_path / "lamp.mp4")
    status, said, _ = referee("calibrate", tmp_path / "lamp.mp4")
    assert status == 1 and "The lamp flickers" in said and "15 a second" in said and "--profile" in said


def test_an_older_profile_is_kept(referee, good_photo, photo, classic, tmp_path):
    out = tmp_path / "room.json"
    referee("calibrate", good_photo, "--out", out)
    first = out.read_bytes()
    _, said, note = referee("calibrate", photo(Spread(1, "warm", classic)), "--out", out, "--json")
    assert said["backup"] == f"{out}.1.bak" and "room.json.1.bak" in note
    assert (tmp_path / "room.json.1.bak").read_bytes() == first != out.read_bytes()


@pytest.mark.parametrize("content", [b"my notes", b'{"format": "blink-profile", "version": 99}'])
def test_another_kind_of_file_is_not_replaced(content, referee, good_photo, tmp_path):
    (out := tmp_path / "mine.json").write_bytes(content)
    status, _, error = referee("calibrate", good_photo, "--out", out)
    assert (status, out.read_bytes()) == (2, content) and "mine.json" in error


def test_the_photograph_is_not_replaced_by_the_picture(referee, good_photo):
    before = good_photo.read_bytes()
    assert referee("calibrate", good_photo, "--picture", good_photo)[0] == 2
    assert good_photo.read_bytes() == before


@pytest.mark.parametrize("size", [(320, 240), (1, 1), (900, 2)])
def test_no_cards_is_an_error_and_saves_nothing(size, referee, tmp_path):
    Image.new("RGB", size, "#7a5a3a").save(tmp_path / "bare.png")
    status, _, error = referee("calibrate", tmp_path / "bare.png", "--out", tmp_path / "room.json")
    assert status == 2 and "No face-up card" in error and "bare.png" in error
    assert not (tmp_path / "room.json").exists()


@pytest.mark.parametrize("name", ["absent.jpg", "absent.mp4", "empty.jpg", "notes.txt"])
def test_a_bad_source_is_named(name, referee, tmp_path):
    if not name.startswith("absent"):
        (tmp_path / name).write_text("" if name.startswith("empty") else "not a picture")
    status, _, error = referee("calibrate", tmp_path / name)
    assert status == 2 and name in error


def _pictures(spread_now):
    def pictures():
        shots = {}
        for index in itertools.count():
            key = spread_now(), index % 3
            shots[key] = shots.get(key) or jpeg(key[0].picture())
            yield shots[key]
            time.sleep(0.03)

    return pictures


def test_a_cameras_profile_is_saved_where_watch_looks_and_mends_a_damaged_one(referee, classic):
    spread = Spread(1, art=classic)
    with mjpeg_camera(_pictures(lambda: spread)) as address:
        profile_path(address).parent.mkdir(parents=True)
        profile_path(address).write_text("{")
        said = referee("calibrate", address, "--json")[1]
    assert said["cards"] == 12 and said["profile"] == str(saved_profile(address))
    assert len(Profile.load(saved_profile(address)).inks) == 6


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_guide_follows_the_lamp_until_enter_is_pressed(classic, tmp_path):
    rooms = [Spread(1, "dark", classic), Spread(1, art=classic)]
    ours, theirs = os.openpty()
    with mjpeg_camera(_pictures(lambda: rooms[0])) as address:
        command = [sys.executable, "-m", "referee", "calibrate", address, "--out", tmp_path / "room.json"]
        guide = subprocess.Popen(command, stdin=theirs, stdout=theirs, env=os.environ | {"TERM": "xterm-256color"})
        os.close(theirs)
        give_up = threading.Timer(120, guide.kill)
        give_up.start()

        def wait_for(words):
            screen = b""
            while words not in screen:
                screen += (more := os.read(ours, 65536))
                assert more
            return screen

        try:
            wait_for(b"too dark")
            rooms.pop(0)
            wait_for(b"Enter saves the profile")
            os.write(ours, b"\n")
            assert "▀".encode() in wait_for(b"--profile")
            guide.wait()
        finally:
            give_up.cancel()
            guide.kill()
            os.close(ours)
    assert np.min(json.loads((tmp_path / "room.json").read_text())["papers_rgb"]) > 100
