"""Turns the rows of a log of version 1 or 2, and of its review, into a record that keeps the calls that were made.

Those logs numbered moves, added cards and "we are stuck" in one series, and an undo withdrew whatever was said last.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import msgspec

from referee.game.record import Call, Record
from referee.game.rules import Rules
from referee.game.statements import Place, SetUp, Undo
from referee.library.log_format import entry_of

Row = dict[str, Any]
_MOVES = ("Opening", "Placement", "Removal", "Gathering", "Blackout", "Resumed", "Notice")
_EDITS = ("SetCard", "SetSeat", "Overrule", "Answer", "Edit")


def migrated(game_id: str, log: list[Row], review: Row | None = None) -> Record:
    """Raises ValueError if the rows are no game."""
    migration = _Migration(game_id)
    try:
        migration.take(log, "table")
        if review:
            migration.take(_renumbered(review, len(migration.numbers)), "review")
    except (LookupError, TypeError, msgspec.ValidationError) as error:
        raise ValueError(f"an entry makes no sense: {error}") from error
    return migration.record


def move_row(row: Row) -> Row:
    """A move as it is written today. Chances stand in for the flags that it had."""
    match row["entry"]:
        case "Resumed":
            return {**row, "entry": "Blackout", "asked_for": True}
        case "Notice" if "{" not in row["message"]:
            return {**row, "parts": {"context": None, "source": row["message"], "plural": None, "values": {}}}
        case "Placement":
            unjudged = row.get("after_gap") or (row.get("caution") == "no-colour")
            chances = {
                "direct": float(not unjudged),
                "played": 1.0 if row["sighting"]["belief"]["candidates"] else 0.5,
                "far": float(bool(row.get("far_pile"))),
                "unseen": 0.5 * bool(row.get("after_gap")),
                "seat_chance": 1.0 if row.get("seat_sure", True) else 0.9,
            }
            return {**row, **{name: value for name, value in chances.items() if row.get(name) is None}}
    return row


class _Migration:
    def __init__(self, game_id: str) -> None:
        self.record = Record(game_id)
        self.numbers: list[int | None] = []
        """Today's number for each of the old ones."""
        self._moves = self._added = 0
        self._undoable: list[int] = []

    def take(self, rows: Iterable[Row], by: Place) -> None:
        for row in rows:
            kind = row["entry"]
            if not self._moves and kind in (*_MOVES, "Tick", "Call") and kind != "Opening":  # Of no game yet.
                self.numbers += [None] * (kind in _MOVES)
            elif kind in _MOVES:
                self.numbers.append(self._moves)
                self._moves += 1
                self._add(move_row(row))
            elif kind == "Tick":
                self._add(row)
            elif kind == "Call":
                self._call(row["said"])
            elif kind in ("Rules", "Names"):
                self._set_up(row)
            elif kind != "Undo":
                self._say({**row, "by": by})
            elif self._undoable:
                self.record = self.record.plus(Undo(row["t"], self._undoable.pop(), by=by))

    def _add(self, row: Row) -> None:
        entry: Any = entry_of(row)
        self.record = self.record.plus(entry)

    def _call(self, said: Row) -> None:
        said = {**said, "move": self.numbers[said["move"]]} if "move" in said else said
        self.record = self.record.plus(Call(said, binding=True, after=len(self.record.statements)))

    def _set_up(self, row: Row) -> None:
        now = self.record.set_up
        rules = _rules(row) if row["entry"] == "Rules" else now.rules
        names = tuple(row["names"]) if row["entry"] == "Names" else now.names
        if self._moves:
            self.record = self.record.plus(SetUp(self.record.last_t, rules, names))
        else:
            self.record = replace(self.record, rules=rules, names=names)

    def _say(self, row: Row) -> None:
        kind = row["entry"]
        if kind in ("AddCard", "Stuck"):
            self._added += kind == "AddCard"
            self.numbers.append(-self._added if kind == "AddCard" else None)
        if "move" in row:
            row = {**row, "move": self.numbers[row["move"]]}
        self._undoable.append(len(self.record.statements))
        if kind == "SetUp":
            self.record = self.record.plus(SetUp(row["t"], _rules(row["rules"]), tuple(row["names"]), by=row["by"]))
        elif row.get("move", 0) is None:  # Only an undo could withdraw "we are stuck".
            self._undoable.pop()
        else:
            self._add({**row, "entry": "Edit"} if kind in _EDITS else row)


def _rules(row: Row) -> Rules:
    """Version 1 asked no questions."""
    return msgspec.convert({"ask": False, **row}, Rules)


def _renumbered(review: Row, moves_now: int) -> Iterable[Row]:
    """A review numbered its added cards after the log's moves, and a table may have logged more of those since."""
    moves_then = review["log_moves"]
    for row in review["corrections"]:
        yield {**row, "move": row["move"] + moves_now - moves_then} if row.get("move", -1) >= moves_then else row
