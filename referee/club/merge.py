"""Adds another laptop's results to this one's. What conflicts stays as it is here, in sight until it is settled."""

from dataclasses import dataclass, field

from referee.club import held_imports, order_of_play, renames, words
from referee.club.comparison import Comparison, Conflict, Side
from referee.club.records import Books, Contest, Game, identity
from referee.club.standings import Standing, load, set_aside_stranded
from referee.club.store import Store
from referee.messages import _, listed, ngettext


@dataclass
class Report:
    """`added` and `corrected` count games, results entered by hand and withdrawals.

    `changes` says what now reads differently: a winner, a draw, a name.
    """

    contests: list[str] = field(default_factory=list)
    added: int = 0
    corrected: int = 0
    conflicts: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        done: list[str] = [_("“{title}”", title=title) for title in self.contests]
        done += [ngettext("{n} new result", "{n} new results", self.added)] * bool(self.added)
        done += [ngettext("{n} correction", "{n} corrections", self.corrected)] * bool(self.corrected)
        if done:
            return _("Imported {things}.", things=listed(done))
        if self.changes:
            return _("No new results.")
        return _("Nothing was changed.") if self.conflicts else _("Nothing new.")


def merge(store: Store, theirs: Books) -> Report:
    report = Report()
    theirs, learnt = renames.exchange(store, theirs)
    report.changes += [_("{old} is now called {new}.", old=each.old, new=each.new) for each in learnt]
    newer = Side(theirs)
    earlier = [books for books in held_imports.load(store) if not all(map(newer.knows, books.facts))]
    _take_all(store, [*earlier, theirs], report)
    report.conflicts = [words.conflict(conflict) for conflict in Comparison(store.books(), theirs).conflicts]
    return report


def retry(store: Store) -> None:
    """Takes in whatever was held back and no longer conflicts."""
    if held := held_imports.load(store):
        _take_all(store, held, Report())


def _take_all(store: Store, files: list[Books], report: Report) -> None:
    """What is taken late can clear the way for what was held back early, so this goes on until nothing moves."""
    while True:
        moved, held = False, []
        for books in files:
            comparison = Comparison(store.books(), books)
            moved |= _take(store, comparison, report)
            if comparison.conflicts:
                held.append(_part_in_conflict(books, comparison.conflicts))
        if not moved or not held:
            held_imports.keep(store, held)
            return
        files = held


def _take(store: Store, comparison: Comparison, report: Report) -> bool:
    taken, ours = comparison.taken, comparison.ours.facts
    versions = [version for fact in taken for version in (fact, ours.get(identity(fact))) if version]
    touched = dict.fromkeys(each.id if isinstance(each, Contest) else each.contest for each in versions)
    before = [load(store, each) for each in touched if each and store.contest(each)]
    for standing in before:
        set_aside_stranded(store, standing.contest.id)
    for fact in taken:
        store.put(fact)
        old = ours.get(identity(fact))
        if not isinstance(fact, Contest):
            report.added += old is None
            report.corrected += old is not None and old != fact
        elif old is None and not fact.removed:
            _welcome(store, fact, report)
    for standing in before:
        set_aside_stranded(store, standing.contest.id)
        after = load(store, standing.contest.id)
        order_of_play.renumber(store, standing, after)
        report.changes += _differences(standing, after)
    return bool(taken)


def _welcome(store: Store, contest: Contest, report: Report) -> None:
    report.contests.append(contest.title)
    if contest.kind == "tournament" and store.contests()[0].id == contest.id:
        order_of_play.call(store, contest.id)


def _differences(before: Standing, after: Standing) -> list[str]:
    title = before.contest.title
    said: list[str] = []
    if before.contest != after.contest:
        said.append(_("{title}: {change}.", title=title, change=words.set_up(after.contest)))
    for old in before.matches:
        if old.winner and (new := after.between(old.players)) and new.winner != old.winner:
            said.append(
                _(
                    "{title}: {match}. Before: {old}. Now: {new}.",
                    title=title,
                    match=words.versus(old),
                    old=words.state(old),
                    new=words.state(new),
                )
            )
    if before.champion != after.champion and before.contest.kind == "tournament":
        said.append(_("{title}: {change}.", title=title, change=words.progress(after)))
    return said


def _part_in_conflict(books: Books, conflicts: list[Conflict]) -> Books:
    """The whole of each contest that has a conflict, and any friendly that has."""
    held = {each for conflict in conflicts for each in conflict.held}
    contests = {conflict.contest.id for conflict in conflicts if conflict.contest}
    contests |= {record.contest for record in books.records if record.contest and identity(record) in held}
    return Books(
        [contest for contest in books.contests if contest.id in contests],
        [
            each
            for each in books.records
            if each.contest in contests or (isinstance(each, Game) and identity(each) in held)
        ],
    )
