"""A game's log as text: a heading line, then one JSON object for each entry."""

import json
from dataclasses import asdict, fields, is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from referee.game.log import Entry, GameLog, Resumed
from referee.game.rules import Rules

VERSION = 1
HEADING = json.dumps({"format": "blink-log", "version": VERSION}) + "\n"
_KINDS = {kind.__name__: kind for kind in (*get_args(Entry), Resumed)}


def to_line(entry: Entry) -> str:
    # Measurements may be numpy's scalars, which all have `item`.
    return json.dumps({"entry": type(entry).__name__, **asdict(entry)}, default=lambda number: number.item()) + "\n"


def from_text(text: str) -> GameLog:
    """A crash may leave the last line unfinished, and it is left out. Other damage raises ValueError."""
    try:
        heading, *rows = map(json.loads, text.split("\n")[:-1] or [HEADING])
        if heading["format"] != "blink-log":
            raise ValueError("it is not a game log")
        if heading["version"] > VERSION:
            raise ValueError("it comes from a newer referee")
        entries = [_build(_KINDS[row["entry"]], row) for row in rows]
        return (
            GameLog(entries[0], entries[1:]) if entries and isinstance(entries[0], Rules) else GameLog(Rules(), entries)
        )
    except (json.JSONDecodeError, LookupError, TypeError, AttributeError) as error:
        raise ValueError("it is damaged") from error


def _build(kind: Any, value: Any) -> Any:
    """Undoes `asdict`, going by the type hints."""
    if value is None:
        return None
    if isinstance(kind, UnionType):
        return _build(get_args(kind)[0], value)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{f.name: _build(hints[f.name], value[f.name]) for f in fields(kind) if f.name in value})
    if get_origin(kind) is tuple:
        parts = get_args(kind)
        return tuple(_build(parts[0] if parts[-1] is ... else parts[i], item) for i, item in enumerate(value))
    return value
