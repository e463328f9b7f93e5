"""The evidence of a filmed game, saved once, so that a change in deciding is scored with no rendering or reading."""

import hashlib
import math
import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path

import cv2
import numpy as np

from benchmark.games import Game, deal_as_told, filmed
from benchmark.scoring import Json
from referee.game.judge import Judge
from referee.game.rules import Rules
from referee.tracking.evidence import Evidence
from referee.tracking.history import History
from referee.tracking.observer import Observer
from referee.vision import networks
from referee.vision.reader import Reader

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "build" / "evidence"
_MAKERS = ("fixtures/**/*.py", "referee/vision/*.py", "referee/tracking/*.py", "referee/data/*.deck.json")
_DECIDERS = {"history.py", "chances.py", "features.py", "clip.py", "seats.py", "tracker.py"}


@dataclass
class SavedGame:
    truth: list[Json]
    rules: Rules
    frames: list[tuple[float, list[Evidence]]]

    def events(self) -> list[Json]:
        history, judge, said = History(), Judge(self.rules), []
        for t, seen in self.frames:
            said += [event for evidence in seen for move in history.feed(evidence) for event in judge.feed(move)]
            said += judge.tick(history.quiet_until(t))
        return [event.to_json() for event in said]


def observe(
    frames: Iterable[tuple[float, np.ndarray]], reader: Reader, rules: Rules
) -> list[tuple[float, list[Evidence]]]:
    observer = Observer(reader, rules.piles)
    seen = [(t, observer.feed(t, bgr)) for t, bgr in frames]
    return [*seen, (seen[-1][0], observer.finish())]


@cache
def fingerprint() -> str:
    """Of all that makes evidence: the simulator, the observer, the networks that read, and their libraries."""
    paths = sorted(path for pattern in _MAKERS for path in ROOT.glob(pattern) if path.name not in _DECIDERS)
    libraries = f"{cv2.__version__} {np.__version__} {version('onnxruntime')}".encode()
    parts = [*(path.read_bytes() for path in (*paths, Path(__file__))), *map(networks.weights, networks.NAMES)]
    return hashlib.sha256(b"".join([*parts, libraries])).hexdigest()[:12]


def saved(game: Game, folder: Path = FOLDER, until_s: float = math.inf) -> SavedGame:
    """Films the game unless its evidence is there already."""
    path = folder / fingerprint() / f"{game[0]}-{hashlib.sha256(repr((game, until_s)).encode()).hexdigest()[:8]}.pickle"
    if path.exists():
        return pickle.loads(path.read_bytes())
    film = filmed(game)
    rules = Rules(deal=deal_as_told(film))
    frames = observe(takewhile(lambda frame: frame[0] < until_s, film.frames()), Reader.built_in(), rules)
    result = SavedGame(film.truth(), rules, frames)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".draft").write_bytes(pickle.dumps(result))
    path.with_suffix(".draft").replace(path)
    return result
