import os
import shutil
import signal
from pathlib import Path

import pytest

import referee

# A shell's background jobs ignore Ctrl-C, and the commands that the tests start and interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))


@pytest.fixture(scope="session")
def demo_video():
    return Path(referee.__file__).parent / "data" / "demo.mp4"


@pytest.fixture(scope="session")
def chromium_path():
    names = (os.environ.get("REFEREE_TEST_BROWSER"), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, (shutil.which(name) for name in names if name)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("no Chromium on PATH; install it or set REFEREE_TEST_BROWSER")
    return path


@pytest.fixture(scope="session")
def launch_browser(chromium_path):
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=chromium_path, args=[*quiet, *flags])


@pytest.fixture
def page(launch_browser):
    browser = launch_browser()
    yield browser.new_page()
    browser.close()
