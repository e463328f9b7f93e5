"""The games that are measured, by kind and seed, and playing one through the whole pipeline."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from typing import TypeVar

import cv2
import numpy as np

from benchmark.scoring import Score, score_game
from fixtures import gathering
from fixtures.footage import Footage, Setup
from fixtures.script import Habits
from fixtures.variety import film_of, varied
from referee.game.rules import SEATS, Rules, clockwise
from referee.pipeline import referee_frames
from referee.tracking.seats import bearing_of
from referee.video.frame import Frame
from referee.vision.reader import Reader

Game = tuple[int, Setup]
_Result = TypeVar("_Result")
SEEDS = {"fit": range(20_000, 30_000), "study": range(30_000, 40_000), "blind": range(880_000, 890_000)}
"""Networks are fitted to the first. Mistakes may be looked at in the second. The third is only ever scored in total."""
_TURNS = ("fair", "harsh", "flat fair", "fair", "flat harsh")
KINDS = tuple(dict.fromkeys(_TURNS))


def kind_of(seed: int) -> str:
    return _TURNS[seed % len(_TURNS)]


def standard(seed: int) -> Game:
    """A game of the seed's kind. Three in five have depth, and three in five are in a fair room."""
    kind, rng = kind_of(seed), np.random.default_rng([seed, 12])
    if kind == "flat harsh":
        setup = (racing if rng.random() < 0.25 else mixed)(seed)[1]
        return seed, replace(setup, deal=(40 // len(setup.deal),) * len(setup.deal))
    if kind == "flat fair":
        setup, players = mixed(seed)[1], 3 if rng.random() < 0.12 else 2
        card_px, deal = rng.uniform(88, 112) / (players / 2) ** 0.35, (40 // players,) * players
        return seed, replace(setup, size_px=(512, 384), card_px=card_px, deal=deal, harshness=rng.uniform(0.2, 0.55))
    setup = varied(seed, kind, (512, 384) if kind == "fair" else (448, 320), seconds=30)
    assert setup.depth and setup.card_px
    low = setup.depth.camera in ("laptop", "phone")  # A camera on the table is also near the cards.
    return seed, replace(setup, card_px=setup.card_px * (1.3 if low else 1.1))


def mixed(seed: int) -> Game:
    """A flat game in any room, at a quick pace, on a small picture."""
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


def given_up(seed: int) -> Game:
    """A few cards, and then the piles are gathered, which turns up cards that nobody played."""
    setup = mixed(seed)[1]
    return seed, replace(setup, deal=(4,) * len(setup.deal), gather=gathering.STYLES[seed % len(gathering.STYLES)])


def easy(seed: int, **changes: object) -> Game:
    """A fair room, in which one thing at a time can be made worse."""
    habits = Habits(pace_s=1.2, fouls=0.15, patience=0)
    setup = Setup((448, 320), 15, (16, 16), 80, 15, trouble="none", harshness=0.4, habits=habits)
    return seed, replace(setup, **changes)  # type: ignore[arg-type]


def filmed(game: Game, quality: int = 80) -> Footage:
    """Compressed as a webcam would."""
    cv2.setNumThreads(1)
    film = film_of(*game)
    film.optics.quality = quality
    return film


def deal_as_told(film: Footage) -> tuple[int, ...]:
    """As the players would give it: clockwise from the bottom of the picture."""
    seats = [SEATS[round(bearing_of(shoulder) / (np.pi / 4)) % len(SEATS)] for shoulder in film.shoulders]
    deal = film.setup.deal
    return deal if len(set(deal)) == 1 else tuple(deal[seats.index(seat)] for seat in clockwise(seats))


def play(game: Game, quality: int = 80) -> Score:
    film = filmed(game, quality)
    frames = (Frame(*frame) for frame in film.frames())
    said = [event.to_json() for event in referee_frames(frames, Reader.built_in(), Rules(deal=deal_as_told(film)))]
    return score_game(film.truth(), said).of_game(game[0])


def in_parallel(job: Callable[[Game], _Result], games: Iterable[Game], jobs: int) -> Iterator[_Result]:
    if jobs == 1:
        yield from map(job, games)
        return
    # A fork of a process that has run OpenCV's threads can hang.
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        yield from pool.map(job, games)


def play_all(games: Iterable[Game], jobs: int) -> Iterator[Score]:
    return in_parallel(play, games, jobs)
