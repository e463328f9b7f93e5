"""What every change to a contest goes through: it asks before later rounds change, and sets their results aside."""

from collections.abc import Iterator
from contextlib import contextmanager

from referee.club import merge, order_of_play, words
from referee.club.questions import NeedsConfirmation
from referee.club.standings import displaced, load, set_aside_stranded
from referee.club.store import Store
from referee.messages import _


class ChangesLaterRounds(NeedsConfirmation):
    def __init__(self, changes: list[str]) -> None:
        super().__init__(_("This changes later rounds."), changes)


@contextmanager
def changing(store: Store, *contest_ids: str | None, confirmed: bool, only_if_begun: bool = False) -> Iterator[None]:
    """With `only_if_begun`, nobody is asked about a later match that has no result yet."""
    contests = [each for each in dict.fromkeys(contest_ids) if each]
    for each in contests:
        set_aside_stranded(store, each)
    before = [load(store, each) for each in contests]
    yield
    moved = []
    for standing in before:
        set_aside_stranded(store, standing.contest.id)
        after = load(store, standing.contest.id)
        order_of_play.renumber(store, standing, after)
        moved += displaced(standing, after)
    if not confirmed and any(old.begun or not only_if_begun for old, _new in moved):
        raise ChangesLaterRounds([words.change(*pair) for pair in moved])
    merge.retry(store)
