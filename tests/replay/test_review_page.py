"""Settling a dispute in Chromium, over the real server and its worker processes."""

import hashlib
import os
import socket
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import av
import pytest
from playwright.sync_api import expect

from referee.cli.commands.demo import DEAL
from referee.club.scorebook import Scorebook
from referee.game.moves import Gathering
from referee.game.rules import Rules
from referee.review import jobs, past_games, preview, uploads
from referee.web import club, review
from referee.web.access import Access
from referee.web.app import create_app
from referee.web.server import Server
from tests.live.scripted import eventually
from tests.replay.films import film
from tests.replay.scripts import opening, put
from tests.replay.test_report import frame_on_screen

WORK_MS = 300_000
NICER_BY = jobs._NICER_BY


@pytest.fixture(autouse=True)
def fair_share(monkeypatch):
    """Or the workers would wait for every other test."""
    monkeypatch.setattr(jobs, "_NICER_BY", 0)


@contextmanager
def pages():
    access = Access()
    app = create_app(access)
    with closing(Scorebook()) as book:
        club.add_routes(app, book)
        review.add_routes(app, book)
        with Server(app) as server:
            yield f"http://127.0.0.1:{server.listen(port=0)}/disputes?token={access.token}"


@pytest.fixture(scope="module")
def browser(launch_browser):
    with closing(launch_browser()) as browser:
        yield browser


@pytest.fixture
def page(browser):
    faults = []
    with closing(browser.new_page(viewport={"width": 1366, "height": 650})) as page:
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert faults == []


@pytest.fixture
def address():
    with pages() as address:
        yield address


def left_behind():
    return list(uploads.uploads_folder().glob("*"))


def wait_for_the_video(page):
    expect(page.locator("#clock")).not_to_be_empty(timeout=WORK_MS)


def download(page, name):
    page.locator("header").get_by_role("button", name="Download").click()
    page.get_by_role("radio", name=name).check()
    with page.expect_download(timeout=WORK_MS) as fetched:
        page.get_by_role("dialog").get_by_role("button", name="Download").click()
    return fetched.value


def test_a_video_is_uploaded_corrected_and_reported_and_the_review_outlasts_a_restart(page, demo_video, tmp_path):
    video = tmp_path / "Zoë's game.ts"
    with av.open(str(demo_video)) as source, av.open(str(video), "w") as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.dts is not None:
                packet.stream = stream
                copy.mux(packet)
    sha256 = hashlib.sha256(video.read_bytes()).hexdigest()
    with pages() as address:
        page.goto(address)
        page.locator("#file").set_input_files(video)
        expect(page.get_by_role("status")).to_have_text("Refereeing Zoë's game.ts…", timeout=60_000)
        wait_for_the_video(page)
        page.get_by_role("button", name="Names and deal").click()
        for i, name in enumerate(("Ann<b>", "Zoë")):
            page.locator("#players input:not([type])").nth(i).fill(name)
            page.get_by_label("Cards dealt").nth(i).fill(str(DEAL[i]))
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_contain_text("Ann<b>")
        page.locator("#calls .call:has(.legal)").first.click()
        page.get_by_role("button", name="It was a foul").click()
        expect(page.locator(".chosen")).to_contain_text("The players called it a foul.")
        report = download(page, "Report One page")
        assert report.suggested_filename == "Zoë's game-blink-report.html"
        report.save_as(tmp_path / "report.html")
    assert [folder.name for folder in left_behind()] == [f"video-{sha256[:10]}"]
    with pages() as address:
        page.goto(address)
        page.get_by_role("link", name="Ann<b>").click()
        expect(page.locator("#calls .call:has(.whose)")).to_contain_text("Foul")
        page.goto(address)
        page.locator("#file").set_input_files(video)
        expect(page.locator("#calls .whose")).to_have_count(1, timeout=WORK_MS)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("h1")).to_contain_text("Ann<b>")
    expect(page.locator(".fouls .dispute:has(.whose)")).to_contain_text("The referee had called it legal.")
    expect(page.locator(".provenance")).to_contain_text(sha256)
    assert hashlib.sha256(video.read_bytes()).hexdigest() == sha256


def test_a_game_in_hevc_is_stepped_and_corrected_by_keyboard_alone(page, address, record, tmp_path):
    moves = [opening("1 red star", "2 blue moon", t=50.2), put(51, "top", 1, "3 gray bolt", direct=0.7)]
    game = record([*moves, put(52, "bottom", 0, "1 green drop"), Gathering(53, 53)], Rules(deal=(2, 5)), offset_s=50)
    hevc = film(tmp_path / "game.mkv", "libx265", options={"x265-params": "log-level=none:pools=none"})
    game.video.write_bytes(hevc.read_bytes())
    page.goto(address)
    page.get_by_role("link", name="Ann wins.").press("Enter")
    wait_for_the_video(page)
    chosen, keys, video = page.locator(".chosen"), page.keyboard, page.locator("video")
    expect(chosen).to_contain_text("look under three gray bolts")
    for key, number in (("ArrowRight", 31), ("ArrowRight", 32), ("ArrowLeft", 31), ("ArrowDown", 60), ("n", 30)):
        keys.press(key)
        assert frame_on_screen(video) == number
    keys.press("f")
    expect(chosen).to_contain_text("answered the question: the play was a foul")
    keys.press("u")
    expect(chosen).to_contain_text("not settled")
    keys.press("c")
    for typed in ("2", "Tab", "Tab", "Tab", "A", "Tab", "Tab", "Tab", "Enter"):
        keys.press(typed)
    expect(chosen).to_contain_text("the card was two gray bolts. The referee had seen three gray bolts.")
    expect(chosen).to_contain_text("the card was played by Ann.")
    keys.press("u")
    expect(page.locator("#undo")).to_be_disabled()
    for typed in ("ArrowLeft",) * 6 + ("a", "3", "Tab", "b", "l", "Tab", "s", "Tab", "B", "Tab", "ArrowDown", "Tab"):
        keys.press(typed)
    keys.press("Tab")
    keys.press("Enter")
    expect(page.locator("#calls li").nth(2)).to_contain_text("0:00.8Legal Bo played three blue stars on two blue moons")
    expect(chosen).to_contain_text("Bo played three gray bolts on three blue stars.")
    assert "3 blue star" in Path(download(page, "Spreadsheet").path()).read_text("utf-8-sig")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_tab_that_is_behind_changes_nothing(page, address, recorded):
    page.goto(address)
    path = page.url.replace("/disputes", f"/games/{recorded.name}/command")
    answers = [page.request.post(path, data={"do": "strike", "move": move, "revision": 0}) for move in (5, 6)]
    assert [answer.status for answer in answers] == [200, 400] and "another tab" in answers[1].text()
    assert past_games.find("last").revision == 1


def test_videos_that_are_of_no_use_get_a_sentence_and_leave_nothing(page, address, tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "LARGEST_BYTES", 1_000_000)
    mp4, ts = (film(tmp_path / name, frames=45).read_bytes() for name in ("whole.mp4", "whole.ts"))
    page.goto(address)
    for name, content, sentence in (
        ("empty.mp4", b"", "empty.mp4 is empty."),
        ("huge.mp4", bytes(1_000_001), "huge.mp4 is larger than the limit of 0.001 GB."),
        ("cut.mp4", mp4[: len(mp4) // 2], "cut.mp4 has no usable index"),
        ("cut.ts", ts[: len(ts) // 2 + 1], "found in cut.ts. Its two or three face-up piles must be in sight. The vid"),
    ):
        page.locator("#file").set_input_files({"name": name, "mimeType": "video/mp4", "buffer": content})
        expect(page.locator("#trouble")).to_contain_text(sentence, timeout=WORK_MS)
        assert left_behind() == [] and "scratch" not in page.locator("#trouble").inner_text()
    refused = page.request.put(page.url + "/video?name=huge.mp4", data=bytes(1_000_001))
    assert (refused.status, left_behind()) == (400, [])


def test_an_upload_needs_the_token_and_one_that_breaks_off_leaves_nothing(page, address):
    place, _, token = address.removeprefix("http://").partition("/disputes?")
    host, _, port = place.partition(":")
    heading = "PUT /disputes/video?name=a.mp4&{} HTTP/1.1\r\nHost: " + place + "\r\nContent-Length: 900000\r\n\r\n"
    with socket.create_connection((host, int(port))) as tab:
        tab.sendall(heading.format("").encode())
        assert b" 403 " in tab.recv(100) and left_behind() == []
    with socket.create_connection((host, int(port))) as tab:
        tab.sendall(heading.format(token).encode() + bytes(300_000))
        eventually(lambda: any(file.stat().st_size for file in uploads.uploads_folder().glob("*/video")))
    eventually(lambda: not left_behind())
    page.goto(address)
    expect(page.locator("#trouble")).to_contain_text("a.mp4 did not arrive whole, so nothing of it was kept.")


@pytest.mark.skipif(sys.platform == "win32", reason="stops the worker with a signal")
def test_the_work_runs_apart_at_a_low_priority_and_can_be_cancelled(page, address, tmp_path, monkeypatch):
    """A worker that gets no time at all, as beside a busy table, holds up no page."""
    import signal

    workers, launch = [], jobs._launch

    def starved():
        workers.append(worker := launch())
        worker.send_signal(signal.SIGSTOP)
        return worker

    monkeypatch.setattr(jobs, "_launch", starved)
    monkeypatch.setattr(jobs, "_NICER_BY", NICER_BY)
    page.goto(address)
    page.locator("#file").set_input_files(film(tmp_path / "game.mp4", frames=3))
    expect(page.get_by_role("status")).to_have_text("Refereeing game.mp4…", timeout=60_000)
    assert os.getpriority(os.PRIO_PROCESS, workers[0].pid) >= min(19, os.nice(0) + 10)
    page.reload()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#trouble")).to_have_text("Cancelled. Nothing of it was kept.", timeout=60_000)
    eventually(lambda: workers[0].poll() is not None and not left_behind())


def test_past_games_are_kept_and_deleted(page, address, recorded):
    os.utime(recorded.video, (0, 0))
    page.goto(address.replace("/disputes", "/games"))
    expect(page.get_by_role("link", name="=Ann<b> wins.")).to_be_visible()
    page.get_by_label("Keep").check()
    eventually(lambda: recorded.keep)
    page.get_by_role("button", name="Delete").click()
    assert recorded.folder.exists()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("There are none yet.")).to_be_visible(timeout=30_000)
    assert not recorded.folder.exists()


def test_a_game_is_counted_in_a_match_when_asked_and_the_result_set_here_follows_it(page, address, record):
    moves = [opening("1 red star", "2 blue moon", t=0.2), put(1, "top", 1, "2 gray bolt")]
    game = record([*moves, put(2, "bottom", 0, "1 green drop"), Gathering(4, 4)], Rules(deal=(2, 5)))
    preview.write_preview(film(game.video, frames=3), game.folder, lambda share: None)
    with closing(Scorebook()) as book:
        book.start_match(("Bo", "Ann"), games=5)
        page.goto(address.replace("/disputes", "/games/last"))
        wait_for_the_video(page)
        page.get_by_role("button", name="Count in a match").click()
        assert book.open_matches()[0].wins == (0, 0)
        page.get_by_role("button", name="Count it").dblclick()
        expect(page.locator("#saved")).to_contain_text("Ann won", timeout=30_000)
        assert book.open_matches()[0].wins == (0, 1)
        page.get_by_role("button", name="Set the result").click()
        page.get_by_role("combobox", name="Result").select_option(label="Bo won")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("h1")).to_have_text("The players gave the win to Bo.", timeout=30_000)
        assert book.open_matches()[0].wins == (1, 0)
