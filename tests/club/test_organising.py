from contextlib import closing

import pytest

from referee.books import NeedsConfirmation, Table
from referee.club import organising, results
from referee.errors import RefereeError
from tests.club.helpers import FIVE


def test_a_latecomer_meets_someone_with_a_bye_who_has_not_begun(club):
    club.create()
    club.games("Bo", "Di")
    club.do(organising.add_latecomer, "Fay")
    assert [(match.players, match.wins) for match in club.standing.ready] == [
        (("Di", "Ed"), (1, 0)),
        (("Bo", "Cy"), (1, 0)),
        (("Ann", "Fay"), (0, 0)),
    ]
    with pytest.raises(RefereeError, match="no room"):
        club.do(organising.add_latecomer, "Guy")


def test_a_latecomer_leaves_a_match_at_its_table(club):
    club.create()
    with closing(Table()) as table:
        club.do(results.play, club.match("Bo"), table.number)
        club.do(organising.add_latecomer, "Fay")
        assert table.next().players == ("Bo", "Cy")


def test_a_full_draw_grows_while_nothing_has_been_played(club, other):
    club.create(FIVE[:4]), other.create(FIVE)
    club.do(organising.add_latecomer, "Ed")
    assert club.standing.rounds == other.standing.rounds
    with pytest.raises(RefereeError, match="Ed is already in"):
        club.do(organising.add_latecomer, "ed")


def test_a_rename_reaches_the_bracket_the_rulings_and_the_histories(club):
    club.create()
    club.refereed("Di", "Di"), club.rule("Di", "Ann"), club.do(results.withdraw, "Di")
    for old, new in (("di", "DI"), ("Di", "Dee")):
        club.change(organising.rename, old, new, False)
        assert (club.wins, club.standing.withdrawn, club.match("Ann").winner) == ({new: 4}, (new,), new)
    assert not club.match("Ed").games[0].corrected


def test_a_merge_asks_first_and_is_refused_for_two_who_met(club):
    for players in (["Ann", "Bo"], ["Anne", "Bo"]):
        club.create(players, "match")
        club.games(players[0])
    with pytest.raises(NeedsConfirmation, match="Merge Anne into Ann"):
        club.change(organising.rename, "Anne", "ann", False)
    club.change(organising.rename, "Anne", "ann", True)
    assert (club.wins, club.standing.contest.title) == ({"Ann": 2}, "Ann v Bo")
    with pytest.raises(RefereeError, match="cannot be one player"):
        club.change(organising.rename, "Ann", "Bo", True)


def test_removing_keeps_refereed_games_and_gives_the_table_back(club):
    club.create(title="Cup")
    club.create(["Yan", "Zed"], "match")
    club.refereed("Yan"), club.games("Zed")
    contest = club.standing.contest
    club.change(organising.remove, contest, True)
    with closing(Table()) as table:
        assert (club.wins, table.next().players) == ({"Yan": 1}, ("Di", "Ed"))
    club.change(organising.bring_back, contest)
    assert club.wins == {"Yan": 1, "Zed": 1}


@pytest.mark.parametrize("players", [FIVE[:4], FIVE])
def test_a_latecomer_takes_the_place_of_someone_who_withdrew_without_playing(club, players):
    club.create(players)
    club.games("Bo"), club.do(results.withdraw, "Di"), club.do(organising.add_latecomer, "Fay")
    assert club.standing.contest.players == tuple(name.replace("Di", "Fay") for name in players)
    assert (club.match("Fay").ready, club.match("Bo").wins, club.standing.withdrawn) == (True, (1, 0), ())


@pytest.mark.parametrize(("old", "new"), [("Anne", "Ann"), ("Ann", "Anne")])
def test_a_name_that_was_entered_twice_leaves_the_draw_when_it_is_merged(club, old, new):
    club.create(["Ann", "Bo", "Cy", "Di", "Ed", "Anne", "Guy", "Hal"])
    club.games("Ann", "Di")
    before = club.standing
    club.change(organising.rename, old, new, True), club.undo()
    assert club.standing == before
    club.change(organising.rename, old, new, True)
    assert [match.players for match in club.standing.ready] == [(new, "Hal"), ("Di", "Ed"), ("Bo", "Guy")]
    assert (club.wins, club.standing.rounds[0][3].players) == ({new: 1, "Di": 1}, ("Cy",))


def test_two_who_met_only_in_a_removed_match_can_be_merged(club, other):
    club.create(["Anne", "Bo"], "match"), club.create(["Ann", "Bo"], "match"), club.create(["Ann", "Anne"], "match")
    club.games("Anne")
    club.change(organising.remove, mistake := club.standing.contest, True)
    club.change(organising.rename, "Anne", "Ann", True)
    other.take_from(club)
    assert list(other.histories) == ["Ann", "Bo"]
    with pytest.raises(RefereeError, match="against themselves"):
        club.change(organising.bring_back, mistake)
