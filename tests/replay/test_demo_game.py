"""The bundled game through the real pipeline: the API and the report."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

import referee as api
from referee.cli.commands.demo import DEAL
from referee.game.rules import Rules
from referee.replay import Replay
from referee.video.file import VideoFile
from referee.vision.reader import Reader
from tests.replay.films import film


@pytest.fixture(scope="module")
def replayed(demo_video):
    return list(Replay(VideoFile(demo_video), Reader.open(), Rules(deal=DEAL)).run())


def test_the_api_yields_the_same_events_from_a_path_and_from_frames(replayed, demo_video):
    def into_one_buffer():
        buffer = None
        for t, bgr in VideoFile(demo_video, 0, 7):
            buffer = np.empty_like(bgr) if buffer is None else buffer
            buffer[:] = bgr
            yield t, buffer

    expected = [event.to_json() for event in replayed if event.decided < 6.9]
    assert any(event["event"] == "play" for event in expected)
    assert [event for event in api.events(into_one_buffer(), deal=DEAL) if event["decided"] < 6.9] == expected
    assert next(api.events(str(demo_video), deal=DEAL)) == expected[0]


def test_events_come_before_the_frames_run_out(demo_video):
    frames = iter(VideoFile(demo_video))
    start = next(api.events(frames))
    assert next(frames).t == pytest.approx(start["decided"], abs=0.05)
    frames.close()


def test_4k_is_refereed_smaller_but_reported_in_its_own_pixels(replayed, demo_video, tmp_path):
    (_, bgr), start = next(iter(VideoFile(demo_video, 2.0))), replayed[0]
    settings = {"size": (3840, 2160), "options": {"preset": "ultrafast", "crf": "20"}, "draw": lambda _: bgr}
    large = next(api.events(film(tmp_path / "large.mp4", fps=10, frames=8, **settings)))
    places = np.array([(pile["x"], pile["y"]) for pile in large["piles"]]) * bgr.shape[1] / 3840
    assert places == pytest.approx(np.array([(pile.x, pile.y) for pile in start.piles]), abs=8)


PICTURE = np.zeros((48, 64, 3), np.uint8)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("absent.mp4", "does not exist"),
        ([PICTURE], "not a pair"),
        ([(0, PICTURE[..., 0])], "not a BGR picture"),
        ([(0, PICTURE / 255)], "not a BGR picture"),
        ([(1, PICTURE), (0.5, PICTURE)], "never go back"),
        ([(float("nan"), PICTURE)], "finite"),
        ([(0, PICTURE), (1, PICTURE[:24])], "another size"),
    ],
)
def test_the_api_names_what_is_wrong(source, cause):
    with pytest.raises(api.RefereeError, match=cause):
        list(api.events(source))


def test_the_report_shows_the_foul_and_gives_the_command_for_the_same_calls(
    referee, replayed, demo_video, page, tmp_path
):
    deal = ",".join(map(str, DEAL))
    _, out, _ = referee("replay", demo_video, "--deal", deal, "--json", "--report", tmp_path / "report.html")
    assert list(map(json.loads, out.splitlines())) == [event.to_json() for event in replayed]
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".provenance")).to_contain_text(f"referee replay demo.mp4 --deal {deal}")
    page.locator(".lane .mark.foul, .lane .mark.race").first.click()
    page.locator(":target").get_by_role("button", name="Play").click()
    expect(page.locator(":target video")).to_have_js_property("ended", True, timeout=30_000)
