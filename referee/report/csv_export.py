"""The events as CSV, for a spreadsheet."""

import csv
from pathlib import Path

from referee.game.events import CardEvent, Event, Play, Start
from referee.report.case import Case
from referee.report.explanation import explain

COLUMNS = (
    "game", "t", "decided", "event", "pile", "seat", "player", "card", "on", "verdict", "reason", "late", "doubt",
    "confidence", "hindsight", "result", "winner", "certain", "code", "text", "correction", "called_by", "check",
    "settled",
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
        game = case.first_game - 1
        for event in case.events:
            game += isinstance(event, Start)
            writer.writerow({column: as_text(value) for column, value in {**_row(case, event), "game": game}.items()})


def _row(case: Case, event: Event) -> dict[str, object]:
    said = explain(case, event)
    row = {**event.to_json(), "text": str(said.call), "called_by": "players" if said.by_players else "referee"}
    row.update({field: str(getattr(event, field, None) or "") for field in ("card", "on")})
    if isinstance(event, CardEvent):
        row.update(correction=" ".join(remark.text for remark in case.remarks_on(event.move)))
    if isinstance(event, Play):
        row.update(hindsight=case.settled.get(event.move))
    if said.question:
        row.update(check=True, settled=said.question)
    if said.question == "lapsed":
        row.update(seat=None)
    return {**row, "player": case.names.get(row.get("seat") or row.get("winner") or "")}
