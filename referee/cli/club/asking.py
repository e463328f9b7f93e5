"""Questions on the terminal. A script gets a refusal that names the flag which answers it."""

import sys
from collections.abc import Callable
from typing import TypeVar

from referee import books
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


def write(change: Callable[[Store, bool], T], confirmed: bool) -> T:
    """`change` is told whether it has been confirmed. It is asked with the database closed, so no table waits."""

    def attempt(sure: bool) -> T:
        with books.writing() as store:
            return change(store, sure)

    return confirming(attempt, confirmed)


def confirming(change: Callable[[bool], T], confirmed: bool) -> T:
    """A script that names a correction is taken at its word, unless that reaches further than it may know."""
    try:
        return change(confirmed)
    except books.NeedsConfirmation as doubt:
        if can_ask():
            require_yes(doubt.question, *(f"  {line}" for line in doubt.changes), "Go ahead?")
        elif doubt.far_reaching:
            raise RefereeError(f"{doubt} Add --yes to go ahead.") from None
    return change(True)
