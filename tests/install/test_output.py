"""Output that goes to a program which has stopped reading, or to a full disk."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")


def referee(*arguments, stdout, stderr=subprocess.PIPE):
    command = [sys.executable, "-m", "referee", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, stdout=stdout, stderr=stderr, text=True, timeout=300)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.fixture
def replay(demo_video):
    return ["replay", demo_video, "--deal", "10,10", "--to", "4"]


@pytest.mark.parametrize("flags", [["--json"], []])
def test_a_file_is_written_though_nobody_reads_on(tmp_path, replay, closed_pipe, flags):
    done = referee(*replay, *flags, "--csv", tmp_path / "game.csv", stdout=closed_pipe, stderr=closed_pipe)
    assert done.returncode == 0
    assert "play" in (tmp_path / "game.csv").read_text(encoding="utf-8")


def test_a_command_that_only_speaks_stops_quietly(monkeypatch, closed_pipe):
    from referee.cli.speech import print_json
    from referee.cli.streams import guarded_streams
    from referee.game.events import Start

    said = 0
    with open(closed_pipe, "w", closefd=False) as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        with guarded_streams():
            for _ in range(3):
                print_json(Start(t=0, decided=0, piles=()))
                said += 1
    assert said == 0


@full_disk
def test_a_full_disk_is_named_and_the_file_still_written(tmp_path, replay):
    with open("/dev/full", "w") as full:
        done = referee(*replay, "--csv", tmp_path / "game.csv", stdout=full)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr and (tmp_path / "game.csv").exists()


@full_disk
@pytest.mark.parametrize("arguments", [["--help"], ["demo", "--path"]])
def test_even_a_short_answer_that_was_lost_is_an_error(arguments):
    with open("/dev/full", "w") as full:
        done = referee(*arguments, stdout=full)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
