"""The way through the pages that every family takes, in a second browser engine."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee.files import config_folder
from tests.firefox.marionette import PATIENCE_S, launched
from tests.live.scripted import eventually

COVERED = """[...document.querySelectorAll("button.pile")].filter((pile) => {
  const name = document.createRange();
  name.selectNodeContents(pile.lastChild);
  return pile.firstChild.getBoundingClientRect().bottom > name.getBoundingClientRect().top + 1;
}).length"""
TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Firefox on PATH")
    with launched(program, tmp_path) as browser:
        browser.call("SetWindowRect", width=1280, height=800)
        yield browser


@pytest.fixture
def home():
    command, address = [sys.executable, "-m", "referee", "--no-browser", "--port", "0"], config_folder() / "running.txt"
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdin=subprocess.DEVNULL) as referee:
        try:
            yield eventually(lambda: address.exists() and address.read_text(), PATIENCE_S)
        finally:
            referee.terminate()


def test_the_example_is_watched_and_a_video_is_reviewed(home, firefox, demo_video):
    firefox.call("Navigate", url=home)
    firefox.click("button", "Watch an example")
    firefox.find("button.pile")
    firefox.wait_for("document.getElementById('video').naturalWidth")
    firefox.find("#plays .foul")
    firefox.find(".player.winner", "Ann")
    firefox.click("button", "Details")
    firefox.wait_for("document.querySelector('button.pile').offsetHeight")
    assert firefox.evaluate(COVERED) == 0
    firefox.click("#plays .foul button")
    firefox.find("dialog[open] form")
    assert not firefox.evaluate(TOO_WIDE)
    firefox.call("Navigate", url=home)
    for section in ("Past games", "Club", "Settle a dispute"):
        firefox.click("nav a", section)
        firefox.find("nav a[aria-current]", section)
        assert not firefox.evaluate(TOO_WIDE)
    firefox.call("ElementSendKeys", id=firefox.find("#file"), text=str(demo_video))
    firefox.find("#calls", "Foul")
    firefox.wait_for("document.getElementById('frame').max > 0")
    assert not firefox.evaluate(TOO_WIDE)
    assert firefox.script_errors == []
