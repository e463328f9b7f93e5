"""Tiny videos in which every frame shows its own number, so that a test can tell which frame it was given."""

from fractions import Fraction

import av
import cv2
import numpy as np

SIZE = (160, 96)
RED, BLUE, PAPER = (40, 40, 200), (190, 90, 40), (225, 225, 225)
_NOISE = np.random.default_rng(0).integers(90, 150, (64, 24, 160, 1), np.uint8)


def picture(number):
    bgr = np.full((96, 160, 3), PAPER, np.uint8)
    bgr[:32, :32], bgr[:32, -32:] = RED, BLUE
    bgr[36:60] = _NOISE[number % 64]
    for bit in range(10):
        bgr[64:, 16 * bit : 16 * bit + 16] = 230 * (number >> bit & 1)
    return bgr


def number_in(bgr):
    bgr = cv2.resize(bgr, SIZE)
    return sum(int(bgr[80, 16 * bit + 8, 1] > 115) << bit for bit in range(10))


def film(path, codec="libx264", *, frames=90, fps=30, times=None, size=SIZE, pix_fmt="yuv420p", **more):
    """`more` may give `options`, `muxing`, `form`, `draw(number)`, `prepare(stream)` and a `sound` codec."""
    times = [number / fps for number in range(frames)] if times is None else times
    with av.open(str(path.absolute()), "w", more.get("form"), options=more.get("muxing", {})) as container:
        stream = container.add_stream(codec, fps, {"g": "15", "b": "600k", **more.get("options", {})})
        encoder = stream.codec_context
        (encoder.width, encoder.height), encoder.pix_fmt, encoder.time_base = size, pix_fmt, Fraction(1, fps)
        more.get("prepare", lambda stream: None)(stream)
        sound = container.add_stream(more["sound"], 48000, layout="mono") if "sound" in more else None
        for number, t in enumerate(times):
            frame = more.get("draw", picture)(number)
            if isinstance(frame, np.ndarray):
                frame = av.VideoFrame.from_ndarray(cv2.resize(frame, size), format="bgr24")
            frame.pts, frame.time_base = round(t * fps), Fraction(1, fps)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
        if sound:
            beep_after_one_second(container, sound, times[-1])
    return path


def beep_after_one_second(container, stream, seconds):
    t = np.arange(round(48000 * seconds)) / 48000
    wave = (0.5 * np.sin(2 * np.pi * 440 * t) * (t >= 1)).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(wave[None], "flt", "mono")
    frame.sample_rate, frame.pts, frame.time_base = 48000, 0, Fraction(1, 48000)
    container.mux(stream.encode(frame) + stream.encode(None))
