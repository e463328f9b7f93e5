"""The look that the contact sheet and the room's picture share."""

import textwrap
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

PAPER, INK, FAINT, RULE = "#f7f5f0", "#1f2328", "#656d76", "#d8d4ca"
GOOD, TROUBLE = "#1a8f4a", "#e5322d"
MARGIN = 28


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def from_bgr(bgr: np.ndarray) -> Image.Image:
    return Image.fromarray(np.ascontiguousarray(bgr[..., ::-1]))


class Page:
    """Written from the top down: `y` is where the next thing goes."""

    def __init__(self, width: int) -> None:
        self.width, self.y = width, MARGIN
        self.image = Image.new("RGB", (width, 1), PAPER)
        self.reserve(0)

    def reserve(self, height: int) -> None:
        """Makes sure of that much room below `y`."""
        if self.y + height + MARGIN > self.image.height:
            taller = Image.new("RGB", (self.width, 2 * (self.y + height + MARGIN)), PAPER)
            taller.paste(self.image)
            self.image, self.draw = taller, ImageDraw.Draw(taller)

    def text(self, at: tuple[float, float], words: str, size: int = 16, color: str = INK, anchor: str = "la") -> None:
        self.draw.text(at, words, color, _font(size), anchor)

    def paragraph(self, words: str, size: int = 17, color: str = INK) -> None:
        for line in textwrap.wrap(words, int((self.width - 2 * MARGIN) / (0.52 * size))):
            self.reserve(2 * size)
            self.text((MARGIN, self.y), line, size, color)
            self.y += round(1.35 * size)
        self.y += size // 2

    def heading(self, words: str) -> None:
        self.reserve(30)
        self.draw.line((MARGIN, self.y + 8, self.width - MARGIN, self.y + 8), RULE)
        self.y += 22
        self.paragraph(words, 21)

    def finished(self) -> Image.Image:
        self.reserve(0)
        return self.image.crop((0, 0, self.width, self.y + MARGIN // 2))
