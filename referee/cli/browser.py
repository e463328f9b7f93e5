"""Opens a page in the user's browser."""

import os
import sys
import threading
import webbrowser

ON_ANOTHER_DEVICE = """\
Its browser will warn that the connection is not private, because this computer made its own certificate.
Choose Advanced (or Show Details), and go on. If this computer's firewall asks, allow Python on private networks."""


def open_page(address: str) -> threading.Thread:
    """On a thread, because some browsers return only when they are closed."""
    # With no screen, `webbrowser` would start a text browser in this terminal.
    has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    opening = threading.Thread(target=webbrowser.open if has_screen else None, args=(address,), daemon=True)
    opening.start()
    return opening
