"""Names for a deck's inks and shapes."""

import itertools
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import scipy

from referee.errors import RefereeError
from referee.messages import _
from referee.vision import inks
from referee.vision.appearance import Appearance
from referee.vision.deck import Deck, common
from referee.vision.edition import SHAPE, Edition

_LONGEST = 24
_FITTING_INK, _NEARLY_AS_FITTING = 4.5, 1.0
_FITTING_SHAPE = 2.0


class SameName(RefereeError):
    def __init__(self, kind: str, name: str) -> None:
        super().__init__(f"Two {kind}s would be called {name}. If they really are one, add --merge.")
        self.name = name


def tidy(text: str, what: str) -> str:
    """A name as it is stored. A colour is one word, because cards are written as `3 green triangle`."""
    name = ("-" if what == "color" else " ").join(unicodedata.normalize("NFKC", text).lower().strip(" .,;").split())
    if not name or len(name) > _LONGEST or not name.isprintable():
        raise ValueError(f"{text!r} is not a name for a {what}: give 1 to {_LONGEST} printable characters")
    return name


def color_names(labs: np.ndarray) -> list[str]:
    """A different word for each ink. Two that are best called by one word become its light and its dark."""
    words, printed = common().colors, [inks.to_lab(samples) for samples in common().inks.values()]
    costs = np.array([[inks.distance(lab, samples).min() ** 2 for samples in printed] for lab in labs])
    # A second purple must not be called blue only because that word is free.
    costs[np.sqrt(costs) > np.sqrt(costs.min(axis=1, keepdims=True)) + _NEARLY_AS_FITTING] = np.inf
    names = _assign(costs, words, _FITTING_INK**2)
    for index in [index for index, name in enumerate(names) if name is None]:
        word = words[costs[index].argmin()]
        if costs[index].min() < _FITTING_INK**2 and word in names:
            darker, lighter = sorted((index, names.index(word)), key=lambda one: labs[one, 0])
            names[darker], names[lighter] = f"dark-{word}", f"light-{word}"
    return _with_placeholders(names, "color")


def shape_names(groups: Sequence[Sequence[Appearance]]) -> list[str]:
    """For each group of cards, the word for a common shape that it is plainly like, or a placeholder."""
    words = Edition(common(), 1)
    fits = np.array([np.mean([words.fits(SHAPE, card, {})[0, :-1] for card in cards], axis=0) for cards in groups])
    return _with_placeholders(_assign(-fits, common().shapes, -_FITTING_SHAPE), "shape")


def _assign(costs: np.ndarray, words: Sequence[str], most: float) -> list[str | None]:
    columns = scipy.optimize.linear_sum_assignment(np.hstack([costs, np.full((len(costs),) * 2, most)]))[1]
    return [words[column] if column < len(words) else None for column in columns]


def _with_placeholders(names: Sequence[str | None], stem: str) -> list[str]:
    numbers = itertools.count(1)
    return [name or f"{stem}-{next(numbers)}" for name in names]


def renamed(deck: Deck, changes: Mapping[str, str], join: bool = False) -> Deck:
    """All changes are made at once, so names can be swapped. With `join`, two that get one name become one."""
    colors, shapes = {name: name for name in deck.colors}, {name: name for name in deck.shapes}
    kinds = {"color": colors, "shape": shapes}
    for old, new in changes.items():
        kind, name = _find(old, kinds, deck)
        try:
            kinds[kind][name] = tidy(new, kind)
        except ValueError as error:
            problem = _("“{text}” is not a name. Give 1 to {most} printable characters.", text=new, most=_LONGEST)
            raise RefereeError(problem) from error
    for kind, names in kinds.items():
        twice = [new for new in names.values() if list(names.values()).count(new) > 1]
        if twice and not join:
            raise SameName(kind, twice[0])
    return replace(
        deck,
        inks={new: np.concatenate([deck.inks[old] for old in colors if colors[old] == new]) for new in colors.values()},
        outlines={
            new: [outline for old in shapes if shapes[old] == new for outline in deck.outlines[old]]
            for new in shapes.values()
        },
        unconfirmed=tuple((colors | shapes).get(name, name) for name in deck.unconfirmed),
    )


def _find(text: str, kinds: Mapping[str, Mapping[str, str]], deck: Deck) -> tuple[str, str]:
    wanted = unicodedata.normalize("NFKC", text).strip().lower()
    found = [
        (kind, name) for kind in kinds for name in kinds[kind] if wanted in (name.lower(), f"{kind}:{name.lower()}")
    ]
    if len(found) > 1:
        raise RefereeError(f"{text} is both a colour and a shape. Write color:{text} or shape:{text}.")
    if not found:
        raise RefereeError(f"The deck has nothing called {text!r}. It has: {', '.join(deck.colors + deck.shapes)}.")
    return found[0]
