"""The contact sheet: each colour and shape of a deck, beside the cards that it was learnt from."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from calibration.drawing import FAINT, INK, MARGIN, Page, from_bgr
from calibration.lesson import Lesson
from calibration.specimens import Specimen
from referee.vision import inks
from referee.vision.deck import Deck

_TILE = (54, 84)
_PER_ROW = 12
_GAP, _KEY, _FIRST_X = 8, 64, 300


def contact_sheet(deck: Deck, lesson: Lesson | None = None, remarks: Sequence[str] = ()) -> Image.Image:
    """With no lesson, each row shows the samples that the deck keeps."""
    page = Page(_FIRST_X + _PER_ROW * (_TILE[0] + _GAP) + MARGIN)
    page.paragraph(deck.name, 30)
    if lesson:
        page.paragraph("Each row should hold one colour, or one shape.", color=FAINT)
    for remark in remarks:
        page.paragraph(remark)
    page.heading("Colours")
    for color, samples in deck.inks.items():
        tiles = _portraits(lesson.colors[color], lesson) if lesson else [_swatch(ink, _TILE[0]) for ink in samples]
        _row(page, color, _swatch(samples[0], _KEY), tiles)
    page.heading("Shapes")
    for shape, outlines in deck.outlines.items():
        tiles = _portraits(lesson.shapes[shape], lesson) if lesson else [glyph(one, _TILE[0]) for one in outlines]
        _row(page, shape, glyph(outlines[0], _KEY), tiles)
    if lesson and lesson.strays:
        page.heading("Left out")
        _row(page, "unlike the rest", None, [_portrait(card) for card in lesson.strays])
    return page.finished()


def glyph(outline: np.ndarray, side: int) -> Image.Image:
    large = Image.new("RGBA", (4 * side, 4 * side))
    ImageDraw.Draw(large).polygon(((outline * 0.92 + 1) * 2 * side).ravel().tolist(), INK)
    return large.reduce(4)


def _swatch(ink_bgr: np.ndarray, side: int) -> Image.Image:
    large = Image.new("RGBA", (4 * side, 4 * side))
    ImageDraw.Draw(large).rounded_rectangle((0, 0, 4 * side, 4 * side), 0.6 * side, inks.to_hex(ink_bgr))
    return large.reduce(4)


def _portrait(card: Specimen) -> Image.Image:
    return from_bgr(card.portrait).resize(_TILE, Image.Resampling.LANCZOS).convert("RGBA")


def _portraits(cards: Sequence[Specimen], lesson: Lesson) -> list[Image.Image]:
    """Two rows at most, with every different card before any that was seen again."""
    first = {lesson.cards[card]: card for card in reversed(cards)}
    shown = sorted(cards, key=lambda card: first[lesson.cards[card]] is not card)[: 2 * _PER_ROW]
    return [_portrait(card) for card in sorted(shown, key=lambda card: lesson.cards[card])]


def _row(page: Page, name: str, key: Image.Image | None, tiles: Sequence[Image.Image]) -> None:
    pitch = max(_KEY, tiles[0].height) + _GAP
    height = pitch * -(-len(tiles) // _PER_ROW)
    page.reserve(height)
    middle = page.y + (pitch - _GAP) // 2
    if key:
        page.image.paste(key, (MARGIN, middle - _KEY // 2), key)
    page.text((MARGIN + _KEY + 16, middle), name, 20 if len(name) < 17 else 14, anchor="lm")
    for index, tile in enumerate(tiles):
        row, column = divmod(index, _PER_ROW)
        page.image.paste(tile, (_FIRST_X + column * (_TILE[0] + _GAP), middle + row * pitch - tile.height // 2), tile)
    page.y += height + _GAP
