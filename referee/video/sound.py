"""Carries a recording's sound over into a new MP4."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.audio.frame import AudioFrame
from av.container import OutputContainer

from referee.video.container import open_video, origin_s

_RATE_HZ = 48000


class Soundtrack:
    """Encodes the sound from `start_s` on as AAC, which is all that every phone plays. A silent film stays silent."""

    def __init__(self, source: Path, target: OutputContainer, start_s: float) -> None:
        self._source, _ = open_video(source)
        self._target, self._zero_s = target, origin_s(self._source) + start_s
        self._track = next((track for track in self._source.streams.audio if track.codec_context), None)
        self._stream = target.add_stream("aac", _RATE_HZ, layout="stereo") if self._track else None
        self._frames, self._samples = self._decode(), 0

    def copy_until(self, t: float) -> None:
        """`t` is a time in the new file."""
        while self._stream and self._samples < t * _RATE_HZ and (frame := next(self._frames, None)):
            self._target.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._source:
            if self._stream:
                self._target.mux(self._stream.encode(None))

    def _decode(self) -> Iterator[AudioFrame]:
        """Damaged sound is left out. Each piece keeps its own time, so what follows stays in step."""
        resampler, form = None, None
        with suppress(av.FFmpegError, IndexError):
            for packet in self._source.demux(self._track):
                with suppress(av.FFmpegError):
                    for piece in packet.decode():
                        assert isinstance(piece, AudioFrame)
                        t = self._samples / _RATE_HZ if piece.time is None else piece.time - self._zero_s
                        if t < 0:
                            continue
                        if resampler is None or form != (piece.format.name, piece.layout.name, piece.rate):
                            form = (piece.format.name, piece.layout.name, piece.rate)
                            resampler = av.AudioResampler("fltp", "stereo", _RATE_HZ)
                        if t - self._samples / _RATE_HZ > 0.05:
                            self._samples = round(t * _RATE_HZ)
                        for frame in resampler.resample(piece):
                            frame.pts, frame.time_base = self._samples, Fraction(1, _RATE_HZ)
                            self._samples += frame.samples
                            yield frame
