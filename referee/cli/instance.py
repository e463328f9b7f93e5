"""Lets a second double click find the referee that is already running."""

import time
from contextlib import suppress

from filelock import FileLock, Timeout

from referee.errors import RefereeError
from referee.files import config_folder, replacing

_STARTING_S = 30.0
_POLL_S = 0.1


class Instance:
    """The first referee holds a lock, which the system drops even after a kill, and leaves its address beside it.

    Where the settings folder cannot be written, every referee runs by itself.
    """

    def __init__(self) -> None:
        self._address = config_folder() / "running.txt"
        self._lock = FileLock(config_folder() / "running.lock")

    def claim(self) -> bool:
        """False if another referee was first."""
        try:
            self._address.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=0)
            self._address.unlink(missing_ok=True)
        except Timeout:
            return False
        except (OSError, NotImplementedError):
            pass
        return True

    def find_other(self) -> str | None:
        """The address of its home page, waiting if it is just starting or stopping. With none, this one is first."""
        until = time.monotonic() + _STARTING_S
        while not self.claim() and time.monotonic() < until:
            with suppress(OSError):
                return self._address.read_text(encoding="utf-8")
            time.sleep(_POLL_S)
        return None

    def publish(self, address: str) -> None:
        if self._lock.is_locked:
            with suppress(RefereeError), replacing(self._address) as draft:
                draft.touch(mode=0o600)  # The address holds the token.
                draft.write_text(address, encoding="utf-8")

    def withdraw(self) -> None:
        """Call it before the page stops answering."""
        if self._lock.is_locked:
            with suppress(OSError):
                self._address.unlink()

    def close(self) -> None:
        self._lock.release(force=True)
