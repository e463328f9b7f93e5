"""Seeded evenings over two tables, the review, the club and a second laptop, with restarts and kills.

After every step each view must agree with a model that is only a list of games, and every Undo must restore the last.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from referee import books
from referee.cli.main import main
from referee.game.moves import Opening
from referee.game.record import Record
from referee.game.rules import Rules
from referee.library import games, shelf
from referee.live.bookkeeper import Bookkeeper
from referee.live.commands import carry_out
from referee.live.settings import Settings
from referee.live.table import LiveTable
from referee.review.housekeeping import open_library
from referee.review.summary import summaries
from referee.web.review.reviewing import said_by
from referee.web.review.state import review_json
from referee.web.state import table_json
from tests.club.helpers import SEATS, Club, moves, played
from tests.live.scripted import DECK

DEAL = (4, 4)
ANN, BO, CY = range(3)
seats, yes_or_no, which = st.sampled_from([0, 1]), st.booleans(), st.integers(0, 99)
afterwards = st.sampled_from(["nothing", "undo", "kill"])


class Killed(BaseException):
    pass


@dataclass(frozen=True)
class Truth:
    """`players` are people, whatever they are called. `winner` is a seat, or None for a tie."""

    players: tuple[int, ...]
    winner: int | None
    certain: bool
    place: str | None
    fouls: int
    """Those of the first seat. Where the tracker was not sure whose it was, nobody is charged."""

    @property
    def counts(self):
        return bool(self.certain and self.place and self.players)

    @property
    def in_match(self):
        return self.place == "match" and set(self.players) == {ANN, BO}

    @property
    def victor(self):
        return self.players[self.winner] if self.players and self.winner is not None else None


def command(*arguments):
    assert main(list(map(str, arguments))) == 0


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.names, self.truths, self.known, self.tables, self.renames = ["Ann", "Bo", "Cy"], {}, {}, [], 0
        self.cleanup, home = ExitStack(), Path(tempfile.mkdtemp())
        self.club, self.other = Club(home / "here"), Club(home / "there")
        self.cleanup.callback(shutil.rmtree, home)
        self.cleanup.enter_context(self.club.in_use())
        self.cleanup.enter_context(patch.dict(os.environ, XDG_CONFIG_HOME=str(home)))
        self.cleanup.enter_context(
            patch.object(Bookkeeper, "_work", lambda _self: None)
        )  # Its rounds are ours to call.

    def teardown(self):
        for table in self.tables:
            table.close()
        self.cleanup.close()

    @initialize()
    def begin(self):
        command("match", "new", "Ann", "Bo", "--best-of", 99, "--deal", "4,4")
        self.restart()
        self.play(0, 0, True)

    @rule()
    def restart(self):
        """The first table gets the match, and the second plays friendlies."""
        for table in self.tables:
            table.close()
        open_library()
        line_up = Settings(record=False, names=[self.names[BO], self.names[CY]])
        self.tables = [LiveTable(Rules(deal=DEAL), line_up, books.Table(), None, given) for given in (False, True)]

    @rule(at=seats, winner=seats, sure=yes_or_no)
    def play(self, at, winner, sure):
        table = self.tables[at]
        players, start_s = tuple(map(self.names.index, table.next_game()[1])), table.t + 10
        for move in self.moves(winner, sure):
            with table.lock:
                table.t = move.t + start_s
                table.feed(replace(move, t=table.t, decided=table.t))
            if not isinstance(move, Opening):
                table.books.catch_up()
        self.note(table.game.id, Truth(players, winner, sure, "friendly" if at else "match", int(sure)))

    @rule(winner=seats, sure=yes_or_no)
    def upload(self, winner, sure):
        game = f"video-{len(self.truths)}"
        games.create(Record(game, Rules(deal=DEAL)).plus(*self.moves(winner, sure)), "video")
        self.note(game, Truth((), winner, sure, None, int(sure)))

    @precondition(lambda self: any(not (truth.place or truth.players) for truth in self.truths.values()))
    @rule(swapped=yes_or_no, undo=yes_or_no)
    def count_a_video(self, swapped, undo):
        game = next(game for game, truth in self.truths.items() if not (truth.place or truth.players))
        way, before = books.ways_to_count(games.load(game).state)[swapped], self.truths[game]
        books.count(game, way.names, way.match)
        self.note(game, replace(before, players=tuple(map(self.names.index, way.names)), place="match"))
        if undo:
            self.say(game, {"do": "undo"}, before, at_table=False)

    @rule(pick=which, winner=st.sampled_from([0, 1, None]), at_table=yes_or_no, then=afterwards)
    def give_the_result(self, pick, winner, at_table, then):
        game, truth = self.pick(pick)
        said = {"do": "result", "result": "tie"} if winner is None else {"do": "result", "result": "win"}
        self.correct(game, said | {"winner": SEATS[winner or 0]}, at_table, then, winner=winner, certain=True)

    @rule(pick=which, players=st.permutations([ANN, BO, CY]), at_table=yes_or_no, then=afterwards)
    def name_the_players(self, pick, players, at_table, then):
        game, truth = self.pick(pick)
        if truth.place:
            said = {"do": "set-up", "names": [self.names[player] for player in players[:2]]}
            self.correct(game, said, at_table and truth.place == "match", then, players=tuple(players[:2]))

    @rule(pick=which, at_table=yes_or_no, then=afterwards)
    def overrule_the_foul(self, pick, at_table, then):
        game, truth = self.pick(pick)
        if truth.fouls:
            self.correct(game, {"do": "edit", "move": 1, "verdict": "legal"}, at_table, then, fouls=0)

    @rule(pick=which, at_table=yes_or_no)
    def undo_an_older_step(self, pick, at_table):
        game, _truth = self.pick(pick)
        standing = tuple(games.load(game).record.standing)
        if standing and (before := self.known.get((game, standing[:-1]))):
            self.say(game, {"do": "undo"}, before, at_table)

    @rule(pick=which, winner=seats, elsewhere=yes_or_no, then=afterwards)
    def rule_under_club(self, pick, winner, elsewhere, then):
        if not (listed := self.club.standing.matches[0].games):
            return
        game = listed[number := pick % len(listed)].id
        before = self.truths[game]
        if (before.winner, before.certain) == (winner, True):
            return
        ruling = ["match", "game", self.names[before.players[winner]], "--number", number + 1, "--yes"]
        if elsewhere:
            assert self.other.take_from(self.club).conflicts == []
            with self.other.in_use():
                command(*ruling)
        with self.dying(then, "referee.books.changing.sync"):
            command(*["club", "import", self.other.export()] if elsewhere else ruling)
        self.note(game, replace(before, winner=winner, certain=True))
        if then == "undo":
            self.agree()
            command("club", "undo")
            self.note(game, before)
            if elsewhere:
                with self.other.in_use():
                    command("club", "undo")
                assert self.club.take_from(self.other).conflicts == []

    @rule(player=st.sampled_from([ANN, BO, CY]), elsewhere=yes_or_no, undo=yes_or_no)
    def rename(self, player, elsewhere, undo):
        old, self.renames = self.names[player], self.renames + 1
        if old not in self.club.histories:
            return
        self.other.take_from(self.club)
        with (self.other if elsewhere else self.club).in_use():
            command("players", old, "--rename", new := f"Name {self.renames}")
        self.club.take_from(self.other, confirmed=False)
        self.names[player] = new
        if undo:
            self.agree()
            for laptop in (self.club, self.other) if elsewhere else (self.club,):
                laptop.undo()
            self.names[player] = old

    @rule()
    def merge_by_mistake(self):
        played("stranger", ["Anne", "Zed"], deal=DEAL)
        before = self.club.histories
        command("players", "Anne", "--rename", self.names[ANN], "--yes")
        assert self.club.wins[self.names[ANN]] == before[self.names[ANN]].wins + 1
        command("club", "undo")
        assert self.club.histories == before

    @rule()
    def exchange(self):
        assert self.other.take_from(self.club).conflicts == []
        assert self.club.take_from(self.other, confirmed=False).changes == []
        assert (self.club.standing, self.club.histories) == (self.other.standing, self.other.histories)

    @invariant()
    def agree(self):
        for table in self.tables:
            table.books.wake(reckon=True)
            table.books.catch_up()
        counted = [truth for truth in self.truths.values() if truth.counts]
        wins = Counter(truth.victor for truth in counted if truth.in_match)
        assert self.club.standing.matches[0].wins == self.tables[0].fixture.wins == (wins[ANN], wins[BO])
        histories = self.club.histories
        assert histories.keys() <= {*self.names, "Anne", "Zed"}
        for player, name in enumerate(self.names):
            own = [truth for truth in counted if player in truth.players]
            fouls = sum(truth.fouls for truth in own if truth.players[0] == player)
            story = histories.get(name)
            assert (len(own), sum(truth.victor == player for truth in own), fouls) == (
                (story.games, story.wins, story.fouls) if story else (0, 0, 0)
            )
        listed = {row.game.id: row for row in summaries(shelf.shelf())}
        at_tables = {game.id: game.state for table in self.tables for game in table.games}
        for game, truth in self.truths.items():
            names, stored = tuple(self.names[player] for player in truth.players) or ("", ""), games.load(game)
            for state in filter(None, (books.named(stored.state), at_tables.get(game))):
                assert (state.names, state.winner, state.decided) == (names, truth.winner, truth.certain)
            entry, victor = books.entry(game), None if truth.victor is None else self.names[truth.victor]
            assert (entry and entry.winner) == (victor if truth.counts else None)
            assert listed[game].names == names
            assert victor is None or all(
                victor in text for text in (listed[game].result, review_json(stored)["result"])
            )
        with self.tables[0].lock:
            assert {each["name"] for each in table_json(self.tables[0])["next"]["players"]} == set(self.names[:CY])

    def moves(self, winner, sure):
        """The first seat's foul is lifted at once, so overruling it leaves the count as it was."""
        return moves((1.0, 0.5) if winner else (0.5, 1.0), DEAL, fouls=1, sure=sure)

    def pick(self, number):
        return list(self.truths.items())[number % len(self.truths)]

    def note(self, game, truth):
        self.truths[game] = self.known[game, tuple(games.load(game).record.standing)] = truth

    def correct(self, game, said, at_table, then, **changes):
        before = self.truths[game]
        if (after := replace(before, **changes)) != before:
            self.say(game, said, after, at_table, then)
            if then == "undo":
                self.agree()
                self.say(game, {"do": "undo"}, before, not at_table)

    def say(self, game, said, after, at_table, then="nothing"):
        """It must ask just when it overturns a result, and until it has the answer nothing may change."""
        table = next((table for table in self.tables if at_table and any(g.id == game for g in table.games)), None)

        def send(confirmed):
            if table:
                carry_out({**said, "game": game, "confirmed": confirmed}, table, DECK)
            else:
                books.change(game, said_by(said), confirmed)

        before = self.truths[game]
        gist = [(t.certain, t.winner, t.victor, t.counts and set(t.players)) for t in (before, after)]
        swapped_tie = before.winner is None is after.winner and not before.counts
        overturns = before.certain and gist[0] != gist[1] and not (swapped_tie and after.certain)
        if overturns:
            with pytest.raises(books.NeedsConfirmation):
                send(False)
            self.agree()
        with self.dying(then, "referee.books.links.save", calls_spared=1):
            send(overturns)
        self.note(game, after)

    def dying(self, then, where, calls_spared=0):
        """With a kill, the referee dies on reaching that function, and is started again."""
        stack = ExitStack()
        if then == "kill":
            stack.callback(self.restart)
            stack.enter_context(suppress(Killed))
            stack.enter_context(patch(where, side_effect=[None] * calls_spared + [Killed]))
        return stack


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=int(os.environ.get("REFEREE_TEST_EVENINGS", 6)),
    stateful_step_count=16,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)

CORRECTOR = """
import sys
from referee import books
from referee.game.statements import Edit, SetResult

seat, first = sys.argv[1], int(sys.argv[2])
print(flush=True)
input()
for move in range(first, first + 10):
    books.change("g", Edit(99.0, move, verdict="illegal", by="review"), confirmed=True)
    books.change("g", SetResult(99.0, "win", seat, by="review"), confirmed=True)
"""


def test_two_referees_that_correct_one_game_at_once_lose_nothing(club):
    club.create(["Ann", "Bo"], "match")
    played("g", ["Ann", "Bo"], club.fixture("Ann"), deal=(16, 16))
    with ExitStack() as stack:
        pipes = {"cwd": Path(__file__).parents[2], "stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        commands = [[sys.executable, "-c", CORRECTOR, seat, first] for seat, first in (("bottom", "1"), ("top", "11"))]
        referees = [stack.enter_context(subprocess.Popen(each, **pipes)) for each in commands]
        for referee in referees:
            referee.stdout.readline()
        for referee in referees:
            print(file=referee.stdin, flush=True)
        assert [referee.wait() for referee in referees] == [0, 0]
    game = games.load("g")
    assert (len(game.record.statements), len(game.state.fouls)) == (40, 20)
    assert club.wins == {game.state.names[game.state.winner]: 1}
    assert sum(each.fouls for each in club.histories.values()) == sum(not foul.play.late for foul in game.state.fouls)
