"""Refereeing leaves no file outside our own folders, and speaks to no other computer."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
WAYS = {
    "command": "import sys; from referee.cli.main import main; main(['replay', sys.argv[1], '--json', '--to', '5'])",
    "api": "import sys, referee; print(next(e for e in referee.events(sys.argv[1]) if e['event'] == 'play'))",
}


@pytest.mark.parametrize("way", WAYS)
def test_nothing_is_left_behind_or_sent(tmp_path, demo_video, way):
    """strace also sees what compiled libraries do, which Python's own audit hooks would miss."""
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()
    # Without CI, because ONNX Runtime keeps quiet by itself where that is set.
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR", "TEMP"), str(home))
    environment |= {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1", "ORT_DISABLE_TELEMETRY": "0"}
    strace = shutil.which("strace")
    tracing = (
        [strace, "-f", "--seccomp-bpf", "-o", trace, "-e", "trace=%network,openat,mkdir,mkdirat"] if strace else []
    )
    command = [*tracing, sys.executable, "-c", WAYS[way], demo_video]
    done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True, timeout=300)

    assert done.returncode == 0 and "play" in done.stdout, done.stderr
    assert [path for path in home.rglob("*") if path.is_file() and "blink-referee" not in path.parts] == []
    if not strace:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("connections can be watched only with strace")
    calls = trace.read_text().splitlines()
    assert any(".onnx" in call for call in calls)
    assert [call for call in calls if "AF_INET" in call] == []
    assert [call for call in calls if re.search("O_CREAT|O_WRONLY|mkdir", call) and not is_ours(call)] == []


def is_ours(call):
    return any(name in call for name in ("blink-referee", os.devnull, "resumed>"))
