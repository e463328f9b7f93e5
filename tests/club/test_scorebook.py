from contextlib import closing

import pytest

from referee.club import history, order_of_play, organising, results
from referee.club.scorebook import ChangesLaterRounds, Scorebook, video_game_id
from referee.errors import RefereeError
from referee.game.rules import Rules
from tests.club.helpers import scripted

FIRST_WINS, SECOND_WINS = scripted((0.5, 1.0)), scripted((1.0, 0.5))


@pytest.fixture
def table(club):
    with closing(Scorebook(club.database)) as table:
        yield table


def play(table, game_id, events=FIRST_WINS):
    fixture = table.next()
    return table.record(game_id, events, fixture.players, Rules(), fixture)


def story(club, name):
    with club.database.reading() as store:
        return history.history(name, store.games(name))


def test_a_table_plays_a_whole_tournament(club, table):
    club.create(title="Club night")
    assert table.next().title == "Club night, Quarter-final, best of 3"
    assert table.next().seating == "Di sits at the bottom of the picture, Ed at the top."
    said = [play(table, str(n)).summary for n in range(8)]
    assert said[:2] == ["Di leads 1–0.", "Di won 2–0."]
    assert (said[-1], table.next()) == ("Ann won 2–0. Ann is the champion.", None)


def test_the_same_game_again_changes_nothing_and_a_new_call_amends_it(club, table):
    fixture = table.start_match(["Ann", "Bo"], 5)
    play(table, "g")
    before = club.dump()
    assert (play(table, "g").wins, club.dump()) == ((1, 0), before)
    assert play(table, "g", SECOND_WINS).wins == (0, 1)
    assert table.record("g", SECOND_WINS, ["Bo", "Ann"], Rules(), fixture).wins == (1, 0)
    assert play(table, "g", FIRST_WINS[:-1]).wins == (0, 0)


def test_a_correction_by_hand_survives_the_table_saving_again(club, table):
    table.start_match(["Ann", "Bo"])
    play(table, "g")
    club.correct(club.match("Ann").games[0], "win", "Bo")
    assert play(table, "g", scripted(fouls=1)).wins == (0, 1)


def test_an_amendment_asks_only_once_the_later_match_has_begun(club, table):
    club.create()
    fixture = table.next()
    play(table, "1"), play(table, "2")
    assert table.record("2", SECOND_WINS, fixture.players, Rules(), fixture).wins == (1, 1)
    table.record("2", FIRST_WINS, fixture.players, Rules(), fixture)
    club.games("Ann")
    with pytest.raises(ChangesLaterRounds):
        table.record("2", SECOND_WINS, fixture.players, Rules(), fixture)
    assert table.record("2", SECOND_WINS, fixture.players, Rules(), fixture, confirmed=True).winner is None


def test_a_best_guess_counts_but_is_marked_until_it_is_confirmed(club, table):
    table.start_match(["Ann", "Bo"])
    guess = scripted((0.5, 1.1), stop_after=40)
    assert (play(table, "g", guess).wins, club.match("Ann").certain) == ((1, 0), False)
    club.correct(club.match("Ann").games[0], "win", "Ann")
    play(table, "g", guess)
    assert club.match("Ann").certain


def test_two_tables_get_different_matches_and_one_that_closes_gives_its_match_up(club, table):
    club.create()
    assert table.next().players == ("Di", "Ed")
    with closing(Scorebook(club.database)) as second, closing(Scorebook(club.database)) as third:
        assert (second.next().players, third.next()) == (("Bo", "Cy"), None)
        assert (table.number, second.number, third.number) == (1, 2, 3)
        play(second, "g")
        second.close()
        assert (third.next().players, third.next().wins) == (("Bo", "Cy"), (1, 0))


def test_a_match_started_at_one_table_leaves_the_other_in_its_tournament(club, table):
    club.create()
    with closing(Scorebook(club.database)) as second:
        table.next()
        second.start_match(["Yan", "Zed"], deal=(34, 26))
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
    assert table.record("strangers", FIRST_WINS, ["Di", "Zed"], Rules(), table.next()) is None
    assert table.next().wins == (0, 0)
    table.start_match(["Ann", "Bo"], 1)
    play(table, "g")
    assert table.next() is None


def test_history_has_games_wins_fouls_pace_and_fastest_win(club, table):
    table.record("1", scripted((1.0, 1.6), fouls=2), ["Ann", "Bo"], Rules())
    table.record("2", scripted((0.5, 0.8)), ["ANN", "Bo"], Rules())
    table.record("3", scripted((0.5, 0.8), stop_after=12), ["Ann", "Bo"], Rules())
    assert story(club, "Ann") == history.History("Ann", 2, 2, 0, 2, pytest.approx(60 * 58 / 43.5), 14.5)
    assert story(club, "Bo") == history.History("Bo", 2, 0, 0, 0, pytest.approx(60 * 36 / 43.5), None)


def test_a_game_seen_only_from_its_middle_is_no_fastest_win(club, table):
    table.record("g", scripted((0.5, 1.1), fresh=False, stop_after=20), ["Ann", "Bo"], Rules())
    with club.database.reading() as store:
        (game,) = store.games()
    club.correct(game, "win", "Ann")
    assert (story(club, "Ann").wins, story(club, "Ann").fastest_win_s) == (1, None)


def test_three_players_are_named_clockwise(club, table):
    fixture = table.start_match(["Ann", "Bo", "Cy"])
    events = scripted((1.0, 1.0, 0.5), seats=("bottom", "left", "top-right"))
    assert table.record("g", events, fixture.players, Rules(), fixture).wins == (0, 0, 1)


def test_a_deal_is_suggested_once_both_paces_are_known_and_then_from_their_own_meetings(table):
    table.record("a", scripted((0.5, 1.0)), ["Ann", "Cy"], Rules())
    assert table.suggested_deal(["Ann", "Bo"]) is None
    table.record("b", scripted((1.0, 1.5)), ["Bo", "Cy"], Rules())
    assert table.suggested_deal(["Bo", "Ann"]).deal == (20, 40)
    for game in "cde":
        table.record(game, scripted((0.76, 1.0)), ["Ann", "Bo"], Rules())
    assert table.suggested_deal(["Ann", "Bo"]).deal == (34, 26)


def test_a_video_counts_once_and_for_one_match(club, table):
    club.create(deal=(10, 10))
    first, second = table.open_matches()
    game = video_game_id("ab" * 32, 1)
    assert (first.deal, table.entry(game), table.recount(game, FIRST_WINS, (), Rules())) == ((10, 10), None, None)
    for _ in range(2):
        assert table.count(game, FIRST_WINS, first.players, Rules(), first).wins == (1, 0)
    for players, fixture in ((second.players, second), (first.players, None)):
        with pytest.raises(RefereeError, match="already counts for Di and Ed"):
            table.count(game, FIRST_WINS, players, Rules(), fixture)
    assert table.recount(game, SECOND_WINS, (), Rules()).wins == (0, 1)
    assert (table.entry(game).winner, club.match("Di").games[0].source) == ("Ed", "recording")


def test_the_table_learns_that_the_club_has_corrected_its_game(club, table):
    club.create()
    play(table, "1"), play(table, "2")
    assert not table.entry("1").overruled
    club.rule("Ed", "Di", confirmed=True)
    assert (table.entry("1").winner, table.entry("1").overruled, table.score("1").winner) == ("Ed", True, "Ed")


def test_a_side_match_says_that_the_tournament_waits(club, table):
    club.create(title="Cup")
    assert (table.next().note, table.start_match(["Yan", "Zed"]).note[:19]) == ("", "“Cup” is put aside.")


def test_a_game_in_progress_follows_a_rename(club, table):
    club.create()
    fixture = table.next()
    club.change(organising.rename, "Di", "Dee", False)
    assert table.record("g", FIRST_WINS, fixture.players, Rules(), fixture).summary == "Dee leads 1–0."
