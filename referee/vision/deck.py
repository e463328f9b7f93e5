"""A deck as data: samples of each ink and outlines of each shape, under the names that players use."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path

import numpy as np

from referee import files
from referee.errors import RefereeError
from referee.messages import _
from referee.vision import inks, silhouette
from referee.vision.symbols import shapes_of

FORMAT_VERSION = 1
BUILT_IN = ("classic", "recent")
USUAL_KINDS = 6
"""Every known edition has six colours and six shapes."""
_MOST_SAMPLES = 500


@dataclass(frozen=True)
class Deck:
    """`inks` are (n, 3) samples as `referee.vision.inks` describes them. Outlines are (n, 2) polygons within -1..1.

    `unconfirmed` lists colours and shapes that the edition is only rumoured to have. They need better evidence.
    """

    name: str
    inks: dict[str, np.ndarray]
    outlines: dict[str, list[np.ndarray]]
    unconfirmed: tuple[str, ...] = ()

    @property
    def colors(self) -> list[str]:
        return list(self.inks)

    @property
    def shapes(self) -> list[str]:
        return list(self.outlines)

    @cached_property
    def drawings(self) -> tuple[np.ndarray, np.ndarray]:
        """For every outline in turn, its `Look.shape` and the spectrum of its silhouette."""
        every = [outline for some in self.outlines.values() for outline in some]
        return shapes_of(every), silhouette.spectrum(silhouette.of_outlines(every))

    def swatch(self, color: str) -> str:
        return inks.to_hex(self.inks[color][0])

    def outline(self, shape: str) -> np.ndarray:
        return self.outlines[shape][0]

    def save(self, path: Path) -> None:
        body = {
            "name": self.name,
            "colors": {name: [inks.to_hex(ink) for ink in samples] for name, samples in self.inks.items()},
            "shapes": {
                name: [np.round(o.astype(float), 2).tolist() for o in some] for name, some in self.outlines.items()
            },
            "unconfirmed": list(self.unconfirmed),
        }
        files.write_document(path, "deck", FORMAT_VERSION, body)

    @classmethod
    def load(cls, path: Path) -> "Deck":
        document = files.read_document(path, "deck", FORMAT_VERSION)
        try:
            colors = {
                name: np.array([inks.from_hex(text) for text in some]) for name, some in document["colors"].items()
            }
            shapes = {name: [_polygon(points) for points in some] for name, some in document["shapes"].items()}
            for group in (colors, shapes):
                sizes = [len(samples) for samples in group.values()]
                if not sizes or min(sizes) == 0 or sum(sizes) > _MOST_SAMPLES:
                    raise ValueError(f"it needs colours and shapes, with 1 to {_MOST_SAMPLES} samples")
            return cls(str(document["name"]), colors, shapes, tuple(map(str, document.get("unconfirmed", ()))))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            problem = _("The deck file {path} is damaged ({cause}). Learn the deck again.", path=str(path), cause=cause)
            raise RefereeError(problem) from error


def _polygon(points: list[list[float]]) -> np.ndarray:
    polygon = np.array(points, float)
    if (
        polygon.shape[1:] != (2,)
        or len(polygon) < 3
        or not np.abs(polygon).max() <= 2
        or np.ptp(polygon, axis=0).max() < 0.1
    ):
        raise ValueError("an outline is not a polygon")
    return polygon


def decks_folder() -> Path:
    """Where decks that can be given by name are kept."""
    return files.data_folder() / "decks"


def built_in_path(name: str) -> Path:
    return Path(__file__).parents[1] / "data" / f"{name}.deck.json"


@cache
def _shipped(name: str) -> Deck:
    return Deck.load(built_in_path(name))


def built_in_editions() -> list[Deck]:
    return [_shipped(name) for name in BUILT_IN]


def common() -> Deck:
    """No edition, but every colour and shape that has a word."""
    return _shipped("common")


def find_deck(name_or_path: str | Path) -> Path:
    """A file if there is one, else a built-in edition or a deck in `decks_folder` of that name, in any letter case."""
    path, name = Path(name_or_path), str(name_or_path)
    if os.path.exists(path):
        return path
    named = {kept.stem: kept for kept in decks_folder().glob("[!.]*.json")}
    named |= {edition: built_in_path(edition) for edition in BUILT_IN}
    if found := named.get(name) or next((named[one] for one in named if one.casefold() == name.casefold()), None):
        return found
    if path.name == name and not path.suffix:
        raise RefereeError(f"There is no deck or file called {name!r}. The decks are: {', '.join(sorted(named))}.")
    return path


def merge(decks: Sequence[Deck]) -> Deck:
    """One deck with every name and sample of several."""
    if len(decks) == 1:
        return decks[0]
    colors = dict.fromkeys(name for deck in decks for name in deck.inks)
    shapes = dict.fromkeys(name for deck in decks for name in deck.outlines)
    return Deck(
        "built-in",
        {name: np.concatenate([deck.inks[name] for deck in decks if name in deck.inks]) for name in colors},
        {name: [outline for deck in decks for outline in deck.outlines.get(name, ())] for name in shapes},
    )


def with_six_colors(deck: Deck) -> Deck:
    """Joins close inks while there are too many, since one ink under two names would have honest plays called fouls."""
    while len(deck.inks) > USUAL_KINDS + len(set(deck.unconfirmed) & set(deck.inks)):
        labs = {color: inks.to_lab(samples[0])[0] for color, samples in deck.inks.items()}
        apart, *pair = min((inks.distance(labs[a], labs[b]), a, b) for a, b in combinations(labs, 2))
        if apart > inks.MAYBE_ONE:
            break
        kept, joined = sorted(pair, key=lambda color: -len(deck.inks[color]))
        colors = deck.inks | {kept: np.concatenate([deck.inks[kept], deck.inks[joined]])}
        deck = replace(deck, inks={color: samples for color, samples in colors.items() if color != joined})
    return deck
