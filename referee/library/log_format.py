"""A game's log as text: a heading line, then one JSON object for each entry."""

import json
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, Literal, get_args

import msgspec

from referee.game.moves import Notice
from referee.game.record import Entry
from referee.game.rules import Rules
from referee.messages import Joined, Phrase, joined, phrase

FORMAT, VERSION = "blink-log", 3
Origin = Literal["table", "video"]


@dataclass(frozen=True)
class Heading:
    """`name` is what people type for the game. A game from a video counts in the club only when someone says so."""

    id: str
    name: str
    started: datetime
    origin: Origin
    rules: Rules
    names: tuple[str, ...] = ()
    player_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Footage:
    """Where the game is on film. A time in the log, less `offset_s`, is a time in the video. The latest one holds."""

    path: str
    """From the data folder, with forward slashes."""
    offset_s: float = 0.0
    from_s: float = 0.0
    to_s: float | None = None
    """The game's part of a video that holds several. It is the `number`th `of` them."""
    number: int = 1
    of: int = 1
    title: str = ""
    """An upload's own file name."""
    deck: str = ""


Line = Entry | Footage
_KINDS = {kind.__name__: kind for kind in get_args(Line)}


def heading_line(heading: Heading) -> str:
    fields = {**asdict(heading), "started": heading.started.isoformat()}
    return json.dumps({"format": FORMAT, "version": VERSION, **fields}) + "\n"


def to_line(entry: Line) -> str:
    if isinstance(entry, Notice):
        fields = {**asdict(replace(entry, message=entry.message[:])), "parts": _taken_apart(entry.message)}
    else:
        fields = asdict(entry)
    # Measurements may be numpy's scalars, which all have `item`.
    return json.dumps({"entry": type(entry).__name__, **fields}, default=lambda number: number.item()) + "\n"


def row_of(line: str) -> dict[str, Any]:
    """Like the next two, it raises ValueError, saying what is wrong."""
    try:
        row = json.loads(line)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError("it is not JSON") from error
    if not isinstance(row, dict):
        raise ValueError("it is not a JSON object")
    return row


def version_of(heading: dict[str, Any]) -> int:
    if heading.get("format") != FORMAT or not isinstance(version := heading.get("version"), int):
        raise ValueError("it is not a game log")
    return version


def entry_of(row: dict[str, Any]) -> Line:
    if (kind := _KINDS.get(str(row.get("entry")))) is None:
        raise ValueError("it is no kind of entry")
    try:
        entry: Line = msgspec.convert(row, kind)
        return (
            replace(entry, message=_put_together(row["parts"]))
            if isinstance(entry, Notice) and row.get("parts")
            else entry
        )
    except (msgspec.ValidationError, LookupError, TypeError) as error:
        raise ValueError(str(error)) from error


def _taken_apart(value: object) -> Any:
    """A warning is kept with its pattern and values, so that it can be shown in any language."""
    if isinstance(value, Phrase):
        values = {name: _taken_apart(each) for name, each in value.values.items()}
        return {"context": value.context, "source": value.source, "plural": value.plural, "values": values}
    if isinstance(value, Joined):
        return {"joined": list(map(_taken_apart, value.parts)), "separator": value.separator}
    return value if isinstance(value, int | float) else str(value)[:]


def _put_together(parts: Any) -> Any:
    if not isinstance(parts, dict):
        return parts
    if "joined" in parts:
        return joined(map(_put_together, parts["joined"]), parts["separator"])
    values = {name: _put_together(each) for name, each in parts["values"].items()}
    return phrase(parts["context"], parts["source"], parts["plural"], values)
