"""A checked game for the referee's developers: its video and what truly happened, with no sound and no names."""

import json
import math
import tempfile
import zipfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from referee.errors import RefereeError
from referee.game.events import Alert, Stall
from referee.game.own_score import own_score
from referee.game.span import earlier
from referee.library import decks
from referee.messages import _
from referee.report.case import Case
from referee.version import __version__
from referee.video.copying import copy_video
from referee.video.file import VideoFile

FORMAT, VERSION = "blink-truth", 1
_NEAR_LOSSLESS_CRF = 18
_FIELDS = ("event", "t", "pile", "seat", "card", "on", "verdict", "reason", "source", "result", "winner", "certain")


def write_checked_game(case: Case, path: Path) -> None:
    """A zip file of `video.mp4`, `truth.json` and `deck.json`. Times and places are those of that video."""
    (game,), span, film = case.games, case.span, case.film
    state = game.state
    if not (score := own_score(state)):
        raise RefereeError(_("Check the piles, or go through every card, first."))
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch, zipfile.ZipFile(path, "w") as packed:
        video, deck, scales = Path(scratch, "video.mp4"), Path(scratch, "deck.json"), [1.0]
        source = VideoFile(film.path, span.from_s, span.to_s, every_frame=True)
        copy_video(source, video, lambda _t, _bgr, scale: scales.append(scale), False, _NEAR_LOSSLESS_CRF)
        replace(decks.deck_of(state.id), name="deck").save(deck)
        events = (earlier(event, span.from_s) for event in state.events if not isinstance(event, Alert | Stall))
        truth = {
            "format": FORMAT,
            "version": VERSION,
            "referee": __version__,
            "known_by": "piles" if state.checked else "review",
            "rules": asdict(state.rules),
            "score": asdict(score),
            "events": [_plain(event.to_json(), scales[-1]) for event in events],
        }
        packed.writestr("truth.json", json.dumps(truth, indent=1) + "\n", zipfile.ZIP_DEFLATED)
        packed.write(deck, deck.name, zipfile.ZIP_DEFLATED)
        packed.write(video, video.name)


def _plain(event: dict[str, Any], scale: float) -> dict[str, Any]:
    row = {name: event[name] for name in _FIELDS if name in event}
    if "piles" in event:
        row["piles"] = [
            {"x": round(pile["x"] * scale), "y": round(pile["y"] * scale), "card": pile["card"]}
            | {"within": round(scale * math.dist(pile["quad"][0], pile["quad"][2]) / 2)}
            for pile in event["piles"]
        ]
    return row
