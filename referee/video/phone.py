"""A phone's camera, whose pictures are pushed in by the web server."""

import io
import queue
import struct
from contextlib import suppress

from PIL import Image

from referee.messages import _
from referee.video.feed import SILENCE_S, Shots, SourceClock
from referee.video.mjpeg import decode_jpeg

LARGEST_MESSAGE_BYTES = 1_500_000
_SIDES_PX = range(120, 1921)
_STAMP = struct.Struct("<d")


class Phone:
    label: str = _("the phone")
    frozen_s = 10.0

    def __init__(self) -> None:
        self._waiting: queue.Queue[tuple[float, bytes]] = queue.Queue(8)
        self._clock = SourceClock()

    def receive(self, message: bytes) -> None:
        """A message is the phone's clock in seconds, as a little-endian double, then a JPEG. Raises ValueError."""
        try:
            (phone_t,), jpeg = _STAMP.unpack_from(message), message[_STAMP.size :]
            size_px = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size  # Reads the header only.
        except (struct.error, OSError, Image.DecompressionBombError) as error:
            raise ValueError("not a JPEG") from error
        if not 0 <= phone_t < 1e9 or not all(side in _SIDES_PX for side in size_px):
            raise ValueError("the time or the size is out of range")
        with suppress(queue.Full):
            self._waiting.put_nowait((self._clock.taken_at(phone_t), jpeg))

    def connect(self) -> Shots:
        with suppress(queue.Empty):
            while True:
                taken_at, jpeg = self._waiting.get(timeout=SILENCE_S)
                if (bgr := decode_jpeg(jpeg)) is not None:
                    yield taken_at, bgr
