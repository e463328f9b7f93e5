"""Keeps a command's work safe from its output: a terminal that is held, a reader that left, or a full disk."""

import errno
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from functools import partial
from typing import Any, TextIO

from referee.errors import RefereeError

_NO_READER = (errno.EPIPE, errno.EINVAL)
"""Windows gives the second for a closed pipe."""

Later = Callable[[Callable[[], object]], None]


class _Unheard(Exception):
    """Ends a command whose only work is to speak."""


class _Stream:
    """A text stream that notes its first failure, and from then on discards what is written."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None
        self.is_terminal = stream.isatty()
        self.has_files = False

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
            if output.failure and output.failure.errno not in _NO_READER and not output.is_terminal:
                raise RefereeError(f"Cannot write the output: {output.failure.strerror}. Send it to another place.")


def owe_files() -> None:
    """The command has files to write, so it goes on even if nobody reads what it says."""
    if _output:
        _output.has_files = True


def stop_if_unheard() -> None:
    """For a command that may speak for a long time."""
    if _output and _output.failure and not _output.has_files:
        raise _Unheard


class _Postponed:
    """A text stream that never keeps its writer waiting."""

    def __init__(self, stream: TextIO, later: Later) -> None:
        self._stream, self._later = stream, later

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._later(partial(self._stream.write, text))
        return len(text)

    def flush(self) -> None:
        self._later(self._stream.flush)


@contextmanager
def printing_in_background(stop: threading.Event) -> Iterator[Later]:
    """Yields a function that takes a piece of printing, to be done in its turn on a thread of its own.

    Standard error goes that way by itself. A click in the classic Windows console holds up every write to it
    (terminal#34), as do Ctrl+S and a full pipe. Printing that raises sets `stop`, and is raised again at the end.
    """
    waiting: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
    failures: list[Exception] = []

    def work() -> None:
        while printing := waiting.get():
            try:
                printing()
            except Exception as error:
                failures.append(error)
                stop.set()

    printer = threading.Thread(target=work, name="printing", daemon=True)
    printer.start()
    try:
        with redirect_stderr(_Postponed(sys.stderr, waiting.put)):
            yield waiting.put
    finally:
        waiting.put(None)
        printer.join()
    if failures:
        raise failures[0]
