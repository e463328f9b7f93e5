"""The conflicts that imports have left open, and settling one. Whoever settles it, the other laptop follows."""

import hashlib
from dataclasses import dataclass, replace

from referee.club.changes import changing
from referee.club.comparison import Comparison, Conflict, Side
from referee.club.records import Aside, Contest, Fact, Identity, Ruling, Withdrawal, contest_of, identity, put_aside
from referee.club.standings import Match, load, stranded
from referee.club.store import Store
from referee.errors import RefereeError
from referee.messages import _


@dataclass(frozen=True)
class OpenConflict:
    key: str
    conflict: Conflict
    comparison: Comparison

    @property
    def contests(self) -> set[str]:
        """The ids of those that it touches."""
        sides = self.comparison.ours, self.comparison.theirs
        facts = [side.facts[each] for side in sides for each in self.conflict.held if each in side.facts]
        touched = set(map(contest_of, facts))
        return {each for each in (*touched, self.conflict.contest and self.conflict.contest.id) if each}

    def is_about(self, contest_id: str, match: Match) -> bool:
        contest, here = self.conflict.contest, self.conflict.here
        return bool(contest and contest.id == contest_id and isinstance(here, Match) and here.number == match.number)


def find(store: Store, contest_id: str | None = None) -> list[OpenConflict]:
    comparisons = [Comparison(store.books(), books) for books in store.held()]
    found = {
        (key := comparison.fingerprint(conflict)): OpenConflict(key, conflict, comparison)
        for comparison in comparisons
        for conflict in comparison.conflicts
    }
    return [each for each in found.values() if contest_id is None or contest_id in each.contests]


def settle(store: Store, key: str, take_theirs: bool, confirmed: bool) -> None:
    found = next((each for each in find(store) if each.key == key), None)
    if found is None:
        raise RefereeError(_("That conflict has been settled, or has changed. Look at it again."))
    with changing(store, confirmed, "conflict"):
        choose(store, found, take_theirs)


def choose(store: Store, found: OpenConflict, take_theirs: bool) -> None:
    """Stores one side's account as a correction of both. The other's results are set aside, and never deleted."""
    conflict, comparison = found.conflict, found.comparison
    sides = comparison.ours, comparison.theirs
    chosen, other = sides[::-1] if take_theirs else sides
    wanted = conflict.there if take_theirs else conflict.here
    if isinstance(wanted, Contest):
        store.put(wanted.superseding(*(side.facts[identity(wanted)] for side in sides)))
    for each in conflict.disputed - {("contest", getattr(wanted, "id", None))}:
        _impose(store, each, chosen, other, "replaced")
    for each in conflict.later:
        _impose(store, each, chosen, other, "redrawn")
    for each in conflict.waiting:
        if isinstance(combined := comparison.combined[each], Withdrawal):
            if all(combined.follows(side.facts[each]) for side in sides if each in side.facts):
                store.put(combined)
            else:
                _impose(store, each, chosen, other, None)
    if isinstance(wanted, Contest):
        records = other.records(wanted.id)
        for record in records if wanted.removed else stranded(wanted, records):
            _impose(store, identity(record), chosen, other, "redrawn")
    elif isinstance(wanted, Match) and conflict.contest:
        _undo_walkover(store, conflict.contest.id, wanted, chosen, other)


def keep(store: Store, ruling: Fact | None) -> None:
    """Files a whole result that was set aside under an id of its own, before another takes its place."""
    if isinstance(ruling, Ruling) and ruling.winner and ruling.aside and not ruling.id:
        store.put(replace(ruling, id=hashlib.sha256(repr(sorted(ruling.revisions)).encode()).hexdigest()[:16]))


def _impose(store: Store, each: Identity, chosen: Side, other: Side, why: Aside | None) -> None:
    wanted, unwanted = chosen.facts.get(each), other.facts.get(each)
    fellows = other.records(contest_of(unwanted) or "") if unwanted else []
    if wanted:
        if why and isinstance(unwanted, Ruling) and unwanted != wanted and not wanted.follows(unwanted):
            keep(store, put_aside(unwanted, why, fellows) if unwanted.stands else unwanted)
        store.put(wanted if unwanted is None else wanted.superseding(unwanted))
    elif unwanted and why and not isinstance(unwanted, Contest | Withdrawal) and unwanted.stands:
        store.put(put_aside(unwanted, why, fellows))
    elif unwanted:
        store.put(unwanted)


def _undo_walkover(store: Store, contest_id: str, wanted: Match, chosen: Side, other: Side) -> None:
    """A withdrawal is kept whichever side is chosen, unless it would decide this very match the other way."""
    match = load(store, contest_id).between(wanted.players)
    if match is None or match.winner == wanted.winner:
        return
    for each in (identity(Withdrawal(contest_id, name, "")) for name in wanted.players):
        if each in chosen.facts:
            _impose(store, each, chosen, other, None)
        elif isinstance(unwanted := other.facts.get(each), Withdrawal):
            store.put(replace(unwanted, withdrawn=False).superseding())
