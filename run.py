"""Sets up a private environment beside this file on first use, then runs the referee or its tests in it.

python run.py demo       any `referee` command
python run.py test       the tests; further arguments go to pytest
python run.py check      ruff, mypy and the direction of imports
python run.py benchmark  the measurements behind docs/figures.md
python run.py train      rebuild the shipped networks and decks
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
# For each task: the extras that it needs, and the programs that it runs.
TASKS = {
    "test": ("test", [["pytest"]]),
    "check": ("test,lint", [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]),
    "benchmark": ("test", [["python", "-m", "benchmark"]]),
    "train": ("train", [["python", "-m", "training"]]),
}


def install(extras: str) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    receipt = ENVIRONMENT / f"installed-{wanted[:12]}"
    if receipt.exists():
        return
    print("Setting up. This takes a minute, once.", file=sys.stderr)
    if not any(SCRIPTS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    project = f".[{extras}]" if extras else "."
    if subprocess.call([SCRIPTS / "python", "-m", "pip", "install", "-q", "-e", project], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The packages could not be installed. Check the connection and try again.")
    receipt.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The referee needs Python 3.11 or later.")
    if arguments and arguments[0] in TASKS:
        extras, commands = TASKS[arguments[0]]
        install(extras)
        codes = [subprocess.call([SCRIPTS / name, *rest, *arguments[1:]], cwd=ROOT) for name, *rest in commands]
        return int(any(codes))
    install("")
    with subprocess.Popen([SCRIPTS / "referee", *arguments]) as referee:
        while True:
            try:
                return referee.wait()
            except KeyboardInterrupt:  # The referee got it too, and needs a moment to close its recording.
                continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
