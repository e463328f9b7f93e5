"""What an organiser does beside entering results: starts a contest, and mends a slip in its players or rules."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any

from referee.club import history, names, order_of_play, undo
from referee.club.changes import NeedsConfirmation, changing
from referee.club.records import (
    FEWEST_ENTRANTS,
    MOST_ENTRANTS,
    Contest,
    Kind,
    Withdrawal,
    check_entrants,
    new_id,
    now,
    usual_match_title,
)
from referee.club.standings import Standing, displaced, load, work_out
from referee.club.store import Store, in_use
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
    with _as_bad_input():
        check_entrants(kind, len(players))
    entrants = [store.roster.name(player) for player in store.enrol(map(names.as_typed, players))]
    if shuffle:
        random.shuffle(entrants)
    contest = new_contest(kind, entrants, title, length, deal)
    store.put(contest)
    order_of_play.call(store, contest.id, table)
    return load(store, contest.id)


def set_up(store: Store, contest: Contest, title: str, deal: tuple[int, ...] | None) -> None:
    """The deal is for the games to come. One number is for every seat, and None is the whole deck, dealt evenly."""
    _amend(store, contest, title=names.clean_title(title), deal=_by_seat(deal, contest.seats))


def with_latecomer(store: Store, standing: Standing, name: str) -> Contest | None:
    """The contest with one more player, or None if there is no room.

    They take the place of someone who withdrew without playing, or else play someone who had a bye and has not begun
    their next match. With neither, the draw is made again, as long as nothing has been played.
    """
    contest = standing.contest
    if contest.kind != "tournament":
        return None
    for gone in standing.withdrawn:
        instead = replace(contest, players=tuple(name if each == gone else each for each in contest.players))
        played = any(gone in match.players and match.begun for match in standing.matches)
        if not played and not displaced(standing, work_out(instead, store.records(contest.id))):
            return instead
    seeded, at_table = contest.seeded, order_of_play.tables(store, contest.id)
    free = []
    for index, bye in enumerate(standing.rounds[0]):
        following = standing.rounds[1][index // 2]
        if bye.by == "bye" and bye.winner not in standing.withdrawn and not following.begun and not following.winner:
            free.append((following.number in at_table, len(seeded) - 1 - seeded.index(bye.winner)))
    if (not free and any(match.begun for match in standing.matches)) or len(contest.players) == MOST_ENTRANTS:
        return None
    late_seeds = (*contest.late_seeds, min(free)[1]) if free else ()
    return replace(contest, players=(*contest.players, name), late_seeds=late_seeds)


def add_latecomer(store: Store, standing: Standing, name: str) -> None:
    contest, name = standing.contest, store.roster.name(store.enrol([names.as_typed(name)])[0])
    if name in contest.players:
        raise RefereeError(_("{player} is already in “{title}”.", player=name, title=contest.title))
    if (larger := with_latecomer(store, standing, name)) is None:
        raise RefereeError(
            _("There is no room for a latecomer: play has begun, and nobody with a bye is still waiting.")
        )
    with changing(store, True, "draw", name):
        store.revise(larger)
        if (left := store.stored(Withdrawal(contest.id, name, ""))) and isinstance(left, Withdrawal):
            store.revise(replace(left, withdrawn=False))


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
    undo.refuse_doubles(store, [replace(contest, removed=False)])
    _amend(store, contest, removed=False)


def rename(store: Store, old: str, new: str, confirmed: bool) -> str:
    """Gives the player's name from now on. Another player's name merges the two, once that is confirmed."""
    old, new = history.known(store, old), names.clean(names.as_typed(new))
    if old == new:
        raise RefereeError(_("That is already {player}'s name.", player=old))
    other = names.find(new, (each.name for each in history.everyone(store) if each.name != old))
    with changing(store, True, "rename", f"{old} → {other or new}") as effects:
        if other:
            _part(store, old, other)
        store.roster.rename(store.roster.ids(old), other or new, merge=bool(other))
        undo.refuse_doubles(store, store.involving(new))
    if other and not confirmed:
        merged = _("They become one player, {player}, with the games of both.", player=other)
        raise NeedsConfirmation(_("Merge {old} into {new}?", old=old, new=other), [merged, *effects.news])
    return other or new


def separate(store: Store, name: str) -> str:
    """Undoes the latest merge into this player, however long ago, and gives the name that comes back."""
    if (merge := store.roster.merge_into(name := history.known(store, name))) is None:
        raise RefereeError(_("Nobody was merged into {player}.", player=name))
    with changing(store, True, "rename", f"{name} → {merge.old}"):
        store.roster.rename(merge.ids, merge.old)
        undo.refuse_doubles(store, store.involving(merge.old))
    return merge.old


def _part(store: Store, old: str, new: str) -> None:
    """Two who are to be one player cannot meet. Of a name that is twice in a draw, the one that has not played goes."""
    for fact in store.involving(old):
        if not in_use(fact) or new not in fact.players:
            continue
        if not isinstance(fact, Contest) or fact.kind == "match":
            raise RefereeError(
                _(
                    "{players} meet each other, so they cannot be one player. Choose another name.",
                    players=listed([old, new]),
                )
            )
        standing = load(store, fact.id)
        if not (smaller := _without(store, standing, old) or _without(store, standing, new)):
            raise RefereeError(
                _(
                    "{players} are both in “{title}”, and neither can be taken out. Withdraw one, or remove it.",
                    players=listed([old, new]),
                    title=fact.title,
                )
            )
        take_out(store, smaller, store.revise)


def take_out(store: Store, smaller: Contest, save: Callable[[Contest], None]) -> None:
    """Saves a draw that had a name twice. That name's withdrawal must not become its player's."""
    save(smaller)
    draw = store.roster.identified(smaller).ids
    for record in store.records(smaller.id):
        if isinstance(record, Withdrawal) and record.ids[0] not in draw:
            store.delete(record)


def _without(store: Store, standing: Standing, name: str) -> Contest | None:
    """Before any play the draw is made again. After it, their first opponent gets a bye."""
    contest, seeded = standing.contest, standing.contest.seeded
    players, seed = tuple(each for each in contest.players if each != name), seeded.index(name)
    results = [each for each in store.records(contest.id) if not isinstance(each, Withdrawal) and each.finished]
    if len(players) < FEWEST_ENTRANTS or any(name in result.players for result in results):
        return None
    if not any(match.begun for match in standing.matches):
        return replace(contest, players=players, late_seeds=())
    if (opponent := seeded[-1 - seed]) is None:
        return None
    seeded[seed] = seeded[-1 - seed] = None
    seeded[min(seed, len(seeded) - 1 - seed)] = opponent
    smaller = replace(contest, players=players, late_seeds=tuple(map(seeded.index, players)))
    return None if displaced(standing, work_out(smaller, store.records(contest.id))) else smaller


def _amend(store: Store, contest: Contest, **changes: Any) -> None:
    with _as_bad_input():
        amended = replace(contest, **changes)
    with changing(store, True, "set-up", contest.title):
        store.revise(amended)


def _by_seat(deal: tuple[int, ...] | None, seats: int) -> tuple[int, ...] | None:
    return deal * seats if deal and len(deal) == 1 else deal or None


@contextmanager
def _as_bad_input() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise RefereeError(str(error)) from error
