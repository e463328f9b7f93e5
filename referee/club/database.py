"""Opens the club's SQLite file for one transaction at a time, from any thread or process."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from referee.club import schema, table_numbers
from referee.club.store import Store
from referee.errors import RefereeError
from referee.files import data_folder

_PATIENCE_S = 20.0
_ADVICE = {
    sqlite3.SQLITE_BUSY: "Another program is holding it; close that and try again.",
    sqlite3.SQLITE_FULL: "Free some space and try again.",
    sqlite3.SQLITE_NOTADB: "Move it away to start afresh, then import your last export.",
    sqlite3.SQLITE_CORRUPT: "Move it away to start afresh, then import your last export.",
}


class Database:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "club.sqlite"

    def table_in_use(self, number: int) -> bool:
        return table_numbers.in_use(self.path.parent, number)

    def usual_table(self) -> int:
        return table_numbers.lowest_in_use(self.path.parent)

    def reading(self) -> AbstractContextManager[Store]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Store]:
        """Writers take turns. All that the block wrote is on the disk when it ends, or none of it if it raises."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Store]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise RefereeError(f"Cannot keep results in {self.path.parent}: {error.strerror}. Check it.") from error
        try:
            with closing(sqlite3.connect(self.path, timeout=_PATIENCE_S, isolation_level=None)) as db:
                # The default rollback journal keeps the club in one file that can be copied, and unlike WAL it works
                # in a home folder on a network. Deleting the journal is the commit, and only EXTRA syncs that.
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("PRAGMA fullfsync = ON")
                db.execute("PRAGMA foreign_keys = ON")
                schema.migrate(db, self.path)
                with db:
                    db.execute(begin)
                    yield Store(db)
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            advice = _ADVICE.get(code, "Check that the file and its folder can be written.")
            raise RefereeError(f"Cannot use the results in {self.path}: {error}. {advice}") from error
