"""A club that is driven in a line or two, and scripted games with the moves that the tracker would give."""

import os
from contextlib import contextmanager
from unittest.mock import patch

from referee import books
from referee.books.fixtures import fixture
from referee.club import conflicts, export, history, importing, organising, results, standings, undo, words
from referee.club.database import Database
from referee.club.records import new_id
from referee.game.cards import Belief, Card
from referee.game.moves import Gathering, Opening, Placement, Removal, Sighting
from referee.game.record import Record
from referee.game.rules import Rules
from referee.library import games

FIVE = ["Ann", "Bo", "Cy", "Di", "Ed"]
"""Di plays Ed for the right to meet Ann, while Bo plays Cy."""
SEATS = ("bottom", "top")
_QUAD = ((0, 0), (60, 0), (60, 90), (0, 90))


class Club:
    """A laptop, whose data are under `home`."""

    def __init__(self, home):
        self.home, self.folder = home, home / "blink-referee"
        self.database = Database(self.folder / "club.sqlite")

    @contextmanager
    def in_use(self):
        with patch.dict(os.environ, XDG_DATA_HOME=str(self.home)):
            yield

    def create(self, players=FIVE, kind="tournament", **more):
        with self.database.writing() as store:
            return organising.create(store, kind, players, **more).contest.id

    @property
    def standing(self):
        """Of the newest contest."""
        with self.database.reading() as store:
            return standings.load(store, store.contests()[0].id)

    def match(self, *players):
        return self.standing.match_of(players)

    def do(self, change, *arguments):
        self.change(change, self.standing, *arguments)

    def games(self, *winners):
        for winner in winners:
            self.do(results.add_game, self.match(winner), winner)

    def rule(self, winner, loser, score="", confirmed=False):
        self.do(results.rule, self.match(winner, loser), winner, score, confirmed)

    def correct(self, game, result, winner=None, confirmed=True):
        self.change(results.correct_game, game, result, winner, confirmed)

    def undo(self):
        self.change(undo.undo)

    def export(self):
        with self.database.reading() as store:
            export.write(self.folder / "results.json", store.books())
        return self.folder / "results.json"

    def take(self, path, confirmed=True):
        return self.change(importing.take, export.read(path), confirmed)

    def take_from(self, other, confirmed=True):
        return self.take(other.export(), confirmed)

    def change(self, change, *arguments):
        with self.in_use(), books.writing() as store:
            return change(store, *arguments)

    def fixture(self, *players):
        with self.database.reading() as store:
            return fixture(store, self.standing, self.match(*players))

    def refereed(self, *winners):
        """Games of the newest contest, as a live table saves them."""
        for winner in winners:
            match = self.fixture(winner)
            with self.in_use():
                played(new_id(), match.players, match, (0.5, 1.0) if winner == match.players[0] else (1.0, 0.5))

    @property
    def conflicts(self):
        with self.database.reading() as store:
            return [words.conflict(each.conflict) for each in conflicts.find(store)]

    def settle(self, keep):
        self.change(lambda store: conflicts.settle(store, conflicts.find(store)[0].key, keep == "file", True))

    @property
    def books(self):
        with self.database.reading() as store:
            return store.books()

    @property
    def histories(self):
        with self.database.reading() as store:
            return {each.name: each for each in history.everyone(store)}

    @property
    def wins(self):
        return {name: each.wins for name, each in self.histories.items() if each.wins}

    def dump(self):
        with self.database.reading() as store:
            return list(store.db.iterdump())


def moves(gaps_s=(0.5, 1.0), deal=None, fouls=0, seats=SEATS, fresh=True, stop_after=None, sure=True):
    """Each seat plays a card every `gaps_s`, until one is out. The first seat begins with `fouls`.

    Unless it is `sure`, the tracker can hardly tell whose each card is, and the result is a guess.
    """

    def put(t, pile, card):
        seen = Sighting(Belief.of(Card.parse(card)), _QUAD, t)
        return Placement(
            t, t, pile, seats[pile], seen, seat_chance=0.999 if sure else 0.6, direct=0.999, unseen=0.001, played=1.0
        )

    deal = Rules(deal=deal).dealt(len(seats))
    made = [Opening(0.0, 0.0, (put(0.0, 0, "1 red star").sighting,) * len(seats), fresh)]
    for n in range(fouls):
        made += [put(0.1 + n / 10, 0, "2 blue moon"), Removal(0.15 + n / 10, 0.15 + n / 10, 0, seats[0])]
    plays = sorted((gap * n, pile, n) for pile, gap in enumerate(gaps_s) for n in range(1, deal[pile]))
    for t, pile, n in plays[:stop_after]:
        made.append(put(t, pile, f"{n % 5 + 1} red {('drop', 'star', 'moon')[n % 3]}"))
        if n == deal[pile] - 1:
            break
    return [*made, Gathering(t + 3, t + 3)]


def played(game_id, names=(), match=None, gaps_s=(0.5, 1.0), origin="table", **more):
    """Saves such a game's record, and gives its match as it then stands."""
    record = Record(game_id, Rules(deal=more.get("deal")), tuple(names))
    games.create(record.plus(*moves(gaps_s, **more)), origin)
    return books.sync(game_id, match)
