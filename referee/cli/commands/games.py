"""`referee games`: lists what `watch` recorded."""

from __future__ import annotations

import argparse
import json
from typing import TYPE_CHECKING, Any

from referee.cli.options import Commands, add_json
from referee.errors import RefereeError

if TYPE_CHECKING:
    from referee.live.library import RecordedGame


def register(commands: Commands) -> None:
    parser = commands.add_parser("games", help="list the recorded games", description="Lists what `watch` recorded.")
    parser.add_argument("--keep", metavar="NAME", help="never drop this game to make room; `last` is the newest")
    parser.add_argument("--release", metavar="NAME", help="undo --keep")
    add_json(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.live import library

    for name, keep in ((options.keep, True), (options.release, False)):
        if name:
            library.find(name).set_keep(keep)
    games = [_describe(game) for game in library.games()]
    if options.json:
        for row, _ in games:
            print(json.dumps(row), flush=True)
    else:
        _tabulate(games)
    return 0


def _describe(game: RecordedGame) -> tuple[dict[str, Any], str]:
    """The game for programs, and its result for people."""
    from referee.game import words
    from referee.game.figures import figures
    from referee.report.from_log import names_of

    row: dict[str, Any] = {
        "name": game.name,
        "started": game.started.isoformat(timespec="seconds"),
        "video": str(game.video),
        "bytes": game.size_bytes,
        "keep": game.keep,
        **dict.fromkeys(("players", "result", "winner", "fouls", "corrections")),
    }
    try:
        log = game.log()
    except RefereeError:
        return row, "Its log cannot be read."
    row.update(players=list(log.names), fouls=sum(f.fouls for f in figures(log.events)), corrections=len(log.standing))
    row.update(result=log.end.result if log.end else "unfinished", winner=log.end and log.end.winner)
    return row, words.call(log.end, names_of(log)).what if log.end and log.end.result != "unfinished" else "Unfinished."


def _tabulate(games: list[tuple[dict[str, Any], str]]) -> None:
    from rich import box
    from rich.table import Column, Table

    from referee.cli.speech import Speaker
    from referee.live.library import games_folder

    speaker = Speaker()
    if not games:
        speaker.line("No game has been recorded yet. Record one with `referee watch --record`.")
        return
    numbers = (Column(heading, justify="right") for heading in ("Fouls", "Corrected", "MB"))
    table = Table(Column("Game", no_wrap=True), "Result", *numbers, "", box=box.SIMPLE_HEAD, show_edge=False)
    for row, result in games:
        counts = ("" if row[key] is None else str(row[key]) for key in ("fouls", "corrections"))
        table.add_row(row["name"], result, *counts, f"{row['bytes'] / 1e6:.0f}", "kept" if row["keep"] else "")
    speaker.console.print(table)
    speaker.line(f"They are in {games_folder()}. `referee replay last` opens the newest.", "dim")
