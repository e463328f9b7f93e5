"""Names for a deck's inks and shapes."""

import itertools
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.errors import RefereeError
from referee.messages import _
from referee.vision import inks
from referee.vision.deck import Deck, built_in_editions, merge
from referee.vision.symbols import shapes_of

_LONGEST = 24
_FITTING_INK, _NEARLY_AS_FITTING = 4.5, 1.0
_FITTING_SHAPE = 0.8
_OTHER_COLORS = {
    "orange": "#ee8a22 #e87818",
    "pink": "#e878a8 #e0508c #e8a0b8",
    "turquoise": "#28b0b4 #18888c",
    "green": "#1e6432 #10a850",
    "blue": "#203878 #80b4e0",
    "purple": "#48206c #a070c0 #a03090",
    "red": "#e81818 #a02028",
    "black": "#404044 #181818",
}
"""Beside the built-in editions' own inks."""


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


def built_in() -> Deck:
    return merge(built_in_editions())


def color_names(labs: np.ndarray) -> list[str]:
    """A different word for each ink. Two that are best called by one word become its light and its dark."""
    known = {word: list(samples) for word, samples in built_in().inks.items()}
    for word, texts in _OTHER_COLORS.items():
        known.setdefault(word, []).extend(map(inks.from_hex, texts.split()))
    words, printed = list(known), [inks.to_lab(np.array(samples)) for samples in known.values()]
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


def shape_names(shapes: np.ndarray) -> list[str]:
    """For each unit vector, the name of a built-in shape that it is plainly like, or a placeholder."""
    known = built_in()
    likeness = np.array([(shapes_of(outlines) @ shapes.T).max(axis=0) for outlines in known.outlines.values()])
    return _with_placeholders(_assign(1 - likeness.T, known.shapes, 1 - _FITTING_SHAPE), "shape")


def _assign(costs: np.ndarray, words: Sequence[str], most: float) -> list[str | None]:
    columns = linear_sum_assignment(np.hstack([costs, np.full((len(costs),) * 2, most)]))[1]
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
