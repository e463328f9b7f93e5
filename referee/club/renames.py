"""Gives a player another name in every record, here and in what other laptops send."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from referee.club import held_imports, names
from referee.club.records import (
    Books,
    Contest,
    Game,
    Record,
    Rename,
    Ruling,
    Withdrawal,
    new_id,
    now,
    usual_match_title,
)
from referee.club.store import Store

Spellings = Mapping[str, str]
"""The new name for each old name's key."""


def follow(name: str, renames: Iterable[Rename]) -> str:
    for rename in renames:
        name = rename.new if names.key(name) == names.key(rename.old) else name
    return name


def exchange(store: Store, theirs: Books) -> tuple[Books, list[Rename]]:
    """Makes the file's renames here, and ours in the file. Gives the file as it then reads, and what was learnt.

    Of two new names for one player, the later is kept.
    """
    ours = store.renames()
    only_here = [rename for rename in ours if rename.id not in {each.id for each in theirs.renames}]
    only_there = [rename for rename in theirs.renames if rename.id not in {each.id for each in ours}]
    here: dict[str, str] = {}
    there: dict[str, str] = {}
    overruled: set[tuple[str, str]] = set()
    for rename in sorted((*only_here, *only_there), key=_time):
        steps = [_steps(rename.old, renames) for renames in (only_here, only_there)]
        agreed = max((each[-1] for each in steps if each), key=_time).new
        overruled |= {(each[-1].new, agreed) for each in steps if each and each[-1].new != agreed}
        here.setdefault(names.key(follow(rename.old, only_here)), agreed)
        there.setdefault(names.key(follow(rename.old, only_there)), agreed)
    if only_there:
        apply(store, here)
    for rename in (*only_there, *(Rename(new_id(), now(), *pair) for pair in sorted(overruled))):
        store.add_rename(rename)
    return renamed(renamed(theirs, there), {names.key(name): name for name in store.players()}), only_there


def apply(store: Store, spellings: Spellings) -> None:
    before = store.books()
    after = renamed(before, spellings)
    changes = [(old, new) for old, new in zip(before.facts, after.facts, strict=True) if old != new]
    for old, _new in changes:
        if isinstance(old, Ruling | Withdrawal):
            store.delete(old)
    for _old, new in changes:
        store.put(new)
    in_use = {names.key(name) for fact in after.facts for name in fact.players}
    for name in spellings.values():
        if names.key(name) in in_use:
            store.spell(name)
    for key in spellings.keys() - in_use:
        store.forget(key)
    held_imports.keep(store, [renamed(books, spellings) for books in held_imports.load(store)])


def renamed(books: Books, spellings: Spellings) -> Books:
    """Two who meet in a contest or a game cannot be one person, so there they keep their names."""
    meeting = {contest.id: set(contest.players) for contest in books.contests}
    for record in books.records:
        if record.contest:
            meeting[record.contest] |= set(record.players)
    within = {contest_id: _new_names(players, spellings) for contest_id, players in meeting.items()}
    return Books(
        [_contest(contest, within[contest.id]) for contest in books.contests],
        [
            _record(record, within[record.contest] if record.contest else _new_names(record.players, spellings))
            for record in books.records
        ],
        books.renames,
    )


def _time(rename: Rename) -> tuple[str, str]:
    return rename.at, rename.id


def _steps(name: str, renames: Sequence[Rename]) -> list[Rename]:
    """The renames that this name goes through."""
    steps: list[Rename] = []
    for rename in renames:
        if names.key(rename.old) == names.key(steps[-1].new if steps else name):
            steps.append(rename)
    return steps


def _new_names(players: Iterable[str], spellings: Spellings) -> dict[str, str]:
    new = {name: spellings.get(names.key(name), name) for name in players}
    while True:
        uses = Counter(map(names.key, new.values()))
        if not (doubled := [old for old, name in new.items() if uses[names.key(name)] > 1 and name != old]):
            return new
        new |= {old: old for old in doubled}


def _contest(contest: Contest, new: Mapping[str, str]) -> Contest:
    players = tuple(new[name] for name in contest.players)
    untitled = names.key(contest.title) == names.key(usual_match_title(contest.players))
    return replace(contest, players=players, title=usual_match_title(players) if untitled else contest.title)


def _record(record: Record, new: Mapping[str, str]) -> Record:
    if isinstance(record, Withdrawal):
        return replace(record, player=new[record.player])
    winner = record.winner and new[record.winner]
    if isinstance(record, Game):
        calls = {f"win {names.key(name)}": f"win {names.key(new[name])}" for name in record.players}
        shares = tuple(replace(share, player=new[share.player]) for share in record.shares)
        return replace(record, shares=shares, winner=winner, call=calls.get(record.call, record.call))
    return replace(record, players=tuple(new[name] for name in record.players), winner=winner)
