"""Gives names to what is seen, by one deck, and learns during a game how that deck looks in this light."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from referee.game.cards import Belief, Card
from referee.vision import inks
from referee.vision.appearance import Appearance
from referee.vision.deck import Deck, merge
from referee.vision.profile import Profile
from referee.vision.symbols import Look, shapes_of

_STRANGE_SHAPE = 0.52
"""A likeness below which a shape is more probably none of the deck's."""
_SHAPE_SHARPNESS = 18
_MET_BEFORE = 0.85
_STRANGE_INK = 2e-5
_ANOTHER_INK = 5.0
_UNCONFIRMED, _ABSENT = 0.05, 0.1
_TEACHES_ABOVE = 0.9
_REMEMBERED = 8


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


class Namer:
    """Names by one deck, or by several editions that share their names while it works out which is on the table.

    `strange` says of each recent card whether it was unlike any in the deck.
    """

    def __init__(self, editions: Sequence[Deck], strange: deque[bool]) -> None:
        self.deck, self._editions, self._strange = merge(editions), editions, strange
        self.profile: Profile | None = None
        self._printed = [inks.to_lab(samples) for samples in self.deck.inks.values()]
        drawn = [shapes_of(outlines) for outlines in self.deck.outlines.values()]
        self._drawn, self._first_drawn = np.concatenate(drawn), np.cumsum([0, *map(len, drawn[:-1])])
        self._seen: dict[str, deque[np.ndarray]] = {name: deque(maxlen=_REMEMBERED) for name in self.deck.colors}
        self._met: list[deque[np.ndarray]] = [deque(maxlen=4) for _ in self.deck.shapes]
        self._swatches: _Swatches | None = None
        self._swatches_profile: Profile | None = None
        self._named: deque[Card] = deque(maxlen=24)
        self._weigh_editions()

    @property
    def _wariness(self) -> float:
        """Each card that fits the deck makes it less likely that the next is from another."""
        return 1.0 if sum(self._strange) > 1 else 1 / (1 + 0.5 * len(self._strange))

    def fit(self, ink_lab: np.ndarray, shape: np.ndarray) -> float:
        """How like a card is to this deck as printed, as a logarithm. All shapes that are none of its own fit alike."""
        apart = min(float(inks.distance(ink_lab, np.concatenate(self._printed)).min()), _ANOTHER_INK)
        likeness = max(float((self._drawn @ shape).max()), _STRANGE_SHAPE)
        return _SHAPE_SHARPNESS * likeness - 6 * float(np.log1p(apart**2 / 9))

    def name(self, looks: Sequence[Look]) -> Belief:
        return self.name_again(Appearance.of(looks)) if looks else Belief()

    def name_again(self, card: Appearance) -> Belief:
        counts, colors, shapes = card.counts, self._colors(card), self._shapes(card)
        chances = counts[:, None, None] * colors[None, :, None] * shapes[None, None, :]
        found = sorted(np.argwhere(chances > 0.002).tolist(), key=lambda index: -chances[tuple(index)])[:12]
        names, figures = self.deck.colors, self.deck.shapes
        return Belief(tuple((Card(n + 1, names[c], figures[s]), float(chances[n, c, s])) for n, c, s in found))

    def learn(self, looks: Sequence[Look]) -> None:
        """Takes in a card that lay plainly on a pile. Call it once for each."""
        card = Appearance.of(looks)
        colors, shapes = self._colors(card), self._shapes(card)
        self._strange.append(min(colors.sum(), shapes.sum()) < 0.5)
        color, shape = self.deck.colors[colors.argmax()], self.deck.shapes[shapes.argmax()]
        if colors.max() > _TEACHES_ABOVE:
            self._seen[color].append(card.ink_lab)
            self._swatches = None
            if shapes.max() > _TEACHES_ABOVE:
                self._named.append(Card(looks[0].count, color, shape))
                self._met[shapes.argmax()].append(card.shape)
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

    def _colors(self, card: Appearance) -> np.ndarray:
        calibrated = self.profile.inks_under(card.paper_bgr) if self.profile else {}
        profile = self.profile if calibrated else None
        if self._swatches is None or profile is not self._swatches_profile:
            seen = [[*self._seen[name], *calibrated.get(name, ())] for name in self.deck.colors]
            self._swatches, self._swatches_profile = _Swatches(self._printed, seen), profile
        weights = self._swatches.densities(card.ink_lab) * self._color_prior
        return weights / (weights.sum() + _STRANGE_INK * self._wariness)

    def _shapes(self, card: Appearance) -> np.ndarray:
        shape = card.shape
        likeness = np.maximum.reduceat(self._drawn @ shape, self._first_drawn)
        weights = np.exp(_SHAPE_SHARPNESS * (likeness - _STRANGE_SHAPE)) * self._shape_prior
        # This printing may draw a shape otherwise than the deck does, so one that was met before keeps its name.
        weights *= [1 + 2 * sum(float(seen @ shape) > _MET_BEFORE for seen in met) for met in self._met]
        return weights / (weights.sum() + self._wariness)
