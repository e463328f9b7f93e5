"""Whole games through the real pipeline."""

from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import cv2
import numpy as np

from benchmark.scoring import Score, score_game
from fixtures import gathering
from fixtures.film import Film, Setup
from fixtures.script import Habits
from referee.game.rules import SEATS, Rules, clockwise
from referee.pipeline import referee_frames
from referee.tracking.arms import bearing_of
from referee.video.frame import Frame
from referee.vision.reader import Reader

Game = tuple[int, Setup]


def mixed(seed: int) -> Game:
    """A game in any room, at any pace, on a small picture."""
    rng = np.random.default_rng([seed, 11])
    deal = [(30, 30), (34, 26), (20, 20, 20)][rng.choice(3, p=[0.75, 0.1, 0.15])]
    habits = Habits(pace_s=rng.uniform(0.75, 1.5), patience=0.3)
    fps = int(rng.choice([15, 15, 30]))
    gather = str(rng.choice(gathering.STYLES)) if rng.random() < 0.25 else None
    return seed, Setup((448, 320), fps, deal, gather=gather, habits=habits)


def racing(seed: int) -> Game:
    """Two experts who keep going for the same pile, so that cards are covered before they are seen."""
    rng = np.random.default_rng([seed, 13])
    fps, card_px = int(rng.choice([15, 30])), rng.uniform(70, 100)
    habits = Habits(pace_s=rng.uniform(0.7, 1.1), fouls=0.08, takebacks=0.35, patience=0, races=0.7)
    return seed, Setup((400, 304), fps, card_px=card_px, habits=habits)


def easy(seed: int, **changes: object) -> Game:
    """A fair room, in which one thing at a time can be made worse."""
    habits = Habits(pace_s=1.2, fouls=0.15, patience=0)
    setup = Setup((448, 320), 15, (16, 16), 80, 15, trouble="none", harshness=0.4, habits=habits)
    return seed, replace(setup, **changes)  # type: ignore[arg-type]


def deal_as_told(film: Film) -> tuple[int, ...]:
    """As the players would give it: clockwise from the bottom of the picture."""
    seats = [SEATS[round(bearing_of(shoulder) / (np.pi / 4)) % len(SEATS)] for shoulder in film.shoulders]
    return tuple(film.setup.deal[seats.index(seat)] for seat in clockwise(seats))


def play(game: Game) -> Score:
    cv2.setNumThreads(1)
    film = Film(*game)
    film.optics.quality = 80
    frames = (Frame(*frame) for frame in film.frames())
    said = [event.to_json() for event in referee_frames(frames, Reader.open(), Rules(deal=deal_as_told(film)))]
    score = score_game(film.truth(), said)
    score.mistakes = [(f"game {game[0]}: {name}", true, answer) for name, true, answer in score.mistakes]
    return score


def play_all(games: Iterable[Game], jobs: int) -> Iterable[Score]:
    # A fork of a process that has run OpenCV's threads can hang.
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        yield from pool.map(play, games)


def upper_bound(failures: int, trials: int) -> float:
    """The rate that would give so few failures only one time in twenty (a one-sided Poisson bound)."""
    means = np.linspace(0, 3 * failures + 10, 100_001)[1:]
    counts = np.arange(failures + 1)[:, None]
    log_factorials = np.cumsum(np.log(np.maximum(counts, 1)), axis=0)
    at_most = np.exp(counts * np.log(means) - means - log_factorials).sum(axis=0)
    return float(means[np.argmax(at_most < 0.05)]) / trials
