"""A game's record and the club, which must never come apart."""

from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from referee import books
from referee.books import NeedsConfirmation, Table
from referee.club import history, order_of_play, organising, results
from referee.club.records import Game, Share, now
from referee.errors import RefereeError
from referee.game.record import Record
from referee.game.statements import Edit, Redo, SetResult, SetUp, Undo
from referee.library import games
from tests.club.helpers import moves, played
from tests.club.matches import start_match

SECOND_WINS = (1.0, 0.5)
GUESS = {"sure": False}


@pytest.fixture
def table(club):
    with closing(Table()) as table:
        yield table


def play(table, game_id, *how, **more):
    fixture = table.next()
    return played(game_id, fixture.players, fixture, *how, **more)


def wins(seat, by="review"):
    return SetResult(99.0, "win", seat, by=by)


def naming(*names):
    return lambda game: SetUp(99.0, game.state.rules, names, by="review")


def undo(game):
    return Undo(99.0, game.record.undoable)


def overrule_the_foul(game):
    return Edit(99.0, game.state.fouls[0].move, verdict="legal", by="review")


def state(game_id):
    return books.named(games.load(game_id).state)


def test_a_table_plays_a_whole_tournament(club, table):
    club.create(title="Club night")
    assert table.next().title == "Club night, Quarter-final, best of 3"
    assert table.next().seating == "Di sits at the bottom of the picture, Ed at the top."
    said = [play(table, str(n), deal=(4, 4)).summary for n in range(8)]
    assert said[:2] == ["Di leads 1–0.", "Di won 2–0."]
    assert (said[-1], table.next()) == ("Ann won 2–0. Ann is the champion.", None)


@pytest.mark.parametrize("said", [wins("top"), naming("Bo", "Ann"), naming("Anna", "Bo"), naming("", "Bo")])
def test_a_change_of_winner_asks_first_and_undo_puts_the_game_back_in_its_match(club, table, said):
    start_match(table, ["Ann", "Bo"], 1)
    play(table, "g")
    before, log = (club.standing, club.histories), games.path_of("g").read_bytes()
    with pytest.raises(NeedsConfirmation, match="Before: Ann won 1–0"):
        books.change("g", said)
    assert ((club.standing, club.histories), games.path_of("g").read_bytes()) == (before, log)
    books.change("g", said, confirmed=True)
    assert club.standing.champion != "Ann"
    books.change("g", undo, confirmed=True)
    assert (club.standing, club.histories) == before


def test_a_game_that_the_club_does_not_count_asks_too(club):
    played("g")
    with pytest.raises(NeedsConfirmation, match="Before: Bottom wins. Now: Top wins."):
        books.change("g", wins("top"))


def test_undo_brings_back_the_later_rounds_that_a_correction_set_aside(club, table):
    club.create()
    play(table, "1"), play(table, "2")
    club.games("Di", "Di", "Bo", "Bo"), club.rule("Di", "Bo")
    before = club.standing, club.histories
    with pytest.raises(NeedsConfirmation, match="Di is no longer the champion"):
        books.change("2", wins("top"))
    for step in (wins("top"), undo, Redo(99.0, 0), undo):
        books.change("2", step, confirmed=True)
        assert ((club.standing, club.histories) == before) == (step is undo)


def test_a_rename_shows_in_the_record_and_a_later_correction_keeps_the_game_in_its_match(club, table):
    start_match(table, ["Ann", "Bo"], 1)
    play(table, "g", fouls=1)
    club.change(organising.rename, "Ann", "Anna", False)
    played("namesake", ["Ann", "Cy"])
    books.change("g", overrule_the_foul)
    assert (state("g").names, books.todays_names()["g"]) == (("Anna", "Bo"),) * 2
    assert (club.standing.champion, club.wins, club.histories["Anna"].fouls) == ("Anna", {"Anna": 1, "Ann": 1}, 0)


def test_a_game_in_progress_and_the_line_up_follow_a_rename(club, table):
    club.create()
    fixture = table.next()
    assert table.current(["Di", "Zed"]) == ("Di", "Zed")
    club.change(organising.rename, "Di", "Dee", False)
    assert played("g", fixture.players, fixture).summary == "Dee leads 1–0."
    assert table.current(["Di", "Zed"]) == ("Dee", "Zed")


def test_a_ruling_under_club_is_a_statement_in_the_record_and_either_side_can_undo_it(club, table):
    start_match(table, ["Ann", "Bo"])
    play(table, "g", fouls=1)
    for take_back in (club.undo, lambda: books.change("g", undo, confirmed=True)):
        club.correct(club.match("Ann").games[0], "win", "Bo", True)
        assert (state("g").winner, state("g").result_fact.by, club.match("Ann").games[0].corrected) == (1, "club", True)
        take_back()
        assert (state("g").winner, state("g").result_fact.source, club.wins) == (0, "seen", {"Ann": 1})
    club.correct(club.match("Ann").games[0], "win", "Bo", True)
    books.change("g", overrule_the_foul)
    assert (club.wins, club.histories["Ann"].fouls) == ({"Bo": 1}, 0)
    books.change("g", wins("bottom"), confirmed=True)
    assert club.wins == {"Ann": 1}


def test_a_game_that_was_abandoned_is_listed_in_its_match_and_can_be_given_a_result(club, table):
    start_match(table, ["Ann", "Bo"])
    play(table, "g", stop_after=5)
    before = club.standing
    club.correct(club.match("Ann").games[0], "win", "Bo")
    assert (state("g").winner, club.wins) == (1, {"Bo": 1})
    club.undo()
    assert (state("g").winner, club.standing) == (None, before)


def test_a_ruling_on_another_laptop_reaches_the_record_here(club, other, table):
    start_match(table, ["Ann", "Bo"])
    play(table, "g")
    other.take_from(club)
    other.correct(other.match("Ann").games[0], "win", "Bo", True)
    club.take_from(other)
    assert (state("g").winner, str(other.take_from(club))) == (1, "Nothing new.")
    club.undo()
    assert (state("g").winner, club.wins) == (0, {"Ann": 1})


@pytest.mark.parametrize("written", ["record", "club"])
def test_a_kill_between_the_two_writes_heals_at_the_next_start(club, table, written):
    start_match(table, ["Ann", "Bo"])
    play(table, "g")
    if written == "record":
        games.append("g", [wins("top")])
    else:
        with club.database.writing() as store:
            results.correct_game(store, store.game("g"), "win", "Bo", True)
    books.check()
    assert (state("g").winner, club.match("Ann").wins) == (1, (0, 1))


def test_a_club_that_was_lost_is_made_again_from_the_records_and_an_export(club, table):
    start_match(table, ["Ann", "Bo"])
    play(table, "g")
    before, backup = club.standing, club.export()
    club.database.path.unlink()
    books.check()
    assert club.wins == {"Ann": 1}
    assert (club.take(backup).conflicts, club.standing) == ([], before)


@pytest.mark.parametrize("where", ["record", "club"])
def test_a_best_guess_counts_nowhere_until_it_is_confirmed(club, table, where):
    start_match(table, ["Ann", "Bo"], 1)
    assert (play(table, "g", **GUESS).wins, club.match("Ann").certain, club.wins) == ((0, 0), False, {})
    assert books.evening(["Ann", "Bo"]) == (0, 0)
    if where == "record":
        books.change("g", wins("bottom"))
    else:
        club.correct(club.match("Ann").games[0], "win", "Ann")
    assert (club.standing.champion, state("g").decided, books.evening(["Bo", "Ann"])) == ("Ann", True, (0, 1))


@pytest.mark.parametrize(("winner", "certain"), [("Ann", False), ("Bo", True)])
def test_a_guess_or_a_ruling_that_the_club_had_before_the_record_stays_counted(club, winner, certain):
    contest, shares = club.create(["Ann", "Bo"], "match"), (Share("Ann", 30), Share("Bo", 30))
    club.change(lambda store: store.revise(Game("g", now(), contest, shares, "win", winner, certain, 9, "live")))
    club.change(organising.rename, "Ann", "Anna", False)
    record = Record("g", names=("Ann", "Bo")).plus(*moves(fouls=1, **GUESS))
    games.create(record, "table", started=datetime.now() - timedelta(days=1))
    before = club.standing
    books.check()
    assert (club.standing, state("g").names, state("g").decided) == (before, ("Anna", "Bo"), certain)
    books.change("g", overrule_the_foul)
    assert club.match("Anna").wins == before.matches[0].wins != (0, 0)


def test_a_video_that_is_deleted_and_uploaded_again_gets_its_players_and_deal_back(club):
    club.create(["Ann", "Bo"], "match", length=("best-of", 1), deal=(6, 6))
    record = Record("v-1").plus(*moves(deal=(6, 6), fouls=1))
    games.create(record, "video")
    books.count("v-1", ["Ann", "Bo"], club.fixture("Ann"))
    games.path_of("v-1").unlink()
    games.create(record, "video")
    books.change("v-1", overrule_the_foul)
    assert (state("v-1").names, state("v-1").rules.deal, club.standing.champion) == (("Ann", "Bo"), (6, 6), "Ann")


def test_a_video_counts_when_it_is_told_to_once_and_for_one_match(club):
    club.create()
    first, second = books.open_matches()
    played("v-1", first.players, origin="video")
    assert (books.entry("v-1"), books.counted()) == (None, set())
    books.count("v-1", first.players, first)
    books.change("v-1", undo, confirmed=True)
    assert (club.match("Di").games, club.wins) == ((), {})
    for _ in range(2):
        books.count("v-1", first.players, first)
    assert (books.score("v-1").wins, club.match("Di").games[0].source) == ((1, 0), "recording")
    for players, match in ((second.players, second), (first.players, None)):
        with pytest.raises(RefereeError, match="already counts for Di and Ed"):
            books.count("v-1", players, match)
    club.correct(club.match("Di").games[0], "void", None, True)
    assert not books.entry("v-1").counts
    books.count("v-1", second.players, second)
    assert club.wins == {"Bo": 1}


def test_a_record_that_was_cut_short_keeps_the_result_that_the_club_has(club, table):
    start_match(table, ["Ann", "Bo"], 1)
    play(table, "g", fouls=1)
    record = games.load("g").record
    games.path_of("g").unlink()
    games.create(replace(record, observations=record.observations[:9]), "table")
    books.change("g", overrule_the_foul)
    assert (club.standing.champion, state("g").winner) == ("Ann", 0)


def test_the_table_learns_that_a_whole_result_outranks_its_game(club, table):
    club.create(title="Cup")
    play(table, "1"), play(table, "2")
    assert books.entry("1").label == "Counted in “Cup”: Di won."
    club.rule("Ed", "Di", confirmed=True)
    assert ("outranks" in books.entry("1").label, books.score("1").winner) == (True, "Ed")


def test_two_tables_get_different_matches_and_one_that_closes_gives_its_match_up(club, table):
    club.create()
    assert table.next().players == ("Di", "Ed")
    with closing(Table()) as second, closing(Table()) as third:
        assert (second.next().players, third.next()) == (("Bo", "Cy"), None)
        assert (table.number, second.number, third.number) == (1, 2, 3)
        play(second, "g")
        second.close()
        assert (third.next().players, third.next().wins) == (("Bo", "Cy"), (1, 0))


def test_a_match_started_at_one_table_leaves_the_other_in_its_tournament(club, table):
    club.create()
    with closing(Table()) as second:
        table.next()
        start_match(second, ["Yan", "Zed"], deal=(34, 26))
        assert (table.next().players, second.next().deal) == (("Di", "Ed"), (34, 26))


def test_a_chosen_match_is_played_next(club, table):
    club.create()
    table.next()
    club.do(results.play, club.match("Cy"), table.number)
    assert table.next().players == ("Bo", "Cy")


def test_friendlies_never_fall_into_a_tournament_that_was_put_aside_or_left_behind(club, table):
    club.create()
    club.do(lambda store, standing: order_of_play.pause(store, standing.contest.id))
    assert table.next() is None
    club.do(results.play, None, 1)
    assert played("strangers", ["Di", "Zed"], table.next()) is None
    assert table.next().wins == (0, 0)
    start_match(table, ["Ann", "Bo"], 1)
    play(table, "g")
    assert table.next() is None


def test_a_side_match_says_that_the_tournament_waits(club, table):
    club.create(title="Cup")
    assert (table.next().note, start_match(table, ["Yan", "Zed"]).note[:19]) == ("", "“Cup” is put aside.")


def test_history_has_games_wins_fouls_pace_and_fastest_win(club):
    played("1", ["Ann", "Bo"], None, (1.0, 1.6), fouls=2)
    played("2", ["ANN", "Bo"], None, (0.5, 0.8))
    played("3", ["Ann", "Bo"], None, (0.5, 0.8), stop_after=12)
    assert club.histories["Ann"] == history.History("Ann", 2, 2, 0, 2, pytest.approx(60 * 58 / 43.5), 14.5)
    assert club.histories["Bo"] == history.History("Bo", 2, 0, 0, 0, pytest.approx(60 * 36 / 43.5), None)


def test_a_game_seen_only_from_its_middle_is_no_fastest_win(club):
    played("g", ["Ann", "Bo"], None, (0.5, 1.1), fresh=False, stop_after=20)
    books.change("g", wins("bottom"))
    assert (club.histories["Ann"].wins, club.histories["Ann"].fastest_win_s) == (1, None)


def test_three_players_are_named_clockwise(club, table):
    start_match(table, ["Ann", "Bo", "Cy"])
    assert play(table, "g", (1.0, 1.0, 0.5), seats=("bottom", "left", "top-right")).wins == (0, 0, 1)


def test_a_deal_is_suggested_once_both_paces_are_known_and_then_from_their_own_meetings(club):
    played("a", ["Ann", "Cy"])
    assert books.suggested_deal(["Ann", "Bo"]) is None
    played("b", ["Bo", "Cy"], None, (1.0, 1.5))
    assert books.suggested_deal(["Bo", "Ann"]).deal == (20, 40)
    for game in "cde":
        played(game, ["Ann", "Bo"], None, (0.76, 1.0))
    assert books.suggested_deal(["Ann", "Bo"]).deal == (34, 26)
