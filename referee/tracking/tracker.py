"""Frames in, moves out: the observer turns frames into evidence, and the history turns that into moves."""

import numpy as np

from referee.game.moves import Move
from referee.tracking.evidence import Evidence
from referee.tracking.history import History
from referee.tracking.observer import Observer
from referee.tracking.view import TableView
from referee.vision.reader import Reader


class Tracker:
    def __init__(self, reader: Reader, piles: int | None = None) -> None:
        self._observer, self._history = Observer(reader, piles), History()

    @property
    def view(self) -> TableView:
        return self._observer.view

    @property
    def halved(self) -> bool:
        """Whether the game is being followed at half size."""
        return self._observer.halved

    def set_source_scale(self, scale: float) -> None:
        """Pixels of the camera to one of the frames that follow."""
        self._observer.source_scale = scale

    def feed(self, t: float, bgr: np.ndarray) -> list[Move]:
        return self._moves(self._observer.feed(t, bgr))

    def feed_fitted(self, t: float, bgr: np.ndarray) -> list[Move]:
        """For a picture that is at half size already if `halved`, and else whole."""
        return self._moves(self._observer.feed_fitted(t, bgr))

    def interrupt(self) -> None:
        """The camera was lost, and the next frame comes after a gap."""
        self._observer.interrupt()

    def finish(self) -> list[Move]:
        """The video has ended."""
        return self._moves(self._observer.finish())

    def quiet_until(self, t: float) -> float:
        return self._history.quiet_until(t)

    def _moves(self, seen: list[Evidence]) -> list[Move]:
        return [move for evidence in seen for move in self._history.feed(evidence)]
