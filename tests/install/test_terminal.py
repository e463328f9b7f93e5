"""The referee in a terminal that is held, closed, or opened twice."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import urllib.request
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from referee.cli import browser, stopping
from referee.cli.instance import Instance
from referee.cli.main import main
from referee.cli.streams import printing_in_background
from referee.files import config_folder, data_folder
from tests.live.scripted import eventually

ROOT = Path(__file__).parents[2]
PATIENCE_S = 120


@pytest.fixture
def hang_ups():
    """The tests may have been started by `nohup`."""
    if os.name != "posix":
        pytest.skip("needs a pseudo-terminal and SIGHUP")
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


@pytest.fixture
def start():
    started = []

    def start(*words, output=subprocess.DEVNULL):
        command = [sys.executable, "-m", "referee", *map(str, words), "--port", "0", "--no-browser"]
        started.append(subprocess.Popen(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output, stderr=output))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_cards_are_judged_while_the_terminal_is_held_and_closing_it_is_an_orderly_stop(hang_ups, start, demo_video):
    import termios

    window, terminal = os.openpty()
    termios.tcflow(terminal, termios.TCOOFF)  # Ctrl+S, which does what a click does to the Windows console.
    referee = start("watch", demo_video, "--record", output=terminal)
    os.close(terminal)
    eventually(lambda: any(b'"verdict"' in log.read_bytes() for log in data_folder().rglob("*.jsonl")), PATIENCE_S)
    os.close(window)
    for _ in range(2):
        referee.send_signal(signal.SIGHUP)
    assert referee.wait(PATIENCE_S) == 0
    assert not (config_folder() / "running.txt").exists()


def test_a_second_hang_up_does_not_cut_the_saving_short(hang_ups):
    with stopping.stopped_by_signal(stop := threading.Event()):
        signal.raise_signal(signal.SIGHUP)
        assert stop.is_set() and signal.getsignal(signal.SIGHUP) != signal.SIG_DFL
        signal.raise_signal(signal.SIGINT)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)


def test_a_closed_windows_console_waits_for_the_saving(monkeypatch):
    handlers = []
    kernel = SimpleNamespace(SetConsoleCtrlHandler=lambda handler, add: handlers.append(handler))
    monkeypatch.setattr(stopping, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE, raising=False)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    with stopping.stopped_by_signal(stop := threading.Event()):
        assert not handlers[0](0), "Ctrl+C is left to Python"
        (windows := threading.Thread(target=handlers[0], args=(2,))).start()
        assert stop.wait(PATIENCE_S)
        windows.join(0.05)
        assert windows.is_alive(), "the program would end when the handler returns"
    windows.join()


def test_printing_that_was_held_up_comes_out_whole_and_in_order(capsys):
    released = threading.Event()
    with printing_in_background(threading.Event()) as later:
        later(released.wait)
        print("first", file=sys.stderr, flush=True)
        later(lambda: print("second"))
        assert capsys.readouterr() == ("", "")
        released.set()
    assert capsys.readouterr() == ("second\n", "first\n")


def test_printing_that_fails_stops_the_referee_and_is_not_hidden():
    with pytest.raises(ZeroDivisionError), printing_in_background(stop := threading.Event()) as later:
        later(lambda: 1 / 0)
        assert stop.wait(PATIENCE_S)


def test_a_second_double_click_opens_the_running_referee_but_not_one_that_was_killed(start, monkeypatch):
    opened, kept = [], config_folder() / "running.txt"
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(browser.webbrowser, "open", opened.append)
    first = start("home")
    eventually(kept.exists, PATIENCE_S)
    assert main([]) == 0
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    with direct.open(opened[0], timeout=PATIENCE_S) as page:
        assert page.url.endswith("/home")
    assert os.name == "nt" or kept.stat().st_mode & 0o077 == 0
    first.kill()
    first.wait()
    with closing(Instance()) as instance:
        assert instance.find_other() is None and not kept.exists()


def test_a_settings_folder_that_cannot_be_written_stops_nobody():
    config_folder().parent.mkdir(parents=True)
    config_folder().touch()
    with closing(Instance()) as instance:
        assert instance.find_other() is None
        instance.publish("http://127.0.0.1/")
