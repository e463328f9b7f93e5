"""Reads the cards of whichever deck is on the table: one that is built in, one that it was taught, or a new one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from referee.game.cards import Belief
from referee.vision import deck_shelf, networks, search, table_deck
from referee.vision.appearance import Appearance
from referee.vision.deck import USUAL_KINDS, Deck, built_in_editions, common, find_deck, merge, with_six_colors
from referee.vision.edition import COLOR, FEATURES, Edition, over_lights
from referee.vision.naming import Fits, Naming, belief_of
from referee.vision.profile import Profile
from referee.vision.symbols import Look

_UNKNOWN, _UNKNOWN_THOUGH_TOLD, _LEARNT, _PARTLY_LEARNT = 0.3, 1e-4, 3.0, 0.3
"""The odds of an edition, beside 1 for each that is built in."""
_WORDLESS = (0.3, 4.0)
"""The odds that a new edition's ink or shape has no word, beside 1 for each word."""
_LEGIBLE, _PLAIN = 0.5, 0.7
"""The least that a card must be to teach: in a game, and in a photograph, where no tracker has vouched for it."""
_CACHED = 16


@dataclass(frozen=True)
class Reading:
    look: Look
    belief: Belief


class Reader:
    """`editions` share their names. Each `learnt` deck has its own. `only` says that the cards are of the `editions`.

    Each card that is learnt may change what the others are, so name both cards of a play with no `learn` between.
    `keep` is given each new deck that a game has shown, and gives it back under the name that it is kept by.
    """

    def __init__(
        self,
        editions: Sequence[Deck],
        profile: Profile | None = None,
        learnt: Sequence[Deck] = (),
        only: bool = False,
        keep: Callable[[Deck], Deck] = lambda deck: deck,
    ) -> None:
        for name in networks.NAMES:
            networks.session(name)
        self._own, self._only, self._keep = merge([with_six_colors(deck) for deck in editions]), only, keep
        self._editions = [Edition(common(), _UNKNOWN_THOUGH_TOLD if only else _UNKNOWN, _WORDLESS)]
        self._editions += [Edition(with_six_colors(deck), 1.0) for deck in editions]
        self._shared = len(self._editions)
        self._editions += [_learnt(deck) for deck in learnt]
        self._at_random = [self._editions[0].explain(feature, []).unseen for feature in FEATURES]
        self._drawn: tuple[object, Deck] = None, self._own
        self._named = lru_cache(_CACHED)(lambda looks: self._now.name(Appearance.of(looks)))
        self.profile = profile
        self.learning = True
        """While it is false, as in a picture with no colour, cards teach nothing and the deck stays as it is."""
        self.begin_game()

    @classmethod
    def open(cls, deck: str | Path | None = None, profile: Path | None = None, remember: bool = False) -> "Reader":
        """By `deck` alone if one is given, and else by any deck. With `remember`, a new one is saved for next time."""
        room = Profile.load(profile) if profile else None
        if deck:
            return cls([Deck.load(find_deck(deck))], room, only=True)
        keep = deck_shelf.remember if remember else lambda deck: deck
        return cls(built_in_editions(), room, deck_shelf.learnt_decks(), keep=keep)

    @classmethod
    def built_in(cls) -> "Reader":
        """One that does not depend on what this user has taught it."""
        return cls(built_in_editions())

    @property
    def deck(self) -> Deck:
        """Every name that it knows, with those on the table first. It is the same object until it changes."""
        game = self._game
        if (state := game.outline) != self._drawn[0]:
            known = [self._deck_of(game), self._own, *(edition.deck for edition in self._editions[self._shared :])]
            self._drawn = state, table_deck.beside(self._shown(), known)
        return self._drawn[1]

    @property
    def profile(self) -> Profile | None:
        return self._profile

    @profile.setter
    def profile(self, profile: Profile | None) -> None:
        self._profile = profile
        self._named.cache_clear()
        own = profile if self._only else profile and profile.for_deck(self._own)
        learnt = (profile and profile.for_deck(edition.deck) for edition in self._editions[self._shared :])
        self._profiles = [*[own] * self._shared, *learnt]

    @property
    def unfamiliar(self) -> bool:
        """Whether the cards of late have too many colours or shapes to be one deck's. One stray is allowed for."""
        deck = self._deck_of(self._now) if self._only or self._now.learnt else None
        expected = [max(USUAL_KINDS, len(names)) for names in ((deck.inks, deck.outlines) if deck else ((), ()))]
        return any(self._now.kinds(feature, 24) > expected[feature] + 1 for feature in FEATURES)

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
        """The known deck that best fits these cards, which lie in one picture, and what each of them is."""
        cards, naming = [Appearance.of([look]) for look in looks], self._naming(together=True)
        if self._only:
            return self._own, [self._by_the_deck(card) for card in cards]
        for card in sorted(cards, key=lambda card: -card.counts.max()):
            if min(card.counts.max(), card.sameness) > _PLAIN:
                naming.learn(card)
        return self._deck_of(naming), [naming.name(card) for card in cards]

    def name(self, looks: Sequence[Look]) -> Belief:
        """What one card is, from one or more looks at it."""
        return self._named(tuple(looks)) if looks else Belief()

    def name_again(self, card: Appearance) -> Belief:
        """What a card is, by all that this game has taught, or the last one if it has ended."""
        return self._game.name(card)

    def learn(self, looks: Sequence[Look]) -> None:
        """Takes in a card that lay plainly on a pile. Call it once for each, and before naming that card."""
        if self.learning and (card := Appearance.of(looks)).legible > _LEGIBLE:
            self._game.learn(card)
            self._named.cache_clear()

    def begin_game(self) -> None:
        """Each game is learnt afresh, since the deck or the light may be another."""
        self._game = self._now = self._naming()
        self._drawn = None, self._own
        self._named.cache_clear()

    def end_game(self) -> None:
        """Remembers the game's deck if it is a new one. `name` no longer assumes that deck, and `name_again` does."""
        game = self._game
        if self._now is game and not self._only and table_deck.is_whole(game):
            deck = table_deck.without_strays(game, self._shown())
            fair = np.mean([not card.burnt for card in game.cards]) > 0.5
            if fair and game.learnt is None and not any(_covers(edition.deck, deck) for edition in self._editions[1:]):
                self._editions = [*self._editions, _learnt(self._keep(replace(deck, name=deck_shelf.FROM_PLAY)))]
                self.profile = self._profile
        game.over = True
        self._now = self._naming()
        self._named.cache_clear()

    def _naming(self, together: bool = False) -> Naming:
        editions = self._editions
        return Naming(editions, self._shared, lambda card: self._fits(card, editions), together)

    def _fits(self, card: Appearance, editions: Sequence[Edition]) -> list[Fits]:
        calibrated = [profile.inks_under(card.paper_bgr) if profile else {} for profile in self._profiles]
        measured = []
        for feature in FEATURES:
            fits = [edition.fits(feature, card, inks) for edition, inks in zip(editions, calibrated, strict=False)]
            at_random = np.log(over_lights(self._at_random[feature], fits[0]).sum())
            measured.append([fit - at_random for fit in fits])
        return measured

    def _by_the_deck(self, card: Appearance) -> Belief:
        edition, found = self._editions[1], []
        for feature, fits in enumerate(self._fits(card, self._editions)):
            odds = over_lights(np.ones((1, 1)), fits[1])
            odds[-1] *= 0.01 if feature == COLOR else 0.2
            found.append(dict(zip(edition.names[feature], (odds / odds.sum()).tolist(), strict=False)))
        return belief_of(card, *found)

    def _deck_of(self, naming: Naming) -> Deck:
        return self._own if naming.learnt is None else self._editions[naming.learnt].deck

    def _shown(self) -> Deck:
        return table_deck.shown_by(self._game, merge([self._deck_of(self._game), common()]))


def _learnt(deck: Deck) -> Edition:
    deck = with_six_colors(deck)
    return Edition(deck, _LEARNT if len(deck.colors) == len(deck.shapes) == USUAL_KINDS else _PARTLY_LEARNT)


def _covers(known: Deck, shown: Deck) -> bool:
    return {*shown.colors, *shown.shapes} <= {*known.colors, *known.shapes} - set(known.unconfirmed)
