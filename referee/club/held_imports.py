"""The parts of imported files that conflict with the results here. They wait in the database until that is settled."""

import json
from collections.abc import Iterable

from referee.club import export
from referee.club.records import Books
from referee.club.store import Store


def load(store: Store) -> list[Books]:
    """The oldest first."""
    rows = store.db.execute("SELECT document FROM held_imports ORDER BY rowid").fetchall()
    return [export.from_json(json.loads(document), "An earlier import") for (document,) in rows]


def keep(store: Store, held: Iterable[Books]) -> None:
    """These take the place of all that were held."""
    rows = [(json.dumps(export.to_json(books)),) for books in held]
    store.db.execute("DELETE FROM held_imports")
    store.db.executemany("INSERT INTO held_imports VALUES (?)", rows)
