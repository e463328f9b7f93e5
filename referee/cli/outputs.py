"""Checks, before any long work, that the files asked for can be written and would destroy nothing."""

import os
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.cli.streams import owe_files
from referee.errors import RefereeError
from referee.files import replacing


def check_outputs(outputs: Iterable[tuple[Path, tuple[str, ...]]], inputs: Iterable[Path]) -> None:
    """Each output comes with the suffixes of its kind. An older file is replaced only if it is of that kind."""
    sources, taken = list(inputs), set()
    for path, suffixes in outputs:
        owe_files()
        place = Path(os.path.realpath(path))
        if os.path.exists(path) and any(path.samefile(source) for source in sources):
            raise RefereeError(f"{path} is an input, and is never overwritten. Choose another name for the output.")
        if place in taken:
            raise RefereeError(f"{path} is named for two outputs. Give each a name of its own.")
        taken.add(place)
        if os.path.isdir(path):
            raise RefereeError(f"{path} is a folder. Name a file in it, such as {path / ('game' + suffixes[0])}.")
        if os.path.exists(path) and not (path.suffix.lower() in suffixes and path.is_file()):
            raise RefereeError(f"{path} exists and is not a {suffixes[0]} file, so it is kept. Choose another name.")
        folder = next(parent for parent in path.absolute().parents if os.path.exists(parent))
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise RefereeError(f"Cannot write {path}: {folder} is not a folder that you may write to. Choose another.")


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """As `replacing`, and a polite kill clears the draft away just as Ctrl-C does."""
    in_charge = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGTERM, signal.default_int_handler) if in_charge else None
    try:
        with replacing(path) as draft:
            yield draft
    finally:
        if before is not None:
            signal.signal(signal.SIGTERM, before)
