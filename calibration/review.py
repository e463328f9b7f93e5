"""Checks a deck against what is known of every edition: 60 different cards, in six colours and six shapes."""

from collections import Counter
from itertools import combinations

from calibration.grouping import CLOSE
from calibration.lesson import Lesson
from referee.messages import _, color_name, joined, shape_name
from referee.vision import inks, silhouette
from referee.vision.appearance import unlike_as_they_stand
from referee.vision.deck import USUAL_KINDS, Deck
from referee.vision.symbols import shapes_of

USUAL_CARDS = 60
_CLOSE_SHAPES = 0.78


def missing(lesson: Lesson) -> list[str]:
    """What more pictures could add, and what does not add up."""
    said: list[str] = []
    colors, shapes = len(lesson.colors), len(lesson.shapes)
    if colors < USUAL_KINDS:
        said.append(_("It saw only {n} of the usual six colours. Learn it again with the other cards too.", n=colors))
    if shapes < USUAL_KINDS:
        said.append(_("It saw only {n} of the usual six shapes. Learn it again with the other cards too.", n=shapes))
    if colors > USUAL_KINDS:
        said.append(_("There are {n} colours, and most editions have six. If two are really one, join them.", n=colors))
    if shapes > USUAL_KINDS:
        said.append(_("There are {n} shapes, and most editions have six. If two are really one, join them.", n=shapes))
    lone = [color_name(name) for name, cards in lesson.colors.items() if len(cards) == 1]
    if lone := lone + [shape_name(name) for name, cards in lesson.shapes.items() if len(cards) == 1]:
        said.append(_("Seen on one card only: {names}. More cards would make that surer.", names=joined(lone, ", ")))
    together = Counter((specimen.scene, card) for specimen, card in lesson.cards.items())
    if twins := sorted({card for (scene, card), times in together.items() if times > 1}):
        said.append(
            _(
                "No card is printed twice, yet one picture shows two of: {cards}. "
                "Two colours or two shapes may have been taken for one.",
                cards=joined([*(card.words() for card in twins[:3]), "…" * (len(twins) > 3)], ", "),
            )
        )
    if (different := len(set(lesson.cards.values()))) > USUAL_CARDS:
        said.append(_("{n} different cards were read, and a deck has 60. Some may be misread.", n=different))
    return said


def close_pairs(deck: Deck) -> list[str]:
    said: list[str] = []
    labs = {color: inks.to_lab(samples[0])[0] for color, samples in deck.inks.items()}
    for first, second in combinations(deck.colors, 2):
        if inks.distance(labs[first], labs[second]) < CLOSE:
            pair = {"first": color_name(first), "second": color_name(second)}
            said.append(_("The inks {first} and {second} are close. Play in good light, and check the light.", **pair))
    drawn = dict(zip(deck.shapes, shapes_of([deck.outline(shape) for shape in deck.shapes]), strict=True))
    forms = {shape: silhouette.spectrum(silhouette.of_outlines([deck.outline(shape)]))[0] for shape in deck.shapes}
    for first, second in combinations(deck.shapes, 2):
        standing, turned = silhouette.apart(forms[first], forms[second])
        if drawn[first] @ drawn[second] - unlike_as_they_stand(standing, turned) > _CLOSE_SHAPES:
            pair = {"first": shape_name(first), "second": shape_name(second)}
            said.append(_("The shapes {first} and {second} are close. Keep the camera near the cards.", **pair))
    return said
