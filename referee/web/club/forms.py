"""What the pages' forms do."""

import tempfile
from pathlib import Path

from aiohttp import web

from referee.club import export, history, merge, name_lists, order_of_play, results, standings
from referee.club.records import Result
from referee.club.standings import Match, Standing
from referee.club.store import Store
from referee.errors import RefereeError
from referee.web.club.site import Visit

_WITHOUT_A_WINNER: dict[str, Result] = {"tie": "tie", "void": "void"}


def create(visit: Visit) -> web.Response:
    with visit.database.writing() as store:
        if visit["kind"] == "match":
            players = [visit["first"], visit["second"], *filter(str.strip, [visit["third"]])]
            length = visit["length"], _numbers(visit["games"], "a number of games", 1)[0]
            deal = _numbers(visit["deal"], "a deal such as 34,26", len(players)) if visit["deal"].strip() else None
            if visit["balance"] and deal:
                raise RefereeError("Either give a deal or have one chosen by pace, not both.")
            deal = history.suggest(store, players).deal if visit["balance"] else deal
            table = visit.table.number if visit.table else None
            standing = results.create(store, "match", players, length=length, deal=deal, table=table)
        else:
            players = name_lists.from_text(visit["names"])
            standing = results.create(store, "tournament", players, visit["title"], shuffle=bool(visit["shuffle"]))
    return _go_to(f"/club/contests/{standing.contest.id}")


def change(visit: Visit) -> web.Response:
    """A form names its match's players, so that one sent from a stale page cannot land on other people."""
    confirmed, action = bool(visit["confirmed"]), visit["action"]
    with visit.database.writing() as store:
        standing = standings.load(store, visit.parts["id"])
        players = visit["players"].splitlines()
        if action == "withdraw":
            results.withdraw(store, standing, visit["player"])
        elif action == "reinstate":
            results.reinstate(store, standing, visit["player"], confirmed)
        elif action == "pause":
            order_of_play.pause(store, standing.contest.id)
        elif action == "play":
            table = visit.table.number if visit.table else visit.database.usual_table()
            results.play(store, standing, standing.match_of(players) if players else None, table)
        else:
            _change_match(visit, store, standing, standing.match_of(players), confirmed)
    return _go_to(f"/club/contests/{standing.contest.id}" if action == "result" else visit.path)


def upload(visit: Visit) -> web.Response:
    if visit.upload is None:
        raise RefereeError("Choose the file that was exported on the other machine.")
    with tempfile.TemporaryDirectory() as folder, visit.database.writing() as store:
        path = Path(folder) / "upload.json"
        path.write_bytes(visit.upload.file.read())
        try:
            theirs = export.read(path, store.players())
        except RefereeError as error:
            raise RefereeError(str(error).replace(str(path), visit.upload.filename)) from error
        report = merge.merge(store, theirs)
    return visit.render("imported.html", report=report, advice=merge.ADVICE)


def _change_match(visit: Visit, store: Store, standing: Standing, match: Match, confirmed: bool) -> None:
    """`outcome` is `tie`, `void`, or `win:` and a name."""
    action, outcome = visit["action"], visit["outcome"]
    result = _WITHOUT_A_WINNER.get(outcome, "win")
    winner = outcome.removeprefix("win:") if result == "win" else None
    if action == "result":
        results.rule(store, standing, match, visit["winner"], visit["score"], confirmed)
    elif action == "clear":
        results.rule(store, standing, match, None, "", confirmed)
    elif action == "game" and result != "void":
        if visit["games"] != str(len(match.games)):
            raise RefereeError("Another game has just been entered. Check the score before adding this one.")
        results.add_game(store, standing, match, winner)
    elif action == "correct" and (game := next((game for game in match.games if game.id == visit["game"]), None)):
        results.correct_game(store, game, result, winner, confirmed)
    else:
        raise RefereeError("The page was out of date, so nothing was changed. Try again.")


def _numbers(text: str, what: str, how_many: int) -> tuple[int, ...]:
    parts = text.replace(",", " ").replace("/", " ").split()
    if len(parts) != how_many or not all(part.isdecimal() and len(part) < 6 for part in parts):
        raise RefereeError(f"“{text}” is not {what}. Correct it.")
    return tuple(map(int, parts))


def _go_to(path: str) -> web.Response:
    return web.Response(status=303, headers={"Location": path})
