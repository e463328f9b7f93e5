"""Earlier releases kept each log beside its video. This gives every such game a record, and leaves the video be."""

import hashlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from referee.errors import RefereeError
from referee.files import data_folder, read_document
from referee.library import games
from referee.library.log_format import Footage, Origin
from referee.library.migration import migrated

_BEFORE_THE_FLIP_S = 0.1


def adopt() -> None:
    """A folder that cannot be read stays as it is, and is tried again next time."""
    for note in sorted(data_folder().glob("games/*/game.json")):
        with suppress(RefereeError, LookupError, TypeError, ValueError):
            _adopt_recording(note.parent, read_document(note, "game", 2))
    for note in sorted(data_folder().glob("uploads/video-*/upload.json")):
        with suppress(RefereeError, LookupError, TypeError, ValueError):
            _adopt_upload(note.parent, read_document(note, "upload", 1))


def _adopt_recording(folder: Path, note: dict[str, Any]) -> None:
    game_id = note.get("id") or hashlib.sha256(f"{note['started']} {folder.name}".encode()).hexdigest()[:32]
    footage = Footage(f"games/{folder.name}/video.mp4", float(note["video_offset_s"]))
    _adopt(game_id, folder / "log.jsonl", "video" if "-" in game_id else "table", folder.name, note["started"], footage)


def _adopt_upload(folder: Path, note: dict[str, Any]) -> None:
    edges_s: list[Any] = [0.0, *(t - _BEFORE_THE_FLIP_S for t in note["starts_s"][1:]), None]
    for number in range(1, len(edges_s)):
        footage = Footage(
            f"uploads/{folder.name}/video", 0.0, edges_s[number - 1], edges_s[number], number, len(edges_s) - 1,
            note["title"], note["deck"],
        )  # fmt: skip
        game_id, name = games.video_game_id(note["sha256"], number), folder.name + f"-{number}" * (number > 1)
        with suppress(RefereeError, ValueError):
            _adopt(game_id, folder / f"game-{number}.jsonl", "video", name, note["uploaded"], footage)


def _adopt(game_id: str, log: Path, origin: Origin, name: str, started: str, footage: Footage) -> None:
    if games.exists(game_id):
        return
    review = log.with_name(f"review-{footage.number}.json")
    record = migrated(
        game_id, games.read_rows(log)[1:], read_document(review, "review", 1) if review.exists() else None
    )
    games.check(record)
    games.create(record, origin, name, datetime.fromisoformat(started), footage)
