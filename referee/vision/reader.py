"""Gives names to what is seen, by a deck, and learns during a game how that deck looks in this light."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from referee.game.cards import Belief, Card
from referee.vision import inks, networks, search
from referee.vision.deck import BUILT_IN, Deck, built_in_path, find_deck, merge
from referee.vision.profile import Profile
from referee.vision.symbols import Look, shapes_of

MOST_HIDDEN = 0.2
"""A card that is more covered than this may have symbols out of sight, and is not named."""
_STRANGE_SHAPE = 0.52
"""A likeness below which a shape is more probably none of the deck's."""
_SHAPE_SHARPNESS = 18
_MET_BEFORE = 0.85
_SURELY_A_CARD = 0.9
_STRANGE_INK = 2e-5
_UNCONFIRMED, _ABSENT = 0.05, 0.1
_TEACHES_ABOVE = 0.9
_REMEMBERED = 8


@dataclass(frozen=True)
class Reading:
    look: Look
    belief: Belief


class _Swatches:
    """Samples of each of a deck's inks: those `printed` in its file, and those `seen` in this light."""

    def __init__(self, printed: Sequence[np.ndarray], seen: Sequence[Sequence[np.ndarray]]) -> None:
        rows = []
        for color, (from_file, from_table) in enumerate(zip(printed, seen, strict=True)):
            trust = 0.9 * len(from_table) / (len(from_table) + 1)
            rows += [(color, lab, 1.0, (1 - trust) / len(from_file)) for lab in from_file]
            rows += [(color, lab, 0.7, trust / len(from_table)) for lab in from_table]
        self._colors, self._labs, self._spreads, shares = map(np.array, zip(*rows, strict=True))
        self._weights = shares / self._spreads**3

    def densities(self, lab: np.ndarray) -> np.ndarray:
        """For each ink: bell-shaped near its samples and heavy-tailed far off, since light does odd things."""
        each = (1 + (inks.distance(lab, self._labs) / self._spreads) ** 2 / 9) ** -6
        return np.bincount(self._colors, each * self._weights)


class Reader:
    """Reads by one deck, or by several editions at once while it works out which is on the table."""

    def __init__(self, editions: Sequence[Deck], profile: Profile | None = None) -> None:
        self.deck, self.profile = merge(editions), profile
        self._editions = editions
        self._printed = [inks.to_lab(samples) for samples in self.deck.inks.values()]
        drawn = [shapes_of(outlines) for outlines in self.deck.outlines.values()]
        self._drawn, self._first_drawn = np.concatenate(drawn), np.cumsum([0, *map(len, drawn[:-1])])
        self._seen: dict[str, deque[np.ndarray]] = {name: deque(maxlen=_REMEMBERED) for name in self.deck.colors}
        self._met: list[deque[np.ndarray]] = [deque(maxlen=4) for _ in self.deck.shapes]
        self._swatches: _Swatches | None = None
        self._swatches_profile: Profile | None = None
        self._named: deque[Card] = deque(maxlen=24)
        self._strange: deque[bool] = deque(maxlen=16)
        self._last: tuple[tuple[Look, ...], Belief] = (), Belief()
        self._weigh_editions()
        for name in networks.NAMES:
            networks.session(name)

    @classmethod
    def open(cls, deck: str | Path | None = None, profile: Path | None = None) -> "Reader":
        paths = [find_deck(deck)] if deck else [built_in_path(name) for name in BUILT_IN]
        return cls([Deck.load(path) for path in paths], Profile.load(profile) if profile else None)

    @property
    def unfamiliar(self) -> bool:
        """Whether too many plainly seen cards have been unlike any in the deck."""
        return sum(self._strange) >= max(3, len(self._strange) / 3)

    @property
    def _wariness(self) -> float:
        """Each card that fits the deck makes it less likely that the next is from another."""
        return 1.0 if sum(self._strange) > 1 else 1 / (1 + 0.5 * len(self._strange))

    def read(self, bgr: np.ndarray) -> list[Reading]:
        """Every face-up top card in a photograph, in rows from the top left."""
        small, shrink = search.working_copy(bgr)
        looks = sorted(search.in_photograph(small), key=lambda look: look.card.centre_px @ (1, 4))
        return [
            Reading(replace(look, card=replace(look.card, quad=look.quad * shrink)), self.name([look]))
            for look in looks
        ]

    def name(self, looks: Sequence[Look]) -> Belief:
        """What one card is, from one or more looks at it."""
        key = tuple(looks)
        if self._last[0] != key:
            self._last = key, self._name(looks)
        return self._last[1]

    def _name(self, looks: Sequence[Look]) -> Belief:
        if not (looks := [look for look in looks if look.card.hidden < MOST_HIDDEN]):
            return Belief()
        # One frame with a hand or a shadow in it should not outvote the rest.
        every = np.array([look.counts for look in looks])
        counts = np.exp(np.log(every + 1e-4).mean(axis=0))
        counts *= every.sum(axis=1).max() / counts.sum()
        counts *= min(1.0, max(look.card.is_card for look in looks) / _SURELY_A_CARD) ** 2
        colors, shapes = self._colors(looks), self._shapes(looks)
        chances = counts[:, None, None] * colors[None, :, None] * shapes[None, None, :]
        found = sorted(np.argwhere(chances > 0.002).tolist(), key=lambda index: -chances[tuple(index)])[:12]
        names, figures = self.deck.colors, self.deck.shapes
        return Belief(tuple((Card(n + 1, names[c], figures[s]), float(chances[n, c, s])) for n, c, s in found))

    def learn(self, looks: Sequence[Look]) -> None:
        """Takes in a card that lay plainly on a pile. Call it once for each."""
        colors, shapes = self._colors(looks), self._shapes(looks)
        self._last = (), Belief()
        self._strange.append(min(colors.sum(), shapes.sum()) < 0.5)
        color, shape = self.deck.colors[colors.argmax()], self.deck.shapes[shapes.argmax()]
        if colors.max() > _TEACHES_ABOVE:
            self._seen[color].append(mean_ink(looks))
            self._swatches = None
            if shapes.max() > _TEACHES_ABOVE:
                self._named.append(Card(looks[0].count, color, shape))
                self._met[shapes.argmax()].append(mean_shape(looks))
                self._weigh_editions()

    def _weigh_editions(self) -> None:
        def prior(deck: Deck, names: Sequence[str], name: str) -> float:
            return _ABSENT * _UNCONFIRMED if name not in names else _UNCONFIRMED if name in deck.unconfirmed else 1.0

        fits = [
            np.prod([prior(d, d.colors, card.color) * prior(d, d.shapes, card.shape) for card in self._named])
            for d in self._editions
        ]
        weights = np.maximum(np.array(fits) / max(fits), _ABSENT)
        pairs = list(zip(weights, self._editions, strict=True))
        self._color_prior = np.array([max(w * prior(d, d.colors, n) for w, d in pairs) for n in self.deck.colors])
        self._shape_prior = np.array([max(w * prior(d, d.shapes, n) for w, d in pairs) for n in self.deck.shapes])

    def _colors(self, looks: Sequence[Look]) -> np.ndarray:
        calibrated = self.profile.inks_under(looks[-1].card.paper_bgr) if self.profile else {}
        profile = self.profile if calibrated else None
        if self._swatches is None or profile is not self._swatches_profile:
            seen = [[*self._seen[name], *calibrated.get(name, ())] for name in self.deck.colors]
            self._swatches, self._swatches_profile = _Swatches(self._printed, seen), profile
        weights = self._swatches.densities(mean_ink(looks)) * self._color_prior
        return weights / (weights.sum() + _STRANGE_INK * self._wariness)

    def _shapes(self, looks: Sequence[Look]) -> np.ndarray:
        shape = mean_shape(looks)
        likeness = np.maximum.reduceat(self._drawn @ shape, self._first_drawn)
        weights = np.exp(_SHAPE_SHARPNESS * (likeness - _STRANGE_SHAPE)) * self._shape_prior
        # This printing may draw a shape otherwise than the deck does, so one that was met before keeps its name.
        weights *= [1 + 2 * sum(float(seen @ shape) > _MET_BEFORE for seen in met) for met in self._met]
        return weights / (weights.sum() + self._wariness)


def mean_ink(looks: Sequence[Look]) -> np.ndarray:
    """In CIELAB."""
    return looks[0].ink_lab if len(looks) == 1 else np.add.reduce([look.ink_lab for look in looks]) / len(looks)


def mean_shape(looks: Sequence[Look]) -> np.ndarray:
    if len(looks) == 1:
        return looks[0].shape
    total = np.add.reduce([look.shape for look in looks])
    return total / np.linalg.norm(total)
