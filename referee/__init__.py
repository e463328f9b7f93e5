"""A referee for the card game Blink. These three names are the whole public Python surface."""

from referee import native
from referee.api import events
from referee.errors import RefereeError
from referee.version import __version__

__all__ = ["RefereeError", "__version__", "events"]

native.configure()
