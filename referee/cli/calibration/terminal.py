"""Pictures in the terminal, and the Enter key."""

import argparse
import os
import shlex
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
from rich.color import Color
from rich.style import Style
from rich.text import Text

from referee.cli.speech import Speaker


def is_attended(options: argparse.Namespace, speaker: Speaker) -> bool:
    return not options.json and speaker.console.is_terminal and sys.stdin is not None and sys.stdin.isatty()


def enter_key() -> threading.Event:
    """Is set when Enter is pressed."""
    pressed = threading.Event()

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1024)  # `input` would hold a lock that Python needs in order to exit.
        pressed.set()

    threading.Thread(target=wait, name="keyboard", daemon=True).start()
    return pressed


def blocks(bgr: np.ndarray) -> Text:
    """Two rows of pixels to a line of text."""
    lines = []
    for upper, lower in zip(bgr[::2, :, ::-1].tolist(), bgr[1::2, :, ::-1].tolist(), strict=False):
        pairs = zip(upper, lower, strict=True)
        lines.append(
            Text.assemble(*(("▀", Style.from_color(Color.from_rgb(*a), Color.from_rgb(*b))) for a, b in pairs))
        )
    return Text("\n", no_wrap=True, overflow="crop").join(lines)


def shows_pictures(speaker: Speaker) -> bool:
    console = speaker.console
    return console.color_system in ("256", "truecolor") and not console.no_color and console.encoding.startswith("utf")


def typed(word: Path | str) -> str:
    """As it must be typed in this system's shell."""
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(str(word))


def say_saved(speaker: Speaker, what: str, path: Path, backup: Path | None) -> None:
    kept = f" The one that was there is kept as {backup.name}." if backup else ""
    speaker.console.print(f"Saved the {what} as {path}.{kept}", soft_wrap=True)
