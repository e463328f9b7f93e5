import copy
import json

import pytest

from referee.books import NeedsConfirmation, Table
from referee.club import export, organising, results
from referee.errors import RefereeError
from tests.club.helpers import Club, played


@pytest.fixture(autouse=True)
def drawn_on_both(club, other):
    club.create(title="Cup")
    other.take_from(club)


def conflicts(club, other):
    """The conflicts of an import that must change no result. They stay in sight afterwards."""
    before = club.books
    report = club.take_from(other)
    assert (club.books, club.conflicts) == (before, report.conflicts)
    return report.conflicts


def test_two_laptops_each_play_a_match_and_end_with_the_same_bracket(club, other):
    club.games("Di", "Di")
    other.games("Bo", "Cy", "Cy")
    other.do(results.withdraw, "Cy")
    with other.in_use():
        played("friendly", ["Yan", "Zed"])
    assert (str(club.take_from(other)), other.take_from(club).added) == ("Imported 5 new results.", 2)
    assert club.standing == other.standing
    assert (club.match("Bo").winner, club.standing.withdrawn) == ("Cy", ("Cy",))
    assert conflicts(club, other) == conflicts(other, club) == []


def test_a_match_may_move_from_one_laptop_to_the_other(club, other):
    club.games("Di")
    other.take_from(club)
    other.games("Ed", "Ed")
    club.take_from(other)
    assert club.match("Di").wins == (1, 2)


def test_a_correction_travels_and_an_old_export_does_not_undo_it(club, other, tmp_path):
    other.games("Di")
    old = other.export().rename(tmp_path / "old.json")
    club.take(old)
    other.correct(other.match("Di").games[0], "win", "Ed")
    assert str(club.take_from(other)) == "Imported 1 correction."
    assert (str(club.take(old)), club.match("Di").wins) == ("Nothing new.", (0, 1))


@pytest.mark.parametrize("here", ["games", "hand"])
@pytest.mark.parametrize("there", ["games", "hand"])
def test_different_winners_conflict_until_the_true_result_is_entered(club, other, here, there):
    for laptop, how, winner, loser in ((club, here, "Di", "Ed"), (other, there, "Ed", "Di")):
        laptop.games(winner, winner) if how == "games" else laptop.rule(winner, loser, "2-0")
    assert conflicts(club, other) == ["Cup: Di v Ed. Here: Di won 2–0. In the file: Ed won 2–0."]
    club.rule("Ed", "Di", confirmed=True)
    assert (club.take_from(other).conflicts, other.take_from(club).conflicts) == ([], [])
    assert club.match("Di", "Ed").winner == other.match("Di", "Ed").winner == "Ed"


def test_a_conflict_holds_back_only_its_own_match(club, other):
    club.rule("Di", "Ed")
    other.rule("Ed", "Di")
    other.games("Bo", "Bo")
    report = club.take_from(other)
    assert (report.added, len(report.conflicts), club.match("Cy").winner) == (2, 1, "Bo")


def test_one_game_corrected_differently_on_each_is_a_conflict(club, other):
    club.games("Di")
    other.take_from(club)
    club.correct(club.match("Di").games[0], "tie")
    other.correct(other.match("Di").games[0], "win", "Ed")
    assert conflicts(club, other) == ["Cup: Di v Ed. Here: Level at 0–0. In the file: Ed leads 1–0."]


def test_games_entered_on_both_are_never_added_together(club, other):
    club.games("Di"), other.games("Di")
    (conflict,) = conflicts(club, other)
    assert "Here: Di leads 1–0 (entered by hand" in conflict
    club.games("Di"), other.games("Di")
    assert (club.take_from(other).conflicts, other.take_from(club).conflicts, club.conflicts) == ([], [], [])
    assert club.wins == other.wins == {"Di": 2}


@pytest.mark.parametrize("typed", ["games", "whole"])
def test_refereed_games_take_the_place_of_the_same_result_typed_here(club, other, typed):
    club.games("Di", "Di") if typed == "games" else club.rule("Di", "Ed", "2-0")
    other.refereed("Di", "Di")
    assert club.take_from(other).added == 2
    assert [game.source for game in club.match("Ed").games] == ["live", "live"]
    other.take_from(club)
    assert (club.wins, club.histories) == ({"Di": 2}, other.histories)


def test_a_match_that_was_refereed_on_both_is_a_conflict_even_with_one_winner(club, other):
    club.refereed("Di", "Di"), other.refereed("Di", "Di")
    assert len(conflicts(club, other)) == 1


def test_an_import_does_not_overturn_a_walkover_or_its_champion(club, other):
    club.rule("Di", "Ed"), club.rule("Ann", "Di"), club.rule("Bo", "Cy")
    other.take_from(club)
    club.do(results.withdraw, "Bo")
    other.refereed("Bo", "Bo")
    assert conflicts(club, other) == ["Cup: Ann v Bo. Here: Ann won by walkover. In the file: Bo won 2–0."]
    assert conflicts(other, club) == ["Cup: Ann v Bo. Here: Bo won 2–0. In the file: Ann won by walkover."]
    club.settle("file")
    other.take_from(club)
    assert (club.standing.champion, other.standing.champion, other.conflicts) == ("Bo", "Bo", [])


@pytest.mark.parametrize(("keep", "wins"), [("here", {"Di": 2, "Ann": 1}), ("file", {"Ed": 2, "Ann": 1})])
def test_later_rounds_on_the_disputed_side_wait_until_one_laptop_settles_it_for_both(club, other, keep, wins):
    club.refereed("Di", "Di"), other.refereed("Ed", "Ed", "Ann")
    assert len(conflicts(club, other)) == len(conflicts(other, club)) == 1
    club.settle(keep)
    assert (club.match("Ann").begun, other.take_from(club).conflicts) == (keep == "file", [])
    assert (club.conflicts, other.conflicts, club.wins, other.wins) == ([], [], wins, wins)
    assert club.standing == other.standing


def test_an_import_says_when_a_correction_changes_the_champion(club, other):
    other.rule("Di", "Ed"), other.rule("Ann", "Di"), other.rule("Bo", "Cy"), other.rule("Ann", "Bo")
    club.take_from(other)
    other.rule("Bo", "Ann", confirmed=True)
    with pytest.raises(NeedsConfirmation, match="Ann is no longer the champion"):
        club.take_from(other, confirmed=False)
    assert club.take_from(other).changes == [
        "Cup: Ann v Bo. Before: Ann won. Now: Bo won.",
        "Ann is no longer the champion of “Cup”.",
        "Cup: Bo is the champion.",
    ]


def test_a_rename_reaches_games_that_the_other_laptop_played_under_the_old_name(club, other):
    club.change(organising.rename, "Di", "Dee", False)
    other.refereed("Di")
    club.take_from(other)
    assert other.take_from(club).changes == ["Di is now called Dee."]
    assert (club.wins, club.histories, club.standing) == ({"Dee": 1}, other.histories, other.standing)
    other.create(["Di", "Dee"], "match")
    club.take_from(other)
    assert club.standing.contest.players == ("Di", "Dee")


def test_two_who_meet_on_the_other_laptop_are_not_merged_there(club, other):
    club.create(["Dee", "Yan"], "match")
    club.change(organising.rename, "Di", "Dee", True)
    other.create(["Di", "Dee"], "match", title="Twins")
    assert club.take_from(other).conflicts == other.take_from(club).conflicts == []
    assert club.standing.contest.players == other.standing.contest.players == ("Di", "Dee")


def test_a_removal_travels_unless_the_tournament_was_played_meanwhile(club, other, tmp_path):
    third = Club(tmp_path / "third")
    third.take_from(club)
    club.change(organising.remove, club.standing.contest, True)
    assert (str(club.take_from(third)), third.take_from(club).changes) == ("Nothing new.", ["Cup: Removed."])
    other.games("Di")
    assert conflicts(other, club) == ["Cup. Here: “Cup”; Ann, Bo, Cy, Di and Ed. In the file: Removed."]
    other.settle("here")
    club.take_from(other)
    assert club.standing == other.standing


def test_a_latecomer_conflicts_with_play_that_took_their_place(club, other):
    club.do(organising.add_latecomer, "Fay")
    club.games("Fay"), other.games("Cy")
    assert len(conflicts(club, other)) == 1
    club.settle("file")
    other.take_from(club)
    assert (club.match("Cy").wins, club.standing) == ((0, 1), other.standing)


@pytest.mark.parametrize("seconds", [1e-320, 0.001, 1e308])
def test_a_game_of_an_impossible_length_is_refused(club, other, tmp_path, seconds):
    other.refereed("Di")
    document = json.loads(other.export().read_text())
    document["games"][0]["seconds"] = seconds
    (tmp_path / "odd.json").write_text(json.dumps(document))
    with pytest.raises(RefereeError, match="games, entry 1: .* is not the length of a game"):
        club.take(tmp_path / "odd.json")


def test_a_correction_that_would_undo_a_later_round_is_a_conflict(club, other):
    other.rule("Di", "Ed")
    club.take_from(other)
    club.games("Ann")
    other.rule("Ed", "Di", confirmed=True)
    assert conflicts(club, other) == ["Cup: Di v Ed. Here: Di won. In the file: Ed won."]


def test_a_third_laptop_gets_everything_through_either_of_the_others(club, other, tmp_path):
    other.games("Di", "Di", "Ann"), club.games("Bo")
    club.take_from(other)
    third = Club(tmp_path / "third")
    third.take_from(other), third.take_from(club), other.take_from(third)
    assert third.standing == other.standing == club.standing


def test_an_imported_tournament_is_the_one_that_is_refereed(other):
    with other.in_use():
        table = Table()
    assert table.next().players == ("Di", "Ed")
    table.close()


def test_a_correction_is_taken_with_the_striking_out_of_the_later_game_that_it_displaced(club, other):
    other.games("Di", "Di", "Ann")
    club.take_from(other)
    other.correct(other.match("Ann").games[0], "void")
    other.correct(other.match("Di", "Ed").games[1], "win", "Ed", confirmed=True)
    assert (club.take_from(other).conflicts, club.standing) == ([], other.standing)


def places(value, path=()):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield (*path, key)
        yield from places(item, (*path, key))


def test_any_damaged_value_is_named_and_nothing_is_imported(club, other, tmp_path):
    other.games("Di"), other.rule("Bo", "Cy", "2-1"), other.do(results.withdraw, "Ann")
    good, path = json.loads(other.export().read_text()), tmp_path / "bad.json"
    before = club.dump()
    for place in places(good):
        for junk in ({}, -1, float("nan"), "\ud800", 10**400):
            bad = parent = copy.deepcopy(good)
            for key in place[:-1]:
                parent = parent[key]
            parent[place[-1]] = junk
            path.write_text(json.dumps(bad))
            with pytest.raises(RefereeError, match="bad.json"):
                club.take(path)
    assert club.dump() == before


def test_an_export_replaces_nothing_but_an_export(club):
    with pytest.raises(RefereeError, match="not an export"):
        export.write(club.database.path, club.books)
    assert club.standing.contest.title == "Cup"


@pytest.mark.parametrize("here", ["games", "whole"])
@pytest.mark.parametrize("there", ["games", "whole"])
@pytest.mark.parametrize("keep", ["here", "file"])
def test_the_account_that_gave_way_is_kept_and_can_change_places_with_the_other(club, other, here, there, keep):
    club.refereed("Di")
    other.take_from(club)
    club.refereed("Di") if here == "games" else club.rule("Di", "Ed", "2-0")
    other.refereed("Ed", "Ed") if there == "games" else other.rule("Ed", "Di", "2-1")
    club.take_from(other), club.settle(keep)
    accounts = [{"Di": 2}, {"Di": 1, "Ed": 2}][:: 1 if keep == "here" else -1]
    for wins in accounts * 2:
        assert (other.take_from(club).conflicts, club.wins, other.wins) == ([], wins, wins)
        assert len(club.match("Di", "Ed").accounts) == 1
        club.do(results.count_again, club.match("Di", "Ed"), None, True)


@pytest.mark.parametrize("keep", [None, "here", "file"])
def test_a_new_title_on_one_laptop_does_not_cost_the_other_its_latecomer(club, other, keep):
    club.change(organising.set_up, club.standing.contest, "Vase", None)
    if keep:
        other.change(organising.set_up, other.standing.contest, "Plate", None)
    other.do(organising.add_latecomer, "Fay"), other.games("Fay", "Fay")
    assert len(club.take_from(other).conflicts) == bool(keep)
    if keep:
        club.settle(keep)
    other.take_from(club)
    assert (club.standing.contest.title, club.wins) == ("Plate" if keep == "file" else "Vase", {"Fay": 2})
    assert (club.standing, other.conflicts) == (other.standing, [])


def test_an_import_that_merges_two_players_asks_and_can_be_undone(club, other):
    club.games("Di"), club.create(["Dee", "Yan"], "match"), club.games("Dee")
    other.change(organising.rename, "Di", "Dee", False)
    other.games("Bo")
    before = club.books
    with pytest.raises(NeedsConfirmation, match="Dee and Di become one player"):
        club.take_from(other, confirmed=False)
    assert club.books == before
    club.take_from(other)
    assert club.wins == {"Dee": 2, "Bo": 1}
    club.undo()
    assert (club.books, club.wins) == (before, {"Dee": 1, "Di": 1})
    club.change(organising.rename, "Dee", "Dee B", False)
    club.take_from(other, confirmed=False)
    assert club.wins == {"Dee B": 1, "Dee": 1, "Bo": 1}


def test_an_import_of_players_who_were_renamed_elsewhere_can_be_undone(club, other):
    other.create(["Yan", "Zed"], "match"), other.change(organising.rename, "Yan", "Jan", False)
    before = club.books
    club.take_from(other), club.undo()
    assert club.books == before


def test_a_merge_is_undone_on_both_laptops_after_more_games(club, other):
    club.games("Di"), club.create(["Dee", "Yan"], "match"), club.games("Dee")
    club.change(organising.rename, "Di", "Dee", True)
    other.take_from(club), other.games("Dee")
    assert other.change(organising.separate, "Dee") == "Di"
    club.take_from(other)
    assert club.wins == other.wins == {"Di": 1, "Dee": 2}


def test_a_name_that_is_taken_out_of_the_draw_goes_on_the_other_laptop_too(club, other):
    club.do(results.withdraw, "Ed")
    other.take_from(club), other.games("Bo")
    club.change(organising.rename, "Ed", "Di", True)
    assert club.take_from(other).conflicts == other.take_from(club).conflicts == []
    assert (club.standing.contest.players, club.standing.withdrawn) == (("Ann", "Bo", "Cy", "Di"), ())
    assert (club.standing, club.wins) == (other.standing, {"Bo": 1})


def test_settling_a_conflict_can_be_undone(club, other):
    club.refereed("Di", "Di", "Ann"), other.refereed("Ed", "Ed", "Ed")
    club.take_from(other)
    before = club.books, club.conflicts
    club.settle("file"), club.undo()
    assert (club.books, club.conflicts) == before
