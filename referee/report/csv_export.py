"""The events as CSV, for a spreadsheet."""

import csv
from pathlib import Path
from typing import Any

from referee.game.events import CardEvent, Event
from referee.report.case import Case, Game
from referee.report.explanation import Remark, explain, remarks

COLUMNS = (
    "game", "t", "decided", "event", "pile", "seat", "player", "card", "on", "verdict", "reason", "late", "doubt",
    "confidence", "hindsight", "result", "winner", "certain", "code", "text", "correction", "called_by", "check",
    "settled", "source", "rests_on",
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
        rows = [{**alert.to_json(), "text": alert.message, "game": 0} for alert in case.alerts if alert.t in case.span]
        for game in case.games:
            said = remarks(game)
            rows += (_row(game, event, said) for event in case.events_of(game))
        writer.writerows({column: as_text(value) for column, value in row.items()} for row in rows)


def _row(game: Game, event: Event, corrections: list[Remark]) -> dict[str, Any]:
    said = explain(game, event)
    row = {**event.to_json(), "text": str(said.call), "called_by": "players" if said.by_people else "referee"}
    row.update({field: str(getattr(event, field, None) or "") for field in ("card", "on")})
    if isinstance(event, CardEvent):
        about = [remark.text for remark in corrections if getattr(remark.said, "move", None) == event.move]
        row.update(pile=event.pile + 1, correction=" ".join(about), rests_on=" ".join(said.notes))
        row.update({"t": None, "decided": None} if event.source else {})
    if said.hindsight:
        row.update(hindsight="Settled with hindsight.")
    if said.question:
        row.update(check=True, settled=said.question)
    if said.question == "lapsed":
        row.update(seat=None)
    return {**row, "game": game.number, "player": game.names.get(row.get("seat") or row.get("winner") or "")}
