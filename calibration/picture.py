"""The room as the camera sees it, with the trouble marked and the inks before and after correction."""

import cv2
import numpy as np
from PIL import Image

from calibration.drawing import FAINT, GOOD, MARGIN, TROUBLE, Page, from_bgr
from calibration.survey import Survey
from referee.vision import crops

_WIDTH, _TALLEST = 1000, 700
_TROUBLE_BGR, _FINE_BGR = (0, 130, 255), (255, 190, 90)
_SWATCH, _PITCH, _PER_ROW = (88, 40), 100, 8


def marked(survey: Survey, width: int, tallest: int) -> np.ndarray:
    """The picture, fitted into that size: a thick orange outline on troubled cards and a thin blue one elsewhere."""
    bgr = survey.room.burst.bgr
    scale = min(width / bgr.shape[1], tallest / bgr.shape[0])
    size = [max(1, round(length * scale)) for length in bgr.shape[1::-1]]
    picture = cv2.resize(bgr, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    touched = {id(card) for problem in survey.problems for card in problem.cards or survey.room.cards}
    touched |= {id(card) for card in survey.unread}
    for card in sorted(survey.room.cards, key=lambda card: id(card) in touched):
        color, thickness = (_TROUBLE_BGR, max(1, width // 180)) if id(card) in touched else (_FINE_BGR, width // 450)
        if not thickness:  # In a terminal's few pixels, an outline round every card would hide the cards.
            continue
        quad = crops.transform(crops.scaling(scale), card.quad)
        outline = (quad.mean(axis=0) + (quad - quad.mean(axis=0)) * 1.08) * 16
        cv2.polylines(picture, [outline.astype(np.int32)], True, color, thickness, cv2.LINE_AA, 4)
    return picture


def report_picture(survey: Survey) -> Image.Image:
    page = Page(_WIDTH)
    if not survey.problems:
        page.paragraph(survey.all_clear if survey.room.cards else "No face-up card is in view", 28, GOOD)
    for problem in survey.problems:
        page.paragraph(problem.title, 28, TROUBLE)
        page.paragraph(problem.advice)
    picture = from_bgr(marked(survey, _WIDTH - 2 * MARGIN, _TALLEST))
    page.reserve(picture.height)
    page.image.paste(picture, ((_WIDTH - picture.width) // 2, page.y))
    page.y += picture.height + 12
    if survey.inks:
        page.heading("Inks")
        _inks(page, survey)
    for remark in survey.remarks():
        page.paragraph(remark, 16)
    if figures := survey.figures():
        page.heading("Measured")
    for index, (title, value) in enumerate(figures):
        page.reserve(30)
        x = MARGIN + index % 2 * _WIDTH // 2
        page.text((x, page.y), title, color=FAINT)
        page.text((x + 100, page.y), value)
        page.y += 26 * (index % 2)
    return page.finished()


def _inks(page: Page, survey: Survey) -> None:
    width, height = _SWATCH
    for start in range(0, len(survey.inks), _PER_ROW):
        page.reserve(2 * height + 44)
        for row, title in enumerate(("As seen", "Corrected")):
            top = page.y + row * (height + 4)
            page.text((MARGIN, top + height / 2), title, color=FAINT, anchor="lm")
            for column, ink in enumerate(survey.inks[start : start + _PER_ROW]):
                left = MARGIN + 100 + column * _PITCH
                page.draw.rectangle((left, top, left + width, top + height), ink.swatch if row else ink.raw_swatch)
                if row:
                    page.text((left + width / 2, top + height + 6), ink.name or "?", anchor="ma")
        page.y += 2 * height + 44
