import io
import json

import pytest

from referee.cli.commands.demo import DEAL
from referee.cli.main import main
from tests.club.helpers import FIVE, played


class Keyboard(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def referee(club, capsys, monkeypatch):
    def run(*arguments, code=0, typed=None, piped=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)) if typed is None else Keyboard(typed))
        assert main(list(map(str, arguments))) == code
        printed = capsys.readouterr()
        return printed.err if code else printed.out

    return run


def test_the_bracket_is_drawn_with_wide_letters_in_line(referee):
    referee("tournament", "new", "Ann", "李明", "[red]Cy", "Di", "--title", "Cup")
    referee("tournament", "result", "di", "--score", "2-1")
    assert referee("tournament", "game", "李明").splitlines() == [
        "Cup, best of 3",
        "",
        " Semi-final    Final",
        "",
        " Ann 1 ──────┐",
        "             ├ Di ───┐",
        " Di 2 ───────┘       │",
        "                     ├──",
        " 李明 1 ─────┐       │",
        "             ├───────┘",
        " [red]Cy 0 ──┘",
        "",
        "1 of 3 matches decided.",
        "Next: 李明 v [red]Cy. 李明 leads 1–0. 李明 sits at the bottom of the picture, [red]Cy at the top.",
        "`referee watch` fills in the results.",
    ]


def test_names_may_be_typed_piped_in_one_argument_or_in_a_file(referee, tmp_path):
    lines = "\n".join(FIVE) + "\n"
    (tmp_path / "names.txt").write_text(lines)
    for said in (
        referee("tournament", "new", "--json", typed=lines + "\ny\n"),
        referee("tournament", "new", "--json", piped=lines.encode("utf-16")),
        referee("tournament", "new", "--json", ", ".join(FIVE)),
        referee("tournament", "new", "--json", "--names", tmp_path / "names.txt"),
    ):
        assert json.loads(said)["players"] == FIVE


def test_a_list_in_one_argument_is_read_as_a_pasted_one(referee):
    assert json.loads(referee("tournament", "new", "--json", "Ann, Bo, Cy, Di and Ed"))["players"][-2:] == ["Di", "Ed"]
    assert "more than one name" in referee("tournament", "new", "Ann and Bo, Cy, Di, Ed", code=2)


def test_a_random_draw_has_everyone_in_another_order(referee):
    entrants = [f"P{n:02}" for n in range(30)]
    drawn = json.loads(referee("tournament", "new", *entrants, "--shuffle", "--json"))["players"]
    assert drawn != entrants == sorted(drawn)


def test_changing_later_rounds_takes_a_yes(referee, club):
    referee("tournament", "new", *FIVE)
    referee("tournament", "result", "Di")
    assert "Add --yes" in referee("tournament", "result", "Ed", code=2)
    assert "Ann v Di becomes Ann v Ed" in referee("tournament", "result", "Ed", typed="\n", code=2)
    assert club.match("Ann").players == ("Ann", "Di")
    assert "Ann v Ed" in referee("tournament", "result", "Ed", typed="y\n")
    assert "Next: Di v Ed" in referee("tournament", "result", "Di", "Ed", "--clear", "--yes")


def test_withdrawing_choosing_and_pausing(referee):
    referee("tournament", "new", *FIVE)
    assert "Ed (withdrew)" in referee("tournament", "withdraw", "Ed")
    assert "Next: Bo v Cy" in referee("tournament", "play", "Cy")
    assert "put aside" in referee("tournament", "pause")
    assert "withdrew" not in referee("tournament", "withdraw", "Ed", "--undo", "--yes")


def test_a_match_carries_its_score_through_a_tie_and_a_correction(referee):
    referee("match", "new", "Ann", "Bo", "--most-wins", "2", "--title", "Tea")
    referee("match", "new", "Cy", "Di")
    for game in (["Ann"], ["Ann", "--tie"], ["Bo"]):
        said = referee("match", "game", *game, "--in", "tea")
    assert "Level at 1–1" in said
    assert "Bo won 2–0" in referee("match", "game", "Bo", "--number", "1", "--in", "Tea")
    assert [json.loads(line)["winner"] for line in referee("match", "list", "--json").splitlines()] == [None, "Bo"]


def test_history_and_a_balanced_match(referee):
    played("g", ["Ann", "Bo"], None, (0.76, 1.0), fouls=1)
    assert referee("players").splitlines()[1].split() == ["Ann", "1", "1", "0", "1", "78.9", "0:22.0"]
    assert "Lost" in referee("players", "bo")
    assert "--deal 26,34" in referee("deal", "Bo", "Ann")
    assert "Deal 34 to Ann and 26 to Bo." in referee("match", "new", "Ann", "Bo", "--balance")


def test_export_import_and_a_conflict(referee, club, other, tmp_path):
    referee("tournament", "new", *FIVE)
    referee("club", "export", tmp_path / "out.json")
    other.take(tmp_path / "out.json")
    club.rule("Di", "Ed"), other.rule("Ed", "Di"), other.rule("Bo", "Cy")
    said = referee("club", "import", other.export())
    assert "Imported 1 new result." in said
    for shown in (said, referee("tournament", "show"), referee("players"), referee("club", "conflicts")):
        assert "Here: Di won. In the file: Ed won." in shown
    key = json.loads(referee("club", "conflicts", "--json"))["id"]
    assert "Add --yes" in referee("club", "settle", key[:6], "--keep", "file", code=2)
    referee("club", "settle", "--keep", "file", "--yes")
    assert (club.match("Di", "Ed").winner, referee("club", "conflicts")) == ("Ed", "No conflict is open.\n")


def test_a_list_in_doubt_gets_a_question_or_a_refusal(referee, club, tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("Club,Tonight\nEast,Ann\nEast,Bo\nWest,Cy\nWest,Di\n")
    new = "tournament", "new", "--json", "--names", path
    assert "--column: 1 (Club, East, East, West…) or 2 (Tonight, Ann" in referee(*new, code=2)
    assert "“Tonight” may be a title or a heading" in referee(*new, "--column", "2", code=2)
    assert "   4  Di" in referee(*new, typed="Tonight\nn\n", code=2)
    assert club.books.contests == []
    assert json.loads(referee(*new, "--column", "Tonight"))["players"] == FIVE[:4]


def test_an_organiser_mends_slips(referee, club):
    referee("tournament", "new", "Ann,", "Bo,", "Cy,", "Dj,", "Ed", "--deal", "20", "--title", "Cpu")
    referee("players", "dj", "--rename", "Di")
    referee("tournament", "add", "Fay")
    assert "Deal 10 to Di and 10 to Ed" in referee("tournament", "set", "--title", "Cup", "--deal", "10")
    assert (club.standing.contest.title, list(club.standing.contest.players)) == ("Cup", [*FIVE, "Fay"])
    assert "“Cup” is put aside" in referee("match", "new", "Yan", "Zed")
    assert "Remove “Cup”?" in referee("tournament", "remove", code=2)
    referee("tournament", "remove", "--yes")
    assert (referee("tournament", "list", "--json"), list(club.histories)) == ("", ["Yan", "Zed"])
    assert "Next: Di v Ed" in referee("tournament", "remove", "--undo")


def test_a_result_that_was_set_aside_is_offered_and_returns_when_asked(referee, club):
    club.create()
    club.rule("Di", "Ed"), club.rule("Ann", "Di"), club.rule("Ed", "Di", confirmed=True)
    assert "`referee tournament restore Ann Di` counts it again" in referee("tournament", "result", "Di", "Ed", "--yes")
    referee("tournament", "restore", "Ann", "Di")
    assert club.match("Ann", "Di").winner == "Ann"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["tournament", "show"], "no tournament yet"),
        (["tournament", "new", "A", "B", "C", "a"], "twice"),
        (["tournament", "new", "A", "B", "", "D"], "Name 3 is empty"),
        (["tournament", "new", "--names", "missing.txt"], "Cannot open missing.txt"),
        (["match", "new", "A", "B", "--best-of", "4"], "odd number"),
        (["match", "new", "A", "B", "C", "D"], "play a tournament"),
        (["deal", "A", "B"], "Nobody called “A”"),
        (["players", "\udcff"], "Nobody called"),
        (["club", "import", "missing.json"], "missing.json"),
        (["tournament", "new", "A", "B", "C", "and", "D"], "“and” would be a player"),
        (["tournament", "new", "A,", "B", "Lee,", "C,", "D"], "where each name ends"),
        (["tournament", "new", "A", "B", "C", "D", "--deal", "40"], "at most 60"),
        (["club", "settle", "--keep", "here"], "No such conflict"),
        (["players", "--rename", "Bo"], "old name first"),
        (["club", "--port", "70000"], "not a port"),
    ],
)
def test_bad_input_gets_a_sentence(referee, command, cause):
    assert cause in referee(*command, code=2)


def test_a_recording_counts_once_and_in_one_match_only(referee, club, demo_video):
    deal = ",".join(map(str, DEAL))
    referee("match", "new", "Ann", "Bo", "--deal", deal)
    assert "Ann leads 1–0" in referee("match", "video", demo_video, "Ann", "Bo")
    swapped = json.loads(referee("match", "video", demo_video, "Bo", "Ann", "--json"))
    assert swapped["rounds"][0][0]["wins"] == [0, 1]
    (game,) = club.match("Ann").games
    assert [(share.player, share.fouls) for share in game.shares] == [("Bo", 0), ("Ann", 1)]
    club.create()
    assert "already counts for Bo and Ann" in referee("tournament", "video", demo_video, "Bo", "Cy", code=2)


def test_the_last_change_and_an_old_merge_are_undone(referee, club):
    for players in (["Ann", "Bo"], ["Anne", "Bo"]):
        referee("match", "new", *players), referee("match", "game", players[0])
    assert "Add --yes" in referee("players", "Anne", "--rename", "Ann", code=2)
    referee("players", "Anne", "--rename", "Ann", "--yes")
    assert "Before: Ann won. Now: Bo won" in referee("match", "game", "Bo", "--number", 1, typed="n\n", code=2)
    referee("match", "game", "Bo", "--number", 1)
    assert (referee("club", "undo"), club.wins) == ("Undone: a game (Ann and Bo).\n", {"Ann": 2})
    referee("players", "Ann", "--separate")
    assert club.wins == {"Ann": 1, "Anne": 1}
