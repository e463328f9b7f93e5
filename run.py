"""Sets up a private environment beside this file on first use, then runs the referee or its tests in it.

python run.py            open the referee's page
python run.py demo       any `referee` command
python run.py test       the tests; further arguments go to pytest
python run.py check      ruff, mypy and the direction of imports
python run.py benchmark  the measurements behind docs/figures.md
python run.py train      rebuild the networks; further arguments go to `python -m training`
"""

# An old Python must be able to read this file, to be told that it is too old.
from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
# For each task: the extras that it needs, and the programs that it runs.
TASKS = {
    "test": ("test", [["pytest"]]),
    "check": ("test,lint", [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]),
    "benchmark": ("test", [["python", "-m", "benchmark"]]),
    "train": ("train,film", [["python", "-m", "training"]]),
}
OLDEST_MINOR, NEWEST_MINOR = 11, 14
# What pip or venv said, and what that means. The first that fits is given: with no connection, pip finds no versions.
CAUSES = [
    (r"No space left|not enough space|Disk quota", "The disk is full. Free about 1 GB, and try again."),
    (
        r"ensurepip is not",
        "This Python lacks its venv module. On Debian or Ubuntu, install python3-venv, and try again.",
    ),
    (
        r"CERTIFICATE_VERIFY_FAILED",
        "The package server's certificate was not trusted. Check this computer's date, or try another network.",
    ),
    (
        r"NewConnectionError|NameResolutionError|ProxyError|ConnectTimeout|ReadTimeout|Connection (broken|reset)",
        "The package server could not be reached. Check the connection, and try again.",
    ),
    (r"Long Path|WinError 206", "This folder's path is too long for Windows. Move it nearer the top of the drive."),
    (
        r"Permission denied|Access is denied|Read-only file|WinError (5|32)\b",
        "A file could not be written. Close any referee that is running, or move this folder to one of your own.",
    ),
    (
        r"No matching distribution|ResolutionImpossible",
        "A package is not available for this Python on this system. docs/setup.md lists what is supported.",
    ),
]


def objection() -> str | None:
    """Why the packages cannot be had for this Python on this computer, and what to do."""
    newest, mac = NEWEST_MINOR, platform.mac_ver()[0]
    if mac:
        # An older Python is told that every newer macOS is 10.16. The kernel's number is true, and 22 on macOS 13.
        kernel = int(platform.release().partition(".")[0])
        if kernel < 22:
            return "The referee needs macOS 13 or later. Update macOS, or use another computer."
        if kernel == 22 or platform.machine() == "x86_64":
            newest = 13  # ONNX Runtime left these Macs behind before Python 3.14.
    get = f"Install Python 3.{newest} from python.org, and try again."
    if not (3, OLDEST_MINOR) <= sys.version_info[:2] <= (3, newest):
        this = platform.python_version()
        return f"On this computer the referee needs Python 3.{OLDEST_MINOR} to 3.{newest}, and this is {this}. {get}"
    if sys.maxsize < 2**32 or sysconfig.get_platform() == "win-arm64":
        return f"The referee needs a 64-bit Python, and on Windows the x64 one. {get}"
    if platform.python_implementation() != "CPython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return f"The referee needs the standard build of Python, not PyPy or a free-threaded one. {get}"
    return None


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def suits(*python: str | Path) -> bool:
    return succeeds(*python, "-B", "-c", "import run; raise SystemExit(run.objection())")


def suitable_python() -> list[str]:
    """This one, or else another that is installed."""
    problem = objection()
    if problem is None:
        return [sys.executable]
    for minor in range(NEWEST_MINOR, OLDEST_MINOR - 1, -1):
        python = ["py", f"-3.{minor}"] if os.name == "nt" else [f"python3.{minor}"]
        if suits(*python):
            return python
    sys.exit(problem)


def set_up_with(*command: str | Path) -> None:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        said = done.stdout.decode(errors="replace").strip()
        causes = (cause for pattern, cause in CAUSES if re.search(pattern, said))
        cause = next(causes, "The lines above say why.")
        sys.exit("\n".join([*said.splitlines()[-12:], "", f"The referee could not be set up. {cause}"]))


def install(extras: str) -> None:
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stem = "installed-" + hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()[:12]
    receipt = ENVIRONMENT / f"{stem}-{extras or 'referee'}"
    if receipt.exists() and any(python.exists() for python in SCRIPTS.glob("python*")):
        return
    # One that was moved, half made, or made by a Python that is unsupported or gone, is of no use.
    maker = None if suits(SCRIPTS / "python") and succeeds(SCRIPTS / "pip", "--version") else suitable_python()
    print("Setting up. This takes a minute or two, once.", file=sys.stderr)
    try:
        if maker:
            set_up_with(*maker, "-m", "venv", "--clear", ENVIRONMENT)
        for other in ENVIRONMENT.glob("installed-*"):
            if not other.name.startswith(stem):
                other.unlink()
        # The simulator's OpenGL bindings may have to be compiled. Nothing that a player needs does.
        wheels = "--prefer-binary" if "film" in extras else "--only-binary=:all:"
        project = f".[{extras}]" if extras else "."
        set_up_with(SCRIPTS / "python", "-m", "pip", "install", "-q", wheels, "-c", "constraints.txt", "-e", project)
        receipt.touch()
    finally:
        if maker and not receipt.exists():
            shutil.rmtree(ENVIRONMENT, ignore_errors=True)


def exit_code_of(*command: str | Path, cwd: Path | None = None) -> int:
    with subprocess.Popen(command, cwd=cwd) as program:
        while True:
            try:
                return program.wait()
            except KeyboardInterrupt:  # The program got it too, and may need a moment to close a recording.
                continue


def main(arguments: list[str]) -> int:
    extras, commands = TASKS.get(arguments[0] if arguments else "", ("", []))
    try:
        install(extras)
    except KeyboardInterrupt:
        return 130
    if not commands:
        return exit_code_of(SCRIPTS / "referee", *arguments)
    codes = [exit_code_of(SCRIPTS / name, *rest, *arguments[1:], cwd=ROOT) for name, *rest in commands]
    return int(any(codes))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
