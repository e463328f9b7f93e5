"""Whether the cards in view can be read, so that "Ready" is never said of cards that cannot."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.game.moves import Quad


@dataclass(frozen=True)
class Readiness:
    """`advice` is the one thing to change, and `link` the page that helps with it. With no advice, it is too soon."""

    ready: bool
    advice: str = ""
    link: str = "/setup"


READY, UNCHECKED = Readiness(True), Readiness(False)


def lying_whole(quads: Sequence[Quad], size_px: tuple[int, int]) -> list[Quad]:
    """A player's fan of cards is nearly always cut by the edge of the picture."""
    return [quad for quad in quads if all(0 <= x < size_px[0] and 0 <= y < size_px[1] for x, y in quad)]
