"""Hindsight: what the whole game shows of each card, as revisions for the judge.

It only changes chances. The judge then rules at the same standard of proof as at the table.
"""

from collections.abc import Iterator

from referee.game.facts import Fact
from referee.game.ledger import Tally
from referee.game.state import State
from referee.game.steps import Change, Revision
from referee.messages import _

_MAYBE_OVER = 0.03


def from_the_pictures(state: State) -> list[Change]:
    return []


def from_the_count(state: State, tally: Tally) -> list[Change]:
    return list(_after_the_end(tally))


def _after_the_end(tally: Tally) -> Iterator[Revision]:
    for about, ways in zip(tally.about, tally.outcome.ways, strict=True):
        if about and about[1] == "card" and 1 - sum(ways) > _MAYBE_OVER:
            yield Revision(about[0], Fact("inferred", how=_("The game may have been over.")), caution="maybe-over")
