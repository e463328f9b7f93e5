"""Checks a deck against what is known of every edition: 60 different cards, in six colours and six shapes."""

from collections import Counter
from itertools import combinations

from calibration.grouping import CLOSE, USUAL_GROUPS
from calibration.lesson import Lesson
from referee.vision import inks
from referee.vision.deck import Deck
from referee.vision.symbols import shapes_of

USUAL_CARDS = 60
_CLOSE_SHAPES = 0.78


def missing(lesson: Lesson) -> list[str]:
    """What more pictures could add, and what does not add up."""
    said = []
    for what, groups in (("colours", lesson.colors), ("shapes", lesson.shapes)):
        if len(groups) < USUAL_GROUPS:
            said.append(f"Only {len(groups)} of the usual six {what} were seen. Add a picture of the other cards.")
        elif len(groups) > USUAL_GROUPS:
            said.append(
                f"There are {len(groups)} {what}, and most editions have six. "
                "If two are really one, join them with `referee deck rename --merge`."
            )
    if lone := [name for groups in (lesson.colors, lesson.shapes) for name in groups if len(groups[name]) == 1]:
        said.append(f"Seen on one card only: {', '.join(lone)}. More cards would make that surer.")
    together = Counter((specimen.scene, card) for specimen, card in lesson.cards.items())
    if twins := sorted({card for (_, card), times in together.items() if times > 1}):
        listed = ", ".join(card.words() for card in twins[:3]) + (" and more" if len(twins) > 3 else "")
        said.append(
            f"No card is printed twice, yet one picture shows two of: {listed}. "
            "Two colours or two shapes may have been taken for one: check the contact sheet."
        )
    if (different := len(set(lesson.cards.values()))) > USUAL_CARDS:
        said.append(f"{different} different cards were read, and a deck has {USUAL_CARDS}. Some may be misread.")
    return said


def close_pairs(deck: Deck) -> list[str]:
    said = []
    labs = {color: inks.to_lab(samples[0])[0] for color, samples in deck.inks.items()}
    for first, second in combinations(deck.colors, 2):
        if inks.distance(labs[first], labs[second]) < CLOSE:
            said.append(f"The inks {first} and {second} are close. Play in good light, and run `referee calibrate`.")
    drawn = dict(zip(deck.shapes, shapes_of([deck.outline(shape) for shape in deck.shapes]), strict=True))
    for first, second in combinations(deck.shapes, 2):
        if drawn[first] @ drawn[second] > _CLOSE_SHAPES:
            said.append(f"The shapes {first} and {second} are close. Keep the camera near the cards.")
    return said
