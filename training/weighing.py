"""Fits the weights of `referee.tracking.weighing` to filmed games, by logistic regression.

What counts is how often each kind of change would read as a mismatch, so each case is weighted by that.
"""

import json
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import cv2
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmark.games import Game, mixed, racing
from fixtures.film import Film
from fixtures.script import Act
from referee.game.cards import Card
from referee.game.rules import Rules
from referee.pipeline import referee_frames
from referee.tracking import review, signs, visits, weighing
from referee.tracking.arms import Reach
from referee.tracking.layers import Change
from referee.tracking.pile import PileWatch
from referee.video.frame import Frame
from referee.vision.reader import Reader

FIRST_SEED = 3_000_000
GAMES = [(racing if seed % 3 else mixed)(seed) for seed in range(FIRST_SEED, FIRST_SEED + 180)]
NAMES = (*signs.Signs._fields, "spotted")
_FOULS, _STRANGERS = 0.07, 0.55
"""How often a card fails to match the one that it was laid on, and one that it was not chosen for."""


class Case(NamedTuple):
    """One change of a pile's top. It is `direct` if the new card was truly laid on the old."""

    values: tuple[float, ...]
    direct: bool
    weight: float


def truth_of(acts: Sequence[Act], new: Card, old: Card, since: float, t: float) -> tuple[bool, float] | None:
    """`direct` and `weight` for a change between those times, or None if a card was misread."""

    def laid(card: Card | None) -> Act | None:
        return next((act for act in reversed(acts) if act.on and act.card == card and act.t <= t + 0.05), None)

    def lately(kind: str, card: Card, seconds: float) -> bool:
        return any(act.kind == kind and act.card == card and since - seconds < act.t < t + 0.2 for act in acts)

    def beneath(card: Card | None, depth: int = 4) -> list[Card | None]:
        return [act.on, *beneath(act.on, depth - 1)] if depth and (act := laid(card)) else []

    if lately("takeback", old, 0.7) or new in beneath(old):
        return False, _STRANGERS
    if not (play := laid(new)) or play.t < since - 1:
        return (False, 1) if lately("feint", new, 1) else None
    if play.on == old:
        return True, _FOULS
    if old in beneath(new) and (hidden := laid(play.on)):
        # A player who had no time to see the hidden card chose one that matches the old top.
        return False, 0.04 if play.t - hidden.t < 0.25 else 0.15 if play.t - hidden.t < 0.4 else _STRANGERS
    return (False, _STRANGERS) if lately("feint", old, 3) else None


def watch(game: Game) -> list[Case]:
    film, reader, explain, cases = Film(*game), Reader.open(), visits.explain, []
    film.optics.quality = 80

    def noting(change: Change, pile: PileWatch, reaches: list[Reach]) -> list[visits.Visit]:
        landings = explain(change, pile, reaches)
        new, old, reach = reader.name(change.stay.best).card, pile.layers[-1].belief.card, landings[-1].reach
        truth = new and old and truth_of(film.script.acts, new, old, change.since, change.stay.times[-1])
        if truth and reach and change.footage:
            spotted = max(review.third_cards(change.stay, change.old, change, change.footage.clear[-1]), default=0)
            cases.append(Case((*signs.gather(change, pile, reach, reaches), weighing.log_odds(spotted)), *truth))
        return landings

    with patch.object(visits, "explain", noting):
        list(referee_frames((Frame(*frame) for frame in film.frames()), reader, Rules()))
    return cases


def cases_of(folder: Path, game: Game) -> list[Case]:
    if not (path := folder / f"{game[0]}.cases").exists():
        cv2.setNumThreads(1)
        path.write_bytes(pickle.dumps(watch(game)))
    return pickle.loads(path.read_bytes())


def fit(cases: Sequence[Case]) -> dict[str, float]:
    values, direct, weights = (np.array(column, float) for column in zip(*cases, strict=True))
    mean, spread = values.mean(axis=0), values.std(axis=0) + 1e-6
    table, honest = np.column_stack([(values - mean) / spread, np.ones(len(values))]), 1 - direct

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        odds, shrunk = table @ slopes, np.append(slopes[:-1], 0)
        misfit = weights @ (np.logaddexp(0, odds) - honest * odds)
        return misfit + shrunk @ shrunk / 2, table.T @ (weights * (expit(odds) - honest)) + shrunk

    bounds = [*[(0, None)] * len(NAMES), (None, None)]
    slopes = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    each = slopes[:-1] / spread
    return dict(zip((*NAMES, "bias"), np.append(each, slopes[-1] - each @ mean).round(3).tolist(), strict=True))


def write(cases: Sequence[Case], out: Path) -> None:
    out.write_text(json.dumps(fit(cases), indent=2) + "\n", encoding="utf-8")
