"""Seeded evenings of random actions on two laptops, checked against a model that is only a few dictionaries."""

import random
import sqlite3
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec
import pytest

from referee.club import conflicts, history, importing, organising, results, schema, standings, undo
from referee.club.changes import changing
from referee.club.official import official_games
from referee.club.records import Books, Game, Share, new_id, now
from referee.club.standings import Match
from referee.club.store import Store, as_text
from referee.errors import RefereeError
from referee.game.bracket import knockout


class Model:
    """A laptop's results. Those of a pair who are no longer drawn together are simply forgotten."""

    def __init__(self, standing):
        self.seeded, self.left = standing.contest.seeded, list(standing.withdrawn)
        self.games = {frozenset(m.players): [game.winner for game in m.games] for m in standing.matches if m.drawn}
        self.ruled = {frozenset(m.players): m.winner for m in standing.matches if m.by == "hand"}

    def winner(self, *players):
        pair = frozenset(players)
        games = self.games.get(pair, [])
        first_to_two = (name for n, name in enumerate(games, 1) if name and games[:n].count(name) == 2)
        return self.ruled.get(pair) or next(first_to_two, None)

    def bracket(self):
        rounds = knockout(self.seeded, self.winner, self.left)
        pairings = [(each.players, each.winner) for pairings in rounds for each in pairings if not each.bye]
        drawn = {frozenset(players) for players, _ in pairings}
        self.games = {pair: games for pair, games in self.games.items() if pair in drawn}
        self.ruled = {pair: winner for pair, winner in self.ruled.items() if pair in drawn}
        return pairings


class Laptop:
    def __init__(self):
        self.db = sqlite3.connect(":memory:", isolation_level=None)
        schema.migrate(self.db, Path("memory"))
        self.store = Store(self.db)
        self.unshared = set()
        """The matches that were played or corrected here since the other laptop last imported."""

    @contextmanager
    def transaction(self):
        self.store.save_roster()
        try:
            with self.db:
                self.db.execute("BEGIN")
                self.store = Store(self.db)
                yield
                self.store.save_roster()
        finally:
            self.store = Store(self.db)

    def close(self):
        self.db.close()

    @property
    def standing(self):
        return standings.load(self.store, "".join(contest.id for contest in self.store.books().contests))

    @property
    def bracket(self):
        return [(match.slots, match.winner) for match in self.standing.matches]

    @property
    def account(self):
        return (
            self.standing.contest,
            [(m.slots, m.winner, m.wins) for m in self.standing.matches],
            history.everyone(self.store),
        )

    def take_from(self, other):
        books = msgspec.json.decode(as_text(other.store.books()), type=Books)
        report = importing.take(self.store, books, True)
        other.unshared.clear()
        return report


def act(laptop, rng):
    """One thing that an organiser or a table does, on the laptop and on its model."""
    store, standing = laptop.store, laptop.standing
    model, followed = Model(standing), not conflicts.find(store)
    match = rng.choice(standing.ready * 2 + [match for match in standing.matches if match.drawn])
    pair, winner = frozenset(match.players), rng.choice(match.players)
    match rng.randrange(12):
        case 0 | 1 if match.ready:
            results.add_game(store, standing, match, winner)
            model.games[pair].append(winner)
        case 2 | 3 if match.ready:
            shares = tuple(Share(name, 30, 20) for name in match.players)
            with changing(store, True, "game"):
                store.revise(Game(new_id(), now(), standing.contest.id, shares, "win", winner, True, 30, "live"))
            model.games[pair].append(winner)
        case 4 | 5:
            results.rule(store, standing, match, winner, rng.choice(["", "2-0", "2-1"]), True)
            model.ruled[pair] = winner
        case 6 if match.by == "hand":
            results.rule(store, standing, match, None, "", True)
            del model.ruled[pair]
        case 7 if match.games:
            number, (result, winner) = rng.randrange(len(match.games)), rng.choice([("void", None), ("win", winner)])
            if (match.games[number].result, match.games[number].winner) == (result, winner):
                return
            results.correct_game(store, match.games[number], result, winner, True)
            model.games[pair][number] = winner
        case 8 if winner in standing.remaining:
            results.withdraw(store, standing, winner)
            model.left.append(winner)
        case 9 if standing.withdrawn:
            results.reinstate(store, standing, model.left.pop(rng.randrange(len(model.left))), True)
        case 10 if match.set_aside:
            results.count_again(store, standing, match, None, True)
            followed = False
        case _:
            return
    if followed:  # Otherwise the action may also have settled a conflict, and let in what waited behind it.
        assert laptop.bracket == model.bracket()
    after = laptop.standing
    laptop.unshared |= {
        m.slots for m in after.matches if m.winner and followed and set(m.players) == pair and m != match
    }
    laptop.unshared &= {m.slots for m in after.matches if m.winner}


def organise(laptop, rng):
    store, standing = laptop.store, laptop.standing
    name = f"P{rng.randrange(100)}"
    with suppress(RefereeError):
        match rng.randrange(4):
            case 3 if not any(match.begun for match in standing.matches) or rng.random() < 0.5:
                with laptop.transaction():
                    organising.rename(laptop.store, *rng.sample(standing.contest.players, 2), True)
            case 0:
                organising.add_latecomer(store, standing, name)
            case 1:
                with laptop.transaction():
                    organising.rename(laptop.store, rng.choice(standing.contest.players), name, True)
            case 2:
                organising.set_up(store, standing.contest, "Cup", (rng.choice([10, 20]),))
    laptop.unshared.clear()


def check_histories(laptop):
    games = [game for game in official_games(laptop.store) if not game.aside]
    for match in laptop.standing.matches:
        wins = Counter(game.winner for game in games if set(game.players) == set(match.players))
        if match.by == "hand":
            assert wins[match.winner] == 2 > wins.total() - 2
        if match.wins and (match.by == "hand" or len(match.counted) == sum(game.finished for game in match.games)):
            assert match.wins == tuple(wins[name] for name in match.players)


def take(laptop, other):
    before, unshared = laptop.standing, set(laptop.unshared)
    report = laptop.take_from(other)
    if laptop.standing.contest.players == before.contest.players:
        assert {(m.slots, m.winner) for m in before.matches if m.slots in unshared} <= set(laptop.bracket)
    if laptop.standing.champion != before.champion:
        assert report.changes
    stored = laptop.store.books()
    assert (laptop.take_from(other).conflicts, laptop.store.books()) == (report.conflicts, stored)
    assert len(conflicts.find(laptop.store)) >= len(report.conflicts)


def settle_one(laptop, rng):
    found, theirs = rng.choice(conflicts.find(laptop.store)), rng.random() < 0.5
    wanted, alone = found.conflict.there if theirs else found.conflict.here, len(conflicts.find(laptop.store)) == 1
    conflicts.settle(laptop.store, found.key, theirs, True)
    if isinstance(wanted, Match) and wanted.drawn and alone:
        assert laptop.standing.between(wanted.players).winner == wanted.winner
    laptop.unshared.clear()


@pytest.mark.parametrize("seed", [*range(18), 73, 98, 103, 106, 109, 117])
def test_two_laptops_agree_or_both_show_a_conflict_and_one_can_settle_it_for_both(seed):
    rng = random.Random(seed)
    with closing(Laptop()) as first, closing(Laptop()) as second:
        organising.create(first.store, "tournament", "ABCDEFG"[: rng.randint(4, 7)], "Cup")
        second.take_from(first)
        for _ in range(4):
            for _ in range(rng.randrange(4, 24)):
                one, other = rng.sample([first, second], 2)
                luck, last = rng.random(), undo.latest(one.store)
                before = one.account, len(conflicts.find(one.store))
                if luck < 0.12:
                    take(one, other)
                elif luck < 0.17:
                    organise(one, rng)
                elif luck < 0.3 and conflicts.find(one.store):
                    settle_one(one, rng)
                else:
                    act(one, rng)
                check_histories(one)
                if luck >= 0.12 and rng.random() < 0.15 and undo.latest(one.store) not in (None, last):
                    undo.undo(one.store)
                    one.unshared.clear()
                    assert (one.account, len(conflicts.find(one.store))) == before
            take(one, other), take(other, one)
            assert bool(conflicts.find(one.store)) == bool(conflicts.find(other.store))
            if conflicts.find(one.store):
                take(one, other)
                for _ in range(10):
                    if conflicts.find(one.store):
                        settle_one(one, rng)
                take(other, one)
            assert conflicts.find(one.store) == conflicts.find(other.store) == []
            assert one.account == other.account
