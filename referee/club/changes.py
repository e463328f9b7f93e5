"""What every change to the club goes through. It is made in a transaction, and only kept if nobody need be asked."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from referee.club import merge, order_of_play, undo, words
from referee.club.records import Contest, Fact, Game, contest_of, identity
from referee.club.standings import Standing, displaced, load, work_out
from referee.club.store import Store
from referee.errors import RefereeError
from referee.messages import _, joined


class NeedsConfirmation(RefereeError):
    """Nothing was changed. Show `question` and `changes`, and if people agree, ask again with `confirmed`.

    A script must agree only to one that is `far_reaching`.
    """

    def __init__(self, question: str, changes: Sequence[str], far_reaching: bool = True) -> None:
        super().__init__(joined([question, *changes]))
        self.question, self.changes, self.far_reaching = question, list(changes), far_reaching


@dataclass
class Effects:
    """Sentences on what a change did."""

    games: list[str] = field(default_factory=list)
    matches: list[str] = field(default_factory=list)
    later_rounds: list[str] = field(default_factory=list)
    news: list[str] = field(default_factory=list)
    """What overturns nothing, such as a new title or a first champion."""

    @property
    def overturned(self) -> list[str]:
        return [*self.games, *self.matches, *self.later_rounds]

    def ask(self) -> None:
        if self.later_rounds:
            raise NeedsConfirmation(_("This changes later rounds."), self.overturned)
        if self.overturned:
            raise NeedsConfirmation(_("This changes a result."), self.overturned, far_reaching=False)


@contextmanager
def changing(store: Store, confirmed: bool, what: undo.What | None = None, *about: str) -> Iterator[Effects]:
    """Sets aside the results that the change strands, and takes in what no longer conflicts.

    `what` and the names that it is `about` label it for Undo. The effects are known once the block has ended.
    """
    since, held, renames, effects = len(store.replaced), store.held(), set(store.roster.renames), Effects()
    yield effects
    merge.retry(store, since)
    changed = store.changed(since)
    for old, new in changed.values():
        if isinstance(old, Game) and old.stands and (line := words.game_change(old, new)):  # type: ignore[arg-type]
            effects.games.append(line)
    for contest_id in dict.fromkeys(contest_of(fact) for pair in changed.values() for fact in pair if fact):
        if contest_id and (contest := store.contest(contest_id)):
            now: dict[object, Fact | None] = {identity(f): f for f in (contest, *store.records(contest_id))}
            now |= {key: old for key, (old, _new) in changed.items()}
            then, *records = (fact if fact and contest_of(fact) == contest_id else None for fact in now.values())
            if isinstance(then, Contest):
                before = work_out(then, [each for each in records if each and not isinstance(each, Contest)])
                order_of_play.renumber(store, before, after := load(store, contest_id))
                _compare(before, after, effects)
    if not confirmed:
        effects.ask()
    undo.remember(store, what, about, list(changed.values()), held, set(store.roster.renames) - renames)


def _compare(before: Standing, after: Standing, effects: Effects) -> None:
    title, knockout = before.contest.title, before.contest.kind == "tournament"
    if before.contest != after.contest:
        effects.news.append(_("{title}: {change}.", title=title, change=words.set_up(after.contest)))
    for old in before.matches:
        if not old.drawn or not (new := after.between(old.players)):
            continue
        wins = dict(zip(new.players, new.wins or (), strict=False))
        fewer = any(wins.get(name, had) < had for name, had in zip(old.players, old.wins or (), strict=False))
        if fewer or old.winner not in (None, new.winner):
            effects.matches.append(words.match_change(before.contest, old, new))
    effects.later_rounds += [words.change(*pair) for pair in displaced(before, after)]
    for name in before.contest.players:
        if name not in after.contest.players:
            effects.matches.append(_("{player} is no longer in “{title}”.", player=name, title=title))
    if knockout and before.champion != after.champion:
        if before.champion:
            effects.matches.append(
                _("{player} is no longer the champion of “{title}”.", player=before.champion, title=title)
            )
        if after.champion:
            effects.news.append(_("{title}: {change}.", title=title, change=words.progress(after)))
