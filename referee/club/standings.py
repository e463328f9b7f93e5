"""Where a match or a tournament stands, worked out from its records."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from referee.club import names
from referee.club.records import Contest, Game, Record, Ruling, Withdrawal, put_aside
from referee.club.store import Store
from referee.errors import RefereeError
from referee.game.bracket import Pairing, knockout, round_name
from referee.game.matches import score
from referee.messages import _, listed


@dataclass(frozen=True)
class Match:
    """`slots` are in the order of the seats, with None for the winner of the match whose number is in `feeders`.

    A bye has one slot and the number 0. `wins` is None where there is no score to show.
    """

    number: int
    stage: str
    slots: tuple[str | None, ...]
    feeders: tuple[int, ...] = ()
    wins: tuple[int, ...] | None = None
    ties: int = 0
    winner: str | None = None
    by: Literal["games", "hand", "walkover", "bye"] | None = None
    games: tuple[Game, ...] = ()
    counted: tuple[Game, ...] = ()
    set_aside: tuple[Game | Ruling, ...] = ()
    """Results between these players that have stopped counting, and return only when someone asks."""

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(name for name in self.slots if name is not None)

    @property
    def drawn(self) -> bool:
        """Whether everyone who plays in it is known."""
        return len(self.slots) > 1 and None not in self.slots

    @property
    def ready(self) -> bool:
        return self.drawn and self.winner is None

    @property
    def begun(self) -> bool:
        return bool(self.counted) or self.by == "hand"

    @property
    def certain(self) -> bool:
        """False while a game's result is a best guess that nobody has confirmed."""
        unconfirmed = [game for game in self.games if game.waiting and game.result != "void"]
        return all(game.certain for game in self.counted) and not (unconfirmed and self.by != "hand")

    @property
    def accounts(self) -> dict[str, list[Game | Ruling]]:
        """What was set aside, in the sets that once counted together, by a name for each. The latest is last."""
        together: dict[object, list[Game | Ruling]] = {}
        for result in sorted(
            self.set_aside, key=lambda each: getattr(each, "played_at", getattr(each, "at", "")) or ""
        ):
            alone = isinstance(result, Ruling) and len(result.account) < 2
            together.setdefault((result.aside, result.account, alone and result.id), []).append(result)
        shared = {game.id: game for game in self.games}
        return {
            results[0].id or "whole": [*results, *(shared[each] for each in results[0].account if each in shared)]
            for results in together.values()
        }


@dataclass(frozen=True)
class Standing:
    contest: Contest
    rounds: tuple[tuple[Match, ...], ...]
    withdrawn: tuple[str, ...] = ()

    @property
    def matches(self) -> list[Match]:
        return [match for matches in self.rounds for match in matches if match.by != "bye"]

    @property
    def champion(self) -> str | None:
        return self.rounds[-1][0].winner

    @property
    def ready(self) -> list[Match]:
        """The matches that can be played now, with those already begun first."""
        return sorted((match for match in self.matches if match.ready), key=lambda match: not match.begun)

    @property
    def remaining(self) -> list[str]:
        """The players who have a match still to play."""
        playing = {name for match in self.matches if match.winner is None for name in match.players}
        return [name for name in self.contest.players if name in playing and name not in self.withdrawn]

    def left(self, match: Match, name: str | None) -> bool:
        """Whether this is the match that a withdrawn player forfeits."""
        return name in self.withdrawn and match.by in (None, "walkover") and match.winner != name

    def entrant(self, name: str) -> str:
        if found := names.find(name, self.contest.players):
            return found
        title, players = self.contest.title, listed(self.contest.players)
        raise RefereeError(
            _("“{name}” is not in “{title}”. Its players are {players}.", name=name, title=title, players=players)
        )

    def between(self, players: Iterable[str]) -> Match | None:
        wanted = set(players)
        return next((match for match in self.matches if match.drawn and wanted <= set(match.players)), None)

    def match_of(self, players: Iterable[str]) -> Match:
        """The match between these players, or the latest match of one player."""
        found = [self.entrant(name) for name in names.distinct(players)]
        if len(found) > 1:
            if match := self.between(found):
                return match
            raise RefereeError(
                _("{players} are not drawn against each other. Check the bracket.", players=listed(found))
            )
        if not found:
            raise RefereeError(_("Which match? Name its players."))
        if theirs := [match for match in self.matches if match.drawn and found[0] in match.players]:
            return theirs[-1]
        raise RefereeError(_("{player} has no opponent yet. Finish the earlier matches first.", player=found[0]))


def load(store: Store, contest_id: str) -> Standing:
    if contest := store.contest(contest_id):
        return work_out(contest, store.records(contest_id))
    raise RefereeError(_("There is no such match or tournament on this machine. Choose one from the list."))


def work_out(contest: Contest, records: Iterable[Record]) -> Standing:
    games: dict[frozenset[str], list[Game]] = defaultdict(list)
    rulings: dict[frozenset[str], Ruling] = {}
    leavers: list[Withdrawal] = []
    aside: dict[frozenset[str], list[Game | Ruling]] = defaultdict(list)
    for record in records:
        if not isinstance(record, Withdrawal) and record.aside:
            aside[frozenset(record.players)] += [record] * record.finished
        elif isinstance(record, Game) and not record.retracted:
            games[frozenset(record.players)].append(record)
        elif isinstance(record, Ruling) and record.winner:
            rulings[frozenset(record.players)] = record
        elif isinstance(record, Withdrawal) and record.withdrawn and record.player in contest.players:
            leavers.append(record)
    withdrawn = tuple(leaver.player for leaver in sorted(leavers, key=lambda leaver: (leaver.at, leaver.player)))

    def played(players: tuple[str, ...], number: int = 1, stage: str = "", feeders: tuple[int, ...] = ()) -> Match:
        theirs = tuple(sorted(games[frozenset(players)], key=lambda game: game.played_at))
        waiting = tuple(aside[frozenset(players)])
        if ruling := rulings.get(frozenset(players)):
            wins = ruling.wins and tuple(ruling.wins[ruling.players.index(name)] for name in players)
            return Match(number, stage, players, feeders, wins, 0, ruling.winner, "hand", theirs, (), waiting)
        finished = tuple(game for game in theirs if game.finished)
        so_far = score(contest.length, players, (game.winner for game in finished))
        return Match(
            number, stage, players, feeders, so_far.wins, so_far.ties, so_far.winner,
            "games" if so_far.winner else None, theirs, finished[: so_far.games], waiting,
        )  # fmt: skip

    if contest.kind == "match":
        return Standing(contest, ((played(contest.players),),))

    def describe(pairing: Pairing, stage: str, feeders: tuple[int, ...]) -> Match:
        if pairing.bye:
            return Match(0, stage, pairing.players, winner=pairing.winner, by="bye")
        first, second = pairing.players
        if first is None or second is None:
            return Match(next(numbers), stage, pairing.players, feeders)
        match = played((first, second), next(numbers), stage, feeders)
        if pairing.walkover:
            wins = match.wins if match.begun else None
            return replace(match, wins=wins, winner=pairing.winner, by="walkover")
        return match

    numbers = count(1)
    draw = knockout(contest.seeded, lambda *pair: played(pair).winner, withdrawn)
    rounds: list[tuple[Match, ...]] = []
    for index, pairings in enumerate(draw):
        earlier = tuple(match.number for match in rounds[-1]) if rounds else ()
        stage = round_name(index, len(draw))
        rounds.append(tuple(describe(each, stage, earlier[2 * i : 2 * i + 2]) for i, each in enumerate(pairings)))
    return Standing(contest, tuple(rounds), withdrawn)


def displaced(before: Standing, after: Standing) -> list[tuple[Match, Match | None]]:
    """The matches that lose a player who had already been drawn in them, as they were and as they would be.

    Where the draw itself has changed, only those that had begun are given, and nothing takes their place.
    """
    if before.contest.seeded != after.contest.seeded:
        return [(old, None) for old in before.matches if old.begun and not after.between(old.players)]
    pairs = zip(before.matches, after.matches, strict=True)
    return [(old, new) for old, new in pairs if not set(old.players) <= set(new.players)]


def stranded(contest: Contest, records: Sequence[Record]) -> list[Game | Ruling]:
    """The results of players who are not drawn against each other, as they are once set aside."""
    drawn = {frozenset(match.players) for match in work_out(contest, records).matches if match.drawn}
    results = (record for record in records if not isinstance(record, Withdrawal) and record.stands)
    return [put_aside(result, "redrawn", records) for result in results if frozenset(result.players) not in drawn]


def set_aside_stranded(store: Store, contest_id: str | None) -> None:
    """Run after every change, so that no result comes back just because its players meet again."""
    if contest := store.contest(contest_id):
        for result in stranded(contest, store.records(contest.id)):
            store.put(result)
