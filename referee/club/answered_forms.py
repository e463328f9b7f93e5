"""The forms that have already had their effect, so that one sent twice is only answered twice."""

from referee.club.store import Store

_REMEMBERED = 2000


def answer_to(store: Store, form: str) -> str | None:
    row = store.db.execute("SELECT answer FROM answered_forms WHERE form = ?", (form,)).fetchone()
    return str(row[0]) if row else None


def remember(store: Store, form: str, answer: str) -> None:
    """Call it in the transaction that had the effect."""
    newest = store.db.execute("INSERT INTO answered_forms VALUES (?, ?)", (form, answer)).lastrowid
    store.db.execute("DELETE FROM answered_forms WHERE rowid <= ? - ?", (newest, _REMEMBERED))
