"""Settling a dispute in Chromium, over the real server and its worker processes."""

import hashlib
import json
import os
import socket
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import av
import pytest
from aiohttp import web
from playwright.sync_api import expect

from benchmark import checked
from fixtures import hidden_foul
from referee import books
from referee.cli.commands.demo import DEAL
from referee.game.moves import Gathering
from referee.game.rules import Rules
from referee.game.statements import Edit
from referee.library import folders, games, videos
from referee.review import jobs, preview, uploads
from referee.web import review
from referee.web.access import Access
from referee.web.app import create_app
from referee.web.server import Server
from tests.club.matches import start_match
from tests.live.scripted import eventually
from tests.replay.films import film
from tests.replay.scripts import followed, opening, put
from tests.replay.test_report import frame_on_screen

WORK_MS = 300_000
NICER_BY = jobs._NICER_BY


@pytest.fixture(autouse=True)
def fair_share(monkeypatch):
    """Or the workers would wait for every other test."""
    monkeypatch.setattr(jobs, "_NICER_BY", 0)


async def nothing(_request):
    return web.Response(status=204)


@contextmanager
def pages():
    access = Access()
    app = create_app(access)
    app.router.add_get("/home", nothing)
    review.add_routes(app)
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
    return list(folders.uploads_folder().glob("*"))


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
        expect(page.locator("#reasons")).to_contain_text("do not fit an even deal of the whole deck")
        page.get_by_role("button", name="Give the deal").click()
        for i, name in enumerate(("Ann<b>", "Zoë")):
            page.locator("dialog input:not([type])").nth(i).fill(name)
            expect(page.get_by_label("Cards dealt").nth(i)).to_have_value(str(DEAL[i]))
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_contain_text("Ann<b>")
        page.locator("#calls .call:has(.legal)").first.click()
        page.get_by_role("button", name="It was a foul").click()
        expect(page.locator(".chosen")).to_contain_text("It was ruled a foul in the review.")
        report = download(page, "Report One page")
        assert report.suggested_filename == "Zoë's game-blink-report.html"
        report.save_as(tmp_path / "report.html")
    assert [folder.name for folder in left_behind()] == [f"video-{sha256[:10]}"]
    with pages() as address:
        page.goto(address)
        page.get_by_role("link", name="Ann<b>").click()
        expect(page.locator("#calls .call", has_text="Corrected")).to_contain_text("Foul")
        page.goto(address)
        page.locator("#file").set_input_files(video)
        expect(page.locator("#calls .whose", has_text="Corrected")).to_have_count(1, timeout=WORK_MS)
        page.goto(address.replace("/disputes", "/games"))
        (folder,) = left_behind()
        (folder / "video").unlink()
        page.get_by_role("link", name="Ann<b>").click()
        expect(page.get_by_text("There is no video of this game.")).to_be_visible()
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("h1")).to_contain_text("Ann<b>")
    expect(page.locator(".fouls .dispute:has(.whose)")).to_contain_text("The referee had called it legal.")
    expect(page.locator(".provenance")).to_contain_text(sha256)
    assert hashlib.sha256(video.read_bytes()).hexdigest() == sha256


def test_a_video_of_the_piles_brings_a_hidden_foul_to_light_and_another_video_changes_nothing(
    referee, page, address, tmp_path
):
    for footage, name in zip(hidden_foul.hidden_foul(), ("game.mp4", "piles.mp4"), strict=True):
        footage.write(tmp_path / name)
    page.goto(address)
    page.locator("#file").set_input_files(tmp_path / "game.mp4")
    wait_for_the_video(page)
    page.get_by_role("button", name="Names and deal").click()
    for i, cards in enumerate(hidden_foul.DEAL):
        page.get_by_label("Cards dealt").nth(i).fill(str(cards))
    page.keyboard.press("Enter")
    expect(page.locator("#undo")).to_be_enabled(timeout=30_000)
    page.locator("#file").set_input_files(film(tmp_path / "other.mp4", frames=3))
    expect(page.locator("#trouble")).to_be_visible(timeout=WORK_MS)
    expect(page.locator("#calls .foul, #calls .race")).to_have_count(0)
    page.locator("#file").set_input_files(tmp_path / "piles.mp4")
    expect(page.locator("#step")).to_contain_text("On your table", timeout=WORK_MS)
    expect(page.locator("#step")).to_contain_text("0 of 1 foul")
    expect(page.locator("#saved")).to_have_text("The piles have been checked.")
    expect(page.locator("#calls .call:has(.foul, .race)")).to_contain_text(hidden_foul.FOUL.words())
    assert [path.name for path in folders.uploads_folder().glob("*/video")] == ["video"]
    download(page, "Checked game").save_as(tmp_path / "checked.zip")
    live, _settled = checked.score_file(tmp_path / "checked.zip")
    assert (live.asked["all fouls"], live.right["all fouls"], live.counts["accused"]) == (1, 0, 0)
    assert live.right["starts"] == 2 and live.right["cards"] >= 4
    out = referee("replay", tmp_path / "game.mp4", "--deal", "5,5", "--json", "--piles", tmp_path / "piles.mp4")[1]
    assert [event["verdict"] for event in map(json.loads, out.splitlines()) if "verdict" in event].count("illegal") == 1


def test_a_game_in_hevc_is_stepped_and_corrected(page, address, record, tmp_path):
    moves = [opening("1 red star", "2 blue moon", t=50.2), put(51, "top", 1, "3 gray bolt", direct=0.7)]
    game = record([*moves, put(52, "bottom", 0, "1 green drop"), Gathering(53, 53)], Rules(deal=(2, 5)), offset_s=50)
    hevc = film(tmp_path / "game.mkv", "libx265", options={"x265-params": "log-level=none:pools=none"})
    game.video.write_bytes(hevc.read_bytes())
    page.goto(address)
    page.get_by_role("link", name="Ann wins.").press("Enter")
    wait_for_the_video(page)
    chosen, keys, video = page.locator(".chosen"), page.keyboard, page.locator("video")
    expect(chosen).to_contain_text("It is likely that three gray bolts on pile 2 is a foul.")
    expect(chosen.locator("img")).to_have_count(2)
    assert frame_on_screen(video) == 33, "a doubt opens at the card's best frame, and not at its landing"
    for key, number in (("ArrowRight", 34), ("ArrowRight", 35), ("ArrowLeft", 34), ("ArrowDown", 60), ("n", 33)):
        keys.press(key)
        assert frame_on_screen(video) == number
    confirming = chosen.get_by_role("button", name="Those are the cards")
    expect(confirming).to_have_css("background-color", "rgb(255, 203, 71)")
    keys.press("y")
    expect(chosen).to_contain_text("Colour, shape and count all differ.")
    page.locator("#undo").click()
    expect(chosen).to_contain_text("not settled")
    keys.press("Space")
    expect(page.locator("#play")).not_to_have_text("Play")
    keys.press("r")
    expect(chosen).to_contain_text("The card was named in the review.")
    keys.press("u")
    expect(page.locator("#undo")).to_be_disabled()
    keys.press("c")
    page.get_by_label("Count", exact=True).first.select_option("2")
    page.get_by_role("button", name="Save").press("Enter")
    expect(chosen).to_contain_text("Legal Bo played two gray bolts on two blue moons.")
    keys.press("u")
    expect(page.locator("#undo")).to_be_disabled()
    keys.press("n")
    for typed in ("ArrowLeft",) * 9 + ("a", "ArrowDown", "Tab", "B", "Tab", "3", "Tab", "b", "l", "Tab", "s", "Tab"):
        keys.press(typed)
    keys.press("Tab")
    keys.press("Enter")
    expect(page.locator("#calls .call").nth(2)).to_have_text(
        "✓Legal Bo played three blue stars on two blue moons.Corrected"
    )
    expect(chosen).to_contain_text("Bo played three gray bolts on three blue stars.")
    assert "3 blue star" in Path(download(page, "Spreadsheet").path()).read_text("utf-8-sig")
    page.set_viewport_size({"width": 360, "height": 700})
    keys.press("a")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.get_by_role("dialog").evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    keys.press("Escape")
    page.get_by_role("button", name="Names and deal").click()
    name, cards = (page.locator("dialog input").nth(i).bounding_box() for i in (0, 1))
    assert name["x"] + name["width"] < cards["x"]


def test_a_tab_that_is_behind_undoes_nothing_and_a_large_command_is_refused(page, address, recorded):
    page.goto(address)
    path = page.url.replace("/disputes", f"/games/{recorded.name}/command")
    games.append(recorded.id, [Edit(120, 6, verdict="legal")])
    assert page.request.post(path, data={"do": "undo", "revision": 1}).json()["revision"] == 2
    assert page.request.post(path, data={"do": "undo", "note": " " * 5000}).status == 413


def test_each_doubt_takes_one_key_and_the_referee_is_then_scored(page, address, record):
    moves = [
        opening("1 red star", "2 blue moon", t=0.2),
        put(1.0, "top", 1, "3 gray bolt", direct=0.7),
        put(1.5, "bottom", 0, "1 green drop", direct=0.5),
        put(2.0, "top", 1, {"4 brown moon": 0.7, "4 gray moon": 0.3}),
        put(2.5, "bottom", 0, "2 green star"),
        Gathering(4, 4),
    ]
    game = record(moves, Rules(deal=(3, 8)))
    preview.write_preview(film(game.video, frames=100), game.video.parent, lambda share: None)
    page.goto(address.replace("/disputes", "/games/last"))
    for key, step in (("y", "2 plays are still in doubt."), ("l", "1 play is still in doubt.")):
        expect(page.locator("#step")).to_have_text(step, timeout=30_000)
        page.keyboard.press(key)
    expect(page.locator("#step")).not_to_contain_text("still in doubt")
    page.get_by_role("button", name="Set the result").click()
    page.get_by_role("dialog").get_by_role("button", name="Count the cards left").click()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="I have checked every card").click()
    expect(page.locator("#step")).to_have_text("On your table: 4 of 4 cards, 0 of 1 foul and nobody wrongly accused.")
    page.get_by_role("link", name="Past games").click()
    expect(page.get_by_text("in 1 checked game: 4 of 4 cards")).to_be_visible()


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
    refused = page.request.put(page.url + "/video?name=huge.mp4&bytes=1000001", data=bytes(1_000_001))
    assert (refused.status, left_behind()) == (400, [])


def test_an_upload_needs_the_token_and_goes_on_where_it_broke_off(page, address, tmp_path):
    video = film(tmp_path / "a.ts", frames=45)
    content = video.read_bytes()
    os.utime(video, (1000, 1000))
    place, _, token = address.removeprefix("http://").partition("/disputes?")
    host, _, port = place.partition(":")
    target = f"/disputes/video?name=a.ts&bytes={len(content)}&modified=1000000"
    heading = f"PUT {target}&{{}} HTTP/1.1\r\nHost: {place}\r\nContent-Length: {len(content)}\r\n\r\n"
    with socket.create_connection((host, int(port))) as tab:
        tab.sendall(heading.format("").encode())
        assert b" 403 " in tab.recv(100) and left_behind() == []
    with socket.create_connection((host, int(port))) as locked_phone:
        locked_phone.sendall(heading.format(token).encode() + content[:30_000])
        eventually(lambda: [file.stat().st_size for file in folders.uploads_folder().glob("*/video")] == [30_000])
        page.goto(address)
        expect(page.locator("#trouble")).to_contain_text("Choose a.ts again")
        page.route("**/jobs/*", lambda route: route.abort(), times=2)
        with page.expect_response(lambda response: response.request.method == "POST") as asked:
            page.locator("#file").set_input_files(video)
        assert asked.value.json() == {"received": 30_000}
        expect(page.locator("#trouble")).to_have_text(
            "No game of Blink was found in a.ts. Its two or three face-up piles must be in sight.", timeout=WORK_MS
        )
    assert left_behind() == []


def test_work_that_failed_while_its_page_was_closed_says_why(page, address):
    page.goto(address)
    assert page.request.put(page.url + "/video?name=notes.mp4&bytes=5", data=b"notes").ok
    eventually(lambda: not left_behind())
    page.reload()
    expect(page.locator("#trouble")).to_contain_text("notes.mp4", timeout=30_000)


def test_a_data_folder_that_cannot_be_written_to_gives_its_cause(page, address, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "file"))
    page.goto(address)
    page.locator("#file").set_input_files({"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"video"})
    expect(page.locator("#trouble")).to_contain_text("could not be saved: ")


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
    page.goto(address.replace("/disputes", "/games"))
    expect(page.get_by_role("link", name="=Ann<b> wins.")).to_be_visible()
    page.get_by_label("Keep").check()
    eventually(lambda: videos.is_kept(recorded.id))
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("=Ann<b> – Zoë")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("There are none yet.")).to_be_visible(timeout=30_000)
    assert not recorded.video and not games.ids()


def test_a_video_is_counted_in_a_match_when_asked_and_a_new_winner_is_asked_about(page, address):
    moves = [opening("1 red star", "2 blue moon", t=0.2), put(1, "top", 1, "2 gray bolt")]
    games.create(followed([*moves, put(2, "bottom", 0, "1 green drop"), Gathering(4, 4)], Rules(deal=(2, 5))), "video")
    with closing(books.Table()) as table:
        start_match(table, ("Bo", "Ann"), games=5)
    page.goto(address.replace("/disputes", "/games/scripted"))
    page.get_by_role("button", name="Count in a match").click()
    page.get_by_role("combobox", name="Match").select_option(index=1)
    assert books.open_matches()[0].wins == (0, 0)
    page.get_by_role("button", name="Count it").dblclick()
    expect(page.locator("#saved")).to_contain_text("Ann won", timeout=30_000)
    assert books.open_matches()[0].wins == (0, 1)
    page.get_by_role("button", name="Set the result").click()
    page.get_by_role("button", name="Bo won").click()
    page.get_by_role("button", name="Change it").click()
    expect(page.locator("h1")).to_have_text("Bo wins.", timeout=30_000)
    assert books.open_matches()[0].wins == (1, 0)
