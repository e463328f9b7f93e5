"""`referee watch` as a user runs it: a process of its own, watching the demo game."""

import itertools
import json
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmark.loopback import jpeg, mjpeg_camera
from referee.cli.commands.demo import DEAL
from referee.cli.main import main
from referee.game.cards import Card
from referee.library import games
from referee.live import settings
from referee.video.file import VideoFile
from referee.vision.profile import Profile, profile_path
from tests.live.scripted import eventually

TRUTH = json.loads((Path(__file__).parents[2] / "fixtures" / "demo.json").read_text())
PLAYS = [event for event in TRUTH if event["event"] == "play"]
FOUL = next(play for play in PLAYS if play["verdict"] == "illegal")
PATIENCE_S = 60


class Watcher:
    def __init__(self, *arguments):
        command = [sys.executable, "-m", "referee", "watch", "--port", "0", "--no-browser", *map(str, arguments)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, text=True, encoding="utf-8", **pipes)
        self.out, self.err = [], []
        self._readers = [
            threading.Thread(target=lines.extend, args=(pipe,), daemon=True)
            for lines, pipe in ((self.out, self.process.stdout), (self.err, self.process.stderr))
        ]
        for reader in self._readers:
            reader.start()

    @property
    def events(self):
        return [json.loads(line) for line in self.out]

    def wait_for(self, **fields):
        return eventually(lambda: next((e for e in self.events if fields.items() <= e.items()), None), PATIENCE_S)

    def address(self, scheme):
        words = lambda: (word for line in self.err for word in line.split())  # noqa: E731
        return eventually(lambda: next((w for w in words() if w.startswith(scheme) and "token" in w), None), PATIENCE_S)

    def stop(self, how=None):
        if how:
            self.process.send_signal(how)
        code = self.process.wait(PATIENCE_S)
        for reader in self._readers:
            reader.join()
        return code


@pytest.fixture
def watch():
    started = []
    yield lambda *arguments: started.append(Watcher(*arguments)) or started[-1]
    for watcher in started:
        watcher.process.kill()
        watcher.stop()
        print(*watcher.out, *watcher.err)  # Shown if the test fails.
        assert "Traceback" not in "".join(watcher.err)


def still_at(video, t):
    """The same moment several times over, each with its own noise, as a camera would send it."""
    (frame, *_), rng = VideoFile(video, t, t + 0.1), np.random.default_rng(0)
    return [jpeg(np.clip(frame.bgr + rng.normal(0, 1.5, frame.bgr.shape), 0, 255).astype(np.uint8)) for _ in range(2)]


def calls(events, fields):
    return [{key: e.get(key) for key in fields} for e in events if e["event"] not in ("warning", "end")]


@pytest.fixture(scope="module")
def foul_video(demo_video, tmp_path_factory):
    """The demo as far as its foul, and then a long shot of a table on which nobody takes it back."""
    path = tmp_path_factory.mktemp("video") / "foul.mp4"
    with av.open(str(demo_video)) as demo, av.open(str(path), "w") as copy:
        lossless = copy.add_stream("libx264", 30, options={"preset": "ultrafast", "qp": "0"})
        lossless.width, lossless.height = demo.streams.video[0].width, demo.streams.video[0].height
        for frame in demo.decode(video=0):
            copy.mux(lossless.encode(frame))
            if frame.time > FOUL["t"] + 0.7:
                break
        for _ in range(3 * PATIENCE_S):
            frame.pts += round(1 / 3 / frame.time_base)
            copy.mux(lossless.encode(frame))
        copy.mux(lossless.encode())
    return path


def test_a_foul_in_a_watched_game_is_called_on_the_page_and_overruled(page, watch, foul_video):
    watcher = watch(foul_video, "--names", "Ann", "Bo", "--record")
    page.goto(watcher.address("http:"))
    expect(page.locator("#call h1")).to_have_text(
        "Foul, Bo" if FOUL["seat"] else "Foul, Ann", timeout=PATIENCE_S * 1000
    )
    expect(page.locator("#call")).to_contain_text(Card(**FOUL["card"]).words(), ignore_case=True)
    count = page.locator(".left").nth(FOUL["seat"])
    left = 29 - sum(play["seat"] == FOUL["seat"] for play in PLAYS[: PLAYS.index(FOUL)])
    expect(count).to_have_text(str(left))
    page.keyboard.press("o")
    expect(count).to_have_text(str(left - 1))
    assert watcher.stop(signal.SIGINT) == 0
    assert "Overruled" in "".join(watcher.out)
    (game,) = map(games.load, games.ids())
    assert [call["card"] for call in game.record.calls if call.get("verdict") == "illegal"] == [FOUL["card"]]
    assert game.state.fouls == []


def test_without_the_page_a_call_rings_the_bell(watch, demo_video):
    watcher = watch(demo_video, "--no-page", "--stall", "0.3")
    assert "Stuck?" in eventually(lambda: [line for line in watcher.out if line.startswith("\a")], PATIENCE_S)[0]
    assert "http" not in "".join(watcher.err)


def test_a_game_that_is_killed_replays_with_the_calls_that_were_made(watch, demo_video, capsys):
    watcher = watch(demo_video, "--json", "--record", "--deal", ",".join(map(str, DEAL)))
    killed_at = watcher.wait_for(event="takeback")["decided"]
    watcher.process.kill()
    watcher.stop()
    (game,) = map(games.load, games.ids())
    assert [frame.t for frame in VideoFile(game.video)][-1] + game.footage.offset_s >= killed_at - 2
    safe = [event for event in watcher.events if event["decided"] <= killed_at - 1]
    assert game.record.calls[: len(safe)] == safe
    assert FOUL["card"] in [event.get("card") for event in safe]
    cards = ("event", "pile", "card", "on")
    # From the video alone the cards are the same, but compression may tip a borderline verdict.
    for source, fields in (("last", (*cards, "seat", "verdict", "reason")), (str(game.video), cards)):
        assert main(["replay", source, "--json"]) == 0
        replayed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
        assert calls(replayed, fields)[: len(calls(safe, fields))] == calls(safe, fields)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_a_stream_that_is_cut_and_restored_keeps_its_game(watch, demo_video):
    settings.remember(record=True)
    stall = next(event for event in TRUTH if event["event"] == "stall")
    before, after = still_at(demo_video, PLAYS[0]["t"] - 0.7), still_at(demo_video, stall["until"] - 1)
    showing = [before]

    def camera():
        for pictures in showing[:]:
            for picture in itertools.takewhile(lambda _: showing, itertools.cycle(pictures)):
                time.sleep(1 / 30)
                yield picture

    with mjpeg_camera(camera) as address:
        watcher = watch(address, "--json")
        watcher.wait_for(event="start")
        showing.clear()
        watcher.wait_for(code="camera-lost")
        time.sleep(2)  # Long enough to pass for the pause before a reset.
        showing.append(after)
        watcher.wait_for(code="camera-back")
        found = [watcher.wait_for(event="play", pile=pile) for pile in (0, 1)]
        assert watcher.stop(signal.SIGTERM) == 0
    tops = {play["pile"]: play["card"] for play in PLAYS if play["t"] <= stall["t"]}
    assert [(play["card"], play["verdict"]) for play in found] == [(tops[0], "unverified"), (tops[1], "unverified")]
    assert [event["event"] for event in watcher.events if event["event"] in ("start", "end")] == ["start", "end"]
    assert [games.load(each).footage for each in games.ids()] == [None], "--json records only if told to"


def test_reviewing_a_video_meanwhile_loses_no_call_at_the_table(page, watch, demo_video):
    """The camera drops the frames that the referee has no time for, unlike a file."""
    filmed = [(frame.t, jpeg(frame.bgr)) for frame in VideoFile(demo_video, 0, FOUL["t"] + 1)]
    reviewing = threading.Event()

    def camera():
        for picture in itertools.takewhile(lambda _: not reviewing.is_set(), itertools.cycle(still_at(demo_video, 0))):
            time.sleep(1 / 30)
            yield picture
        began = time.monotonic()
        for t, picture in filmed:
            time.sleep(max(0.0, began + t - time.monotonic()))
            yield picture
        for picture in itertools.cycle(still_at(demo_video, FOUL["t"] + 1)):
            time.sleep(1 / 30)
            yield picture

    with mjpeg_camera(camera) as address:
        watcher = watch(address, "--json")
        page.goto(watcher.address("http:"))
        page.get_by_role("link", name="Settle a dispute").click()
        page.wait_for_load_state()
        page.locator("#file").set_input_files(demo_video)
        expect(page.get_by_role("status")).to_have_text("Refereeing demo.mp4…", timeout=PATIENCE_S * 1000)
        reviewing.set()
        assert watcher.wait_for(verdict="illegal")["card"] == FOUL["card"]
        played = PLAYS[: PLAYS.index(FOUL) + 1]
        for play in played:
            watcher.wait_for(event="play", pile=play["pile"], card=play["card"])
        assert sum(event["event"] == "play" for event in watcher.events) == len(played)
        expect(page.locator("#calls")).to_contain_text("Foul", timeout=5 * PATIENCE_S * 1000)
        watcher.stop(signal.SIGTERM)


def test_a_phone_sends_its_camera_over_https(launch_browser, watch, demo_video, tmp_path):
    (tmp_path / "table.mjpeg").write_bytes(b"".join(still_at(demo_video, PLAYS[0]["t"] - 0.7)))
    watcher = watch("--phone", "--address", "127.0.0.1", "--json")
    fake_camera = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={tmp_path}/table.mjpeg")
    with launch_browser("--use-fake-ui-for-media-stream", *fake_camera) as browser:
        laptop, phone = browser.new_page(), browser.new_page(ignore_https_errors=True)
        laptop.goto(watcher.address("http:"))
        expect(laptop.get_by_alt_text(f"QR code for {watcher.address('https:')}")).to_be_visible()
        phone.goto(watcher.address("https:"))
        phone.get_by_role("button", name="Start the camera").click()
        start = watcher.wait_for(event="start")
        assert [pile["card"] for pile in start["piles"]] == [pile["card"] for pile in TRUTH[0]["piles"]]
        expect(laptop.locator("#invitation")).to_be_hidden()
        phone.close()
        watcher.wait_for(code="camera-lost")


def test_a_camera_s_own_profile_is_used_and_a_damaged_one_is_set_aside(watch, demo_video):
    pictures = still_at(demo_video, PLAYS[0]["t"] - 0.7)

    def camera():
        for picture in itertools.cycle(pictures):
            time.sleep(1 / 30)
            yield picture

    with mjpeg_camera(camera) as address:
        Profile(np.array([[20.0, 30.0, 90.0]]), {}).save(profile_path(address))
        watcher = watch(address, "--json", "--no-page")
        watcher.wait_for(code="light-changed")
        watcher.stop(signal.SIGTERM)
        profile_path(address).write_text("{")
        watcher = watch(address, "--json", "--no-page")
        watcher.wait_for(event="start")
        assert "Going on without it" in "".join(watcher.err)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.mp4"], "absent.mp4 does not exist"),
        (["--phone", "--no-page"], "need the page"),
        (["absent.mp4", "--names", "Ann"], "one name for each"),
        (["absent.mp4", "--names", "Ann", "ann"], "twice"),
    ],
)
def test_bad_input_gets_a_sentence(arguments, cause, capsys):
    assert main(["watch", "--port", "0", *arguments]) == 2
    assert cause in capsys.readouterr().err
