"""Reads and writes the games' logs, which are `records/ID.jsonl` in the data folder.

Any number of referees may share the folder. A line is on the disk before a call here returns, and a kill can tear only
the last line, which was never acknowledged.
"""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

import filelock
import msgspec

from referee.causes import cause_of
from referee.errors import RefereeError
from referee.files import data_folder, replacing
from referee.game.record import Record
from referee.game.resolve import resolve
from referee.game.state import State
from referee.library import log_format
from referee.library.log_format import Footage, Heading, Line, Origin
from referee.messages import _

LARGEST_LOG_BYTES = 20_000_000
"""A long game's is about a hundredth of this."""
NAMING = "%Y-%m-%d-%H%M%S"
_PATIENCE_S = 30
_recent: deque[State] = deque(maxlen=32)


class DamagedLog(RefereeError):
    """The file is a game's log, with calls and corrections that could be mended."""


@dataclass(frozen=True, eq=False)
class StoredGame:
    heading: Heading
    record: Record
    footage: Footage | None = None

    @property
    def id(self) -> str:
        return self.heading.id

    @property
    def name(self) -> str:
        return self.heading.name

    @cached_property
    def state(self) -> State:
        return resolved(self.record)

    @property
    def video(self) -> Path | None:
        """None if the game was not filmed, or its video has gone."""
        path = data_folder() / self.footage.path if self.footage else None
        return path if path and path.exists() else None


def resolved(record: Record) -> State:
    """As `resolve`. The last few are remembered, since each correction begins with the game that the last one left."""
    if not (state := _remembered(record)):
        _recent.appendleft(state := resolve(record))
    return state


def _remembered(record: Record) -> State | None:
    for state in tuple(_recent):
        if state.record == record:
            return state
    return None


def video_game_id(sha256: str, number: int) -> str:
    """A video's games are known by its content, so each is one record. `number` counts its openings, from 1."""
    return f"{sha256[:24]}-{number}"


def video_game_name(sha256: str, number: int) -> str:
    return f"video-{sha256[:10]}" + f"-{number}" * (number > 1)


def records_folder() -> Path:
    return data_folder() / "records"


def path_of(game_id: str) -> Path:
    if not re.fullmatch(r"[\w-]{1,80}", game_id):
        raise RefereeError(_("There is no such game."))
    return records_folder() / f"{game_id}.jsonl"


@contextmanager
def locked() -> Iterator[None]:
    """Hold it from reading a game until what follows from it has been written. A thread may take it again."""
    try:
        records_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        with filelock.FileLock(records_folder() / ".lock", timeout=_PATIENCE_S, is_singleton=True):
            yield
    except filelock.Timeout as error:
        raise RefereeError(_("Another referee is holding the games. Close it, and try again.")) from error
    except OSError as error:
        raise RefereeError(_("The game could not be saved: {cause}.", cause=cause_of(error))) from error


def ids() -> list[str]:
    return sorted(path.stem for path in records_folder().glob("[!.]*.jsonl"))


def exists(game_id: str) -> bool:
    return path_of(game_id).exists()


def create(
    record: Record, origin: Origin, name: str = "", started: datetime | None = None, footage: Footage | None = None
) -> StoredGame:
    """Saves a record that has its opening. If the library has one with that id already, that one stays and is given."""
    started = (started or datetime.now()).astimezone()
    heading = Heading(
        record.id, name or started.strftime(NAMING), started, origin, record.rules, record.names, record.player_ids
    )
    lines: list[Line] = [*record.observations, *record.statements, *filter(None, [footage])]
    with locked():
        if exists(record.id):
            return load(record.id)
        with replacing(path_of(record.id)) as draft:
            text = log_format.heading_line(heading) + "".join(map(log_format.to_line, lines))
            draft.write_text(text, encoding="utf-8", newline="\n")
    return StoredGame(heading, record, footage)


def append(game_id: str, lines: Sequence[Line]) -> None:
    """Only the referee that is following a game may append observations."""
    with locked(), path_of(game_id).open("rb+") as log:
        whole = log.read(LARGEST_LOG_BYTES).rfind(b"\n") + 1
        try:
            log.seek(whole)
            log.truncate()
            log.write("".join(map(log_format.to_line, lines)).encode())
            log.flush()
            os.fsync(log.fileno())
        except OSError:
            with suppress(OSError):
                log.truncate(whole)
            raise


def load(game_id: str) -> StoredGame:
    path = path_of(game_id)
    first, *rows = read_rows(path)
    try:
        heading = replace(msgspec.convert(first, Heading), id=game_id)
        lines = list(map(log_format.entry_of, rows))
        record = Record(game_id, heading.rules, heading.names, heading.player_ids)
        record = record.plus(*(line for line in lines if not isinstance(line, Footage)))
        if not _remembered(record):
            check(record)
    except (ValueError, msgspec.ValidationError) as error:
        raise damaged(path, error) from error
    return StoredGame(heading, record, next((line for line in reversed(lines) if isinstance(line, Footage)), None))


def check(record: Record) -> None:
    try:
        resolve(record, hindsight=False)
    except (LookupError, ValueError, ArithmeticError, AssertionError) as error:
        raise ValueError("it names a move, a pile or a seat that the game does not have") from error


def read_rows(path: Path) -> list[dict[str, object]]:
    """Of a log of any version, the heading first. A last line that is unfinished is left out."""
    try:
        if path.stat().st_size > LARGEST_LOG_BYTES:
            raise DamagedLog(_("{path} is far too large to be a game's log.", path=path))
        lines = path.read_text(encoding="utf-8-sig", errors="replace").split("\n")[:-1]
    except OSError as error:
        raise RefereeError(_("Cannot read {path}: {cause}.", path=path, cause=cause_of(error))) from error
    rows = []
    for number, line in enumerate(lines or [""], 1):
        try:
            rows.append(log_format.row_of(line))
            if number == 1 and log_format.version_of(rows[0]) > log_format.VERSION:
                raise RefereeError(_("{path} comes from a newer referee. Upgrade this one to open it.", path=path))
        except ValueError as error:
            raise damaged(path, f"line {number}: {error}") from error
    return rows


def damaged(path: Path, detail: object) -> DamagedLog:
    return DamagedLog(_("{path} is damaged ({detail}).", path=path, detail=str(detail)))
