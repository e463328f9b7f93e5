"""What the pages' forms do."""

import base64
import json
import re
import tempfile
import zlib
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from aiohttp import web

from referee.club import (
    conflicts,
    export,
    history,
    importing,
    name_lists,
    names,
    order_of_play,
    organising,
    results,
    standings,
    undo,
)
from referee.club.records import Books, Result, new_id
from referee.club.standings import Match, Standing
from referee.club.store import Store
from referee.errors import RefereeError
from referee.game.bracket import draw_size
from referee.languages import translated
from referee.languages.templates import day
from referee.messages import _
from referee.web.club import pages
from referee.web.club.visit import Visit

_LARGEST_UPLOAD_BYTES = 20_000_000
_WITHOUT_A_WINNER: dict[str, Result] = {"tie": "tie", "void": "void"}


def create(visit: Visit) -> web.Response:
    """A tournament's names are shown first. It is drawn when they come back as they were shown."""
    if visit["cancel"]:
        return pages.contests(replace(visit, fields=visit.fields | {"names": visit["pasted"]}))
    if visit["kind"] == "match":
        return visit.once(partial(_start_match, visit))
    typed = visit["names"].splitlines()
    if visit["approved"] and typed == visit["approved"].splitlines():
        return visit.once(partial(_draw, visit, typed))
    try:
        found = name_lists.from_text(visit["names"], visit["column"])
    except name_lists.WhichColumn as doubt:
        return visit.render("columns.html", doubt=doubt)
    if not (visit["check"] or found.doubts):
        return visit.once(partial(_draw, visit, found.names))
    with visit.database.reading() as store:
        known = [each.name for each in history.everyone(store)]
    players = [names.find(name, known) or name for name in names.distinct(found.names)]
    organising.new_contest("tournament", players, _title(visit), deal=_deal(visit))
    byes = draw_size(len(players)) - len(players)
    return visit.render("names.html", found=found, players=players, known=known, byes=byes)


def take_back(visit: Visit) -> web.Response:
    """Goes back to the page that it was pressed on, if that is sure to be still there."""

    def undo_it(store: Store) -> str:
        change = undo.undo(store, next(iter(_numbers(visit["change"], 12)), -1))
        stays = change.what != "import" and re.fullmatch(r"/club[\w/]*", visit["page"])
        return visit["page"] if stays else "/club"

    return visit.once(undo_it)


def change(visit: Visit) -> web.Response:
    return visit.once(partial(_change, visit))


def rename(visit: Visit) -> web.Response:
    def rename_player(store: Store) -> str:
        if visit["action"] == "separate":
            name = organising.separate(store, visit["name"])
        else:
            name = organising.rename(store, visit["name"], visit["new"], bool(visit["confirmed"]))
        return f"/club/players?{urlencode({'name': name})}"

    return visit.once(rename_player)


def exchange(visit: Visit) -> web.Response:
    if visit["action"] == "settle":
        return visit.once(partial(_settle, visit))
    if visit.upload:  # The file goes with the question, if there is one, and comes back with the answer.
        packed = base64.urlsafe_b64encode(zlib.compress(visit.upload.file.read())).decode()
        visit.fields.update(file=visit.upload.filename, packed=packed)
    try:
        data = zlib.decompressobj().decompress(base64.urlsafe_b64decode(visit["packed"]), _LARGEST_UPLOAD_BYTES)
    except (ValueError, zlib.error):
        data = b""
    if not visit["file"]:
        raise RefereeError(_("Choose the file that was exported on the other laptop."))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "upload.json").write_bytes(data)
        theirs = export.read(path, shown_as=visit["file"])
    return visit.once(partial(_import, theirs, bool(visit["confirmed"])))


def _start_match(visit: Visit, store: Store) -> str:
    players, deal = [visit["first"], visit["second"], *filter(str.strip, [visit["third"]])], _deal(visit)
    if len(games := _numbers(visit["games"])) != 1:
        raise RefereeError(_("“{text}” is not a number of games. Correct it.", text=visit["games"]))
    if visit["balance"] and deal:
        raise RefereeError(_("Either give a deal or have one chosen by pace, not both."))
    deal = history.suggest(store, players).deal if visit["balance"] else deal
    length = visit["length"], games[0]
    return _address(organising.create(store, "match", players, length=length, deal=deal, table=visit.table_number))


def _draw(visit: Visit, players: list[str], store: Store) -> str:
    title, shuffle = _title(visit), bool(visit["shuffle"])
    return _address(organising.create(store, "tournament", players, title, deal=_deal(visit), shuffle=shuffle))


def _change(visit: Visit, store: Store) -> str:
    """A form names its match's players, so that one sent from a stale page cannot land on other people."""
    standing = standings.load(store, visit.request.match_info["id"])
    contest, confirmed, players = standing.contest, bool(visit["confirmed"]), visit["players"].splitlines()
    match visit["action"]:
        case "settle":
            _settle(visit, store)
        case "bring-back":
            organising.bring_back(store, contest)
        case _ if contest.removed:
            raise RefereeError(_("“{title}” has been removed. Bring it back first.", title=contest.title))
        case "remove":
            organising.remove(store, contest, confirmed)
            return "/club"
        case "set-up":
            organising.set_up(store, contest, visit["title"], _deal(visit))
        case "add":
            organising.add_latecomer(store, standing, visit["latecomer"])
        case "withdraw":
            results.withdraw(store, standing, visit["player"])
        case "reinstate":
            results.reinstate(store, standing, visit["player"], confirmed)
        case "pause":
            order_of_play.pause(store, contest.id)
        case "play":
            table = visit.table_number or visit.database.usual_table()
            results.play(store, standing, standing.match_of(players) if players else None, table)
        case _:
            _change_match(visit, store, standing, standing.match_of(players), confirmed)
    return _address(standing) if visit["action"] in ("result", "settle") else visit.path


def _change_match(visit: Visit, store: Store, standing: Standing, match: Match, confirmed: bool) -> None:
    """`outcome` is `tie`, `void`, or `win:` and a name."""
    action, outcome = visit["action"], visit["outcome"]
    result = _WITHOUT_A_WINNER.get(outcome, "win")
    winner = outcome.removeprefix("win:") if result == "win" else None
    if action == "result":
        results.rule(store, standing, match, visit["winner"], visit["score"], confirmed)
    elif action == "clear":
        results.rule(store, standing, match, None, "", confirmed)
    elif action == "restore":
        results.count_again(store, standing, match, visit["account"], confirmed)
    elif action == "game" and result != "void":
        if visit["games"] != str(len(match.games)):
            raise RefereeError(_("Another game has just been entered. Check the score before adding this one."))
        results.add_game(store, standing, match, winner)
    elif action == "correct" and (game := next((game for game in match.games if game.id == visit["game"]), None)):
        results.correct_game(store, game, result, winner, confirmed)
    else:
        raise RefereeError(_("The page was out of date, so nothing was changed. Try again."))


def _settle(visit: Visit, store: Store) -> str:
    if visit["keep"] not in ("here", "file"):
        raise RefereeError(_("The page was out of date, so nothing was changed. Try again."))
    conflicts.settle(store, visit["conflict"], visit["keep"] == "file", bool(visit["confirmed"]))
    return "/club/import?settled=1"


def _import(theirs: Books, confirmed: bool, store: Store) -> str:
    """The report is kept, so that reloading its page shows it again and imports nothing."""
    report, key = importing.take(store, theirs, confirmed), new_id()
    store.answer(f"report {key}", json.dumps(translated([str(report), *report.changes])))
    return f"/club/import?report={key}"


def _title(visit: Visit) -> str:
    return visit["title"].strip() or translated(_("Tournament of {day}", day=day(date.today())))


def _deal(visit: Visit) -> tuple[int, ...] | None:
    if visit["deal"].strip() and not _numbers(visit["deal"]):
        raise RefereeError(_("“{text}” is not a deal such as 20 or 34,26. Correct it.", text=visit["deal"]))
    return _numbers(visit["deal"]) or None


def _numbers(text: str, digits: int = 5) -> tuple[int, ...]:
    """Empty unless the text holds nothing else."""
    parts = text.replace(",", " ").replace("/", " ").split()
    return tuple(map(int, parts)) if all(part.isdecimal() and len(part) <= digits for part in parts) else ()


def _address(standing: Standing) -> str:
    return f"/club/contests/{standing.contest.id}"
