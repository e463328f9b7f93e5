"""From an empty data folder to a foul called with an unknown edition, with no command but `referee`."""

import io
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import cv2
import pytest
from playwright.sync_api import expect

from fixtures import film
from fixtures.rooms import Spread
from fixtures.script import Act, Script
from referee.game.cards import Card
from tests.calibration.conftest import clear_art
from tests.live.scripted import eventually
from tests.live.test_page import EARS
from tests.setup.with_camera import FPS, HELD_FRAMES

PATIENCE_MS = 90_000


def stage(folder, monkeypatch):
    """Films a bare table, a spread of the cards, and two turns each followed by three fouls."""
    art = clear_art("other")
    colors, shapes = art.colors, art.shapes
    faces = [(1, 0, 0), (2, 1, 1), (1, 2, 2), (2, 3, 3), (3, 2, 4), (4, 3, 5), (2, 4, 0), (1, 5, 1), (3, 0, 3)]
    cards = [Card(count, colors[color], shapes[shape]) for count, color, shape in faces]
    seats = (0, 1, 0, 1, 1, 1, 1)  # Each plays on a pile of their own.
    acts = [Act("play", 3.2 + 1.6 * n, seat, seat, cards[2 + n]) for n, seat in enumerate(seats)]
    monkeypatch.setattr(film, "Art", lambda *_: art)
    monkeypatch.setattr(film, "play_out", lambda *_: Script(cards[:2], acts, end_t=acts[-1].t + 1.5))
    room = {"tilt_degrees": 10, "surface": "plain", "seating": "opposite", "trouble": "none", "harshness": 0.1}
    game = [bgr for _, bgr in film.Film(3, film.Setup((640, 360), FPS, card_px=105, **room)).frames()]
    lesson = [Card(1 + (n + n // 6) % 4, colors[n % 6], shapes[(n + n // 6) % 6]) for n in range(18)]
    spread = Spread(3, art=art, cards=lesson, card_px=110)
    scenes = {"bare": game[:HELD_FRAMES], "game": game, "spread": [spread.picture() for _ in range(HELD_FRAMES)]}
    for name, pictures in scenes.items():
        (folder / name).mkdir()
        for number, bgr in enumerate(pictures):
            cv2.imwrite(str(folder / name / f"{number:04}.jpg"), bgr)


@pytest.fixture
def show(tmp_path, monkeypatch):
    stage(tmp_path, monkeypatch)

    def show(scene):
        (tmp_path / "next").write_text(scene)
        (tmp_path / "next").replace(tmp_path / "scene")

    show("bare")
    return show


@pytest.fixture
def referee(show, tmp_path, monkeypatch):
    for display in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(display, raising=False)
    log = tmp_path / "terminal.txt"
    command = [sys.executable, "-m", "tests.setup.with_camera", tmp_path, "--port", "0", "--no-browser"]
    with log.open("w") as terminal:
        process = subprocess.Popen(command, stdout=terminal, stderr=terminal, cwd=Path(__file__).parents[2])
    try:
        process.address = eventually(lambda: re.search(r"http://\S+(?=\s)", log.read_text()), 120)[0]
        yield process
    finally:
        process.kill()
        process.wait()
    assert "Traceback" not in log.read_text()


def press(page, role, name):
    """By keyboard."""
    target = page.get_by_role(role, name=name, exact=True).last
    target.wait_for()
    page.wait_for_load_state("domcontentloaded")
    target.press("Enter")


def heard(page, words):
    return eventually(lambda: any(words in said for said in page.evaluate("spoken")), PATIENCE_MS / 1000)


def test_an_unknown_edition_is_objected_to_then_learnt_and_its_foul_is_called(page, referee, show):
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.set_default_timeout(PATIENCE_MS)
    page.add_init_script(EARS)
    page.goto(referee.address)

    def run_the_test(objecting=False):
        page.get_by_label("Player 1").fill("Ann")
        page.get_by_label("Player 2").fill("Bo")
        press(page, "button", "Start the test")
        heard(page, "Lay two cards")
        show("game")
        if objecting:
            page.get_by_role("button", name="That was not the card").click()
        page.locator("#verdict").wait_for()
        return page.locator("#verdict").inner_text()

    press(page, "link", "Test my table")
    assert "wrong name" in run_the_test(objecting=True)
    with page.expect_download() as download:
        press(page, "link", "Save a bug report")
    assert "clip.mp4" in zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())).namelist()

    show("spread")
    press(page, "link", "Learn my deck")
    press(page, "button", "Use the camera")
    page.get_by_text("Cards: 18. Colours: 6. Shapes: 6.").wait_for()
    press(page, "button", "Save the deck")
    page.get_by_role("heading", name="Your deck is learnt").wait_for()
    show("bare")
    for number in range(1, 7):
        page.get_by_label(f"Name of shape {number}").fill(f"wug{number}")
    press(page, "button", "Save, and test my table")

    assert "Your table is ready" in run_the_test()
    assert heard(page, "Bo, play any card") and heard(page, "Foul!") and heard(page, " wug")

    show("bare")
    press(page, "link", "Play")
    press(page, "button", "Details")
    page.get_by_text(re.compile(r"\b20 frames a second")).wait_for()
    show("game")
    expect(page.locator("#banner")).to_contain_text(re.compile("Stop.*(Ann|Bo).*wug", re.S), timeout=PATIENCE_MS)

    press(page, "link", "Home")
    press(page, "button", "Stop the referee")
    page.get_by_role("heading", name="The referee has stopped").wait_for()
    assert referee.wait(60) == 0 and faults == []
