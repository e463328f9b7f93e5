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
from referee.detection.detector import Detector
from referee.game.following import Games
from referee.game.resolve import resolve
from referee.game.rules import Rules
from referee.tracking.records import Evidence, Quality
from referee.tracking.tracker import Tracker
from referee.video.frame import Frame
from referee.vision import networks
from referee.vision.reader import Reader

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "build" / "evidence"
_PACKAGES = ("video", "vision", "detection", "tracking")
_MAKERS = ("fixtures/**/*.py", "referee/data/*.deck.json", *(f"referee/{name}/*.py" for name in _PACKAGES))
_DECIDERS = {"tracker.py", "classifiers.py", "features.py", "scales.py", "seats.py", "faults.py", "second_look.py"}


@dataclass
class SavedGame:
    truth: list[Json]
    rules: Rules
    evidence: list[Evidence]

    def events(self) -> tuple[list[Json], list[Json]]:
        """As they were called, and as they finally stand."""
        tracker, games, said = Tracker(), Games(self.rules), []
        for evidence in self.evidence:
            if isinstance(evidence, Quality):  # It begins a frame.
                said += games.tick(tracker.quiet_until())
            said += [event for move in tracker.feed(evidence) for event in games.feed(move)]
        settled = [event for record in games.records for event in resolve(record).events]
        return [event.to_json() for event in said], [event.to_json() for event in settled]


def detect(frames: Iterable[tuple[float, np.ndarray]], reader: Reader, rules: Rules) -> list[Evidence]:
    """Every change is observed at every wait, since a tracker other than today's may need them."""
    detector = Detector(reader, rules.piles)
    return [evidence for frame in frames for evidence in detector.feed(Frame(*frame))] + detector.finish()


@cache
def fingerprint() -> str:
    """Of all that makes evidence: the simulator, the detectors, the detectors' networks, and their libraries."""
    paths = sorted(path for pattern in _MAKERS for path in ROOT.glob(pattern) if path.name not in _DECIDERS)
    libraries = f"{cv2.__version__} {np.__version__} {version('onnxruntime')}".encode()
    weights = map(networks.weights, (*networks.NAMES, "motion"))
    parts = [*(path.read_bytes() for path in (*paths, Path(__file__))), *weights, libraries]
    return hashlib.sha256(b"".join(parts)).hexdigest()[:12]


def saved(game: Game, folder: Path = FOLDER, until_s: float = math.inf) -> SavedGame:
    """Films the game unless its evidence is there already."""
    path = folder / fingerprint() / f"{game[0]}-{hashlib.sha256(repr((game, until_s)).encode()).hexdigest()[:8]}.pickle"
    if path.exists():
        return pickle.loads(path.read_bytes())
    film = filmed(game)
    rules = Rules(deal=deal_as_told(film))
    evidence = detect(takewhile(lambda frame: frame[0] < until_s, film.frames()), Reader.built_in(), rules)
    result = SavedGame(film.truth(), rules, evidence)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".draft").write_bytes(pickle.dumps(result))
    path.with_suffix(".draft").replace(path)
    return result
