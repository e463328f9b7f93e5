from contextlib import closing

import pytest

from referee.club import organising, results
from referee.club.questions import NeedsConfirmation
from referee.club.scorebook import Scorebook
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
    with closing(Scorebook(club.database)) as table:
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
    with closing(Scorebook(club.database)) as table:
        assert (club.wins, table.next().players) == ({"Yan": 1}, ("Di", "Ed"))
    club.change(organising.bring_back, contest)
    assert club.wins == {"Yan": 1, "Zed": 1}
