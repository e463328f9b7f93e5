"""Scores the referee on real games that people checked and exported from the review.

python -m benchmark.checked FOLDER
"""

import json
import sys
import tempfile
import zipfile
from pathlib import Path

import msgspec

from benchmark.scoring import Json, Score, score_game
from referee.game.resolve import resolve
from referee.game.rules import Rules
from referee.replay import Replay
from referee.report.truth import FORMAT, VERSION
from referee.video.file import VideoFile
from referee.vision.reader import Reader

DEFAULT_FOLDER = Path("build/checked")


def read_truth(path: Path) -> Json:
    with zipfile.ZipFile(path) as packed:
        truth: Json = json.loads(packed.read("truth.json"))
    if truth.get("format") != FORMAT or truth["version"] > VERSION:
        raise ValueError("it is no checked game, or comes from a newer referee")
    return truth


def scored(truth: list[Json], said: list[Json]) -> Score:
    """A play that stayed in doubt is taken for legal, so an accusation of it counts against the referee."""
    known = [
        event
        | {"plain": bool(event.get("card")), "fair": event.get("verdict") in ("legal", "illegal")}
        | {"reason": event.get("reason"), "matches": True, "clear_at": event["t"]}
        for event in truth
        if event["event"] != "end" or event["certain"]
    ]
    return score_game(known, said)


def score_file(path: Path) -> tuple[Score, Score]:
    """The calls as they are made, and with hindsight."""
    truth = read_truth(path)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(path) as packed:
        video, deck = (Path(packed.extract(name, folder)) for name in ("video.mp4", "deck.json"))
        replay = Replay(VideoFile(video), Reader.open(deck), msgspec.convert(truth["rules"], Rules))
        live = [event.to_json() for event in replay.run()]
    settled = [event.to_json() for record in replay.games.records for event in resolve(record).events]
    return scored(truth["events"], live), scored(truth["events"], settled)


def main(folder: Path = DEFAULT_FOLDER) -> None:
    live = settled = Score()
    if not (paths := sorted(folder.glob("*.zip"))):
        print(f"There are no checked games in {folder}.")
        return
    for path in paths:
        try:
            at_the_time, afterwards = score_file(path)
        except (zipfile.BadZipFile, LookupError, ValueError) as error:
            print(f"{path.name} is left out: {error}")
            continue
        live, settled = live + at_the_time, settled + afterwards
        print(f"{path.name}: {at_the_time}", flush=True)
    print(f"All, live: {live}\nAll, with hindsight: {settled}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:2]))
