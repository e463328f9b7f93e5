"""The report in Chromium, opened from disk."""

import base64
import hashlib
from dataclasses import replace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from referee.game.races import lost_race
from referee.report.findings import photo_finish
from tests.replay.films import number_in
from tests.replay.scripts import finished, opening, put

_SNAPSHOT = """video => {
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
    canvas.getContext("2d").drawImage(video, 0, 0);
    return canvas.toDataURL();
}"""


@pytest.fixture
def report(referee, recorded, page, tmp_path):
    assert referee("replay", "last", "--report", tmp_path / "report.html")[0] == 0
    troubles = []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or troubles.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    yield page
    assert troubles == []


def frame_on_screen(video):
    video.evaluate("""video => new Promise(function wait(done) {
        video.readyState > 1 && !video.seeking ? done() : setTimeout(wait, 20, done);
    })""")
    png = base64.b64decode(video.evaluate(_SNAPSHOT).partition(",")[2])
    return number_in(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))


def test_jump_to_a_foul_then_step_and_play_its_clip(report):
    report.get_by_role("link", name="Foul at 0:02.0").click()
    foul = report.locator(":target")
    expect(foul).to_be_in_viewport()
    expect(foul).to_contain_text("Zoë played three gray bolts on two blue moons.")
    expect(foul.locator(".differs")).to_have_count(3)
    video = foul.locator("video")
    for button, number in (("Next frame", 61), ("Next frame", 62), ("Previous frame", 61)):
        foul.get_by_role("button", name=button).click()
        assert frame_on_screen(video) == number
    expect(foul.locator("output")).to_contain_text("0:02.03")
    foul.get_by_label("Speed").select_option("0.5")
    foul.get_by_role("button", name="Play").click()
    expect(video).to_have_js_property("ended", True, timeout=30_000)
    expect(video).to_have_js_property("playbackRate", 0.5)
    assert frame_on_screen(video) >= 86


def test_it_holds_all_the_evidence_and_names_stay_text(report, recorded):
    expect(report.locator("h1")).to_have_text("=Ann<b> wins.")
    expect(report.locator(".dispute.race .finish")).to_contain_text("=Ann<b> was first, by 0.30 ±")
    expect(report.locator(".landing figcaption")).to_have_text(["0:04.00 lands", "0:04.30 lands"])
    expect(report.locator(".dispute.doubt")).to_contain_text("the card could not be read with certainty")
    expect(report.locator(".dispute.doubt")).to_contain_text("perhaps four green moons (50%) or four gray moons (40%)")
    expect(report.locator(".dispute.stall")).to_contain_text("=Ann<b> held a playable card.")
    expect(report.locator(".dispute.legal")).to_contain_text("It was ruled legal at the table.")
    expect(report.locator(".provenance")).to_contain_text(hashlib.sha256(recorded.video.read_bytes()).hexdigest())
    assert report.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
    assert report.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    expect(report.locator(".tile img")).to_have_count(2 * 9)
    report.set_viewport_size({"width": 360, "height": 700})
    assert report.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(("fps", "headline"), [(30, "Top was first, by 0.15"), (10, "Too close to call")])
def test_a_margin_that_the_frames_cannot_resolve_is_too_close_to_call(fps, headline):
    moves = [
        opening("1 red star", "2 blue moon"),
        put(1, "top", 0, "1 gray drop"),
        put(1.15, "bottom", 0, "3 red bolt"),
    ]
    assert photo_finish(lost_race(finished(moves).cards[-1]), 1 / fps, {}).headline.startswith(headline)


def test_a_landing_under_a_hand_is_timed_less_closely():
    hidden = replace(put(1.15, "bottom", 0, "3 red bolt"), decided=1.7)
    race = lost_race(
        finished([opening("1 red star", "2 blue moon"), put(1, "top", 0, "1 gray drop"), hidden]).cards[-1]
    )
    assert race.too_close(1 / 30)
