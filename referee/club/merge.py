"""Takes in another laptop's facts. What conflicts stays as it is here, and is held until it is settled."""

from referee.club import order_of_play
from referee.club.comparison import Comparison, Conflict
from referee.club.records import Books, Contest, Game, contest_of, identity
from referee.club.standings import set_aside_stranded
from referee.club.store import Store


def retry(store: Store, since: int) -> None:
    """Takes in whatever is held and does not conflict. `since` is where in `store.replaced` this change began.

    What is taken late can clear the way for what was held back early, so this goes on until nothing moves.
    """
    _tidy(store, since)
    while files := store.held():
        began, held = len(store.replaced), []
        for books in files:
            comparison, since = Comparison(store.books(), books), len(store.replaced)
            for fact in comparison.taken:
                store.put(fact)
                new = isinstance(fact, Contest) and identity(fact) not in comparison.ours.facts
                if new and store.contests()[:1] == [fact] and store.contests()[0].kind == "tournament":
                    order_of_play.call(store, store.contests()[0].id)
            _tidy(store, since)
            if comparison.conflicts:
                held.append(_part_in_conflict(books, comparison.conflicts))
        store.hold(held)
        if len(store.replaced) == began:
            return


def _tidy(store: Store, since: int) -> None:
    for contest_id in {contest_of(fact) for pair in store.replaced[since:] for fact in pair if fact}:
        set_aside_stranded(store, contest_id)


def _part_in_conflict(books: Books, conflicts: list[Conflict]) -> Books:
    """The whole of each contest that has a conflict, and any friendly that has."""
    held = {each for conflict in conflicts for each in conflict.held}
    contests = {conflict.contest.id for conflict in conflicts if conflict.contest}
    contests |= {record.contest for record in books.records if record.contest and identity(record) in held}
    return Books.of(
        fact
        for fact in books.facts
        if contest_of(fact) in contests or (isinstance(fact, Game) and identity(fact) in held)
    )
