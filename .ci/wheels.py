"""Checks that constraints.txt installs without a compiler on every system that docs/setup.md lists. It needs uv."""

import os
import subprocess
import sys
from pathlib import Path

from packaging.requirements import Requirement

MINORS = (11, 12, 13, 14)
# uv's name for the platform, then sys.platform, platform.machine() and the version of macOS.
SYSTEMS = [
    ("x86_64-pc-windows-msvc", "win32", "AMD64", 0),
    ("x86_64-manylinux_2_28", "linux", "x86_64", 0),
    ("aarch64-manylinux_2_28", "linux", "aarch64", 0),
    *(("aarch64-apple-darwin", "darwin", "arm64", macos) for macos in (13, 14, 15)),
    *(("x86_64-apple-darwin", "darwin", "x86_64", macos) for macos in (13, 14, 15)),
]


def problem(lines: list[str], minor: int, target: str, platform: str, machine: str, macos: int) -> str:
    """The markers are applied here, because uv cannot be told a kernel's version."""
    environment = {
        "python_version": f"3.{minor}",
        "python_full_version": f"3.{minor}.9",
        "sys_platform": platform,
        "platform_machine": machine,
        "platform_version": f"Darwin Kernel Version {macos + 9}.0.0" if macos else "",
    }
    pins = [pin for pin in map(Requirement, lines) if not pin.marker or pin.marker.evaluate(environment)]
    command = f"uv pip compile --quiet --only-binary :all: --python-version 3.{minor}.9 --python-platform {target} -"
    done = subprocess.run(
        command.split(),
        input="\n".join(f"{pin.name}{pin.specifier}" for pin in pins),
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{macos or 13}.0"},
        capture_output=True,
        text=True,
    )
    return done.stderr if done.returncode else ""


def main() -> int:
    text = (Path(__file__).parents[1] / "constraints.txt").read_text()
    lines, failures = [line for line in text.splitlines() if not line.startswith("#")], 0
    for target, platform, machine, macos in SYSTEMS:
        old_mac = macos == 13 or target == "x86_64-apple-darwin"
        for minor in MINORS[:-1] if old_mac else MINORS:
            found = problem(lines, minor, target, platform, machine, macos)
            print(f"{target} {macos or ''}".ljust(28), f"3.{minor}", found or "has every wheel")
            failures += bool(found)
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
