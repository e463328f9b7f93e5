"""Network cameras as they really behave, each on a server of the test's own."""

import base64
import http.server
import itertools
import struct
import threading
from contextlib import closing, contextmanager

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.errors import RefereeError
from referee.video import mjpeg
from referee.video.file import VideoFile
from referee.video.sources import open_feed
from referee.video.stream import Stream
from tests.replay.films import film, number_in, picture

MULTIPART = "multipart/x-mixed-replace; boundary=frame"


def jpeg(number, *flags):
    return cv2.imencode(".jpg", picture(number), flags)[1].tobytes()


def with_thumbnail(number):
    thumbnail = b"Exif\0\0" + jpeg(99)
    return b"\xff\xd8\xff\xe1" + struct.pack(">H", len(thumbnail) + 2) + thumbnail + jpeg(number)[2:]


@contextmanager
def camera(kind, body, password=None):
    """`body` is given the number of the request."""
    requests = itertools.count()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            wanted = password and "Basic " + base64.b64encode(f"me:{password}".encode()).decode()
            refused = self.headers["Authorization"] != wanted
            self.send_response(401 if refused else 200)
            self.send_header(*(("WWW-Authenticate", 'Basic realm="camera"') if refused else ("Content-Type", kind)))
            self.end_headers()
            self.wfile.write(b"" if refused else body(next(requests)))

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/camera"
        finally:
            server.shutdown()


def first_numbers(address, count=4):
    with closing(Stream(address).connect()) as shots:
        return [number_in(bgr) for _, bgr in itertools.islice(shots, count)]


ODD_PARTS = {
    "boundary after each part": (MULTIPART, b"Content-Type: image/jpeg\r\n\r\n%s\r\n--frame\r\n"),
    "labelled image/jpg": (MULTIPART, b"--frame\r\nContent-Type: image/jpg\r\n\r\n%s\r\n"),
    "no labels": (MULTIPART, b"\r\n--frame\r\n\r\n%s"),
    "another boundary, bare line feeds": (MULTIPART, b"other\nContent-type:image/jpeg\n\n%s\n"),
    "wrong length": (MULTIPART, b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: 12\r\n\r\n%s\0\0\r\n"),
    "bare pictures": ("application/octet-stream", b"%s"),
}


@pytest.mark.parametrize(("kind", "part"), ODD_PARTS.values(), ids=ODD_PARTS)
def test_odd_mjpeg_plays(kind, part):
    with camera(kind, lambda _: b"".join(part % jpeg(number) for number in range(4))) as address:
        assert first_numbers(address) == [0, 1, 2, 3]


def test_an_address_that_serves_one_jpeg_is_asked_again_and_again():
    with camera("image/jpeg", with_thumbnail) as address:
        assert first_numbers(address) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("kind", "body", "cause"),
    [
        ("image/png", cv2.imencode(".png", picture(0))[1].tobytes(), "still picture"),
        ("text/html", b"<!doctype html><title>Camera</title>", "no video at that address"),
    ],
    ids=["png", "page"],
)
def test_an_address_that_serves_something_else_says_so(kind, body, cause):
    with camera(kind, lambda _: body) as address, pytest.raises(RefereeError, match=cause):
        Stream(address).connect()


def test_a_video_stream_needs_only_one_connection_and_may_change_size(tmp_path):
    small, large = (film(tmp_path / f"{n}.ts", frames=5, size=(160 * n, 96 * n)).read_bytes() for n in (1, 2))
    with camera("video/mp2t", lambda request: b"" if request else small + large) as address:
        assert [bgr.shape[1] for _, bgr in Stream(address).connect()] == [160] * 5 + [320] * 5


def test_an_mp4_on_a_web_server_plays(tmp_path):
    video = film(tmp_path / "game.mp4", frames=10, muxing={"movflags": "faststart"}).read_bytes()
    with camera("video/mp4", lambda _: video) as address:
        assert first_numbers(address) == [0, 1, 2, 3]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(1, 3000), st.integers(700, 1500))
def test_pictures_are_cut_out_however_the_bytes_arrive(chunk_bytes, torn_at):
    whole = [with_thumbnail(0), jpeg(1, cv2.IMWRITE_JPEG_PROGRESSIVE, 1), jpeg(2, cv2.IMWRITE_JPEG_RST_INTERVAL, 2)]
    sent = b"\r\n--frame\r\n\r\n".join([whole[0], jpeg(7)[:torn_at], *whole[1:]])
    assert list(mjpeg.split(sent[at : at + chunk_bytes] for at in range(0, len(sent), chunk_bytes))) == whole


def test_an_absurdly_large_picture_is_left_out():
    wide = cv2.imencode(".jpg", np.zeros((8, 9000, 3), np.uint8))[1].tobytes()
    assert list(mjpeg.split([wide + jpeg(1)])) == [jpeg(1)]


@pytest.mark.parametrize("password", ["qq#zz", "qq/zz", "qq?zz", "77/zz", "77#zz", "77?zz", "/zz", "q@qq/zz", "qq[zz"])
@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_a_password_with_signs_gets_a_hint_and_is_not_printed(scheme, password):
    with pytest.raises(RefereeError, match="Write # as %23, / as %2F") as refusal:
        open_feed(f"{scheme}://me:{password}@127.0.0.1/live")
    assert not any(part in str(refusal.value) for part in ("qq", "zz", "77"))


def test_a_password_written_as_the_hint_says_is_accepted():
    with camera("image/jpeg", jpeg, password="a#b/c?d@[%]") as address:
        assert first_numbers(address.replace("//", "//me:a%23b%2Fc%3Fd%40%5B%25%5D@"), 2) == [0, 1]


@pytest.mark.parametrize(
    ("address", "label"),
    [
        ("rtsp://me:zz@zz@127.0.0.1:554/live", "rtsp://127.0.0.1:554/live"),
        ("http://localhost:88/video?user=me&pwd=zz@zz", "http://localhost:88/video"),
        ("http://127.0.0.1:88/camera@2", "http://127.0.0.1:88/camera@2"),
        ("rtsp://127.0.0.1/user=me&password=zz&channel=1", "rtsp://127.0.0.1/user=me&password=…"),
    ],
)
def test_an_address_is_shown_without_its_password(address, label):
    assert Stream(address).label == label


@pytest.mark.parametrize(
    ("opener", "typed"), [(open_feed, "me:zz@127.0.0.1/live"), (VideoFile, "rtsp://me:zz@127.0.0.1/")]
)
def test_an_address_in_the_wrong_form_or_place_keeps_its_password(opener, typed):
    with pytest.raises(RefereeError, match="stream's address") as refusal:
        opener(typed)
    assert "zz" not in str(refusal.value)
