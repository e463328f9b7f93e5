"""Turns Ctrl+C, a request to terminate and the closing of the terminal into an orderly stop."""

import ctypes
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from types import FrameType

_CTRL_CLOSE_EVENT = 2


@contextmanager
def stopped_by_signal(stop: threading.Event) -> Iterator[None]:
    """Sets `stop`, and lets the block finish. A second Ctrl+C or SIGTERM acts as it usually does."""
    kinds = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]

    def on_signal(kind: int, frame: FrameType | None) -> None:
        stop.set()
        if kind in (signal.SIGINT, signal.SIGTERM):  # A closed terminal hangs up twice: the shell, then the kernel.
            signal.signal(kind, usual[kind])

    usual = {kind: signal.getsignal(kind) for kind in kinds if signal.getsignal(kind) != signal.SIG_IGN}
    for kind in usual:
        signal.signal(kind, on_signal)
    try:
        with _console_held_open(stop) if sys.platform == "win32" else nullcontext():
            yield
    finally:
        for kind, handler in usual.items():
            signal.signal(kind, handler)


@contextmanager
def _console_held_open(stop: threading.Event) -> Iterator[None]:
    """When its console is closed, Windows ends a program as soon as the handler returns, or after five seconds."""
    finished = threading.Event()

    def on_event(event: int) -> bool:
        if event == _CTRL_CLOSE_EVENT:
            stop.set()
            finished.wait()
        return event == _CTRL_CLOSE_EVENT

    handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(on_event)  # type: ignore[attr-defined]
    install = ctypes.windll.kernel32.SetConsoleCtrlHandler  # type: ignore[attr-defined]
    install(handler, True)
    try:
        yield
    finally:
        finished.set()
        install(handler, False)
