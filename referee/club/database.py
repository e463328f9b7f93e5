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
_CHECK = _("Check that the file and its folder can be written.")
_DAMAGED = _("it is damaged"), _("Move it away to start afresh, then import your last export.")
_TROUBLES = {
    sqlite3.SQLITE_BUSY: (_("another program is using it"), _("Close that and try again.")),
    sqlite3.SQLITE_FULL: (_("the disk is full"), _("Free some space and try again.")),
    sqlite3.SQLITE_READONLY: (_("it is read-only"), _CHECK),
    sqlite3.SQLITE_CANTOPEN: (_("it cannot be opened"), _CHECK),
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
}
"""The cause and the advice."""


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
        """Where no lock can be made, no table has one."""
        try:
            with self._lock(number).acquire(timeout=0):
                return False
        except OSError as error:
            return isinstance(error, Timeout)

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
            own = cause_of(error) if isinstance(error, OSError) else str(error)
            cause, advice = _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, (own, _CHECK))
            raise RefereeError(
                _("Cannot use the results in {path}: {cause}. {advice}", path=self.path, cause=cause, advice=advice)
            ) from error
