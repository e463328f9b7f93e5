"""Cards, beliefs about cards, and the match rule."""

from collections.abc import Callable
from dataclasses import dataclass

from referee.messages import card_name

FEATURES = ("color", "shape", "count")
SURE_ABOVE = 0.95
"""The confidence of a plain reading."""
_MOST_SYMBOLS = 5


@dataclass(frozen=True, order=True)
class Card:
    count: int
    color: str
    shape: str

    def __post_init__(self) -> None:
        if not 1 <= self.count <= _MOST_SYMBOLS:
            raise ValueError(f"a card has 1 to {_MOST_SYMBOLS} symbols, not {self.count}")

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Reads the notation that `str` writes, such as `3 green triangle`."""
        count, color, shape = text.split(maxsplit=2)
        return cls(int(count), color, shape)

    def __str__(self) -> str:
        return f"{self.count} {self.color} {self.shape}"

    def words(self) -> str:
        """As a person says it: `three green triangles`."""
        return card_name(self.count, self.color, self.shape)

    def shared(self, other: "Card") -> tuple[str, ...]:
        """Which of FEATURES the two cards have in common."""
        return tuple(feature for feature in FEATURES if getattr(self, feature) == getattr(other, feature))

    def matches(self, other: "Card") -> bool:
        return bool(self.shared(other))


@dataclass(frozen=True)
class Belief:
    """What a card may be: candidates with their chances, best first. The rest of the chance is "none of these"."""

    candidates: tuple[tuple[Card, float], ...] = ()

    NAMED_ABOVE = 0.6

    @classmethod
    def of(cls, card: Card | None) -> "Belief":
        """Certainty, or with None a card of which nothing is known."""
        return cls(((card, 1.0),) if card else ())

    @property
    def confidence(self) -> float:
        return self.candidates[0][1] if self.candidates else 0.0

    @property
    def card(self) -> Card | None:
        """The best candidate, or None for "cannot read"."""
        return self.candidates[0][0] if self.confidence > self.NAMED_ABOVE else None

    def chances(self, other: "Belief", matches: Callable[[Card, Card], bool] = Card.matches) -> tuple[float, float]:
        """The chance that the two cards match, and that they do not. What is unknown counts for neither."""
        pairs = [(matches(a, b), p * q) for a, p in self.candidates for b, q in other.candidates]
        return sum(p for match, p in pairs if match), sum(p for match, p in pairs if not match)
