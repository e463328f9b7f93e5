"""The two learnt judgements: what happened between two tops of a pile, and whether two cards share nothing."""

from typing import NamedTuple

import numpy as np

from referee.tracking import features
from referee.tracking.evidence import CardReading
from referee.vision import networks

_FOUL_ODDS, _RACE_ODDS = 1 / 6, 1.0
"""Against a match, before looking: for a card that was aimed at the one beneath, and for one that was aimed lower."""


class Account(NamedTuple):
    """The chance of each thing that a change of top can be. They add up to 1."""

    direct: float = 0.0
    """The new card was played on the old."""
    via_stranger: float = 0.0
    """It was played on the card that was glimpsed, and that one on the old."""
    on_stranger: float = 0.0
    """It was played on the card that was glimpsed, but yet another came before that one."""
    via_unseen: float = 0.0
    """It was played after some other card."""
    off_old: float = 0.0
    """It was the only card played, but what was taken for the old top was not on top."""
    uncovered: float = 0.0
    """By a takeback."""
    nothing: float = 0.0
    """It is held in a hand, or sticks out from below, or is the old top misread, or the cards are being gathered."""

    @property
    def played(self) -> float:
        return self.direct + self.after_another + self.off_old

    @property
    def after_another(self) -> float:
        return self.via_stranger + self.on_stranger + self.via_unseen


def load() -> None:
    """Ahead of the first card, which would otherwise wait for it."""
    for name in ("motion", "history", "pair"):
        networks.session(name)


def _run(name: str, named: features.Features) -> np.ndarray:
    return networks.run(name, np.array([list(named.values())]))[0][0]


def account(change: features.Features) -> Account:
    return Account(*networks.softmax(_run("history", change)).tolist())


def distinct(card: CardReading, beneath: CardReading, raced: bool) -> float:
    """The chance that they share no feature. The network gives the weight of evidence, as if at even odds."""
    match, mismatch = _run("pair", features.of_pair(card, beneath))
    return float(networks.sigmoid(mismatch - match + np.log(_RACE_ODDS if raced else _FOUL_ODDS)))
