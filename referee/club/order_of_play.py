"""Which contest is being refereed on this machine, and which match is at which table. None of it is exported."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from referee.club.records import Contest
from referee.club.standings import Match, Standing, load
from referee.club.store import Store

_SAME_EVENING = timedelta(hours=12)


def call(store: Store, contest_id: str, only_table: int | None = None) -> None:
    """Makes this the contest that is refereed from now on, at one table or at all of them."""
    store.db.execute("REPLACE INTO calls (contest, only_table) VALUES (?, ?)", (contest_id, only_table))


def pause(store: Store, contest_id: str) -> None:
    """Games are friendlies until some contest is called."""
    store.db.execute("UPDATE calls SET paused = 1 WHERE contest = ?", (contest_id,))


def called(store: Store, table: int) -> str | None:
    """Only the contest called last is played, so that one left unfinished long ago never swallows a friendly."""
    contest, paused = next(_calls(store, "only_table IS NULL OR only_table = ?", table), (None, True))
    return contest.id if contest and not paused else None


def _calls(store: Store, where: str, value: object) -> Iterator[tuple[Contest, bool]]:
    """The latest first, each with whether it is paused."""
    rows = store.db.execute(f"SELECT contest, paused FROM calls WHERE {where} ORDER BY turn DESC", (value,)).fetchall()
    contests = ((store.contest(contest_id), paused) for contest_id, paused in rows)
    return ((contest, paused) for contest, paused in contests if contest and not contest.removed)


def refereed(store: Store, contest_id: str, table: int | None = None) -> bool:
    """Whether the games at this table, or with None at the contest's usual one, would count for it."""
    row = store.db.execute("SELECT only_table FROM calls WHERE contest = ?", (contest_id,)).fetchone()
    return row is not None and called(store, table or row[0] or 1) == contest_id


def interrupted(store: Store, contest: Contest, table: int | None = None) -> Contest | None:
    """The tournament that was under way when this contest took the table from it, if it still waits."""
    calls = _calls(store, "turn < (SELECT turn FROM calls WHERE contest = ?)", contest.id)
    earlier, paused = next(((each.id, paused) for each, paused in calls if each.kind == "tournament"), ("", True))
    if paused or not refereed(store, contest.id, table) or (standing := load(store, earlier)).champion:
        return None
    times = [standing.contest.created_at, *(game.played_at for match in standing.matches for game in match.games)]
    idle = datetime.fromisoformat(contest.created_at) - datetime.fromisoformat(max(times))
    return standing.contest if idle < _SAME_EVENING else None


def renumber(store: Store, before: Standing, after: Standing) -> None:
    """Keeps matches at their tables when a latecomer changes their numbers."""
    if before.contest.seeded == after.contest.seeded:
        return
    at = tables(store, before.contest.id)
    store.db.execute("DELETE FROM tables WHERE contest = ?", (before.contest.id,))
    for old in before.ready:
        if old.number in at and (new := after.between(old.players)):
            store.db.execute("REPLACE INTO tables VALUES (?, ?, ?)", (at[old.number], before.contest.id, new.number))


def queue(store: Store, standing: Standing) -> list[Match]:
    """The matches that can be played now, with those that have a table first."""
    at = tables(store, standing.contest.id)
    return sorted(standing.ready, key=lambda match: (match.number not in at, at.get(match.number)))


def seat(store: Store, standing: Standing, match: Match, table: int) -> None:
    """Puts a match on a table, and takes it from any other."""
    contest = standing.contest
    if contest.kind == "match" or called(store, table) != contest.id:
        call(store, contest.id, table if contest.kind == "match" else None)
    store.db.execute("DELETE FROM tables WHERE contest = ? AND match = ?", (contest.id, match.number))
    store.db.execute("REPLACE INTO tables VALUES (?, ?, ?)", (table, contest.id, match.number))


def tables(store: Store, contest_id: str) -> dict[int, int]:
    """The table that each match was last put on, by the match's number."""
    return dict(store.db.execute("SELECT match, number FROM tables WHERE contest = ?", (contest_id,)))


def choose(store: Store, standing: Standing, table: int, in_use: Callable[[int], bool]) -> Match | None:
    """The match that this table already has, or else the first that no table in use has."""
    at = tables(store, standing.contest.id)
    own = [match for match in standing.ready if at.get(match.number) == table]
    free = (match for match in standing.ready if match.number not in at or not in_use(at[match.number]))
    return own[0] if own else next(free, None)


def at_tables(store: Store, standing: Standing, in_use: Callable[[int], bool]) -> dict[int, int]:
    """Like `tables`, but only for matches that are waiting to be played at a table in use."""
    at = tables(store, standing.contest.id)
    playing = {table for table in at.values() if in_use(table) and called(store, table) == standing.contest.id}
    return {match.number: at[match.number] for match in standing.ready if at.get(match.number) in playing}


def take_next(store: Store, table: int, in_use: Callable[[int], bool]) -> tuple[Standing, Match] | None:
    if (contest_id := called(store, table)) is None:
        return None
    standing = load(store, contest_id)
    if (match := choose(store, standing, table, in_use)) is None:
        return None
    if tables(store, contest_id).get(match.number) != table:
        seat(store, standing, match, table)
    return standing, match
