"""The pages that only show things."""

import json
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any

from aiohttp import web

from referee.club import conflicts, export, history, order_of_play, overview, standings
from referee.club.official import official_games
from referee.errors import RefereeError
from referee.messages import _
from referee.web.club.visit import Visit

_RECENT = 12


def contests(visit: Visit) -> web.Response:
    table = visit.table_number
    with visit.database.reading() as store:
        every = store.contests()
        shown = [standings.load(store, each.id) for each in (every if visit["all"] else every[:_RECENT])]
        return visit.render(
            "contests.html",
            standings=shown,
            more=len(every) - len(shown),
            removed=store.contests(removed=True),
            refereed={each.contest.id for each in shown if order_of_play.refereed(store, each.contest.id, table)},
            known=sorted(each.name for each in history.everyone(store)),
            conflicts=conflicts.find(store),
        )


def contest(visit: Visit) -> web.Response:
    values = _contest(visit)
    if values["contest"].removed:
        return visit.render("removed.html", **values)
    if values["contest"].kind == "match":
        return visit.render("match.html", match=values["standing"].matches[0], **values)
    return visit.render("tournament.html", **values)


def match(visit: Visit) -> web.Response:
    values = _contest(visit)
    if values["contest"].removed:
        return visit.render("removed.html", **values)
    for each in values["standing"].matches:
        if each.number == int(visit.request.match_info["number"]):
            return visit.render("match.html", match=each, **values)
    raise RefereeError(_("There is no such match. Choose one from the bracket."))


def players(visit: Visit) -> web.Response:
    suggestion, problem = None, ""
    with visit.database.reading() as store:
        everyone = history.everyone(store)
        values: dict[str, Any] = {"players": everyone, "conflicts": conflicts.find(store)}
        if visit["name"]:
            name = history.known(store, visit["name"])
            games = official_games(store, name)
            values["merge"] = store.roster.merge_into(name)
            return visit.render("player.html", 200, player=history.history(name, games), games=games[::-1], **values)
        try:
            suggestion = history.suggest(store, [visit["first"], visit["second"]]) if visit["first"] else None
        except RefereeError as error:
            problem = str(error)
    return visit.render("players.html", 200, suggestion=suggestion, problem=problem, **values)


def laptops(visit: Visit) -> web.Response:
    with visit.database.reading() as store:
        report = json.loads(store.answer_to(f"report {visit['report']}") or "[]")
        return visit.render("laptops.html", report=report, conflicts=conflicts.find(store))


def download(visit: Visit) -> web.Response:
    with visit.database.reading() as store:
        everything = store.books()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"blink-results-{datetime.now():%Y-%m-%d-%H%M}.json"
        export.write(path, everything)
        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return web.Response(body=path.read_bytes(), content_type="application/json", headers=headers)


def _contest(visit: Visit) -> dict[str, Any]:
    table = visit.table_number
    with visit.database.reading() as store:
        state = overview.of(store, visit.request.match_info["id"], visit.database.table_in_use, table)
    contest = state.standing.contest
    return {"state": state, "standing": state.standing, "contest": contest, "home": f"/club/contests/{contest.id}"}
