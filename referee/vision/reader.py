"""Reads cards by whichever deck is on the table: the built-in editions, or one that the user has taught it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from referee.game.cards import Belief, Card
from referee.vision import networks, search
from referee.vision.appearance import MOST_HIDDEN, Appearance, mean_ink, mean_shape
from referee.vision.deck import Deck, built_in_editions, find_deck, merge
from referee.vision.deck_choice import DeckChoice, bonus
from referee.vision.deck_shelf import learnt_decks
from referee.vision.naming import Namer
from referee.vision.profile import Profile
from referee.vision.symbols import Look

__all__ = ["MOST_HIDDEN", "Reader", "Reading", "mean_ink", "mean_shape"]


@dataclass(frozen=True)
class Reading:
    look: Look
    belief: Belief


class Reader:
    """`editions` share their names and are read as one deck. Each `learnt` deck is a rival to them, with its own names.

    Names from two decks cannot be compared, and `learn` may change the deck. So name both cards of a play afresh,
    with no `learn` between.
    """

    def __init__(self, editions: Sequence[Deck], profile: Profile | None = None, learnt: Sequence[Deck] = ()) -> None:
        self._strange: deque[bool] = deque(maxlen=16)
        self._namers = [Namer(decks, self._strange) for decks in (editions, *([deck] for deck in learnt))]
        self._bonuses = np.array([0.0, *map(bonus, learnt)])
        self._choice = DeckChoice(len(self._namers))
        self._given: list[deque[Card | None]] = [deque(maxlen=30) for _ in self._namers]
        """What each deck has called the recent cards."""
        self.profile = profile
        self.learning = True
        """While it is false, as in a picture with no colour, cards teach nothing and the deck stays as it is."""
        for name in networks.NAMES:
            networks.session(name)

    @classmethod
    def open(cls, deck: str | Path | None = None, profile: Path | None = None, remember: bool = False) -> "Reader":
        """By `deck` alone if one is given, and else by any that is built in or has been learnt."""
        editions, learnt = ([Deck.load(find_deck(deck))], []) if deck else (built_in_editions(), learnt_decks())
        return cls(editions, Profile.load(profile) if profile else None, learnt)

    @classmethod
    def built_in(cls) -> "Reader":
        """One that does not depend on what this user has taught it."""
        return cls(built_in_editions())

    @property
    def deck(self) -> Deck:
        """Every name that it can give. Where decks share a name, the one on the table says how it is drawn."""
        leader = self._namers[self._choice.leader]
        others = [namer.deck for namer in self._namers if namer is not leader]
        return replace(merge([leader.deck, *others]), name=leader.deck.name)

    @property
    def profile(self) -> Profile | None:
        return self._profile

    @profile.setter
    def profile(self, profile: Profile | None) -> None:
        self._profile = profile
        self._last: tuple[tuple[Look, ...], Belief] = (), Belief()
        for namer in self._namers:
            namer.profile = profile.for_deck(namer.deck) if profile and self._namers[1:] else profile

    @property
    def unfamiliar(self) -> bool:
        """Whether too many plainly seen cards have been unlike any in the deck."""
        return sum(self._strange) >= max(3, len(self._strange) / 3)

    def read(self, bgr: np.ndarray, reduced: int = 1) -> list[Reading]:
        """Every face-up top card in a photograph, in rows from the top left. Places are `reduced` times `bgr`'s."""
        small, shrink = search.working_copy(bgr)
        looks = sorted(search.in_photograph(small), key=lambda look: look.card.centre_px @ (1, 4))
        beliefs = self.name_together(looks)[1]
        return [
            Reading(replace(look, card=replace(look.card, quad=look.quad * shrink * reduced)), belief)
            for look, belief in zip(looks, beliefs, strict=True)
        ]

    def name_together(self, looks: Sequence[Look]) -> tuple[Deck, list[Belief]]:
        """The deck that best fits these cards, which lie in one picture, and what each of them is in it."""
        plain = [look for look in looks if look.card.hidden < MOST_HIDDEN]
        namer = self._namers[int(np.argmax(sum(self._fits([look]) for look in plain)))]
        return namer.deck, [namer.name([look]) for look in looks]

    def name(self, looks: Sequence[Look]) -> Belief:
        """What one card is, from one or more looks at it."""
        key = tuple(looks)
        if self._last[0] != key:
            self._last = key, self._name(looks)
        return self._last[1]

    def _name(self, looks: Sequence[Look]) -> Belief:
        leader = rival = self._choice.leader
        if looks and self.learning and not self._choice.settled:
            rival = self._choice.leader_after(self._fits(looks))
        # The card that shows the deck to be another has no name that can be compared with those given so far.
        comparable = self._choice.opening or self._given[rival] == self._given[leader]
        return self._namers[rival].name(looks) if comparable else Belief()

    def name_again(self, card: Appearance) -> Belief:
        """What a card is, by all that this game has taught, or the last one if it has ended."""
        return self._namers[self._choice.leader].name_again(card)

    def begin_game(self) -> None:
        self._strange.clear()

    def end_game(self) -> None:
        self._last = (), Belief()

    def learn(self, looks: Sequence[Look]) -> None:
        """Takes in a card that lay plainly on a pile. Call it once for each."""
        if not self.learning:
            return
        if self._namers[1:]:
            self._choice.count(self._fits(looks))
            for namer, given in zip(self._namers, self._given, strict=True):
                given.append(namer.name(looks).card)
        self._namers[self._choice.leader].learn(looks)
        self._last = (), Belief()

    def _fits(self, looks: Sequence[Look]) -> np.ndarray:
        ink_lab, shape = mean_ink(looks), mean_shape(looks)
        return self._bonuses + [namer.fit(ink_lab, shape) for namer in self._namers]
