"""A live table played from a script instead of a camera."""

import time

import numpy as np

from referee import books
from referee.game.cards import Belief, Card
from referee.game.moves import Gathering, Opening, Placement, Removal, Sighting
from referee.game.rules import Rules
from referee.library import games
from referee.live.commands import carry_out
from referee.live.pictures import Pictures
from referee.live.settings import Settings
from referee.live.table import LiveTable
from referee.video.frame import Frame
from referee.vision.deck import Deck, built_in_path
from referee.web.state import table_json
from tests.club.matches import start_match

DECK = Deck.load(built_in_path("classic"))


def seen(card, pile=0, t=0.0):
    x = 30 + 100 * pile
    return Sighting(Belief.of(card and Card.parse(card)), ((x, 40), (x + 60, 40), (x + 60, 135), (x, 135)), t)


def picture(number, size_px=(320, 180)):
    """Each is unlike the last, and its brightness gives its number away."""
    return np.full((size_px[1], size_px[0], 3), 20 + number * 4 % 200, np.uint8)


def eventually(check, patience_s=30):
    until = time.monotonic() + patience_s
    while not (result := check()):
        assert time.monotonic() < until, "it never happened"
        time.sleep(0.002)
    return result


class Script:
    def __init__(self, rules=None, names=("Ann", "Bo"), record=False, names_given=False, match=None, gentle=False):
        """`match` is opened at the club first, with the arguments of `start_match`."""
        self.club = books.Table()
        if match:
            start_match(self.club, **match)
        settings = Settings(record=record, names=list(names), gentle=gentle)
        self.table = LiveTable(rules or Rules(), settings, self.club, Pictures(), names_given)
        self.table.listeners, self.table.deck = 1, DECK
        self.t = 0.0
        self.wait(0.2)

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.t = round(self.t + 0.1, 3)
            frame = Frame(self.t, picture(round(self.t * 10)))
            self.table.pictures.add(frame)
            eventually(lambda: (latest := self.table.pictures.latest) and latest.t == self.t)
            if self.table.record:
                self.table.recorder.add(frame)
                time.sleep(0.002)
            with self.table.lock:
                self.table.health.count(self.t)
                self.table.tick(self.t)

    def feed(self, move):
        with self.table.lock:
            self.table.feed(move)

    def open(self, *cards):
        cards = cards or ("2 green moon", "4 blue drop")
        self.feed(Opening(self.t, self.t, tuple(seen(card, pile, self.t) for pile, card in enumerate(cards))))

    def play(self, seat, pile, card, after_s=1.0, **details):
        self.wait(after_s)
        chances = {"direct": 1.0, "played": 1.0, **details}
        self.feed(Placement(self.t, self.t, pile, seat, seen(card, pile, self.t), **chances))

    def take_back(self, seat, pile, showing=None, depth=1):
        self.wait(0.5)
        self.feed(Removal(self.t, self.t, pile, seat, depth, uncovered=showing and seen(showing).belief))

    def gather(self):
        self.feed(Gathering(self.t, self.t))

    def win(self, seat):
        """A whole game, if each was dealt three."""
        self.open()
        self.play("top" if seat == "bottom" else "bottom", 1, "4 red star")
        self.play(seat, 0, "2 red star")
        self.play(seat, 0, "3 red moon")
        self.wait(1.2)
        self.table.books.catch_up()

    def say(self, do, **fields):
        carry_out({"do": do, "game": self.table.game and self.table.game.id, **fields}, self.table, DECK)

    @property
    def state(self):
        with self.table.lock:
            return table_json(self.table)

    @property
    def stored(self):
        """The game on the screen as the library has it, once the table has caught up."""
        self.table.books.catch_up()
        return games.load(self.table.game.id)

    @property
    def counted(self):
        """The winner of the game on the screen, if the club counts it."""
        self.table.books.catch_up()
        entry = books.entry(self.table.game.id)
        return entry.winner if entry and entry.counts else None

    @property
    def left(self):
        return {player["name"]: player["left"] for player in self.state["game"]["players"]}

    @property
    def heard(self):
        """The latest sounds and words."""
        return [(said.sound, said.speech) for _, said in list(self.table.announcer.said) if said.sound or said.speech]

    @property
    def spoken(self):
        return [speech for _, speech in self.heard if speech]
