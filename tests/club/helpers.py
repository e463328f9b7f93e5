"""A club that is driven in a line or two, and scripted games ruled on by the real judge."""

from referee.club import conflicts, export, history, merge, organising, results, standings, words
from referee.club.database import Database
from referee.club.records import new_id
from referee.club.refereed import game_from
from referee.game.cards import Belief, Card
from referee.game.judge import Judge
from referee.game.moves import Gathering, Opening, Placement, Removal, Sighting
from referee.game.rules import Rules

FIVE = ["Ann", "Bo", "Cy", "Di", "Ed"]
"""Di plays Ed for the right to meet Ann, while Bo plays Cy."""
SEATS = ("bottom", "top")
_QUAD = ((0, 0), (60, 0), (60, 90), (0, 90))


class Club:
    def __init__(self, folder):
        self.folder, self.database = folder, Database(folder / "club.sqlite")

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
        standing = self.standing
        with self.database.writing() as store:
            change(store, standing, *arguments)

    def games(self, *winners):
        for winner in winners:
            self.do(results.add_game, self.match(winner), winner)

    def rule(self, winner, loser, score="", confirmed=False):
        self.do(results.rule, self.match(winner, loser), winner, score, confirmed)

    def correct(self, game, result, winner=None, confirmed=False):
        with self.database.writing() as store:
            results.correct_game(store, game, result, winner, confirmed)

    def export(self):
        with self.database.reading() as store:
            export.write(self.folder / "results.json", store.books())
        return self.folder / "results.json"

    def take(self, path):
        with self.database.writing() as store:
            return merge.merge(store, export.read(path))

    def take_from(self, other):
        return self.take(other.export())

    def change(self, change, *arguments):
        with self.database.writing() as store:
            return change(store, *arguments)

    def refereed(self, *winners):
        """Games of the newest contest, as a live table saves them."""
        for winner in winners:
            players = self.match(winner).players
            events = scripted((0.5, 1.0) if winner == players[0] else (1.0, 0.5))
            self.change(results.record, game_from(new_id(), events, players, Rules(), self.standing.contest.id, "live"))

    @property
    def conflicts(self):
        with self.database.reading() as store:
            return [words.conflict(each.conflict) for each in conflicts.find(store)]

    def settle(self, keep):
        with self.database.writing() as store:
            conflicts.settle(store, conflicts.find(store)[0].key, keep == "file", True)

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


def scripted(gaps_s=(0.5, 1.0), rules=None, fouls=0, seats=SEATS, fresh=True, stop_after=None):
    """The events of a game in which each seat plays a card every `gaps_s`. The first seat begins with `fouls`."""

    def seen(card):
        return Sighting(Belief.of(Card.parse(card)), _QUAD)

    rules = rules or Rules()
    judge, deal = Judge(rules), rules.dealt(len(seats))
    events = judge.feed(Opening(0.0, 0.0, (seen("1 red star"),) * len(seats), fresh))
    for _ in range(fouls):
        events += judge.feed(Placement(0.0, 0.0, 0, seats[0], seen("2 blue moon")))
        events += judge.feed(Removal(0.0, 0.0, 0, seats[0]))
    plays = sorted((gap * n, pile) for pile, gap in enumerate(gaps_s) for n in range(1, deal[pile]))
    for t, pile in plays[:stop_after]:
        events += judge.feed(Placement(t, t, pile, seats[pile], seen("3 red drop")))
        if judge.tally.winner:
            break
    return events + judge.feed(Gathering(t + 1, t + 1))
