"""Who is who. Facts hold players' ids, and this gives each id its name of today.

An id is made from the name that a player first had, so laptops that never met agree on it. Ids that have the same name
are one player: a merge is only a rename, and changes no fact, which is why it can be undone.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count

from referee.club import names
from referee.club.records import AnyFact, Books, Rename, new_id, now, with_players


class Roster:
    def __init__(self, first: Iterable[tuple[str, str]] = (), renames: Iterable[Rename] = ()) -> None:
        self.first = dict(first)
        """The name that each id had when it became known here."""
        self.renames: list[Rename] = []
        self.learn(renames)

    def learn(self, renames: Iterable[Rename] = ()) -> None:
        """Of two new names for one player, the later holds."""
        known = {each.id: each for each in (*renames, *self.renames)}
        self.renames = sorted(known.values(), key=lambda each: (each.at, each.id))
        self._latest = {player: rename for rename in self.renames for player in rename.ids}
        for rename in self.renames:
            self.first |= {player: rename.old for player in rename.ids if player not in self.first}
        today = self.first | {player: rename.new for player, rename in self._latest.items()}
        self._spelt = {names.key(name): name for name in reversed(self.first.values())}
        self._spelt |= {names.key(each.new): each.new for each in self.renames}
        self._keys = {player: names.key(name) for player, name in today.items()}

    def name(self, player: str) -> str:
        return self._spelt[self._keys[player]]

    def __contains__(self, player: str) -> bool:
        return player in self._keys

    def ids(self, name: str) -> list[str]:
        """Those that were merged in come last."""
        key = names.key(name)
        found = [player for player, its in self._keys.items() if its == key]
        return sorted(found, key=lambda player: player in self._latest and self._latest[player].merge)

    def find(self, name: str) -> str | None:
        """As the club spells it."""
        return next(map(self.name, self.ids(name)), None)

    def enrol(self, name: str) -> str:
        """The id of whoever has this name, who is new if nobody does."""
        if found := self.ids(name):
            return found[0]
        digests = (hashlib.sha256(f"{n} {names.key(name)}".encode()).hexdigest()[:16] for n in count())
        player = next(each for each in digests if each not in self)
        self.meet(player, name)
        return player

    def meet(self, player: str, name: str) -> None:
        if player not in self:
            self._keys[player] = key = names.key(name)
            self.first[player] = name
            self._spelt[key] = self._spelt[key] if len(self.ids(name)) > 1 else name

    def rename(self, players: Iterable[str], new: str, merge: bool = False) -> None:
        """It is dated after every other, so that it holds even if a clock was wrong."""
        players = tuple(players)
        soonest = [datetime.fromisoformat(each.at) + timedelta(microseconds=1) for each in self.renames[-1:]]
        at = max([now(), *(time.isoformat(timespec="microseconds") for time in soonest)])
        self.learn([Rename(new_id(), at, self.name(players[0]), new, players, merge)])

    def merge_into(self, name: str) -> Rename | None:
        """The latest merge into this player, unless they have been renamed since."""
        merges = [self._latest[player] for player in self.ids(name) if player in self._latest]
        return max((each for each in merges if each.merge), key=lambda each: each.at, default=None)

    def doubled(self, players: Iterable[str]) -> list[str]:
        """Those of these ids that share a name with another of them."""
        keys = [(player, self._keys[player]) for player in players]
        return [player for player, key in keys if sum(other == key for _player, other in keys) > 1]

    def named(self, fact: AnyFact) -> AnyFact:
        """With the names of today. Something that no longer counts may hold two who were merged since, and is left."""
        today = [self.name(player) for player in fact.ids]
        return with_players(fact, today) if len(set(today)) == len(fact.players) else fact

    def identified(self, fact: AnyFact, likely: Iterable[str] = ()) -> AnyFact:
        """With an id for each of its names: one of the `likely`, or else its own, or else that player's usual one."""
        known = {self.name(player): player for player in (*fact.ids, *likely) if player in self}
        if len(fact.ids) == len(fact.players) and all(map(self.__contains__, fact.ids)) and self.doubled(fact.ids):
            return fact
        return replace(fact, ids=tuple(known.get(name) or self.enrol(name) for name in fact.players))


def with_ids(books: Books, roster: Roster) -> Books:
    """For books from before there were ids. `roster` starts empty, and is left knowing them."""
    for rename in sorted(books.renames, key=lambda each: (each.at, each.id)):
        roster.enrol(rename.old)
        roster.enrol(rename.new)  # It may have been a merge, and another laptop may still know the two apart.
        roster.learn([replace(rename, ids=tuple(roster.ids(rename.old)))])
    return Books.of(map(roster.identified, books.facts), roster.renames)
