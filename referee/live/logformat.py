"""A game's log as text: a heading line, then one JSON object for each entry."""

import json
from dataclasses import asdict
from typing import Any, get_args

import msgspec

from referee.game.corrections import Resumed
from referee.game.log import Entry, GameLog
from referee.game.rules import Rules

VERSION = 2
HEADING = json.dumps({"format": "blink-log", "version": VERSION}) + "\n"
_KINDS = {kind.__name__: kind for kind in (*get_args(Entry), Resumed)}
_UNWRITTEN_IN_VERSION_1 = {"edition": 1, "ask": False}
"""The rules under which those games were called."""


def to_line(entry: Entry) -> str:
    # Measurements may be numpy's scalars, which all have `item`.
    return json.dumps({"entry": type(entry).__name__, **asdict(entry)}, default=lambda number: number.item()) + "\n"


def from_line(line: str) -> Entry:
    """Raises ValueError, saying what is wrong with it."""
    row = _row(line)
    if (kind := _KINDS.get(str(row.get("entry")))) is None:
        raise ValueError("it is no kind of entry")
    if kind is Rules and "edition" not in row:
        row |= _UNWRITTEN_IN_VERSION_1
    try:
        entry: Entry = msgspec.convert(row, kind)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from error
    return entry


def from_text(text: str) -> GameLog:
    """A crash may leave the last line unfinished, and it is left out. Other damage raises ValueError."""
    heading, *lines = text.split("\n")[:-1] or [HEADING]
    _check_heading(heading)
    entries = []
    for number, line in enumerate(lines, 2):
        try:
            entries.append(from_line(line))
        except ValueError as error:
            raise ValueError(f"line {number} is damaged ({error})") from error
    rules = entries.pop(0) if entries and isinstance(entries[0], Rules) else Rules()
    assert isinstance(rules, Rules)
    try:
        return GameLog(rules, entries)
    except (LookupError, ValueError, ArithmeticError) as error:
        raise ValueError("it is damaged (it names a move, a pile or a seat that the game does not have)") from error


def _check_heading(line: str) -> None:
    try:
        heading = _row(line)
    except ValueError as error:
        raise ValueError(f"line 1 is damaged ({error})") from error
    if heading.get("format") != "blink-log" or not isinstance(heading.get("version"), int):
        raise ValueError("it is not a game log")
    if heading["version"] > VERSION:
        raise ValueError("it comes from a newer referee")


def _row(line: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError("it is not JSON") from error
    if not isinstance(row, dict):
        raise ValueError("it is not a JSON object")
    return row
