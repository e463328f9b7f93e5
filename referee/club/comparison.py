"""Compares two laptops' books: what can be taken from the other's, and what conflicts. It stores nothing.

A laptop's *news* is what it has recorded that the other had not seen. Taking both laptops' news must overturn the
result of neither. Where it would, that match and the rounds that follow from it are held back as one conflict.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

from referee.club.records import (
    PARTS,
    Books,
    Contest,
    Fact,
    Game,
    Identity,
    Record,
    Ruling,
    Withdrawal,
    identity,
    put_aside,
)
from referee.club.standings import Match, Standing, stranded, work_out

Place = tuple[int, int]
"""A match's round, and its place in that round."""


class Side:
    """One laptop's facts, by identity."""

    def __init__(self, books: Books) -> None:
        self.facts: dict[Identity, Fact] = {identity(fact): fact for fact in books.facts}
        self._by_contest: dict[str | None, list[Identity]] = {}
        for record in books.records:
            self._by_contest.setdefault(record.contest, []).append(identity(record))
        for contest in books.contests:
            self.facts |= {identity(result): result for result in stranded(contest, self.records(contest.id))}

    def records(self, contest_id: str) -> list[Record]:
        facts = (self.facts[each] for each in self._by_contest.get(contest_id, []))
        return [fact for fact in facts if not isinstance(fact, Contest)]

    def in_match(self, contest_id: str, match: Match) -> list[Game | Ruling]:
        results = (record for record in self.records(contest_id) if not isinstance(record, Withdrawal))
        return [result for result in results if set(result.players) == set(match.players)]

    def knows(self, fact: Fact) -> bool:
        ours = self.facts.get(identity(fact))
        return ours is not None and ours.follows(fact)


@dataclass(frozen=True)
class Conflict:
    """`here` and `there` are the two versions of what is in dispute: a match, a contest, or a single record."""

    contest: Contest | None
    here: Match | Fact
    there: Match | Fact
    disputed: frozenset[Identity]
    later: frozenset[Identity] = frozenset()
    """The results of later rounds that have other players on each laptop."""
    waiting: frozenset[Identity] = frozenset()
    """Whatever else is held back with it."""

    @property
    def held(self) -> frozenset[Identity]:
        return self.disputed | self.later | self.waiting


class Comparison:
    def __init__(self, ours: Books, theirs: Books) -> None:
        self.ours, self.theirs = Side(ours), Side(theirs)
        combined = {each: _combined(self.ours.facts.get(each), fact) for each, fact in self.theirs.facts.items()}
        self.combined = self.ours.facts | {each: fact for each, fact in combined.items() if fact}
        self._clashes = {each for each, fact in combined.items() if fact is None}
        self._held: set[Identity] = set()
        self.conflicts: list[Conflict] = []
        for contest in theirs.contests:
            self._compare_contest(contest)
        for each in (each for each in self.theirs.facts if each in self._clashes - self._held):
            self._hold(Conflict(None, self.ours.facts[each], self.theirs.facts[each], frozenset([each])))

    @property
    def taken(self) -> list[Fact]:
        """What is to be saved here, with contests before their records."""
        facts = [
            fact
            for each, fact in self.combined.items()
            if each in self.theirs.facts or fact is not self.ours.facts[each]
            if each not in self._held and not self.ours.knows(fact)
        ]
        return sorted(facts, key=lambda fact: not isinstance(fact, Contest))

    def fingerprint(self, conflict: Conflict) -> str:
        """Changes with either side of the conflict, so that nobody settles one that they have not seen."""
        versions = [
            sorted(repr((each, sorted(side.facts[each].revisions))) for each in conflict.held if each in side.facts)
            for side in (self.ours, self.theirs)
        ]
        return hashlib.sha256(repr((sorted(map(repr, conflict.disputed)), versions)).encode()).hexdigest()[:16]

    def _hold(self, conflict: Conflict) -> None:
        self.conflicts.append(conflict)
        self._held |= conflict.held

    def _compare_contest(self, theirs: Contest) -> None:
        ours, contest = self.ours.facts.get(identity(theirs), theirs), self.combined[identity(theirs)]
        assert isinstance(ours, Contest) and isinstance(contest, Contest)
        records = {identity(record) for side in (self.ours, self.theirs) for record in side.records(contest.id)}
        here, there = blend(ours, theirs), blend(theirs, ours)
        if any(
            _upsets(each, ours, self.ours, self.theirs) or _upsets(each, theirs, self.theirs, self.ours)
            for each in (here, there)
        ):
            here, there = here.taking(ours, ["draw", "removed"]), there.taking(theirs, ["draw", "removed"])
        if here != there:
            self._hold(Conflict(ours, here, there, frozenset([identity(ours)]), waiting=frozenset(records)))
        elif any(not self._same_on_both(each) for each in records):
            self._compare_matches(contest, records)

    def _same_on_both(self, each: Identity) -> bool:
        ours, theirs = self.ours.facts.get(each), self.theirs.facts.get(each)
        return ours is not None and ours == theirs and self.ours.knows(theirs) and self.theirs.knows(ours)

    def _compare_matches(self, contest: Contest, records: set[Identity]) -> None:
        here, there = (work_out(contest, side.records(contest.id)) for side in (self.ours, self.theirs))
        places = [(depth, index) for depth, matches in enumerate(here.rounds) for index in range(len(matches))]
        at_odds = {place for place in places if not self._fit(contest, _at(here, place), _at(there, place))}
        disputed: list[Place] = []
        while True:
            versions = (self.ours.facts.get(each) if each in self._held else self.combined[each] for each in records)
            both = work_out(
                contest, [v for v in versions if v and not isinstance(v, Contest) and v.contest == contest.id]
            )
            closed = {later for place in disputed for later in _path(place, here)}
            troubles = (
                trouble
                for place in places
                for trouble in (
                    _overturned(place, here, both, self.ours, self.theirs),
                    None if place in closed else _overturned(place, there, both, self.theirs, self.ours),
                    place if place in at_odds - closed else None,
                )
                if trouble and trouble not in disputed
            )
            if (trouble := next(troubles, None)) is None:
                return
            disputed.append(trouble)
            self._hold(self._conflict_at(trouble, here, there))

    def _fit(self, contest: Contest, here: Match, there: Match) -> bool:
        """Whether the two accounts of a match can be put together.

        New games on both may be the same games, so they are never added up. If they come to the same result, those that
        were typed give way to those that were refereed.
        """
        if self._results(contest, [here, there]) & self._clashes:
            return False
        if here.slots != there.slots:
            return True
        mine, yours = _new_games(here, there, self.theirs), _new_games(there, here, self.ours)
        if not mine or not yours:
            return True
        typed = [games for games in (mine, yours) if all(game.source == "hand" for game in games)]
        if not typed or here.by not in ("games", "hand") or _differs(here, there) or there.by == "walkover":
            return False
        giving_way = min(typed, key=lambda games: (len(games), min(game.id for game in games)))
        for game in giving_way:
            self.combined[identity(game)] = put_aside(game, "replaced", (here if giving_way is mine else there).games)
        return True

    def _conflict_at(self, place: Place, here: Standing, there: Standing) -> Conflict:
        contest = here.contest
        first, *later = [(_at(here, each), _at(there, each)) for each in _path(place, here)]
        apart = self._results(contest, [match for pair in later if pair[0].slots != pair[1].slots for match in pair])
        alike = self._results(contest, [mine for mine, yours in later if mine.slots == yours.slots])
        players = {name for pair in (first, *later) for match in pair for name in match.players}
        leavers = {identity(Withdrawal(contest.id, name, "")) for name in players} & self.combined.keys()
        return Conflict(contest, *first, self._results(contest, first), apart, alike | leavers)

    def _results(self, contest: Contest, matches: Iterable[Match]) -> frozenset[Identity]:
        sides = self.ours, self.theirs
        return frozenset(identity(r) for match in matches for side in sides for r in side.in_match(contest.id, match))


def _combined(ours: Fact | None, theirs: Fact) -> Fact | None:
    """The version that follows both, or None if people must choose one."""
    if ours is None or (theirs.follows(ours) and not ours.follows(theirs)):
        return theirs
    if ours.follows(theirs) and (ours == theirs or not theirs.follows(ours)):
        return ours
    if ours == theirs:
        chosen = min(
            ours, theirs, key=lambda fact: [str(getattr(fact, name, "")) for name in ("at", "played_at", "account")]
        )
    elif isinstance(ours, Contest) and isinstance(theirs, Contest) and blend(ours, theirs) == blend(theirs, ours):
        chosen = blend(ours, theirs)
    elif isinstance(ours, Game | Ruling) and isinstance(theirs, Game | Ruling) and _alike(ours, theirs):
        chosen = max(
            ours,
            theirs,
            key=lambda result: (result.aside == "replaced", _scored(result), repr(replace(result, ids=()))),
        )
    else:
        return None
    return replace(chosen, revisions=tuple(sorted({*ours.revisions, *theirs.revisions})))


def blend(own: Contest, other: Contest) -> Contest:
    """`own`, with the parts that only the other laptop has changed."""
    return own.taking(other, _changed_parts(other, own) - _changed_parts(own, other))


def _changed_parts(contest: Contest, other: Contest) -> set[str]:
    """A mark that names no part may be about any, though only the draw that has a player more can have changed."""
    any_part = PARTS.keys() - ({"draw"} if len(contest.players) < len(other.players) else set())
    marks = set(contest.revisions) - set(other.revisions)
    if marks and contest.follows(other):
        return set(PARTS)
    return {part for mark in marks for part in PARTS.keys() & mark.split("-") or any_part}


def _alike(ours: Game | Ruling, theirs: Game | Ruling) -> bool:
    """Whether two versions differ in nothing that anyone would argue about."""
    if isinstance(ours, Game) or isinstance(theirs, Game):
        return not ours.stands and not theirs.stands and "replaced" in (ours.aside, theirs.aside)
    if not ours.stands or not theirs.stands:
        return ours.stands == theirs.stands
    return ours.winner == theirs.winner and not (ours.wins and theirs.wins)


def _scored(result: Game | Ruling) -> bool:
    return isinstance(result, Ruling) and result.wins is not None


def _at(standing: Standing, place: Place) -> Match:
    return standing.rounds[place[0]][place[1]]


def _path(place: Place, standing: Standing) -> list[Place]:
    """This match, and each that its winner would play up to the final."""
    depth, index = place
    return [(later, index >> (later - depth)) for later in range(depth, len(standing.rounds))]


def _new_games(match: Match, other: Match, other_side: Side) -> list[Game]:
    shared = {game.id for game in other.games if game.finished}
    return [game for game in match.games if game.finished and game.id not in shared and not other_side.knows(game)]


def _differs(one: Match, other: Match) -> bool:
    scores = {match.wins for match in (one, other) if match.wins and match.by != "walkover"}
    return one.winner != other.winner or len(scores) > 1


def _is_news(contest_id: str, match: Match, side: Side, other: Side) -> bool:
    if not match.drawn or not (match.begun or match.winner):
        return False
    grounds: list[Record] = [*side.in_match(contest_id, match)]
    if match.by == "walkover":
        grounds += [
            each for each in side.records(contest_id) if isinstance(each, Withdrawal) and each.player in match.players
        ]
    return not all(map(other.knows, grounds))


def _upsets(combined: Contest, own: Contest, side: Side, other: Side) -> bool:
    """Whether the other laptop has removed the contest, or changed its draw, in ignorance of play on this side."""
    records = side.records(own.id)
    if combined.removed and not own.removed:
        return not all(map(other.knows, records))
    if combined.seeded == own.seeded:
        return False
    redrawn, matches = work_out(combined, records), work_out(own, records).matches
    return any(_is_news(own.id, match, side, other) and not redrawn.between(match.players) for match in matches)


def _overturned(place: Place, own: Standing, both: Standing, side: Side, other: Side) -> Place | None:
    """The match at the root of it, if putting the books together would undo this side's news at this place."""
    mine, merged = _at(own, place), _at(both, place)
    if mine.slots == merged.slots and not (mine.winner and _differs(mine, merged)):
        return None
    if not _is_news(own.contest.id, mine, side, other):
        return None
    while (slots := _at(own, place).slots) != (merged_slots := _at(both, place).slots):
        place = place[0] - 1, 2 * place[1] + (slots[0] == merged_slots[0])
    return place
