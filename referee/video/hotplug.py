"""Lets macOS tell this program that a camera was plugged in or out."""

import sys
import threading


def notice_cameras() -> None:
    """Call it a few times a second from any loop in which the main thread waits. Elsewhere it does nothing.

    AVFoundation updates its list of cameras only while the main thread's run loop turns (cv2_enumerate_cameras#12).
    """
    if sys.platform == "darwin" and threading.current_thread() is threading.main_thread():
        from Foundation import NSDate, NSRunLoop

        NSRunLoop.currentRunLoop().runUntilDate_(NSDate.dateWithTimeIntervalSinceNow_(0.001))
