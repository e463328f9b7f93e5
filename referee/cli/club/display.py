"""Shows a match or a tournament on the terminal."""

import json
import sys
from typing import Any

from rich.cells import cell_len

from referee.club import words
from referee.club.records import Contest
from referee.club.standings import Match, Standing

_TO_ASCII = str.maketrans("─│┐┘├–", "-|+++-")


def say(*lines: str) -> None:
    """Plain text, in which a name can never be taken for markup."""
    text = "\n".join(line.rstrip() for line in lines)
    try:
        "─".encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        text = text.translate(_TO_ASCII)
    print(text)


def pad(text: str, width: int, filler: str = " ") -> str:
    return text + filler * (width - cell_len(text))


def columns(rows: list[list[str]]) -> list[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(pad, row, widths)) for row in rows]


def short_id(contest: Contest) -> str:
    return contest.id[:6]


def bracket(standing: Standing) -> list[str]:
    """Each name sits on a line that leads to the next round, with its wins at the end."""
    lines = [""] * (4 * len(standing.rounds[0]) - 1)
    heading = ""
    for depth, matches in enumerate(standing.rounds):
        labels = [[_label(standing, match, place) for place in (0, 1)] for match in matches]
        width = max(cell_len(label) for pair in [*labels, [matches[0].stage]] for label in pair) + 2
        cells = [" " * (width + 1)] * len(lines)
        reach = 2**depth
        for index, (upper, lower) in enumerate(labels):
            middle = 4 * reach * index + 2 * reach - 1
            cells[middle - reach : middle + reach] = [" " * width + "│"] * (2 * reach)
            cells[middle] = " " * width + "├"
            cells[middle - reach], cells[middle + reach] = pad(upper, width, "─") + "┐", pad(lower, width, "─") + "┘"
        lines = [line + cell for line, cell in zip(lines, cells, strict=True)]
        heading += pad(f" {matches[0].stage}", width + 1)
    lines[len(lines) // 2] += f" {standing.champion}" if standing.champion else "──"
    return [heading, "", *lines]


def _label(standing: Standing, match: Match, place: int) -> str:
    if place >= len(match.slots):
        return " (bye) "
    if (name := match.slots[place]) is None:
        return ""
    wins = f" {match.wins[place]}" if match.wins and match.begun else ""
    return f" {name}{wins}{' (withdrew)' if standing.left(match, name) else ''} "


def show(standing: Standing, queue: list[Match], tables: dict[int, int], refereed: bool, every_game: bool) -> None:
    contest = standing.contest
    say(f"{contest.title}, {contest.length}", "")
    if contest.kind == "tournament":
        say(*bracket(standing), "")
    for match in standing.matches:
        if match.games and (every_game or contest.kind == "match" or not match.certain):
            if contest.kind == "tournament":
                say(f"{match.stage}: {words.versus(match)}")
            say(*(f"  Game {n}: {words.game_in(match, game)}" for n, game in enumerate(match.games, 1)), "")
    if not all(match.certain for match in standing.matches):
        say(f"Confirm or correct a game with `referee {contest.kind} game WINNER OPPONENT --number N`.")
    say(f"{words.progress(standing)}.")
    for place, match in enumerate(queue):
        label = f"Table {tables[match.number]}" if match.number in tables else "Also ready" if place else "Next"
        score = f" {words.state(match)}." if match.begun and contest.kind == "tournament" else ""
        say(f"{label}: {words.versus(match)}.{score} {words.seating(match)} {words.deal(contest)}")
    if queue:
        resume = f"It is put aside. `referee {contest.kind} play` takes it up again."
        say("`referee watch` fills in the results." if refereed else resume)


def show_json(standing: Standing, queue: list[Match]) -> None:
    def plain(match: Match) -> dict[str, Any]:
        games = [{"result": game.result, "winner": game.winner, "certain": game.certain} for game in match.games]
        fields = {field: getattr(match, field) for field in ("number", "stage", "wins", "ties", "winner", "by")}
        return {"players": match.slots, **fields, "games": games}

    rounds = [[plain(match) for match in matches] for matches in standing.rounds]
    ready = [match.number for match in queue]
    print(json.dumps({**_summary(standing), "withdrawn": standing.withdrawn, "rounds": rounds, "next": ready}))


def show_list(every: list[Standing], kind: str, as_json: bool) -> None:
    if as_json:
        for standing in every:
            print(json.dumps(_summary(standing)))
    elif every:
        rows = [
            [short_id(s.contest), words.when(s.contest.created_at), s.contest.title, words.progress(s)] for s in every
        ]
        say(*columns(rows))
    else:
        say(f"There is no {kind} yet. Start one with `referee {kind} new`.")


def _summary(standing: Standing) -> dict[str, Any]:
    fields = {field: getattr(standing.contest, field) for field in ("id", "kind", "title", "players", "deal")}
    return {**fields, "length": vars(standing.contest.length), "winner": standing.champion}
