"""Keeps a command's work safe when its output is piped to a program that stops reading, or to a full disk."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from referee.errors import RefereeError

_NO_READER = (errno.EPIPE, errno.EINVAL)
"""Windows gives the second for a closed pipe."""


class _Unheard(Exception):
    """Ends a command whose only work is to speak."""


class _Stream:
    """A text stream that notes its first failure, and from then on discards what is written."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None
        self.files_owed = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self.failure = self.failure or error
            # Python flushes the real stream once more as it exits.
            with suppress(OSError), open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


_output: _Stream | None = None


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Within it, printing never fails. A reader that left is no error, but any other lost output is, at the end."""
    global _output
    real = sys.stdout, sys.stderr
    with open(os.devnull, "w") as nowhere:  # For a program that was started with a stream closed.
        output = _output = _Stream(sys.stdout or nowhere)
        sys.stdout, sys.stderr = output, _Stream(sys.stderr or nowhere)
        try:
            with suppress(_Unheard):
                yield
        finally:
            output.flush()
            _output, (sys.stdout, sys.stderr) = None, real
            if output.failure and output.failure.errno not in _NO_READER:
                raise RefereeError(f"Cannot write the output: {output.failure.strerror}. Send it to another place.")


def owe_files() -> None:
    """The command has files to write, so it goes on even if nobody reads what it says."""
    if _output:
        _output.files_owed = True


def stop_if_unheard() -> None:
    """For a command that may speak for a long time."""
    if _output and _output.failure and not _output.files_owed:
        raise _Unheard
