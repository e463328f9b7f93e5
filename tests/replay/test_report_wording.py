"""The report and the CSV say what is so: why the winner won, and whose each call is."""

import csv
import html
import json
import re
import shlex

import pytest

from referee.cli.main import _parser
from referee.cli.replay_input import builder_from
from referee.game.cards import Belief, Card
from referee.game.moves import Gathering, Notice, Removal
from referee.game.rules import Rules
from referee.game.span import Span
from referee.game.statements import AddCard, Edit, SetResult, Strike
from tests.replay.conftest import OFFSET_S
from tests.replay.scripts import opening, put

LATER = OFFSET_S + 60


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


@pytest.fixture
def report(referee, tmp_path):
    """Writes the report and the CSV of the last game. Gives the page's text by its headings, and the rows."""

    def write(*flags):
        page, table = tmp_path / "report.html", tmp_path / "calls.csv"
        assert referee("replay", "last", "--report", page, "--csv", table, *flags)[0] == 0
        top, *rest = re.split(r"<h2[^>]*>(.*?)</h2>", page.read_text("utf-8").partition("<main>")[2])
        parts = {"top": text_of(top), **dict(zip(map(text_of, rest[::2]), map(text_of, rest[1::2]), strict=True))}
        return parts, list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))

    return write


def test_it_says_why_the_winner_won_and_what_the_other_had_left(recorded, report):
    parts, _ = report()
    assert (
        "=Ann<b> was the first to get rid of all their cards, the last at 0:12.0. Zoë had 4 cards left." in parts["top"]
    )
    assert "The finish" in parts


@pytest.mark.parametrize(("dealt", "said"), [(2, "Bo had 3 cards left."), (9, "may have missed earlier plays")])
def test_a_video_that_begins_with_the_piles_showing_is_counted_too(record, report, dealt, said):
    moves = [opening("1 red star", "2 blue moon", t=0.2, fresh=False), put(1, "top", 1, "2 gray bolt")]
    record([*moves, put(2, "bottom", 0, "1 green drop"), Gathering(4, 4)], Rules(deal=(dealt, 5)))
    assert said in report()[0]["top"]


def test_a_result_that_the_players_set_is_theirs_and_has_no_finish(referee, correct, report):
    correct(SetResult(LATER, "win", "top"))
    parts, rows = report()
    assert parts["top"].startswith("Zoë wins.")
    assert "This result was given at the table. Without the corrections: =Ann<b> wins." in parts["top"]
    assert "Played from 0:00.2 to 0:12.0." in parts["top"] and "The finish" not in parts
    assert (rows[-1]["winner"], rows[-1]["called_by"]) == ("top", "players")
    assert "Zoë wins." in referee("games")[1]


def test_fouls_that_were_overruled_or_struck_are_still_shown(correct, report):
    correct(Edit(LATER, 2, verdict="legal", by="review"), Strike(LATER, 5))
    fouls = report()[0]["Fouls and races"]
    assert "Legal Not the referee's call 0:02.0" in fouls and "None was called" not in fouls
    assert (
        "It was ruled legal in the review." in fouls and "What it rests on: The referee had called it a foul." in fouls
    )
    assert "0:04.3 The referee had called it a foul. This play of five blue bolts never" in fouls


def test_a_card_that_was_typed_in_has_no_percentage(correct, report):
    correct(Edit(LATER, 6, Card.parse("4 green moon")), Edit(LATER, 0, Card.parse("1 red star"), pile=0))
    cards = report()[0]["Every card"]
    assert re.search(
        r"four green moons on one green drop\. [^%]* Card: as named at the table\. Beneath: 99% sure", cards
    )
    assert re.search(r"one green drop on one red star\. [^%]* Card: 99% sure\. Beneath: as named at the table", cards)


def test_a_foul_that_the_players_called_does_not_claim_a_mismatch(correct, report):
    correct(Edit(LATER, 1, verdict="illegal"))
    parts, rows = report()
    theirs = parts["Fouls and races"].partition("0:02.0")[0]
    assert "It was ruled a foul at the table." in theirs and "The referee had called it legal." in theirs
    assert "do not match" not in theirs + rows[1]["text"] and "✓" not in theirs
    assert [row["called_by"] for row in rows[1:3]] == ["players", "referee"]


def test_a_card_that_was_added_lies_under_the_next(correct, report):
    correct(AddCard(LATER, OFFSET_S + 1.5, 1, "bottom", Card.parse("3 blue star")))
    parts, rows = report()
    assert [(row["card"], row["on"], row["verdict"]) for row in rows[2:4]] == [
        ("3 blue star", "2 blue moon", "legal"),
        ("3 gray bolt", "3 blue star", "legal"),
    ]
    assert "The call changed with the correction of another card." in parts["Fouls and races"]
    assert "On pile 2 No picture three blue stars as named at the table" in parts["Fouls and races"]


def test_a_card_that_was_added_has_no_time_picture_race_or_confidence(correct, report):
    correct(AddCard(LATER, OFFSET_S + 11.5, 1, "bottom", Card.parse("1 brown flower")))
    parts, rows = report()
    (added,) = (row for row in rows if row["card"] == "1 brown flower")
    assert [added[name] for name in ("t", "decided", "confidence", "called_by", "source")] == [
        "",
        "",
        "",
        "players",
        "said",
    ]
    assert "0:11.5" not in " ".join(parts.values()) and " ".join(parts.values()).count("Photo finish") == 1
    assert "Played No picture one brown flower" in parts["Plays that were in doubt, or corrected"]


@pytest.mark.parametrize("flags", ["--deal 5,8", "--players 2", "--foul stand", "--stall 3"])
def test_rules_on_the_command_line_keep_the_names_and_the_corrections(referee, recorded, flags):
    out = referee("replay", "last", *flags.split())[1]
    assert "=Ann<b> wins." in out and "It was legal. (Said at the table.)" in out


def test_rules_on_the_command_line_take_effect_for_that_run_only(referee, recorded):
    out = referee("replay", "last", "--json", "--deal", "9,3", "--stall", "2")[1]
    events = [json.loads(line) for line in out.splitlines()]
    assert next(event["t"] for event in events if event["event"] == "end") < 12
    out = referee("replay", "last", "--json", "--stall", "2")[1]
    stalls = [event["t"] for event in map(json.loads, out.splitlines()) if event["event"] == "stall"]
    assert stalls[0] == pytest.approx(7.0, abs=0.15)
    assert "=Ann<b> wins." in referee("replay", "last")[1]


def test_another_deck_says_that_the_corrections_are_left_out(referee, recorded):
    assert "without the corrections" in referee("replay", "last", "--deck", "classic", "--to", "0.1")[2]


@pytest.mark.parametrize(
    "rules", [Rules(2, (5, 8), 6.0, "penalty", 3), Rules(stall_alarm=False, ask=False, same_colors=("red", "green"))]
)
def test_the_command_in_the_report_gives_the_same_rules(record, rules):
    game = record([opening("1 red star", "2 blue moon", t=0.2)], rules)
    command = builder_from(_parser().parse_args(["replay", "last"]), Span()).case.command()
    again = _parser().parse_args(shlex.split(command.replace("video.mp4", shlex.quote(str(game.video))))[1:])
    assert builder_from(again, Span()).case.rules == rules


def test_only_warnings_from_the_game_head_it(correct, report):
    correct(*(Notice(t, t, "camera-lost", f"Lost at {t:g}.") for t in (OFFSET_S + 8, OFFSET_S + 600)))
    parts, _ = report()
    assert "Lost at 108." in parts["top"] and "Lost at 700." not in parts["top"]
    assert "Played from 0:00.2 to 0:12.0." in parts["top"]
    assert parts["Warnings from outside the game"] == "10:00.0 Lost at 700."


def test_cards_from_before_and_after_the_video_are_said_not_to_be_filmed(record, report):
    moves = [
        opening("1 red star", "2 blue moon", t=1),
        put(2, "top", 1, "3 gray bolt"),
        put(6, "bottom", 0, "1 green drop"),
        put(40, "bottom", 0, "1 blue drop"),
        Gathering(42, 42),
    ]
    record(moves, Rules(deal=(3, 8)), offset_s=5)
    parts, _ = report()
    assert parts["top"].startswith("Part of the game is not in the video")
    assert parts["Fouls and races"].count("Not filmed") == 2 and "frame at" not in parts["Fouls and races"]
    assert parts["The finish"].count("Not filmed") == 1


def test_at_explains_the_foul_within_that_second_although_a_legal_play_is_nearer(referee, record):
    moves = [opening("1 red star", "2 blue moon", t=8), put(9.1, "bottom", 0, "1 green drop")]
    record([*moves, put(9.4, "top", 1, "3 gray bolt"), Gathering(12, 12)], Rules())
    out = referee("replay", "last", "--at", "0:09")[1]
    assert out.index("disputed is at 0:09.4. Foul") < out.index("The nearest play is at 0:09.1. Legal")


QUESTION = [
    opening("1 red star", {"2 blue moon": 0.999}, t=0.2),
    put(1.0, "bottom", 0, "1 green drop"),
    put(2.0, "top", 1, "3 gray bolt", direct=0.7),
]


def lift(card):
    return Removal(3, 3.2, 1, None, uncovered=Belief(((Card.parse(card), 0.999),)))


def test_a_question_that_lapsed_names_nobody(record, report):
    record([*QUESTION, put(2.3, "bottom", 1, "3 red moon"), Gathering(5, 5)], Rules())
    parts, rows = report()
    assert (
        "It is likely that three gray bolts on pile 2 is a foul." in parts["Questions"]
        and "not settled" in parts["Questions"]
    )
    assert not re.search(r"\b(Bo|Top)\b", parts["Questions"]) and parts["Fouls and races"] == "None was called."
    asked = rows[2]
    assert (asked["check"], asked["settled"], asked["seat"], asked["player"]) == ("True", "lapsed", "", "")
    assert "Bo" not in asked["text"]


@pytest.mark.parametrize(
    ("then", "heading", "verdict", "settled", "said"),
    [
        ([lift("2 blue moon")], "Fouls and races", "illegal", "lifted", "the card was lifted at 0:03.0"),
        (
            [lift("3 blue star")],
            "Questions",
            "legal",
            "lifted",
            "when it was lifted No picture three blue stars 99% sure",
        ),
        ([lift("3 blue star"), put(4, "top", 1, "3 gray bolt")], "Questions", "legal", "lifted", "the card was lifted"),
        ([Edit(3, 2, verdict="legal")], "Questions", "legal", "players", "It was ruled legal at the table."),
        ([Edit(3, 2, verdict="illegal")], "Fouls and races", "illegal", "players", "It was ruled a foul at the table."),
    ],
)
def test_a_question_says_how_it_was_settled(record, report, then, heading, verdict, settled, said):
    record([*QUESTION, *then, Gathering(6, 6)], Rules())
    parts, rows = report()
    assert said in parts[heading] and [row["event"] for row in rows].count("play") == 2
    assert (rows[2]["check"], rows[2]["settled"], rows[2]["verdict"], rows[2]["player"]) == (
        "True",
        settled,
        verdict,
        "Bo",
    )
    assert not any("{" in cell for row in rows for cell in row.values())
