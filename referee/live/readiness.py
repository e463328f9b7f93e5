"""Whether the cards in view can be read, so that "Ready" is never said of cards that cannot."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Readiness:
    """`advice` is the one thing to change, and `link` the page that helps with it. With no advice, it is too soon."""

    ready: bool
    advice: str = ""
    link: str = "/setup"


READY, UNCHECKED = Readiness(True), Readiness(False)
