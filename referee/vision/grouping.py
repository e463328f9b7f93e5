"""Sorts a game's cards by one feature as they come, and keeps the other ways of sorting them that may yet be right.

It is a beam search over partitions. A card joins its likeliest group or founds another, and only founding forks.
"""

import numpy as np

from referee.vision.deck import USUAL_KINDS

_ROOM = 10
"""The most groups. A pack with more is no deck of this game."""
_BEAM, _FURTHEST_BEHIND = 24, 25.0
_SEVENTH, _STRAY = 0.004, 0.012
"""The odds, beside 1 for each of the six, of a kind too many, and of a card that is of no kind at all."""
_SOFTNESS = 2.0
"""At 1 a card need only be like one member of a group. Higher, it must be like more of them."""
FOUNDS, STRAYS = _ROOM, _ROOM + 1
"""The last two columns of `Grouping.chances`."""


class Grouping:
    """`evidence` is for each card so far, as in `appearance.Seen`.

    `novelty` is the likelihood ratio of the new card being of a kind that has yet to be seen.
    """

    def __init__(self) -> None:
        self._members = np.zeros((1, _ROOM, 0))
        """For each partition, the likeliest first, and each of its groups: how surely each card is in it."""
        self._scores = np.zeros(1)
        self._index()

    @property
    def groups(self) -> np.ndarray:
        """The likeliest partition's, in order of founding."""
        return self._members[0, self._sizes[0] > 0]

    def chances(self, evidence: np.ndarray, novelty: float) -> np.ndarray:
        """That a card is of each of `groups`, or FOUNDS one, or STRAYS. What only other partitions have is left out.

        The card does not shift the odds of the partitions, since it may be one that has done so already.
        """
        odds = self._odds(evidence, novelty)
        odds *= (self.weights / odds.sum(axis=1))[:, None]
        return np.bincount(self._counterparts.ravel(), odds.ravel(), STRAYS + 2)[: STRAYS + 1]

    def add(self, evidence: np.ndarray, novelty: float, twins: np.ndarray, twin_odds: float) -> None:
        """`twins` marks the cards that would be this very card if they were of its group."""
        odds = self._odds(evidence, novelty)
        odds[:, :_ROOM] *= np.where(self._members @ twins > 0.5, twin_odds, 1)
        rows, staying = np.arange(len(odds)), odds[:, :_ROOM].sum(axis=1) + odds[:, STRAYS]
        nearest = odds[:, :_ROOM].argmax(axis=1)
        joined, founded = np.zeros((2, len(odds), _ROOM, 1))
        joined[rows, nearest, 0] = np.where(odds[rows, nearest] > odds[:, STRAYS], odds[rows, nearest] / staying, 0)
        founded[rows, np.minimum(self._found, _ROOM - 1), 0] = 1
        # Only the nearest group counts, or a run of one colour would argue that there are two of it.
        forks = np.concatenate([odds[rows, nearest] + odds[:, STRAYS], odds[:, FOUNDS]])
        with np.errstate(divide="ignore"):
            scores = np.tile(self._scores, 2) + np.log(forks)
        kept = np.argsort(-scores, kind="stable")[:_BEAM]
        kept = kept[scores[kept] > scores[kept[0]] - _FURTHEST_BEHIND]
        self._members = np.concatenate(
            [self._members[kept % len(odds)], np.concatenate([joined, founded])[kept]], axis=2
        )
        self._scores = scores[kept] - scores[kept[0]]
        self._index()

    def _index(self) -> None:
        self.weights = np.exp(self._scores) / np.exp(self._scores).sum()
        self._sizes = self._members.sum(axis=2)
        self._found = (self._sizes > 0).sum(axis=1)
        self._unseen = np.where(self._found < _ROOM, np.maximum(USUAL_KINDS - self._found, _SEVENTH), 0)
        # Each group answers to the likeliest partition's group that it shares most with. Of two, only the larger does.
        shared = self._members @ self._members[0].T
        most = shared.argmax(axis=2)
        shared = np.where(np.arange(_ROOM) == most[..., None], shared, 0)
        is_heir = (np.take_along_axis(shared.argmax(axis=1), most, axis=1) == np.arange(_ROOM)) & shared.any(axis=2)
        last = np.tile([FOUNDS, STRAYS], (len(most), 1))
        self._counterparts = np.hstack([np.where(is_heir, most, STRAYS + 1), last])

    def _odds(self, evidence: np.ndarray, novelty: float) -> np.ndarray:
        odds = np.full((len(self._scores), STRAYS + 1), _STRAY)
        odds[:, :_ROOM] = (self._members @ np.exp(evidence / _SOFTNESS) / np.maximum(self._sizes, 1e-9)) ** _SOFTNESS
        odds[:, FOUNDS] = self._unseen * novelty
        return odds
