"""The pages that only show things."""

import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any

from aiohttp import web

from referee.club import export, history, order_of_play, standings
from referee.errors import RefereeError
from referee.web.club.site import Visit

_RECENT = 12


def home(visit: Visit) -> web.Response:
    with visit.database.reading() as store:
        contests, known = store.contests(), store.players()
        shown = [standings.load(store, each.id) for each in (contests if visit["all"] else contests[:_RECENT])]
    return visit.render("home.html", standings=shown, more=len(contests) - len(shown), known=known)


def contest(visit: Visit) -> web.Response:
    state = _state(visit)
    if state["contest"].kind == "match":
        return visit.render("match.html", match=state["standing"].matches[0], **state)
    return visit.render("tournament.html", **state)


def match(visit: Visit) -> web.Response:
    state = _state(visit)
    for each in state["standing"].matches:
        if each.number == int(visit.parts["number"]):
            return visit.render("match.html", match=each, **state)
    raise RefereeError("There is no such match. Choose one from the bracket.")


def players(visit: Visit) -> web.Response:
    suggestion, problem = None, ""
    with visit.database.reading() as store:
        if visit["name"]:
            name = history.known(store, visit["name"])
            games = [game for game in store.games(name) if game.finished]
            return visit.render("player.html", player=history.history(name, games), games=games[::-1])
        everyone = history.everyone(store)
        try:
            suggestion = history.suggest(store, [visit["first"], visit["second"]]) if visit["first"] else None
        except RefereeError as error:
            problem = str(error)
    return visit.render("players.html", players=everyone, suggestion=suggestion, problem=problem)


def download(visit: Visit) -> web.Response:
    with visit.database.reading() as store:
        everything = export.gather(store)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"blink-results-{datetime.now():%Y-%m-%d-%H%M}.json"
        export.write(path, everything)
        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return web.Response(body=path.read_bytes(), content_type="application/json", headers=headers)


def _state(visit: Visit) -> dict[str, Any]:
    table = visit.table.number if visit.table else None
    with visit.database.reading() as store:
        standing = standings.load(store, visit.parts["id"])
        return {
            "standing": standing,
            "contest": standing.contest,
            "home": f"/club/contests/{standing.contest.id}",
            "queue": order_of_play.queue(store, standing),
            "tables": order_of_play.at_tables(store, standing, visit.database.table_in_use),
            "refereed": order_of_play.refereed(store, standing.contest.id, table),
        }
