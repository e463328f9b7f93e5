"""The Linux launcher, which the macOS one also runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
LAUNCHERS = ("blink-referee.sh", "Blink referee.command")


@pytest.fixture
def launch(tmp_path):
    """Runs a launcher from another folder, with only the programs in `launch.programs`."""
    folder, programs = tmp_path / "My games", tmp_path / "bin"
    folder.mkdir()
    programs.mkdir()
    (programs / "dirname").symlink_to(shutil.which("dirname"))
    for name in LAUNCHERS:
        shutil.copy(Path(__file__).parents[1] / name, folder)
    (folder / "run.py").write_text("import sys; print('ran', sys.argv[1:]); sys.exit('fail' in sys.argv and 2)")

    def run(name, *words, **environment):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "cwd": tmp_path}
        return subprocess.run([folder / name, *words], env={"PATH": str(programs), **environment}, **options)

    run.programs = programs
    return run


@pytest.mark.parametrize("name", LAUNCHERS)
def test_it_runs_the_referee_from_its_own_folder(launch, name):
    (launch.programs / "python3").symlink_to(os.path.realpath(sys.executable))
    assert launch(name).stdout == "ran []\n"
    assert launch(name, "fail").returncode == 2


def test_with_no_python_that_works_it_says_where_to_get_one(launch):
    (launch.programs / "python3").symlink_to(shutil.which("false"))
    done = launch(LAUNCHERS[0])
    assert done.returncode == 1 and "python.org/downloads" in done.stderr


def test_a_double_click_with_no_terminal_opens_one(launch):
    (terminal := launch.programs / "xterm").write_text('#!/bin/sh\necho "$1|${2##*/}"\n')
    terminal.chmod(0o755)
    assert launch(LAUNCHERS[0], DISPLAY=":0").stdout == "-e|blink-referee.sh\n"
