"""A camera that is busy or mistyped, a phone that is dismissed, and a referee that is held up."""

import socket
import threading

import pytest
from playwright.sync_api import expect

from referee.live import health
from referee.live.station import Station
from referee.video import camera
from tests.live.scripted import eventually
from tests.setup.test_pages import site  # noqa: F401

PATIENCE = {"timeout": 60_000}


@pytest.fixture
def referee(site):  # noqa: F811
    return site


@pytest.fixture
def nobody_listens():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}/video"


def test_a_busy_camera_says_so_and_comes_on_by_itself_once_it_is_free(referee, page):
    referee.cameras.open.add("Lid")
    page.goto(referee.address)
    page.goto(f"{referee.origin}/setup")
    expect(page.locator("#problem")).to_contain_text("Lid is busy", **PATIENCE)
    page.reload()
    expect(page.get_by_text("keeps trying")).to_be_visible()
    referee.cameras.open.remove("Lid")
    expect(page.get_by_text("In use: Lid")).to_be_visible(**PATIENCE)
    expect(page.locator("#problem")).to_be_hidden()
    eventually(lambda: referee.table.pictures.latest)


@pytest.mark.parametrize("wrong", ["address", "camera"])
def test_a_source_that_fails_leaves_the_game_and_its_camera_alone(referee, monkeypatch, nobody_listens, wrong):
    referee.visit("/")
    eventually(lambda: referee.table.health.camera == "on")
    interruptions = []
    monkeypatch.setattr(Station, "game_under_way", True)
    monkeypatch.setattr(referee.station, "_order", interruptions.append)
    referee.cameras.open.add("Desk")
    form = {"use": "stream", "address": nobody_listens} if wrong == "address" else {"camera": "Desk"}
    status, page = referee.visit("/setup", **form)
    assert status == 400 and "In use: Lid" in page and not interruptions
    assert wrong == "camera" or f'value="{nobody_listens}"' in page and "the connection was refused" in page


def test_between_games_a_camera_that_fails_gives_way_to_the_one_before(referee):
    referee.visit("/")
    eventually(lambda: referee.table.health.camera == "on")
    referee.cameras.open.add("Desk")
    status, page = referee.visit("/setup", camera="Desk")
    assert status == 400 and "Desk is busy" in page and "In use: Lid" in page
    eventually(lambda: "Lid" in referee.cameras.open)


def test_a_macs_iphone_is_offered_but_not_woken_for_a_preview(referee, monkeypatch):
    listed = [camera.Listing(0, "Desk", "", 0, is_phone=True), camera.Listing(1, "Lid", "", 1)]
    monkeypatch.setattr(camera, "cameras", lambda: listed)
    page = referee.visit("/setup")[1]
    assert "In use: Lid" in page and "Use Desk" in page and "data-preview" not in page


def test_the_page_says_when_the_frame_loop_is_held_up(referee, page, monkeypatch):
    released = threading.Event()
    page.goto(referee.address)
    page.goto(referee.origin)
    eventually(lambda: referee.table.health.camera == "on")
    monkeypatch.setattr(health, "_HELD_UP_S", 2.0)
    referee.station.on_deck = lambda deck: released.wait(120)
    try:
        expect(page.locator("#held-up")).to_be_visible(**PATIENCE)
    finally:
        released.set()
    expect(page.locator("#held-up")).to_be_hidden(**PATIENCE)


def test_a_dismissed_phone_turns_its_camera_off(referee, launch_browser):
    page = referee.visit("/setup", use="phone")[1]
    with launch_browser("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream") as browser:
        phone = browser.new_page(ignore_https_errors=True)
        phone.goto(page[page.index("https://") :].split("<")[0])
        phone.get_by_role("button", name="Start the camera").click()
        eventually(lambda: referee.table.pictures.latest, 60)
        track = phone.evaluate_handle("document.querySelector('video').srcObject.getTracks()[0]")
        referee.visit("/setup", use="none")
        expect(phone.get_by_role("heading")).to_have_text("The camera is off", **PATIENCE)
        assert track.evaluate("track => track.readyState") == "ended"
