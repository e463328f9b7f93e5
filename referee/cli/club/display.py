"""Shows a match or a tournament on the terminal."""

import json
import shlex
import sys
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len

from referee.club import words
from referee.club.conflicts import OpenConflict
from referee.club.overview import Overview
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


def show(state: Overview, every_game: bool) -> None:
    standing, contest, tables = state.standing, state.standing.contest, state.tables
    kind = contest.kind
    if contest.removed:
        say(f"“{contest.title}” is removed. `referee {kind} remove --undo --in {short_id(contest)}` brings it back.")
        return
    say(f"{contest.title}, {contest.length}", "")
    if kind == "tournament":
        say(*bracket(standing), "")
    for match in standing.matches:
        if match.games and (every_game or kind == "match" or not match.certain):
            if kind == "tournament":
                say(f"{match.stage}: {words.versus(match)}")
            say(*(f"  Game {n}: {words.game_in(match, game)}" for n, game in enumerate(match.games, 1)), "")
    if not all(match.certain for match in standing.matches):
        say(f"Confirm or correct a game with `referee {kind} game WINNER OPPONENT --number N`.")
    say(f"{words.progress(standing)}.")
    for place, match in enumerate(state.queue):
        label = f"Table {tables[match.number]}" if match.number in tables else "Also ready" if place else "Next"
        score = f" {words.state(match)}." if match.begun and kind == "tournament" else ""
        say(f"{label}: {words.versus(match)}.{score} {words.seating(match)} {words.deal(contest, match.players)}")
        for earlier in list(words.set_aside(contest, match).values())[-1:]:
            say(f"  {earlier} `referee {kind} restore {shlex.join(match.players)}` counts it again.")
    if state.queue:
        resume = f"It is put aside. `referee {kind} play` takes it up again."
        say("`referee watch` fills in the results." if state.refereed else resume)
    if waiting := state.interrupted:
        say(f"“{waiting.title}” is put aside. `referee tournament play --in {short_id(waiting)}` takes it up again.")
    show_conflicts(state.conflicts)


def show_conflicts(conflicts: Sequence[OpenConflict]) -> None:
    if conflicts:
        say("", "In conflict with another laptop, and left as it is here:")
        say(*(f"  {each.key[:6]}  {words.conflict(each.conflict)}" for each in conflicts))
        say(f"Settle each with `referee club settle {conflicts[0].key[:6]} --keep here`, or `--keep file`.")


def show_json(state: Overview) -> None:
    def plain(match: Match) -> dict[str, Any]:
        games = [
            {"result": game.result, "winner": game.winner, "certain": game.certain, "counts": game.finished}
            for game in match.games
        ]
        fields = {field: getattr(match, field) for field in ("number", "stage", "wins", "ties", "winner", "by")}
        return {"players": match.slots, **fields, "games": games, "set_aside": len(match.set_aside)}

    standing = state.standing
    more = {
        "withdrawn": standing.withdrawn,
        "rounds": [[plain(match) for match in matches] for matches in standing.rounds],
        "next": [match.number for match in state.queue],
        "conflicts": [words.conflict(each.conflict) for each in state.conflicts],
    }
    print(json.dumps(_summary(standing) | more))


def show_list(every: list[Standing], kind: str, as_json: bool, removed: bool) -> None:
    if as_json:
        for standing in every:
            print(json.dumps(_summary(standing)))
    elif every:
        rows = [
            [short_id(s.contest), words.when(s.contest.created_at), s.contest.title, words.progress(s)] for s in every
        ]
        say(*columns(rows))
    else:
        say(none_yet(kind, removed))


def none_yet(kind: str, removed: bool) -> str:
    return (
        f"No {kind} has been removed." if removed else f"There is no {kind} yet. Start one with `referee {kind} new`."
    )


def _summary(standing: Standing) -> dict[str, Any]:
    fields = {
        field: getattr(standing.contest, field) for field in ("id", "kind", "title", "players", "deal", "removed")
    }
    return {**fields, "length": vars(standing.contest.length), "winner": standing.champion}
