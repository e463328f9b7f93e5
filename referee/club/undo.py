"""Remembers what the latest changes replaced, and puts it back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from referee.club import order_of_play
from referee.club.records import Books, Contest, Fact, Game, Rename, Ruling, Withdrawal, contest_of, now
from referee.club.standings import load
from referee.club.store import Store, as_text, in_use
from referee.errors import RefereeError
from referee.messages import _, listed

_REMEMBERED = 200
What = Literal["game", "result", "withdrawal", "draw", "set-up", "rename", "import", "conflict"]
_LABELS: dict[What, str] = {
    "game": _("a game"),
    "result": _("the result of a match"),
    "withdrawal": _("a withdrawal"),
    "draw": _("the draw"),
    "set-up": _("a match or a tournament"),
    "rename": _("a name"),
    "import": _("an import"),
    "conflict": _("a conflict that was settled"),
}


@dataclass(frozen=True)
class Change:
    """One with no `what` was not made under Club, and is not undone from there."""

    what: What | None
    about: tuple[str, ...]
    at: str
    replaced: Books
    added: Books
    held: list[Books] | None
    """What was in conflict before, if the change took in another laptop's facts."""

    @property
    def label(self) -> str:
        what = _LABELS[self.what or "game"]
        return _("{what} ({names})", what=what, names=listed(self.about)) if self.about else what

    @property
    def touches(self) -> set[str]:
        return {contest_of(fact) or getattr(fact, "id", "") for fact in (*self.replaced.facts, *self.added.facts)}


def remember(
    store: Store,
    what: What | None,
    about: Sequence[str],
    changed: Sequence[tuple[Fact | None, Fact | None]],
    held: list[Books],
    renames: Iterable[Rename],
) -> None:
    replaced = Books.of(old for old, _new in changed if old)
    added = Books.of((new for old, new in changed if new and not (old and contest_of(old) == contest_of(new))), renames)
    foreign = {mark for books in held for fact in books.facts for mark in fact.revisions}
    gained = (set(new.revisions) - set(old.revisions if old else ()) for old, new in changed if new)
    settled = len(held) != len(store.held())
    from_outside = what == "import" or settled or any(foreign & marks for marks in gained)
    if changed or added.renames or settled:
        change = Change(what, tuple(about), now(), replaced, added, held if from_outside else None)
        newest = store.db.execute("INSERT INTO changes (body) VALUES (?)", (as_text(change),)).lastrowid
        store.db.execute("DELETE FROM changes WHERE number <= ? - ?", (newest, _REMEMBERED))


def latest(store: Store) -> tuple[int, Change] | None:
    """The last change made under Club, with its number, unless a refereed game has been built on it."""
    since: set[str] = set()
    for number, change in _changes(store):
        if change.what:
            return None if since & change.touches else (number, change)
        since |= change.touches
    return None


def undo(store: Store, number: int | None = None) -> Change:
    """With `number`, only if that is still the latest change.

    What came from another laptop is simply forgotten. What was done here is revised, since it may have been exported.
    """
    if not (found := latest(store)):
        raise RefereeError(_("There is nothing to undo."))
    if number not in (None, found[0]):
        raise RefereeError(_("The page was out of date, so nothing was changed. Try again."))
    number, change = found
    before = [load(store, each) for each in change.touches if store.contest(each)]
    for rename in reversed(change.added.renames):
        if change.what == "import":
            store.roster.renames.remove(rename)
            store.roster.learn()
        else:
            store.roster.rename(rename.ids, rename.old)
    for fact in reversed(store.named(change.added).facts):
        if change.held is None:
            store.revise(_nullified(fact))
        else:
            store.delete(fact)
    for fact in store.named(change.replaced).facts:
        (store.revise if change.held is None else store.put)(fact)
    if change.held is not None:
        store.hold(change.held)
    for standing in before:
        if store.contest(standing.contest.id):
            order_of_play.renumber(store, standing, load(store, standing.contest.id))
    if change.added.renames:
        refuse_doubles(store, store.books().facts)
    store.db.execute("DELETE FROM changes WHERE number = ?", (number,))
    return change


def bring_back_with(store: Store, game: Game) -> None:
    """After an Undo in a game's record: the later results that its last change set aside count again."""
    for _number, change in _changes(store):
        if (old := next((each for each in store.named(change.replaced).games if each.id == game.id), None)) is None:
            continue
        if (old.players, old.winner, old.stands) != (game.players, game.winner, game.stands) or not game.contest:
            return
        aside = [
            result
            for was in store.named(change.replaced).records
            if not isinstance(was, Withdrawal) and was.stands and was.contest == game.contest
            if (result := store.stored(was)) == replace(was, aside="redrawn")
        ]
        while free := [
            result
            for match in load(store, game.contest).matches
            for result in match.set_aside
            if not match.begun and result in aside
        ]:
            for each in free:
                store.revise(replace(each, aside=None))
        return


def refuse_doubles(store: Store, facts: Iterable[Fact]) -> None:
    for fact in facts:
        if in_use(fact) and (doubled := store.roster.doubled(fact.ids)):
            raise RefereeError(
                _(
                    "{player} would play against themselves. Rename one of them first.",
                    player=store.roster.name(doubled[0]),
                )
            )


def _changes(store: Store) -> Iterable[tuple[int, Change]]:
    rows = store.db.execute("SELECT number, body FROM changes ORDER BY number DESC").fetchall()
    return ((number, msgspec.json.decode(body, type=Change)) for number, body in rows)


def _nullified(fact: Fact) -> Fact:
    match fact:
        case Contest():
            return replace(fact, removed=True)
        case Game():
            return fact.retraction()
        case Ruling():
            return replace(fact, winner=None, wins=None, aside=None)
        case Withdrawal():
            return replace(fact, withdrawn=False)
