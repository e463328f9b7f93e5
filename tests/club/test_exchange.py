import copy
import json
import random

import pytest

from referee.club import export, results
from referee.club.scorebook import Scorebook
from referee.errors import RefereeError
from referee.game.rules import Rules
from tests.club.helpers import Club, scripted


@pytest.fixture(autouse=True)
def drawn_on_both(club, other):
    club.create(title="Cup")
    other.take_from(club)


def conflicts(club, other):
    """The conflicts of an import that must change nothing."""
    before = club.dump()
    report = club.take_from(other)
    assert club.dump() == before
    return report.conflicts


def test_two_laptops_each_play_a_match_and_end_with_the_same_bracket(club, other):
    club.games("Di", "Di")
    other.games("Bo", "Cy", "Cy")
    other.do(results.withdraw, "Cy")
    Scorebook(other.database).record("friendly", scripted(), ["Yan", "Zed"], Rules())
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
    assert conflicts(club, other) == ["Cup: Di v Ed. Di leads 1–0 here and in the file, but by different games."]
    club.games("Di"), other.games("Di")
    assert conflicts(club, other) == []


def test_a_correction_that_would_undo_a_later_round_is_a_conflict(club, other):
    other.rule("Di", "Ed")
    club.take_from(other)
    club.games("Ann")
    other.rule("Ed", "Di", confirmed=True)
    (conflict,) = conflicts(club, other)
    assert "Ann v Di becomes Ann v Ed. Its result (Ann leads 1–0) no longer counts." in conflict


def test_later_rounds_wait_for_the_earlier_ones_from_a_third_laptop(club, other, tmp_path):
    other.games("Di", "Di", "Ann")
    whole = json.loads(other.export().read_text())
    (tmp_path / "late.json").write_text(json.dumps(whole | {"games": whole["games"][2:]}))
    third = Club(tmp_path / "third")
    third.take(tmp_path / "late.json")
    assert not any(match.begun for match in third.standing.matches)
    third.take_from(other)
    assert third.standing == other.standing


def test_an_imported_tournament_is_the_one_that_is_refereed(other):
    table = Scorebook(other.database)
    assert table.next().players == ("Di", "Ed")
    table.close()


def test_a_correction_is_taken_with_the_striking_out_of_the_later_game_that_it_displaced(club, other):
    other.games("Di", "Di", "Ann")
    club.take_from(other)
    other.correct(other.match("Ann").games[0], "void")
    other.correct(other.match("Di", "Ed").games[1], "win", "Ed", confirmed=True)
    assert (club.take_from(other).conflicts, club.standing) == ([], other.standing)


@pytest.mark.parametrize("seed", range(8))
def test_whatever_two_laptops_do_a_second_import_changes_nothing(club, other, seed):
    rng = random.Random(seed)
    for _ in range(25):
        one, two = rng.sample([club, other], 2)
        match = rng.choice([match for match in one.standing.matches if match.drawn])
        winner, loser = rng.sample(match.players, 2)
        match rng.randrange(6):
            case 0 | 1 if match.ready:
                one.do(results.add_game, match, winner)
            case 2 if match.games:
                one.correct(rng.choice(match.games), *rng.choice([("void", None), ("win", winner)]), confirmed=True)
            case 3:
                one.rule(winner, loser, confirmed=True)
            case 4 if winner in one.standing.remaining:
                one.do(results.withdraw, winner)
            case _:
                shown = one.take_from(two).conflicts
                assert conflicts(one, two) == shown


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
        export.write(club.database.path, export.Export([], []))
    assert club.standing.contest.title == "Cup"
