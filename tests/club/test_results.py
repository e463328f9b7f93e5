import pytest

from referee.books import NeedsConfirmation
from referee.club import organising, results
from referee.club.official import official_games
from referee.errors import RefereeError


def test_five_players_reach_a_champion_in_four_matches(club):
    club.create()
    assert [match.players for match in club.standing.ready] == [("Di", "Ed"), ("Bo", "Cy")]
    club.games("Di", "Ed", "Ed", "Cy", "Cy")
    club.rule("Ann", "Ed", "1-2")
    assert club.match("Ed").wins == (2, 1)
    club.games("Cy", "Cy")
    assert (club.standing.champion, len(club.standing.matches), club.standing.ready) == ("Cy", 4, [])


def test_a_correction_that_changes_later_rounds_asks_first_and_can_be_changed_back(club):
    club.create(title="Cup")
    club.games("Di", "Di", "Di", "Di")
    before = club.dump()
    with pytest.raises(NeedsConfirmation) as question:
        club.rule("Ed", "Di")
    assert question.value.changes == [
        "Cup: Di v Ed. Before: Di won 2–0. Now: Ed won.",
        "Semi-final: Ann v Di becomes Ann v Ed. Its result (Di won 2–0) no longer counts.",
        "Final: Di v Winner of match 3 becomes Winner of match 2 v Winner of match 3.",
    ]
    assert club.dump() == before
    club.rule("Ed", "Di", confirmed=True)
    assert (club.match("Ann").players, club.match("Ann").wins) == (("Ann", "Ed"), (0, 0))
    club.do(results.rule, club.match("Di", "Ed"), None, "", True)
    assert (club.match("Ann").players, club.match("Ann").begun) == (("Ann", "Di"), False)
    club.do(results.count_again, club.match("Ann"), None, False)
    assert club.match("Ann").winner == "Di"


@pytest.mark.parametrize("final", ["games", "whole"])
def test_a_final_that_stopped_counting_crowns_nobody_when_its_players_meet_again(club, final):
    club.create(["Ann", "Bo", "Cy", "Di"])
    club.rule("Ann", "Di"), club.rule("Bo", "Cy")
    club.games("Ann", "Ann") if final == "games" else club.rule("Ann", "Bo")
    club.rule("Di", "Ann", confirmed=True)
    club.rule("Ann", "Di", confirmed=True)
    assert club.standing.champion is None
    club.games("Bo", "Bo")
    assert (club.standing.champion, club.match("Bo").wins) == ("Bo", (0, 2))


@pytest.mark.parametrize(
    ("games", "score", "wins"),
    [
        ([], "", {"Ed": 2}),
        ([], "2-1", {"Ed": 2, "Di": 1}),
        (["Di"], "", {"Ed": 2, "Di": 1}),
        (["Di", "Di"], "", {"Ed": 2}),
        (["Di", "Di"], "2-1", {"Ed": 2, "Di": 1}),
        (["Di", "Ed", "Di"], "", {"Ed": 2, "Di": 1}),
        (["Ed", "Di", "Ed"], "2-0", {"Ed": 2}),
    ],
)
def test_histories_follow_a_whole_result_and_go_back_when_it_is_cleared(club, games, score, wins):
    club.create()
    club.refereed(*games)
    before = club.histories
    club.rule("Ed", "Di", score, confirmed=True)
    assert (club.wins, club.histories["Di"].games) == (wins, sum(wins.values()))
    club.do(results.rule, club.match("Di", "Ed"), None, "", True)
    assert club.histories == before


def test_a_correction_that_changes_no_history_does_not_ask(club):
    club.create()
    club.games("Di", "Ed", "Di", "Ann")
    with pytest.raises(NeedsConfirmation, match="Before: Di won 2–1. Now: Di won 2–0"):
        club.rule("Di", "Ed", "2-0")
    club.rule("Di", "Ed", "2:1")
    assert club.match("Ann").wins == (1, 0)


def test_correcting_the_deciding_game_asks_and_reopens_the_match(club):
    club.create()
    club.games("Di", "Di")
    last = club.match("Ed").games[-1]
    with pytest.raises(NeedsConfirmation):
        club.correct(last, "win", "Ed", confirmed=False)
    club.correct(last, "win", "Ed", confirmed=True)
    assert (club.match("Ed").wins, club.match("Ed").ready) == ((1, 1), True)


def test_a_player_who_withdraws_keeps_their_wins_and_forfeits_the_next_match(club):
    club.create()
    club.games("Bo", "Bo")
    club.do(results.withdraw, "bo")
    club.games("Di", "Di", "Ann", "Ann")
    assert (club.match("Bo", "Cy").winner, club.standing.champion, club.match("Ann").by) == ("Bo", "Ann", "walkover")
    club.do(results.reinstate, "Bo", True)
    assert club.standing.ready[0].players == ("Ann", "Bo")


def test_coming_back_after_a_walkover_asks_first(club):
    club.create()
    club.do(results.withdraw, "Ed")
    with pytest.raises(NeedsConfirmation, match="Ann v Di becomes Ann v Winner of match 1"):
        club.do(results.reinstate, "Ed", False)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda club: club.rule("Bo", "Cy", "3-0"), "best of 3 cannot end 3-0"),
        (lambda club: club.rule("Bo", "Cy", "1-0"), "cannot end 1-0"),
        (lambda club: club.rule("Bo", "Cy", "2-2"), "cannot end 2-2"),
        (lambda club: club.rule("Bo", "Cy", "two"), "not a score"),
        (lambda club: club.rule("Bo", "Ann"), "not drawn against each other"),
        (lambda club: club.rule("Zed", "Ann"), "“Zed” is not in"),
        (lambda club: club.games("Ed"), "Di v Ed is over"),
        (lambda club: club.do(results.withdraw, "Ed"), "no match left"),
        (lambda club: club.do(results.reinstate, "Bo", False), "has not withdrawn"),
        (lambda club: club.create(["A", "B", "C"]), "at least four"),
        (lambda club: club.create([str(n) for n in range(257)]), "at most 256"),
        (lambda club: club.create(["A", "B"], "match", deal=(40, 40)), "at most 60"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(club, mistake, cause):
    club.create()
    club.games("Di", "Di")
    before = club.dump()
    with pytest.raises(RefereeError, match=cause):
        mistake(club)
    assert club.dump() == before


def test_a_whole_result_is_dated_when_it_is_entered_and_stays_in_the_histories_once_set_aside(club):
    club.create()
    club.games("Bo"), club.rule("Di", "Ed"), club.rule("Ann", "Di", "2-1")
    with club.database.reading() as store:
        assert [game.winner for game in official_games(store)] == ["Bo", "Di", "Di", "Ann", "Ann", "Di"]
    for score in ("2-0", "2-1"):
        club.rule("Ed", "Di", confirmed=True), club.rule("Di", "Ed", confirmed=True)
        club.rule("Ann", "Di", score)
    assert (club.wins["Ann"], len(club.match("Ann", "Di").accounts)) == (6, 2)


@pytest.mark.parametrize(
    "change",
    [
        lambda club: club.games("Bo"),
        lambda club: club.rule("Ed", "Di", confirmed=True),
        lambda club: club.correct(club.match("Di", "Ed").games[0], "void"),
        lambda club: club.correct(club.match("Di", "Ed").games[1], "win", "Ed"),
        lambda club: club.do(results.withdraw, "Bo"),
        lambda club: club.do(organising.add_latecomer, "Fay"),
        lambda club: club.change(organising.rename, "Di", "Zed", True),
        lambda club: club.change(organising.remove, club.standing.contest, True),
    ],
)
def test_undo_restores_all_that_a_change_altered_and_the_other_laptop_follows(club, other, change):
    club.create(["Zed", "Yan"], "match"), club.games("Zed"), club.create()
    club.refereed("Di", "Di"), club.rule("Ann", "Di")
    before = club.standing, club.histories
    change(club)
    assert (club.standing, club.histories) != before
    other.take_from(club), club.undo()
    assert other.take_from(club).conflicts == []
    assert (club.standing, club.histories) == (other.standing, other.histories) == before


def test_a_change_that_a_refereed_game_was_built_on_is_not_undone(club):
    club.create()
    club.rule("Di", "Ed"), club.refereed("Ann")
    with pytest.raises(RefereeError, match="nothing to undo"):
        club.undo()
