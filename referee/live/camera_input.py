"""The source that a table is being watched through, on a clock that goes on rising from one source to the next."""

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from referee.errors import RefereeError
from referee.game.moves import Notice
from referee.video.feed import Feed
from referee.video.frame import Frame

Item = Frame | Notice | None


@dataclass(frozen=True)
class Choice:
    """A feed can be read only once, so `make_feed` gives a new one each time."""

    kind: Literal["camera", "phone", "stream", "file", "example"]
    label: str
    make_feed: Callable[[], Feed]
    file: Path | None = None

    def connect(self) -> Feed:
        """Raises RefereeError if the source cannot be opened."""
        feed = self.make_feed()
        feed.connect()
        return feed


class CameraInput:
    """`items` can be read in stretches, by one reader after another, while the source stays open."""

    def __init__(self, choice: Choice, connected: Feed, start_s: float) -> None:
        self.choice, self.feed = choice, connected
        self.t, self.ended = start_s, False
        self.items = self._shifted(start_s)

    def close(self) -> None:
        with suppress(RefereeError):
            next(self.items, None)  # A feed releases its source only if it has begun to be read.
        self.items.close()

    def _shifted(self, start_s: float) -> Generator[Item, None, None]:
        with closing(self.feed.items()) as items:
            for item in items:
                if isinstance(item, Frame):
                    item = item._replace(t=item.t + start_s)
                elif item:
                    item = replace(item, t=item.t + start_s, decided=item.decided + start_s)
                self.t = max(self.t, item.t) if item else self.t
                yield item
        self.ended = True


class Stretch:
    """A feed that is the part of an input from now until `over` says so. `after` sees each frame once it is used."""

    def __init__(self, source: CameraInput, over: Callable[[], bool], after: Callable[[Frame], None]) -> None:
        self.label, self.dropped = source.feed.label, source.feed.dropped
        self._source, self._over, self._after = source, over, after

    def connect(self) -> None:
        """The input is open already."""

    def items(self) -> Generator[Item, None, None]:
        for item in self._source.items:
            self.dropped = self._source.feed.dropped
            yield item
            if isinstance(item, Frame):
                self._after(item)
            if self._over():
                return
