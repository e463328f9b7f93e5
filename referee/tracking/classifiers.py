"""The two learnt judgements: what happened between two tops of a pile, and whether two cards share nothing."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from referee.tracking import features
from referee.tracking.parameters import Chance, Play
from referee.tracking.records import CardReading, Observation
from referee.vision import networks

CHANGE, PAIR = "history", "pair"
"""The names of their networks."""
FEATURE_NAMES = "features"
"""The key under which a network's file lists its inputs in order, as JSON."""


class Posterior(NamedTuple):
    """The chance of each thing that a change of top can be. They add up to 1."""

    direct: float = 0.0
    """The new card was played on the old."""
    via_intermediate: float = 0.0
    """It was played on the card that was glimpsed, and that one on the old."""
    on_intermediate: float = 0.0
    """It was played on the card that was glimpsed, but yet another came before that one."""
    via_unseen: float = 0.0
    """It was played after some other card."""
    via_several: float = 0.0
    """It was played after two or more, and the last of them was not glimpsed."""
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
        return self.via_intermediate + self.on_intermediate + self.via_unseen + self.via_several


@cache
def inputs(network: str) -> list[str]:
    names: list[str] = json.loads(networks.session(network).get_modelmeta().custom_metadata_map[FEATURE_NAMES])
    return names


def run(network: str, named: features.Features) -> np.ndarray:
    """Its log chances."""
    if odd := named.keys() ^ inputs(network):
        raise ValueError(f"the {network} network was fitted to other features; they differ in {sorted(odd)}")
    return networks.run(network, np.array([[named[name] for name in inputs(network)]]))[0][0]


def posterior(observed: Observation, old_unplayed: float, usual_alone: float) -> Posterior:
    return Posterior(*networks.softmax(run(CHANGE, features.of_change(observed, old_unplayed, usual_alone))).tolist())


def distinct(card: CardReading, beneath: CardReading, raced: bool) -> float:
    """The chance that they share no feature. The network gives the weight of evidence, as if at even odds."""
    odds = Play.RACE_ODDS if raced else Play.FOUL_ODDS
    if card.colourless or beneath.colourless:  # Most cards that share neither count nor shape share their colour.
        return card.sighting.belief.chances(beneath.sighting.belief)[1] * odds / (1 + odds)
    alike, unlike = run(PAIR, features.of_pair(card, beneath))
    match, mismatch = card.guess.chances(beneath.guess)  # The names also rest on all the other cards of the game.
    return min(float(networks.sigmoid(unlike - alike + np.log(odds))), 1 - match / max(match + mismatch, Chance.EVEN))
