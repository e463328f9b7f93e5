"""Recorded and uploaded games as one list. A review's corrections are saved beside a game's log, never in it."""

import json
import shutil
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from referee.club.scorebook import video_game_id
from referee.errors import RefereeError
from referee.files import read_document, write_document
from referee.game.log import Entry, GameLog
from referee.game.rules import Rules
from referee.game.span import Span
from referee.live import library
from referee.live.library import RecordedGame
from referee.live.logformat import from_line, to_line
from referee.messages import _
from referee.review import uploads
from referee.review.uploads import Upload

_VERSION = 1
_BEFORE_THE_FLIP_S = 0.1


@dataclass(frozen=True)
class PastGame:
    """An uploaded video may hold several games, and `number` counts them from 1."""

    source: RecordedGame | Upload
    number: int = 1

    @property
    def upload(self) -> Upload | None:
        return self.source if isinstance(self.source, Upload) else None

    @property
    def name(self) -> str:
        return self.source.folder.name + (f"-{self.number}" if self.number > 1 else "")

    @property
    def title(self) -> str:
        """The name of the video's file, as its owner knows it."""
        return self.upload.title if self.upload else self.video.name

    @property
    def of(self) -> int:
        return len(self.upload.starts_s) if self.upload else 1

    @property
    def when(self) -> datetime:
        return self.source.uploaded if isinstance(self.source, Upload) else self.source.started

    @property
    def video(self) -> Path:
        return self.source.video

    @property
    def video_offset_s(self) -> float:
        return 0.0 if isinstance(self.source, Upload) else self.source.video_offset_s

    @property
    def span(self) -> Span:
        """Its part of the video."""
        starts_s = self.upload.starts_s if self.upload else (0.0,)
        edges_s = [0.0, *(t - _BEFORE_THE_FLIP_S for t in starts_s[1:]), Span().to_s]
        return Span(edges_s[self.number - 1], edges_s[self.number])

    @property
    def club_id(self) -> str | None:
        """A recording from before notes kept the id has none."""
        if isinstance(self.source, Upload):
            return video_game_id(self.source.sha256, self.number)
        return self.source.game_id

    @property
    def keep(self) -> bool:
        return library.is_kept(self.source.folder)

    @property
    def size_bytes(self) -> int:
        return library.size_of(self.source.folder)

    def set_keep(self, keep: bool) -> None:
        library.set_kept(self.source.folder, keep)

    def delete(self) -> None:
        if isinstance(self.source, RecordedGame) and self.source.in_use:
            raise RefereeError(_("That game is still being recorded. Try again in a few seconds."))
        try:
            shutil.rmtree(self.source.folder)
        except OSError as error:
            raise RefereeError(_("It could not be deleted: {cause}.", cause=error.strerror)) from error

    def log(self) -> GameLog:
        """With the review's corrections after those made at the table."""
        log = self._called()
        corrections = self._corrections(len(log.moves))
        try:
            return with_entries([*log.entries, *corrections]) if corrections else log
        except (LookupError, ValueError) as error:
            raise self._damaged() from error

    def save(self, correction: Entry) -> None:
        """Adds to the review. A game that somebody took the trouble to correct is kept."""
        log_moves = len(self._called().moves)
        rows = [json.loads(to_line(entry)) for entry in (*self._corrections(log_moves), correction)]
        write_document(self._review_path, "review", _VERSION, {"log_moves": log_moves, "corrections": rows})
        self.set_keep(True)

    @property
    def revision(self) -> int:
        """How many entries the review has."""
        return len(self._corrections(0))

    @property
    def _review_path(self) -> Path:
        return self.source.folder / f"review-{self.number}.json"

    def _called(self) -> GameLog:
        source = self.source
        return library.read_log(source.log_path(self.number)) if isinstance(source, Upload) else source.log()

    def _corrections(self, log_moves: int) -> list[Entry]:
        """Added cards are numbered after the log's moves, and a live table may have logged more of those since."""
        if not self._review_path.exists():
            return []
        review = read_document(self._review_path, "review", _VERSION)
        try:
            entries = [from_line(json.dumps(row)) for row in review["corrections"]]
            return [_renumbered(entry, review["log_moves"], log_moves) for entry in entries]
        except (KeyError, TypeError, ValueError) as error:
            raise self._damaged() from error

    def _damaged(self) -> RefereeError:
        return RefereeError(f"{self._review_path} is damaged. Delete it to go back to the calls as they were made.")


def with_entries(entries: list[Entry]) -> GameLog:
    rules, *others = entries
    assert isinstance(rules, Rules)
    return GameLog(rules, others)


def _renumbered(entry: Entry, moves_then: int, moves_now: int) -> Entry:
    move = getattr(entry, "move", -1)
    return replace(entry, move=move + moves_now - moves_then) if move >= moves_then else entry  # type: ignore[arg-type]


def past_games() -> list[PastGame]:
    """Oldest first."""
    games = [PastGame(game) for game in library.games()]
    games += [PastGame(upload, i + 1) for upload in uploads.uploads() for i in range(len(upload.starts_s))]
    return sorted(games, key=lambda game: (game.when, game.source.folder.name, game.number))


def find(name: str) -> PastGame | None:
    """`last` is the newest game that was recorded at the table."""
    if name == "last":
        return PastGame(library.find(name))
    return next((game for game in past_games() if game.name == name), None)
