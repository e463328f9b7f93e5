"""Carries out the verbs of `referee match` and `referee tournament`."""

from argparse import Namespace
from functools import partial

from referee import books
from referee.cli.club import asking, display, entrants
from referee.club import history, names, order_of_play, organising, overview, results, standings
from referee.club.database import Database
from referee.club.records import Result
from referee.club.standings import Standing
from referee.club.store import Store
from referee.errors import RefereeError


def run(options: Namespace) -> None:
    """Does what was asked, then shows how things stand."""
    database = Database()
    books.check()
    if options.verb == "list":
        with database.reading() as store:
            every = [standings.load(store, contest.id) for contest in store.contests(options.kind, options.removed)]
        display.show_list(every, options.kind, options.json, options.removed)
        return
    if options.verb == "new":
        contest_id = _new(database, options)
    else:
        with database.reading() as store:
            standing = _choose(store, options)
        contest_id = standing.contest.id
        if options.verb == "video":
            from referee.cli.club.recordings import count_video

            count_video(options, standing)
        elif options.verb != "show":
            change, yes = partial(_CHANGES[options.verb], options), getattr(options, "yes", False)
            asking.write(lambda store, sure: change(store, standings.load(store, contest_id), sure), yes)
    with database.reading() as store:
        state = overview.of(store, contest_id, database.table_in_use)
    if options.json:
        display.show_json(state)
    else:
        display.show(state, options.verb == "show" and options.games)


def _new(database: Database, options: Namespace) -> str:
    if options.kind == "tournament":
        players, rules = entrants.approved(options), {"deal": options.deal, "shuffle": options.shuffle}
        with database.writing() as store:
            return organising.create(store, "tournament", players, options.title, **rules).contest.id
    length = ("best-of", options.best_of) if options.most_wins is None else ("most-wins", options.most_wins)
    with database.writing() as store:
        deal = history.suggest(store, options.names).deal if options.balance else options.deal
        return organising.create(store, "match", options.names, options.title, length, deal).contest.id


def _choose(store: Store, options: Namespace) -> Standing:
    kind, which, removed = options.kind, options.which, options.verb == "remove" and options.undo
    if not (contests := store.contests(kind, removed)):
        raise RefereeError(display.none_yet(kind, removed))
    for contest in contests:
        if (
            not which
            or names.key(which) == names.key(contest.title)
            or which in (contest.id, display.short_id(contest))
        ):
            return standings.load(store, contest.id)
    raise RefereeError(f"No {kind} is called “{which}”. `referee {kind} list{' --removed' * removed}` shows them all.")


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


def _restore(options: Namespace, store: Store, standing: Standing, confirmed: bool) -> None:
    results.count_again(store, standing, standing.match_of(options.seated), None, confirmed)


def _add(options: Namespace, store: Store, standing: Standing, _: bool) -> None:
    organising.add_latecomer(store, standing, options.player)


def _set(options: Namespace, store: Store, standing: Standing, _: bool) -> None:
    if options.title is None and options.deal is None and not options.whole_deck:
        raise RefereeError("What should change? Give --title, --deal or --whole-deck.")
    deal = None if options.whole_deck else options.deal or standing.contest.deal
    organising.set_up(store, standing.contest, standing.contest.title if options.title is None else options.title, deal)


def _remove(options: Namespace, store: Store, standing: Standing, confirmed: bool) -> None:
    if options.undo:
        organising.bring_back(store, standing.contest)
    else:
        organising.remove(store, standing.contest, confirmed)


_CHANGES = {
    "game": _game,
    "result": _result,
    "restore": _restore,
    "withdraw": _withdraw,
    "add": _add,
    "set": _set,
    "remove": _remove,
    "play": _play,
    "pause": _pause,
}
