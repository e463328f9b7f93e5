"""The events as CSV, for a spreadsheet."""

import csv
from pathlib import Path

from referee.game import words
from referee.game.events import CardEvent, End, Play, Start
from referee.report.case import Case

COLUMNS = (
    "game", "t", "decided", "event", "pile", "seat", "player", "card", "on", "verdict", "reason", "late", "doubt",
    "confidence", "hindsight", "result", "winner", "certain", "code", "text", "correction",
)  # fmt: skip
_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_text(value: object) -> object:
    """An apostrophe stops a spreadsheet from running a name as a formula."""
    risky = isinstance(value, str) and (value.lstrip().startswith(_FORMULA_SIGNS) or value.startswith(("\t", "\r")))
    return f"'{value}" if risky else value


def write_csv(case: Case, path: Path) -> None:
    # Excel takes a file without a byte-order mark for its own old encoding.
    with path.open("w", newline="", encoding="utf-8-sig", errors="replace") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        game, settled = 0, case.settled
        for event in case.events:
            game += isinstance(event, Start)
            row = {**event.to_json(), "game": game, "text": str(words.call(event, case.names))}
            if isinstance(event, CardEvent):
                corrections = " ".join(remark.text for remark in case.remarks if remark.move == event.move)
                row.update(player=case.names.get(event.seat or ""), card=str(event.card or ""), correction=corrections)
            if isinstance(event, Play):
                row.update(on=str(event.on or ""), hindsight=settled.get(event.move))
            if isinstance(event, End):
                row.update(player=case.names.get(event.winner or ""))
            writer.writerow({column: as_text(value) for column, value in row.items()})
