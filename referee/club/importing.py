"""Imports another laptop's file: first who is who, and then the results."""

from dataclasses import dataclass
from itertools import chain, count

from referee.club import history, names, organising, words
from referee.club.changes import NeedsConfirmation, changing
from referee.club.comparison import Comparison, Side, blend
from referee.club.records import Books, Contest, Withdrawal
from referee.club.store import Store, in_use
from referee.messages import _, listed, ngettext


@dataclass
class Report:
    """`added` and `corrected` count games, results entered by hand and withdrawals.

    `changes` says what now reads differently: a winner, a draw, a name.
    """

    contests: list[str]
    added: int
    corrected: int
    conflicts: list[str]
    changes: list[str]

    def __str__(self) -> str:
        done: list[str] = [_("“{title}”", title=title) for title in self.contests]
        done += [ngettext("{n} new result", "{n} new results", self.added)] * bool(self.added)
        done += [ngettext("{n} correction", "{n} corrections", self.corrected)] * bool(self.corrected)
        if done:
            return _("Imported {things}.", things=listed(done))
        if self.changes:
            return _("No new results.")
        return _("Nothing was changed.") if self.conflicts else _("Nothing new.")


def take(store: Store, theirs: Books, confirmed: bool) -> Report:
    since, roster = len(store.replaced), store.roster
    players = {each.name: roster.enrol(each.name) for each in history.everyone(store)}
    with changing(store, True, "import") as effects:
        theirs = _learn_names(store, theirs)
        newer = Side(theirs)
        store.hold([*(books for books in store.held() if not all(map(newer.knows, books.facts))), theirs])
    became: dict[str, list[str]] = {}
    for name, player in players.items():
        became.setdefault(roster.name(player), []).append(name)
    renamed = [
        _("{old} is now called {new}.", old=old[0], new=new)
        for new, old in became.items()
        if old[1:] == [] and old != [new]
    ]
    merged = [
        _(
            "{players} become one player, {player}. If they are two people, rename one here first.",
            players=listed(old),
            player=new,
        )
        for new, old in became.items()
        if len(old) > 1
    ]
    if not confirmed and (merged or effects.overturned):
        question = _("This import merges players.") if merged else _("This import changes results.")
        raise NeedsConfirmation(question, [*merged, *effects.overturned], far_reaching=bool(merged))
    changed = store.changed(since).values()
    results = [(old, new) for old, new in changed if new and not isinstance(new, Contest)]
    return Report(
        [new.title for old, new in changed if isinstance(new, Contest) and not old and not new.removed],
        sum(old is None for old, _new in results),
        sum(old not in (None, new) for old, new in results),
        [words.conflict(conflict) for conflict in Comparison(store.books(), theirs).conflicts],
        [*renamed, *merged, *effects.overturned, *effects.news],
    )


def _learn_names(store: Store, theirs: Books) -> Books:
    """Gives the file under the names of today. Two who meet cannot be one player, so there a rename is taken back."""
    roster = store.roster
    roster.learn(theirs.renames)
    for fact in theirs.facts:
        for player, name in zip(fact.ids, fact.players, strict=True):
            roster.meet(player, name)
    ours = store.books()
    results = [each for each in ours.records + theirs.records if not isinstance(each, Withdrawal) and each.finished]
    meetings = [game.ids for game in results if in_use(game)]
    here, there = ({contest.id: contest for contest in books.contests} for books in (ours, theirs))
    for contest_id, own in (there | here).items():
        other = there.get(contest_id, own)
        played = {player for result in results if result.contest == contest_id for player in result.ids}
        entered = played & {*own.ids, *other.ids}
        versions = filter(in_use, (blend(own, other), blend(other, own)))
        meetings += [(*each.ids, *sorted(entered - set(each.ids))) for each in versions]
    for meeting in meetings:
        while doubled := roster.doubled(meeting):
            renames = [each for each in roster.renames if set(each.ids) & set(doubled)]
            player = next(each for each in reversed(doubled) if not renames or each in renames[-1].ids)
            former = [each.old for each in reversed(renames) if player in each.ids]
            numbered = (f"{roster.name(player)[: names.LONGEST - 5]} ({n})" for n in count(2))
            roster.rename([player], next(name for name in chain(former, numbered) if not roster.ids(name)))
    for contest in store.contests():
        if roster.doubled(contest.ids) and contest.id in there:
            organising.take_out(store, contest.taking(roster.named(there[contest.id]), ["draw"]), store.put)
    return store.updated(theirs)
