"""Questions on the terminal. A script gets a refusal that names the flag which answers it."""

import sys
from collections.abc import Callable
from typing import TypeVar

from referee.club.database import Database
from referee.club.questions import NeedsConfirmation
from referee.club.store import Store
from referee.errors import RefereeError

T = TypeVar("T")


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask(*lines: str) -> str:
    print("\n".join(lines), end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def require_yes(*lines: str) -> None:
    if ask(*lines[:-1], f"{lines[-1]} [y/N]").lower() not in ("y", "yes"):
        raise RefereeError("Nothing was changed.")


def write(database: Database, change: Callable[[Store, bool], T], confirmed: bool) -> T:
    """`change` is told whether it has been confirmed. It is asked with the database closed, so no table waits."""
    try:
        with database.writing() as store:
            return change(store, confirmed)
    except NeedsConfirmation as doubt:
        if not can_ask():
            raise RefereeError(f"{doubt} Add --yes to go ahead.") from None
        require_yes(doubt.question, *(f"  {line}" for line in doubt.changes), "Go ahead?")
    return write(database, change, True)
