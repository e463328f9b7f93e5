"""`referee games`: lists the games that were recorded at the table or uploaded to the page."""

from __future__ import annotations

import argparse
import json
from typing import TYPE_CHECKING, Any

from referee.cli.options import Commands, add_json
from referee.errors import RefereeError

if TYPE_CHECKING:
    from referee.review.summary import Summary


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "games", help="list the recorded games", description="Lists recorded and uploaded games."
    )
    parser.add_argument("--keep", metavar="NAME", help="never drop this game to make room; `last` is the newest")
    parser.add_argument("--release", metavar="NAME", help="undo --keep")
    add_json(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from referee.library import shelf, videos
    from referee.review.housekeeping import open_library
    from referee.review.summary import summaries

    open_library()
    for name, keep in ((options.keep, True), (options.release, False)):
        if name and (game := shelf.find(name)):
            videos.set_kept(game.id, keep)
        elif name:
            raise RefereeError(f"No recorded game is called {name!r}. `referee games` lists them.")
    games = [(_describe(summary), summary.result) for summary in summaries(shelf.shelf())]
    if options.json:
        for row, _ in games:
            print(json.dumps(row), flush=True)
    else:
        _tabulate(games)
    return 0


def _describe(summary: Summary) -> dict[str, Any]:
    game, digest = summary.game, summary.digest
    end = digest and digest.end
    return {
        "name": game.name,
        "id": game.id,
        "started": game.started.isoformat(timespec="seconds"),
        "video": game.video and str(game.video),
        "uploaded_as": (game.footage and game.footage.title) or None,
        "bytes": summary.size_bytes,
        "keep": summary.kept,
        "players": digest and [*summary.names] * any(summary.names),
        "result": digest and (end.result if end else "unfinished"),
        "winner": end and end.winner,
        "certain": end and end.certain,
        "fouls": digest and digest.fouls,
        "corrections": digest and digest.corrections,
    }


def _tabulate(games: list[tuple[dict[str, Any], str]]) -> None:
    from rich import box
    from rich.table import Column, Table

    from referee.cli.speech import Speaker
    from referee.files import data_folder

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
    speaker.line(f"They are in {data_folder()}. `referee replay last` opens the newest recording.", "dim")
