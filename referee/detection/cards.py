"""Turns the reader's looks into detections, and keeps their pixels out of the tracker's reach."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from referee.game.cards import Belief
from referee.tracking.parameters import Chance
from referee.tracking.records import Detection
from referee.views import Picture
from referee.vision.inspector import Inspection
from referee.vision.reader import Reader
from referee.vision.reference_frame import ReferenceFrame
from referee.vision.symbols import Look, describe

_SHARPNESS, _NEGLIGIBLE = 1.3, 0.002


def sharpened(belief: Belief) -> Belief:
    """Following a card takes less proof than ruling on it. Every ruling takes the reader's belief as it is."""
    chances = [chance for _, chance in belief.candidates]
    total = sum(chance**_SHARPNESS for chance in (*chances, max(0.0, 1 - sum(chances))))
    sharp = ((card, chance**_SHARPNESS / total) for card, chance in belief.candidates)
    return Belief(tuple((card, chance) for card, chance in sharp if chance > _NEGLIGIBLE))


class Cards:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._looks: WeakKeyDictionary[Detection, Look] = WeakKeyDictionary()
        self._names: dict[tuple[Detection, ...], Belief] = {}

    def of(self, look: Look) -> Detection:
        card = look.card
        seen = Detection(
            card.quad, card.centre_px, card.card_px, look.symbols_px, look.counts, look.ink_bgr, look.ink_lab,
            look.shape, look.sameness, card.is_card, card.touched, card.hidden, card.moving, card.misfit_px,
        )  # fmt: skip
        self._looks[seen] = look
        return seen

    def describe(self, bgr: Picture, card: Inspection, past: ReferenceFrame | None = None) -> Detection | None:
        """None for what is probably no card, or shows no symbol."""
        look = describe(bgr, card, past) if card.is_card > Chance.EVEN else None
        return self.of(look) if look else None

    def looks(self, card: Sequence[Detection]) -> list[Look]:
        return [self._looks[seen] for seen in card]

    def name(self, card: Sequence[Detection]) -> Belief:
        """The tracker asks for the same card's name several times in a frame."""
        if (key := tuple(card)) not in self._names:
            self._names[key] = sharpened(self.reader.name(self.looks(card)))
        return self._names[key]

    def forget_names(self) -> None:
        self._names.clear()

    def learn(self, card: Sequence[Detection]) -> None:
        """A blurred card would be taken for one of another deck."""
        if sharp := [look for look in self.looks(card) if look.fault != "blur"]:
            self.reader.learn(sharp)
            self.forget_names()
