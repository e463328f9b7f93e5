"""Numbers the tables that are refereeing on this machine.

A table holds a lock on an empty file, which the system lets go however the process ends. SQLite takes the lock,
since it does so alike on every system.
"""

import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from referee.errors import RefereeError

_GLANCE_S = 0.2
"""Long enough to outlast another process that is only looking at the lock."""


def claim(folder: Path) -> tuple[int, sqlite3.Connection]:
    """The lowest free number, which is held until the connection is closed."""
    numbers = count(1)
    try:
        _path(folder, 1).parent.mkdir(parents=True, exist_ok=True)
        while True:
            number = next(numbers)
            path = _path(folder, number)
            lock = sqlite3.connect(path, timeout=_GLANCE_S, isolation_level=None, check_same_thread=False)
            if _granted(lock, "PRAGMA journal_mode = OFF") and _granted(lock, "BEGIN EXCLUSIVE"):
                return number, lock
            lock.close()
    except (OSError, sqlite3.Error) as error:
        raise RefereeError(f"Cannot keep results in {folder}: {error}. Check that it can be written.") from error


def in_use(folder: Path, number: int) -> bool:
    if not _path(folder, number).exists():
        return False
    with closing(sqlite3.connect(_path(folder, number), timeout=0)) as lock:
        return not _granted(lock, "SELECT 1 FROM sqlite_master")


def lowest_in_use(folder: Path) -> int:
    """The table that is meant when none is named. With none in use it is 1, which the next to start will get."""
    numbers = sorted(int(path.stem) for path in _path(folder, 1).parent.glob("*.lock") if path.stem.isdecimal())
    return next((number for number in numbers if in_use(folder, number)), 1)


def _path(folder: Path, number: int) -> Path:
    return folder / "tables" / f"{number}.lock"


def _granted(lock: sqlite3.Connection, statement: str) -> bool:
    try:
        lock.execute(statement).fetchall()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
