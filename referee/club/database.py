"""Opens the club's SQLite file for one transaction at a time, and numbers the tables that share it."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from referee.causes import cause_of
from referee.club import schema
from referee.club.store import Store
from referee.errors import RefereeError
from referee.files import data_folder
from referee.messages import _

MOST_TABLES = 16
_PATIENCE_S = 20.0
_GLANCE_S = 0.2
"""Long enough to outlast another process that is only looking at a table's lock."""
_START_AFRESH = _("Move it away to start afresh, then import your last export.")
_ADVICE = {
    sqlite3.SQLITE_BUSY: _("Another program is holding it; close that and try again."),
    sqlite3.SQLITE_FULL: _("Free some space and try again."),
    sqlite3.SQLITE_NOTADB: _START_AFRESH,
    sqlite3.SQLITE_CORRUPT: _START_AFRESH,
}


class Database:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "club.sqlite"

    def claim_table(self) -> tuple[int, BaseFileLock]:
        """The lowest free number, and its lock, which the system lets go however the process ends."""
        numbers = count(1)
        with self._explained():
            while True:
                with suppress(Timeout):
                    lock = self._lock(number := next(numbers))
                    lock.acquire(timeout=_GLANCE_S)
                    return number, lock

    def table_in_use(self, number: int) -> bool:
        with self._explained():
            try:
                with self._lock(number).acquire(timeout=0):
                    return False
            except Timeout:
                return True

    def usual_table(self) -> int:
        """The table that is meant when none is named. With none in use it is 1, which the next to start will get."""
        return next(filter(self.table_in_use, range(1, MOST_TABLES + 1)), 1)

    def reading(self) -> AbstractContextManager[Store]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Store]:
        """Writers take turns. All that the block wrote is on the disk when it ends, or none of it if it raises."""
        return self._transaction("BEGIN IMMEDIATE")

    def _lock(self, number: int) -> BaseFileLock:
        return FileLock(self.path.parent / "tables" / f"{number}.lock", thread_local=False)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Store]:
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_PATIENCE_S, isolation_level=None)) as db:
                # The default rollback journal keeps the club in one file that can be copied, and unlike WAL it works
                # in a home folder on a network. Deleting the journal is the commit, and only EXTRA syncs that.
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("PRAGMA fullfsync = ON")
                schema.migrate(db, self.path)
                with db:
                    db.execute(begin)
                    yield (store := Store(db))
                    if "IMMEDIATE" in begin:
                        store.save_roster()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.DatabaseError) as error:
            cause = cause_of(error) if isinstance(error, OSError) else str(error)
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            advice = _ADVICE.get(code, _("Check that the file and its folder can be written."))
            raise RefereeError(
                _("Cannot use the results in {path}: {cause}. {advice}", path=self.path, cause=cause, advice=advice)
            ) from error
