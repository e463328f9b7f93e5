"""Adds another machine's results to this one's, a match at a time. Where they disagree, nothing here changes."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Literal

from referee.club import order_of_play, words
from referee.club.export import Export
from referee.club.records import Contest, Game, Record, Withdrawal, identity
from referee.club.standings import Match, displaced, load, work_out
from referee.club.store import Store
from referee.game.words import listed

ADVICE = "These conflict, so they were left as they are here. To settle one, enter the true result by hand on both."


@dataclass
class Report:
    """`added` and `corrected` count games, results entered by hand and withdrawals."""

    contests: list[str] = field(default_factory=list)
    added: int = 0
    corrected: int = 0
    conflicts: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        done = [f"“{title}”" for title in self.contests]
        done += [f"{self.added} new result{'s' * (self.added != 1)}"] * bool(self.added)
        done += [f"{self.corrected} correction{'s' * (self.corrected != 1)}"] * bool(self.corrected)
        return f"Imported {listed(done)}." if done else "Nothing was changed." if self.conflicts else "Nothing new."


def merge(store: Store, export: Export) -> Report:
    report = Report()
    contests = {contest.id: contest for contest in export.contests if _take_contest(store, contest, report)}
    groups: dict[tuple[object, ...], list[Record]] = defaultdict(list)
    for record in sorted(export.records, key=_order):
        if record.contest is None or record.contest in contests:
            groups[_group(record)].append(record)
    # What is taken late can clear the way for what was held back early, and a second import must find nothing to do.
    of_contests = report.conflicts
    while True:
        taken, report.conflicts = report.added + report.corrected, list(of_contests)
        for theirs in groups.values():
            _take(store, contests.get(theirs[0].contest or ""), theirs, report)
        if not report.conflicts or report.added + report.corrected == taken:
            return report


def _take_contest(store: Store, contest: Contest, report: Report) -> bool:
    if (ours := store.contest(contest.id)) is None:
        store.enrol(contest.players, respell=False)
        store.add(contest)
        report.contests.append(contest.title)
        if contest.kind == "tournament" and store.contests()[0].id == contest.id:
            order_of_play.call(store, contest.id)
    elif (ours.kind, ours.players, ours.length, ours.deal) != (
        contest.kind,
        contest.players,
        contest.length,
        contest.deal,
    ):
        report.conflicts.append(f"“{ours.title}” has other players or rules in the file, so its results were left out.")
        return False
    return True


def _order(record: Record) -> int:
    """A player comes back before their games, and leaves after them."""
    return (1 if record.withdrawn else -1) if isinstance(record, Withdrawal) else 0


def _group(record: Record) -> tuple[object, ...]:
    """The records of one match are taken or left together."""
    if isinstance(record, Withdrawal) or record.contest is None:
        return identity(record)
    return record.contest, frozenset(record.players)


def _compare(theirs: Record, ours: Record | None) -> Literal["new", "same", "earlier", "later", "clash"]:
    if ours is None:
        return "new"
    if ours == theirs:
        return "same"
    if ours.revisions[-1] in theirs.revisions[:-1]:
        return "later"
    return "earlier" if theirs.revisions[-1] in ours.revisions[:-1] else "clash"


def _take(store: Store, contest: Contest | None, theirs: list[Record], report: Report) -> None:
    versions = [(record, store.stored(record)) for record in theirs]
    kinds = [_compare(*pair) for pair in versions]
    incoming = [record for record, kind in zip(theirs, kinds, strict=True) if kind in ("new", "later")]
    clashes = [(record, ours) for (record, ours), kind in zip(versions, kinds, strict=True) if ours and kind == "clash"]
    if not incoming and not clashes:
        return
    where = f"{contest.title}: " if contest else ""
    if contest and not isinstance(first := theirs[0], Withdrawal):
        ours = [record for record in store.records(contest.id) if _group(record) == _group(first)]
        lone = replace(contest, kind="match", players=first.players)
        merged = list({identity(record): record for record in (*ours, *incoming)}.values())
        here, there, both = (work_out(lone, records).matches[0] for records in (ours, theirs, merged))
        unknown_there = [record for record in ours if identity(record) not in set(map(identity, theirs))]
        unknown_here = [record for record, stored in versions if stored is None]
        twice = _has_game(unknown_there) and _has_game(unknown_here)  # They may be the same games, entered on both.
        if _agree(here, there):
            clashes = [] if here.by == "hand" else clashes
            if twice:
                return
        elif clashes or twice or ((unknown_there or "earlier" in kinds) and _overturns(both, here, there)):
            sides = f"Here: {words.state(here)}. In the file: {words.state(there)}."
            if words.state(here) == words.state(there):
                sides = f"{words.state(here)} here and in the file, but by different games."
            report.conflicts.append(f"{where}{words.versus(here)}. {sides}")
            return
    if clashes:
        report.conflicts += [f"{where}{_describe(*pair)}" for pair in clashes]
    elif undone := _put(store, incoming):
        report.conflicts.append(f"{where}a correction in the file would undo play in a later round. {' '.join(undone)}")
    else:
        report.added += kinds.count("new")
        report.corrected += kinds.count("later")


def _has_game(records: list[Record]) -> bool:
    return any(isinstance(record, Game) and record.finished for record in records)


def _agree(here: Match, there: Match) -> bool:
    scores = {match.wins for match in (here, there) if match.wins}
    return here.winner is not None and here.winner == there.winner and len(scores) < 2


def _overturns(both: Match, *sides: Match) -> bool:
    return any(side.winner and side.winner != both.winner for side in sides)


def _describe(theirs: Record, ours: Record) -> str:
    if isinstance(theirs, Game) and isinstance(ours, Game):
        game = f"The game between {listed(ours.players)} of {words.when(ours.played_at)}"
        if words.outcome(ours) == words.outcome(theirs):
            return f"{game} has other figures or seats in the file."
        return f"{game}. Here: {words.outcome(ours)}. In the file: {words.outcome(theirs)}."
    if isinstance(ours, Withdrawal):
        where = "here, but not in the file" if ours.withdrawn else "in the file, but not here"
        return f"{ours.player} has withdrawn {where}."
    return f"{listed(ours.players)} have another result in the file."


def _put(store: Store, records: list[Record]) -> list[str]:
    """Saves them all, or none if a later match that has begun would lose a player. Then it says which."""
    contests = {each.contest for record in records for each in (record, store.stored(record)) if each and each.contest}
    before = [load(store, contest) for contest in contests]
    store.db.execute("SAVEPOINT trial")
    for record in records:
        if isinstance(record, Game):
            store.enrol(record.players, respell=False)
        store.put(record)
    moved = [pair for standing in before for pair in displaced(standing, load(store, standing.contest.id))]
    if undone := [words.change(old, new) for old, new in moved if old.begun]:
        store.db.execute("ROLLBACK TO trial")
    store.db.execute("RELEASE trial")
    return undone
