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
import itertools
import os
import platform
import re
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LINT_IMPORTS = "from importlinter.cli import lint_imports_command; lint_imports_command()"
# For each task: the extras that it needs, and what it has Python run. The programs that pip writes are never used:
# they stop working when the folder is moved, and Windows' Smart App Control blocks them.
TASKS = {
    "test": ("test", [["-m", "pytest"]]),
    "check": (
        "test,lint",
        [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy"], ["-c", LINT_IMPORTS]],
    ),
    "benchmark": ("test", [["-m", "benchmark"]]),
    "train": ("train,film", [["-m", "training"]]),
}
# For the environment's Python, since this one may be too old to read TOML.
LIST_PACKAGES = """
import sys, tomllib
with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
extras = [line for extra in sys.argv[1:] for line in project["optional-dependencies"][extra]]
print(*project["dependencies"], *extras, sep="\\n")
"""
OLDEST_MINOR, NEWEST_MINOR = 11, 14
# python.org's own button gives the newest Python, and a version's last releases come with no installer.
DOWNLOADS = {
    13: "https://www.python.org/downloads/release/python-3139/",
    14: "https://www.python.org/downloads/release/python-3140/",
}
INSTALL_ON_WINDOWS = ["py", "install", f"3.{NEWEST_MINOR}-64"]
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
    (
        r"Application Control|WinError 4551",
        "Windows blocked a program. See Windows Security > App & browser control, or use another computer.",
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


def has_install_manager() -> bool:
    """What python.org offers for Windows. It does not fetch a version that is merely asked for (pymanager#227)."""
    return sys.platform == "win32" and shutil.which("pymanager") is not None


def how_to_get(minor: int) -> str:
    if has_install_manager():
        step = f"Type `{' '.join(INSTALL_ON_WINDOWS)}` in a terminal"
    elif sys.platform in ("win32", "darwin"):
        step = f"Get the installer for Python 3.{minor} at the foot of {DOWNLOADS[minor]} and run it"
    else:
        step = f"Install Python 3.{minor} with your software manager"
    return f"{step}, then start the referee again. Your other Python can stay."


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
    get = how_to_get(newest)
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


def other_python() -> list[str] | None:
    for minor in range(NEWEST_MINOR, OLDEST_MINOR - 1, -1):
        python = ["py", f"-3.{minor}-64"] if sys.platform == "win32" else [f"python3.{minor}"]
        if suits(*python):
            return python
    return None


def suitable_python() -> list[str]:
    """This one, or else another that is installed, or that the user agrees to have installed."""
    problem = objection()
    if problem is None:
        return [sys.executable]
    python = other_python()
    if python is None and has_install_manager() and sys.stdin and sys.stdin.isatty():
        print(f"The referee needs Python 3.{NEWEST_MINOR}. Install it beside yours? [Y/n]", file=sys.stderr)
        with suppress(EOFError):
            if input().strip().lower() in ("", "y", "yes"):
                exit_code_of(*INSTALL_ON_WINDOWS)
                python = other_python()
    return python or sys.exit(problem)


def give_up(said: str) -> None:
    cause = next((cause for pattern, cause in CAUSES if re.search(pattern, said)), "The lines above say why.")
    sys.exit("\n".join([*said.splitlines()[-12:], "", f"The referee could not be set up. {cause}"]))


def set_up_with(*command: str | Path) -> str:
    done = subprocess.run(command, cwd=ROOT, capture_output=True)
    if done.returncode:
        give_up((done.stdout + done.stderr).decode(errors="replace").strip())
    return done.stdout.decode(errors="replace")


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """A second double click must not clear what the first is installing. SQLite has Python's one portable lock."""
    path = ROOT / ".venv.lock"
    path.touch()
    with closing(sqlite3.connect(path, timeout=0.5)) as lock:
        for attempt in itertools.count():
            try:
                lock.execute("BEGIN IMMEDIATE")
                break
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    raise OSError(str(error)) from error
                if attempt == 0:
                    print("Waiting for another window, which is setting up.", file=sys.stderr)
        yield


def install(extras: str) -> None:
    """Only the packages that the referee needs. `exit_code_of` lets Python find the referee itself."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stem = "installed-" + hashlib.sha256(recipe).hexdigest()[:12]
    receipt = ENVIRONMENT / f"{stem}-{extras or 'referee'}"
    if receipt.exists() and suits(PYTHON):
        return
    with one_at_a_time():
        # One that was half made, or made by a Python that is unsupported or gone, is of no use.
        maker = None if suits(PYTHON) and succeeds(PYTHON, "-m", "pip", "--version") else suitable_python()
        if receipt.exists() and not maker:
            return
        print("Setting up. This takes a minute or two, once.", file=sys.stderr)
        try:
            if maker:
                set_up_with(*maker, "-m", "venv", "--clear", ENVIRONMENT)
            for other in ENVIRONMENT.glob("installed-*"):
                if not other.name.startswith(stem):
                    other.unlink()
            packages = set_up_with(PYTHON, "-c", LIST_PACKAGES, *filter(None, extras.split(","))).splitlines()
            # The simulator's OpenGL bindings may have to be compiled. Nothing that a player needs does.
            wheels = "--prefer-binary" if "film" in extras else "--only-binary=:all:"
            set_up_with(PYTHON, "-m", "pip", "install", "-q", wheels, "-c", "constraints.txt", *packages)
            receipt.touch()
        finally:
            if maker and not receipt.exists():
                shutil.rmtree(ENVIRONMENT, ignore_errors=True)


def exit_code_of(*command: str | Path, cwd: Path | None = None) -> int:
    # An editable install would rest on a .pth file. Python skips one that iCloud has hidden, and 3.11 on Windows
    # misreads one with an accent in its path. The referee's own child processes inherit this.
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    with subprocess.Popen(command, cwd=cwd, env={**os.environ, "PYTHONPATH": path}) as program:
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
    except OSError as error:
        give_up(str(error))
    if not commands:
        return exit_code_of(PYTHON, "-P", "-m", "referee", *arguments)
    codes = [exit_code_of(PYTHON, *command, *arguments[1:], cwd=ROOT) for command in commands]
    return int(any(codes))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
