"""What the compiled libraries must be told before they load, and what to say when one will not."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from referee.errors import RefereeError

_DUPLICATE_CLASS = re.compile(rb"objc\[\d+\]: Class AVF\w+Receiver is implemented in both .*\n?")
_OPENCV_THREADS = "OPENCV_FOR_THREADS_NUM"
_POLICY_VIOLATION = 4551


def configure() -> None:
    """Each library reads its setting once, as it is imported."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports to its maker unless told not to.
    # Without this, Windows takes 20 s to open a camera (opencv#17687).
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")


def use_one_thread() -> None:
    """For a whole process, before NumPy loads. Matrices and crops here are tiny: pools of threads would only spin."""
    for pool in ("OPENBLAS_NUM_THREADS", _OPENCV_THREADS):
        os.environ.setdefault(pool, "1")


def opencv_threads() -> int | None:
    """OpenCV reads this setting only on Linux. Elsewhere it must be told."""
    wanted = os.environ.get(_OPENCV_THREADS, "")
    return int(wanted) if wanted.isdecimal() else None


def _blocked_by_policy() -> str:
    """Windows' own words for it, which are in the language of the system."""
    import ctypes

    return str(ctypes.FormatError(_POLICY_VIOLATION)).strip(" .")  # type: ignore[attr-defined]


@contextmanager
def missing_dlls_explained() -> Iterator[None]:
    """Windows names the module that failed to load, but not the part of the system that it lacks."""
    try:
        yield
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        if _blocked_by_policy() in str(error):
            raise RefereeError(
                "Windows has blocked a library, because Smart App Control or your organisation's policy does not know "
                "its maker. See Windows Security > App & browser control, or use another computer. "
                f"({error})"
            ) from error
        if "cv2" in str(error):
            raise RefereeError(
                "OpenCV cannot start. On an N edition of Windows, add the Media Feature Pack under "
                f"Settings > Optional features, and try again. ({error})"
            ) from error
        raise RefereeError(
            "A library cannot start, most likely because Microsoft's Visual C++ runtime is missing or old. "
            f"Install it from https://aka.ms/vc14/vc_redist.x64.exe, and try again. ({error})"
        ) from error


@contextmanager
def duplicate_classes_hushed() -> Iterator[None]:
    """PyAV and OpenCV each bring an FFmpeg, and macOS warns that both define classes for capture, which we never use.

    The warning goes straight to the file descriptor. Whatever else is written there meanwhile is passed on.
    """
    import tempfile

    if sys.stderr is None:
        yield
        return
    with tempfile.TemporaryFile() as caught, open(os.dup(2), "wb") as real:
        os.dup2(caught.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(real.fileno(), 2)
            caught.seek(0)
            real.write(_DUPLICATE_CLASS.sub(b"", caught.read()))
