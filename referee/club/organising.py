"""What an organiser does beside entering results: starts a contest, and mends a slip in its players or rules."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any

from referee.club import history, merge, names, order_of_play, renames
from referee.club.later_rounds import changing
from referee.club.questions import NeedsConfirmation
from referee.club.records import Contest, Kind, Rename, new_id, now, usual_match_title
from referee.club.standings import Standing, load
from referee.club.store import Store
from referee.errors import RefereeError
from referee.game.matches import Length
from referee.messages import _, listed


def new_contest(
    kind: Kind,
    players: Sequence[str],
    title: str = "",
    length: tuple[str, int] = ("best-of", 3),
    deal: tuple[int, ...] | None = None,
) -> Contest:
    """Checks everything, and stores nothing."""
    today = date.today()
    usual = usual_match_title(players) if kind == "match" else f"Tournament of {today.day} {today:%B %Y}"
    title = names.clean_title(title) if title.strip() else usual
    with _as_bad_input():
        rules = Length(*length), _by_seat(deal, len(players) if kind == "match" else 2)  # type: ignore[arg-type]
        return Contest(new_id(), kind, title, now(), tuple(players), *rules)


def create(
    store: Store,
    kind: Kind,
    players: Sequence[str],
    title: str = "",
    length: tuple[str, int] = ("best-of", 3),
    deal: tuple[int, ...] | None = None,
    shuffle: bool = False,
    table: int | None = None,
) -> Standing:
    """Starts a contest, which becomes the one that is refereed. With `table`, only that table plays it."""
    entrants = list(store.enrol(map(names.as_typed, players)))
    if shuffle:
        random.shuffle(entrants)
    contest = new_contest(kind, entrants, title, length, deal)
    store.put(contest)
    order_of_play.call(store, contest.id, table)
    return load(store, contest.id)


def set_up(store: Store, contest: Contest, title: str, deal: tuple[int, ...] | None) -> None:
    """The deal is for the games to come. One number is for every seat, and None is the whole deck, dealt evenly."""
    _amend(store, contest, title=names.clean_title(title), deal=_by_seat(deal, contest.seats))


def room_for_latecomer(store: Store, standing: Standing) -> tuple[int, ...] | None:
    """The `late_seeds` that the contest would have with one more player, or None if there is no room.

    A latecomer plays someone who had a bye and has not begun their next match. With no bye left, the draw is made
    again, as long as nothing has been played.
    """
    contest = standing.contest
    if contest.kind != "tournament":
        return None
    seeded, at_table = contest.seeded, order_of_play.tables(store, contest.id)
    free = []
    for index, bye in enumerate(standing.rounds[0]):
        following = standing.rounds[1][index // 2]
        if bye.by == "bye" and bye.winner not in standing.withdrawn and not following.begun and not following.winner:
            free.append((following.number in at_table, len(seeded) - 1 - seeded.index(bye.winner)))
    if free:
        return (*contest.late_seeds, min(free)[1])
    return None if any(match.begun for match in standing.matches) else ()


def add_latecomer(store: Store, standing: Standing, name: str) -> None:
    contest, name = standing.contest, names.as_typed(name)
    if present := names.find(name, contest.players):
        raise RefereeError(_("{player} is already in “{title}”.", player=present, title=contest.title))
    if (late_seeds := room_for_latecomer(store, standing)) is None:
        raise RefereeError(
            _("There is no room for a latecomer: play has begun, and nobody with a bye is still waiting.")
        )
    _amend(store, contest, players=contest.players + store.enrol([name]), late_seeds=late_seeds)


def remove(store: Store, contest: Contest, confirmed: bool) -> None:
    if not confirmed:
        raise NeedsConfirmation(
            _("Remove “{title}”?", title=contest.title),
            [
                _("Results that were typed into it leave the players' histories. Refereed games stay there."),
                _("It can be brought back."),
            ],
        )
    _amend(store, contest, removed=True)


def bring_back(store: Store, contest: Contest) -> None:
    _amend(store, contest, removed=False)


def rename(store: Store, old: str, new: str, confirmed: bool) -> str:
    """Gives the player's name from now on. Another player's name merges the two, once that is confirmed."""
    old, new = history.known(store, old), names.clean(names.as_typed(new))
    if old == new:
        raise RefereeError(_("That is already {player}'s name.", player=old))
    if (other := names.find(new, (each.name for each in history.everyone(store)))) and other != old:
        new = other
        _refuse_if_they_met(store, old, new)
        if not confirmed:
            raise NeedsConfirmation(
                _("Merge {old} into {new}?", old=old, new=new),
                [_("They become one player, {player}, with the games of both. This cannot be undone.", player=new)],
            )
    renames.apply(store, {names.key(old): new})
    store.add_rename(Rename(new_id(), now(), old, new))
    merge.retry(store)
    return new


def _refuse_if_they_met(store: Store, *pair: str) -> None:
    for contest in store.contests():
        if set(pair) <= set(contest.players):
            raise RefereeError(
                _(
                    "{players} are both in “{title}”, so they cannot be one player. Choose another name.",
                    players=listed(pair),
                    title=contest.title,
                )
            )
    if any(game.finished and not game.contest and pair[1] in game.players for game in store.games(pair[0])):
        raise RefereeError(
            _(
                "{players} have played each other, so they cannot be one player. Choose another name.",
                players=listed(pair),
            )
        )


def _amend(store: Store, contest: Contest, **changes: Any) -> None:
    with _as_bad_input():
        amended = replace(contest, **changes)
    with changing(store, contest.id, confirmed=True):
        store.revise(amended)


def _by_seat(deal: tuple[int, ...] | None, seats: int) -> tuple[int, ...] | None:
    return deal * seats if deal and len(deal) == 1 else deal or None


@contextmanager
def _as_bad_input() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise RefereeError(str(error)) from error
