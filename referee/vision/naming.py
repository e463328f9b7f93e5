"""Learns one game's deck from its cards: groups their inks and shapes, and gives each group a name.

The rule needs only same or different, and the groups settle that. Editions are no more than a prior: they say which
kinds are still to come, and what to call them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from referee.game.cards import Belief, Card
from referee.vision import words
from referee.vision.appearance import Appearance, Seen
from referee.vision.edition import COLOR, FEATURES, SHAPE, Edition, over_lights
from referee.vision.grouping import FOUNDS, Grouping

Chances = dict[str, float]
Fits = list[np.ndarray]
"""One `Edition.fits` for each edition, against an ink or a shape taken at random."""

_TWIN_IN_PLAY, _TWIN_IN_SIGHT = 0.4, 0.05
"""The odds of a card twice. In a game, one that was taken back is played again."""
_TAKES_OVER, _OVERRULES = 0.8, 0.9
"""The chance at which a learnt deck's names come into use or go out, and at which an edition corrects a name."""
_MISREAD = 0.012
"""The chance that a card looks nothing like its kind."""
_MOST_NOVEL = 20.0
"""The best that a card can fit a kind that is still to come, as a likelihood ratio."""
_MOST_CARDS = 200
"""More would add time and nothing else."""
_BORNE_OUT = 5
"""How many cards show that a known edition really has a kind that its deck lacks."""
_SAME_KIND = 3.0
"""The evidence at which two cards are plainly alike in one feature."""


class Naming:
    """The first of the `editions` is no edition, but holds the common words. The first `shared` use one set of names.

    `fits` measures a card. Cards that lie `together` in one picture have no game in which their names must keep.
    """

    def __init__(
        self, editions: Sequence[Edition], shared: int, fits: Callable[[Appearance], list[Fits]], together: bool = False
    ) -> None:
        self._editions, self._shared, self._measure, self._together = editions, shared, fits, together
        self._seen, self.groupings = Seen([]), [Grouping() for _ in FEATURES]
        self._fits: list[list[Fits]] = []
        self.names: list[list[str]] = [[] for _ in FEATURES]
        """For each feature, those of its `Grouping.groups`."""
        self._spreads: list[list[Chances]] = [[] for _ in FEATURES]
        self.learnt: int | None = None
        """The index of the learnt edition that is on the table, if one is."""
        self.outline: object = ()
        """It changes with the edition and the names, and whenever a group has doubled."""
        self.over = False
        """Once the game has ended, more cards may join the groups, but no edition corrects a name."""
        self._explain()

    @property
    def cards(self) -> Sequence[Appearance]:
        return self._seen.cards

    def kinds(self, feature: int, last: int) -> int:
        """How many there plainly were among the last few cards."""
        plain = np.array([card.legible > 0.9 for card in self.cards[-last:]], bool)
        return int((self.groupings[feature].groups[:, -last:] @ plain > 0.9).sum())

    def name(self, card: Appearance) -> Belief:
        if not card.counts.any():
            return Belief()
        evidence = self._seen.same_ink(card), self._seen.same_shape(card)
        # Most cards are plainly of groups that there are, however well they may fit a kind that is still to come.
        shares = [grouping.chances(some, _MOST_NOVEL) for grouping, some in zip(self.groupings, evidence, strict=True)]
        if max(some[FOUNDS] for some in shares) < 0.002:
            return belief_of(card, *map(self._of_groups, FEATURES, shares))
        unseen = self._unseen(self._measure(card))
        weights, learnt = self.weights, self.learnt
        if not self.cards:  # Later, a card must not choose its own names, or two cards could not be compared.
            weights = weights * np.prod([[kinds.sum() for kinds in feature] for feature in unseen], axis=0)
            learnt = self._on_the_table(weights := weights / weights.sum())
        found = []
        for feature, grouping in enumerate(self.groupings):
            share = grouping.chances(evidence[feature], self._novelty(unseen[feature]))
            chances = self._of_groups(feature, share)
            if share[FOUNDS] > 0.002:
                rows = [kinds / (kinds.sum() if not self.cards else 1) for kinds in unseen[feature]]
                by_name = self._by_name(feature, rows, weights, learnt)
                for name, chance in self._spread(self._fresh(feature, card, by_name), by_name, 1).items():
                    chances[name] += share[FOUNDS] * chance
            found.append(chances)
        return belief_of(card, *found)

    def _of_groups(self, feature: int, shares: np.ndarray) -> Chances:
        chances: Chances = defaultdict(float)
        for share, spread in zip(shares.tolist(), self._spreads[feature], strict=False):
            for name, chance in spread.items():
                chances[name] += share * chance
        return chances

    def learn(self, card: Appearance) -> None:
        if len(self.cards) >= _MOST_CARDS:
            return
        fits, before = self._measure(card), [grouping.groups for grouping in self.groupings]
        unseen, evidence = self._unseen(fits), (self._seen.same_ink(card), self._seen.same_shape(card))
        as_many = np.array([other.count == card.count for other in self.cards], bool)
        twin_odds = _TWIN_IN_SIGHT if self._together else _TWIN_IN_PLAY
        for feature, grouping in enumerate(self.groupings):
            novelty = self._novelty(unseen[feature])
            grouping.add(evidence[feature], novelty, as_many & (evidence[1 - feature] > _SAME_KIND), twin_odds)
        self._seen = Seen([*self.cards, card])
        self._fits.append(fits)
        self._explain()
        self.learnt = self._on_the_table(self.weights)
        for feature in FEATURES:
            self._name_groups(feature, before[feature])
        sizes = [np.log2(grouping.groups.sum(axis=1) + 1.5).astype(int).tolist() for grouping in self.groupings]
        self.outline = self.learnt, [list(names) for names in self.names], sizes

    def typical(self, feature: int, group: int) -> list[Appearance]:
        """The cards that are surely of a group, the most typical first."""
        members = self.groupings[feature].groups[group]
        cards = [card for card, share in zip(self.cards, members, strict=True) if share > 0.9 * members.max()]
        alike = Seen(cards).same_shape if feature == SHAPE else Seen(cards).same_ink
        return sorted(cards, key=lambda card: -alike(card).sum())

    def _explain(self) -> None:
        def pooled(members: np.ndarray, feature: int, index: int) -> np.ndarray:
            shares = members / members.sum()
            fits = sum(shares[card] * self._fits[card][feature][index] for card in np.flatnonzero(shares))
            return np.logaddexp(fits, np.log(_MISREAD) * min(3, max(1, members.sum())))

        self._explained = [
            [
                edition.explain(feature, [pooled(members, feature, index) for members in grouping.groups])
                for index, edition in enumerate(self._editions)
            ]
            for feature, grouping in enumerate(self.groupings)
        ]
        scores = np.sum([[each.evidence for each in feature] for feature in self._explained], axis=0)
        odds = np.exp(scores - scores.max()) * [edition.odds for edition in self._editions]
        self.weights = odds / odds.sum()
        """The chance of each edition."""

    def _unseen(self, fits: list[Fits]) -> list[list[np.ndarray]]:
        """For each feature and edition, the likelihood that a card is of each kind that has yet to be seen."""
        return [
            [
                over_lights(each.unseen, np.logaddexp(fit, np.log(_MISREAD)))
                for each, fit in zip(explained, some, strict=True)
            ]
            for explained, some in zip(self._explained, fits, strict=True)
        ]

    def _novelty(self, unseen: Iterable[np.ndarray]) -> float:
        return float(self.weights @ [kinds.sum() for kinds in unseen])

    def _on_the_table(self, weights: np.ndarray) -> int | None:
        rivals = {None: weights[: self._shared].sum()} | {i: weights[i] for i in range(self._shared, len(weights))}
        best = max(rivals, key=rivals.__getitem__)
        return best if len(self.cards) < 2 or rivals[self.learnt] < (1 - _TAKES_OVER) * rivals[best] else self.learnt

    def _by_name(
        self, feature: int, rows: Sequence[np.ndarray], weights: np.ndarray, learnt: int | None
    ) -> tuple[Chances, Chances]:
        """From each edition's chances of its kinds: those of each name by the known editions, and by common words.

        A kind with no name is under "".
        """
        speaking = range(self._shared) if learnt is None else (0, learnt)
        total = sum(weights[index] * rows[index].sum() for index in speaking) + 1e-300
        known: Chances = defaultdict(float)
        for index in speaking[1:]:
            for name, chance in zip(self._editions[index].names[feature], rows[index].tolist(), strict=False):
                known[name] += weights[index] * chance / total
        rest = (1 - sum(known.values())) * rows[0] / rows[0].sum()
        return known, dict(zip([*self._editions[0].names[feature], ""], rest.tolist(), strict=True))

    def _fresh(self, feature: int, card: Appearance, by_name: tuple[Chances, Chances]) -> str:
        """The best name that is free."""
        (known, common), taken = by_name, self.names[feature]
        free = {name: known.get(name, 0) + common.get(name, 0) for name in (*known, *common) if name not in taken}
        if (best := max(free, key=free.__getitem__)) and free[best] > 0.05:
            return best
        return words.numbered("shape", taken) if feature == SHAPE else words.for_ink(card.ink_lab, self._inks())

    def _inks(self) -> dict[str, np.ndarray]:
        labs, groups = np.array([card.ink_lab for card in self.cards]), self.groupings[COLOR].groups
        return {name: group @ labs / group.sum() for name, group in zip(self.names[COLOR], groups, strict=True)}

    def _name_groups(self, feature: int, before: np.ndarray) -> None:
        """A group keeps the name that its cards had, unless a known edition is sure that it has another."""
        groups, old = self.groupings[feature].groups, self.names[feature]
        by_name = [
            self._by_name(
                feature, [each.chances[group] for each in self._explained[feature]], self.weights, self.learnt
            )
            for group in range(len(groups))
        ]
        claims: dict[tuple[int, str], float] = {}
        foreign = {name for edition in self._editions[self._shared :] for name in edition.names[feature]}
        for group, (known, common) in enumerate(by_name):
            for name, shared in zip(old, before @ groups[group, :-1], strict=True):
                if shared and not self._together and (name not in foreign or name in known or name in common):
                    claims[group, name] = shared * (0.2 + known.get(name, 0) + common.get(name, 0))
            for name, chance in known.items():
                if chance > _OVERRULES and not self.over:
                    claims[group, name] = 2 * _MOST_CARDS + chance
        names = self.names[feature] = ["?"] * len(groups)
        for group, name in sorted(claims, key=claims.__getitem__, reverse=True):
            if names[group] == "?" and name not in names:
                names[group] = name
        for group in sorted(range(len(groups)), key=lambda group: -max(by_name[group][1].values())):
            if names[group] == "?":
                names[group] = self._fresh(feature, self.typical(feature, group)[0], by_name[group])
        self._spreads[feature] = [
            self._spread(name, chances, members.sum())
            if self._together or self._is_a_misfit(name, chances, members.sum())
            else {name: 1.0}
            for name, chances, members in zip(names, by_name, groups, strict=True)
        ]

    def _is_a_misfit(self, name: str, by_name: tuple[Chances, Chances], cards: float) -> bool:
        """A few cards that are like nothing with a name, in what is surely a known edition, are mostly misread."""
        return cards < _BORNE_OUT and self.weights[0] < 1 - _OVERRULES and all(name not in some for some in by_name)

    def _spread(self, name: str, by_name: tuple[Chances, Chances], cards: float) -> Chances:
        """Any word would do for a new kind, so only a known edition's names are rivals to the one chosen."""
        known, common = by_name
        new = 1 - sum(known.values())
        # In a photograph, a lone card that is like nothing with a name is mostly misread, whatever the edition.
        alone = self._together and cards < 1.5 and common.get(name, 0) < new / 2
        nameless = alone or self._is_a_misfit(name, by_name, cards)
        return known | {name: known.get(name, 0) + new * (0.3 if nameless else 1)}


def belief_of(card: Appearance, colors: Chances, shapes: Chances) -> Belief:
    likely = [[(name, chance) for name, chance in some.items() if chance > 0.002] for some in (colors, shapes)]
    found = [
        (Card(count, color, shape), float(chance))
        for count, counted in enumerate(card.counts.tolist(), 1)
        for color, inked in likely[COLOR]
        for shape, shaped in likely[SHAPE]
        if (chance := counted * inked * shaped) > 0.002
    ]
    return Belief(tuple(sorted(found, key=lambda pair: -pair[1])[:12]))
