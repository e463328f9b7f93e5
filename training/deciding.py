"""Fits the change and pair classifiers to the saved evidence of filmed games."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from benchmark.games import Game
from benchmark.saved import SavedGame, saved
from referee.game.cards import Card
from referee.game.moves import Opening, Reread
from referee.tracking import features
from referee.tracking.classifiers import CHANGE, FEATURE_NAMES, PAIR, Posterior
from referee.tracking.records import CardReading, Observation, TableFrame
from referee.tracking.second_look import FullReadings, names_in
from training.true_piles import TruePile

_MEMBERS, _WIDTH, _DROPOUT, _DECAY = 16, 24, 0.05, 3e-4
_TRAP_WEIGHT = 3.0
_PARTNERS = 8
"""Each card is paired with this many others of its game, since any two teach what a mismatch looks like."""
_HELD_OUT = 6
"""One game in this many."""


@dataclass
class Rows:
    names: list[str] = field(default_factory=list)
    x: list[list[float]] = field(default_factory=list)
    y: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def add(self, named: features.Features, label: int, weight: float) -> None:
        self.names = sorted(named)
        self.x.append([named[name] for name in self.names])
        self.y.append(label)
        self.weights.append(weight)


def _observations(game: SavedGame) -> Iterator[tuple[Observation, TruePile, int]]:
    """Each change at each of the waits that it lasts for, with its pile's truth and index."""
    truths = list[TruePile | None]()
    for evidence in game.evidence:
        if isinstance(evidence, Opening):
            truths = [TruePile.at(game.truth, np.mean(top.quad, axis=0)) for top in evidence.piles]
        elif isinstance(evidence, TableFrame):
            for pile, (seen, truth) in enumerate(zip(evidence.piles, truths, strict=True)):
                if seen.latest and truth:
                    yield seen.latest, truth, pile


def rows_of(game: SavedGame, weight: float = 1.0) -> tuple[Rows, Rows]:
    """For the change classifier, and for the pair classifier."""
    changes, pairs, cards = Rows(), Rows(), list[tuple[CardReading, Card]]()
    unplayed, readings = dict[int, list[float]](), FullReadings()
    usual, usual_before = features.UsualAlone(), dict[int, float]()
    for observed, truth, pile in _observations(game):
        change, earlier = observed.change, unplayed.setdefault(pile, [0.0])
        true = truth.change(change, observed.seen_t)
        if observed.wait == 0:
            earlier.append(0.0)
            readings.note(pile, change)
            usual_before[pile] = usual.log_odds
            usual.note(observed)
            found = ((change.new, true.new), (change.intermediate and change.intermediate.card, true.intermediate))
            cards += [(reading, card) for reading, card in found if reading and card]
        elif observed.wait > 1 and earlier[-1] < 0.01:
            continue  # So plain a play is never kept waiting.
        changes.add(features.of_change(observed, earlier[-2], usual_before[pile]), true.kind, weight)
        earlier[-1] = features.landed(observed)[0]
    names = {at: name for seen in game.evidence if isinstance(seen, Reread) for at, name in names_in(seen).items()}
    for index, (reading, card) in enumerate(cards):
        for other_reading, other in cards[max(0, index - _PARTNERS) : index]:
            at_the_table = reading, readings.fullest(other_reading)
            afterwards = readings.renamed(reading, names), readings.renamed(other_reading, names)
            for pair in (at_the_table, afterwards) if other != card else ():
                pairs.add(features.of_pair(*pair), not card.matches(other), weight)
    return changes, pairs


def rows_of_game(game: Game) -> tuple[Rows, Rows]:
    return rows_of(saved(game))


def rows_of_trap(trap: tuple[Game, float]) -> tuple[Rows, Rows]:
    return rows_of(saved(trap[0], until_s=trap[1]), _TRAP_WEIGHT)


class Ensemble(nn.Module):
    """Small networks, each beside a straight line, whose chances are averaged. Where they differ it is unsure."""

    def __init__(self, x: Tensor, classes: int) -> None:
        super().__init__()
        self.mean, self.scale = nn.Buffer(x.mean(0)), nn.Buffer(1 / (x.std(0) + 0.1))
        self.first = nn.Parameter(torch.randn(_MEMBERS, x.shape[1], _WIDTH) / x.shape[1] ** 0.5)
        self.second = nn.Parameter(torch.randn(_MEMBERS, _WIDTH, classes) * 0.1)
        self.straight = nn.Parameter(torch.zeros(_MEMBERS, x.shape[1], classes))
        self.first_bias = nn.Parameter(torch.zeros(_MEMBERS, 1, _WIDTH))
        self.bias = nn.Parameter(torch.zeros(_MEMBERS, 1, classes))

    def members(self, x: Tensor) -> Tensor:
        x = (x - self.mean) * self.scale
        if self.training:
            x = x * (torch.rand_like(x) > _DROPOUT) / (1 - _DROPOUT)
        both = (x @ torch.cat([self.first, self.straight], 2).transpose(0, 1).flatten(1)).reshape(len(x), _MEMBERS, -1)
        hidden, straight = both.transpose(0, 1).split([_WIDTH, self.bias.shape[2]], 2)
        return (F.relu(hidden + self.first_bias) @ self.second + straight + self.bias).log_softmax(2)

    def forward(self, x: Tensor) -> Tensor:
        return (self.members(x).exp().mean(0) + 1e-9).log()


def _joined(games: Sequence[Rows]) -> tuple[Tensor, Tensor, Tensor]:
    x, y, weights = ([value for rows in games for value in getattr(rows, name)] for name in ("x", "y", "weights"))
    return torch.tensor(np.array(x, np.float32)), torch.tensor(y).long(), torch.tensor(weights)


def fit_ensemble(games: Sequence[Rows], classes: int, steps: int) -> Ensemble:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    x, y, weights = _joined(games)
    ensemble, shares = Ensemble(x, classes), weights.cumsum(0) / weights.sum()
    adam = torch.optim.Adam(ensemble.parameters(), fused=True)
    for step in range(steps):
        adam.param_groups[0]["lr"] = 0.01 * (1 - step / steps)
        some = torch.searchsorted(shares, torch.rand(512)).clamp(max=len(x) - 1)
        loss = F.nll_loss(ensemble.members(x[some]).mean(0), y[some])
        size = sum(part.square().sum() for part in (ensemble.first, ensemble.second, ensemble.straight)) / _MEMBERS
        adam.zero_grad()
        (loss + _DECAY * size).backward()
        adam.step()
    return ensemble.eval()


def _fit(games: Sequence[Rows], classes: int, steps: int, out: Path, even: bool = False) -> None:
    """The record gives the loss on games that were held out. The network that is kept is then fitted to them all."""
    trial = fit_ensemble([rows for n, rows in enumerate(games) if n % _HELD_OUT], classes, steps)
    x, y, _ = _joined(games[::_HELD_OUT])
    loss = F.nll_loss(trial(x), y).item()
    ensemble, labels = fit_ensemble(games, classes, steps), _joined(games)[1]
    if even:
        ensemble.bias.data -= (labels.bincount(minlength=classes) / len(labels)).log()
    torch.onnx.export(ensemble, (x[:1],), out, input_names=["x"], opset_version=17, dynamo=False)
    model, names = onnx.load(out), next(rows.names for rows in games if rows.names)
    onnx.helper.set_model_props(model, {FEATURE_NAMES: json.dumps(names)})
    onnx.save(model, out)
    record = {"steps": steps, "games": len(games), "rows": len(labels), "validation_losses": {"log": round(loss, 4)}}
    out.with_suffix(".json").write_text(json.dumps(record))


def fit(games: Sequence[tuple[Rows, Rows]], steps: int, folder: Path) -> None:
    _fit([changes for changes, _ in games], len(Posterior._fields), steps, folder / f"{CHANGE}.onnx")
    _fit([pairs for _, pairs in games], 2, steps, folder / f"{PAIR}.onnx", even=True)
