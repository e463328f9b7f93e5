"""All that the terminal and the pages show of one match or tournament."""

from collections.abc import Callable
from dataclasses import dataclass

from referee.club import conflicts, order_of_play, organising
from referee.club.conflicts import OpenConflict
from referee.club.records import Contest
from referee.club.standings import Match, Standing, load
from referee.club.store import Store


@dataclass(frozen=True)
class Overview:
    standing: Standing
    queue: list[Match]
    tables: dict[int, int]
    """The table in use that each match is at, by the match's number."""
    refereed: bool
    interrupted: Contest | None
    """A tournament that waits because this was started."""
    conflicts: list[OpenConflict]
    has_room: bool

    def disputed(self, match: Match) -> bool:
        return any(each.is_about(self.standing.contest.id, match) for each in self.conflicts)


def of(store: Store, contest_id: str, in_use: Callable[[int], bool], table: int | None = None) -> Overview:
    """`table` is the one that is asking, if any."""
    standing = load(store, contest_id)
    return Overview(
        standing,
        order_of_play.queue(store, standing),
        order_of_play.at_tables(store, standing, in_use),
        order_of_play.refereed(store, contest_id, table),
        order_of_play.interrupted(store, standing.contest, table),
        conflicts.find(store, contest_id),
        organising.with_latecomer(store, standing, "?") is not None,
    )
