"""A video on its way from a page. What has arrived is kept for a while, so that a copy that breaks off can go on."""

import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path

from referee.errors import RefereeError
from referee.library import folders
from referee.library.folders import Held
from referee.messages import _

LARGEST_BYTES = 8_000_000_000
"""About twenty minutes of a phone's 4K at 60 frames a second."""
_RESERVE_BYTES = 500_000_000
"""Left free for the copy that browsers play, and for a live table's recording."""
_AWAITED_S = 3600.0


@dataclass(frozen=True)
class Offer:
    """A file as a browser describes it. It is of the piles of `game`, if it names one."""

    title: str
    size_bytes: int
    modified: str
    game: str | None = None


@dataclass(eq=False)
class Arrival:
    offer: Offer
    scratch: Held
    heard_at: float = field(default_factory=time.monotonic)

    @property
    def video(self) -> Path:
        return video_in(self.scratch.folder)

    @property
    def received_bytes(self) -> int:
        return self.video.stat().st_size if self.video.exists() else 0


class Arrivals:
    def __init__(self) -> None:
        self._arrivals: dict[Offer, Arrival] = {}

    def of(self, offer: Offer) -> Arrival:
        """It is begun if it is new, and refused if it is too large."""
        if offer not in self._arrivals:
            scratch = folders.new_scratch()
            try:
                _check_size(offer, shutil.disk_usage(scratch.folder).free)
            except RefereeError:
                scratch.discard()
                raise
            self._arrivals[offer] = Arrival(offer, scratch)
        return self._arrivals[offer]

    def unfinished(self) -> list[Offer]:
        return list(self._arrivals)

    def hand_over(self, arrival: Arrival) -> Held:
        return self._arrivals.pop(arrival.offer).scratch

    def drop(self, offer: Offer) -> None:
        if arrival := self._arrivals.pop(offer, None):
            arrival.scratch.discard()

    def drop_silent(self, for_s: float = _AWAITED_S) -> None:
        for offer, arrival in list(self._arrivals.items()):
            if time.monotonic() - arrival.heard_at >= for_s:
                self.drop(offer)


def video_in(folder: Path) -> Path:
    """FFmpeg goes by a file's content, so the name that the user's device gave it is not needed on this disk."""
    return folder / "video"


def _check_size(offer: Offer, free_bytes: int) -> None:
    title = offer.title
    if not offer.size_bytes:
        raise RefereeError(_("{file} is empty. Copy it again from the device that recorded it.", file=title))
    if offer.size_bytes > LARGEST_BYTES:
        raise RefereeError(
            _(
                "{file} is larger than the limit of {limit:g} GB. Trim it to the game, and try again.",
                file=title,
                limit=LARGEST_BYTES / 1e9,
            )
        )
    if offer.size_bytes + _RESERVE_BYTES > free_bytes:
        raise RefereeError(_("There is no room on the disk for {file}. Delete some past games.", file=title))
