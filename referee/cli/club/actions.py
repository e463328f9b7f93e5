"""Carries out the verbs of `referee match` and `referee tournament`."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from referee.cli.club import display
from referee.club import history, name_lists, names, order_of_play, results, standings
from referee.club.database import Database
from referee.club.records import Game, Result
from referee.club.standings import Standing
from referee.club.store import Store
from referee.errors import RefereeError

Change = Callable[[Store, Standing, bool], None]
"""The last argument is whether later rounds may be changed."""


def run(options: Namespace) -> None:
    """Does what was asked, then shows how things stand."""
    database = Database()
    if options.verb == "list":
        with database.reading() as store:
            every = [standings.load(store, contest.id) for contest in store.contests(options.kind)]
        display.show_list(every, options.kind, options.json)
        return
    if options.verb == "new":
        contest_id = _new(database, options)
    else:
        with database.reading() as store:
            standing = _choose(store, options)
        contest_id = standing.contest.id
        if options.verb == "video":
            from referee.cli.club.recordings import games_in

            _apply(database, contest_id, partial(_enter, games_in(options, standing)), options.yes)
        elif options.verb != "show":
            _apply(database, contest_id, partial(_CHANGES[options.verb], options), getattr(options, "yes", False))
    with database.reading() as store:
        standing = standings.load(store, contest_id)
        queue, refereed = order_of_play.queue(store, standing), order_of_play.refereed(store, contest_id)
        tables = order_of_play.at_tables(store, standing, database.table_in_use)
    if options.json:
        display.show_json(standing, queue)
    else:
        display.show(standing, queue, tables, refereed, options.verb == "show" and options.games)


def _new(database: Database, options: Namespace) -> str:
    if options.kind == "tournament":
        players = _entrants(options)
        with database.writing() as store:
            return results.create(store, "tournament", players, options.title, shuffle=options.shuffle).contest.id
    length = ("best-of", options.best_of) if options.most_wins is None else ("most-wins", options.most_wins)
    with database.writing() as store:
        deal = history.suggest(store, options.names).deal if options.balance else options.deal
        return results.create(store, "match", options.names, options.title, length, deal).contest.id


def _entrants(options: Namespace) -> list[str]:
    if options.file:
        return [*options.names, *name_lists.from_file(options.file)]
    if options.names:
        return name_lists.from_text(options.names[0]) if len(options.names) == 1 else list(options.names)
    if not sys.stdin.isatty():
        return name_lists.from_text(name_lists.decode(sys.stdin.buffer.read()))
    print("Type or paste the names, one a line, and end with an empty line.", file=sys.stderr)
    return name_lists.from_text("\n".join(iter(lambda: sys.stdin.readline().strip(), "")))


def _choose(store: Store, options: Namespace) -> Standing:
    contests, kind, which = store.contests(options.kind), options.kind, options.which
    if not contests:
        raise RefereeError(f"There is no {kind} yet. Start one with `referee {kind} new`.")
    for contest in contests:
        if (
            not which
            or names.key(which) == names.key(contest.title)
            or which in (contest.id, display.short_id(contest))
        ):
            return standings.load(store, contest.id)
    raise RefereeError(f"No {kind} is called “{which}”. `referee {kind} list` shows them all.")


def _apply(database: Database, contest_id: str, change: Change, confirmed: bool) -> None:
    """Asks with the database closed, so that no table waits for the answer."""
    try:
        with database.writing() as store:
            change(store, standings.load(store, contest_id), confirmed)
    except results.ChangesLaterRounds as question:
        if not sys.stdin.isatty():
            raise RefereeError(f"{question} Add --yes to go ahead.") from None
        print("This changes later rounds:", *question.changes, sep="\n  ", file=sys.stderr)
        print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise RefereeError("Nothing was changed.") from None
        _apply(database, contest_id, change, True)


def _game(options: Namespace, store: Store, standing: Standing, confirmed: bool) -> None:
    match = standing.match_of([options.player, *options.others])
    winner = None if options.tie or options.strike else options.player
    if options.number is None:
        if options.strike:
            raise RefereeError("Which game? Give its --number, as `show --games` lists it.")
        results.add_game(store, standing, match, winner)
    elif 1 <= options.number <= len(match.games):
        result: Result = "void" if options.strike else "tie" if options.tie else "win"
        results.correct_game(store, match.games[options.number - 1], result, winner, confirmed)
    else:
        raise RefereeError(f"That match has no game {options.number}. `show --games` lists them.")


def _result(options: Namespace, store: Store, standing: Standing, confirmed: bool) -> None:
    match = standing.match_of([options.player, *options.others])
    results.rule(store, standing, match, None if options.clear else options.player, options.score, confirmed)


def _withdraw(options: Namespace, store: Store, standing: Standing, confirmed: bool) -> None:
    if options.undo:
        results.reinstate(store, standing, options.player, confirmed)
    else:
        results.withdraw(store, standing, options.player)


def _play(options: Namespace, store: Store, standing: Standing, _: bool) -> None:
    match = standing.match_of(options.seated) if options.seated else None
    if options.table and not match:
        match = next(iter(standing.ready), None)
    results.play(store, standing, match, options.table or Database().usual_table())


def _pause(_: Namespace, store: Store, standing: Standing, __: bool) -> None:
    order_of_play.pause(store, standing.contest.id)


_CHANGES = {"game": _game, "result": _result, "withdraw": _withdraw, "play": _play, "pause": _pause}


def _enter(games: list[Game], store: Store, standing: Standing, confirmed: bool) -> None:
    results.count_recorded(store, games, confirmed)
