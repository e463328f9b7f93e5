"""A learnt deck is used without being asked for, and takes nothing from the built-in ones."""

import shutil
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from calibration.collecting import in_picture
from calibration.diagnosis import cards_lack_colour
from calibration.gauges import LUMA
from calibration.names import renamed
from calibration.unlabelled import learn
from fixtures.rooms import Spread
from referee.files import data_folder
from referee.vision import search
from referee.vision.deck import built_in_editions, decks_folder
from referee.vision.reader import Reader


def _looks(spread):
    """Each true card with its look."""
    looks = search.in_photograph(spread.picture())
    return [
        (card, next(look for look in looks if search.overlap(look.quad, lying.quad_px) > 0.6))
        for card, lying in zip(spread.cards, spread.stage.cards, strict=True)
    ]


@pytest.fixture(scope="module")
def lesson_spread(other, other_cards):
    return Spread(3, art=other, cards=other_cards, card_px=120)


@pytest.fixture(scope="module")
def learnt(lesson_spread):
    return learn(in_picture(lesson_spread.picture(), 0)).deck("speed")


@pytest.fixture(scope="module")
def seen(classic, other):
    return {"classic": _looks(Spread(4, art=classic)), "other": _looks(Spread(5, art=other))}


def _play(reader, cards):
    """For each card on the one before, as the tracker names them: whether they match, and the chance of a mismatch."""
    reader.begin_game()
    for _, look in cards[:2]:
        reader.learn([look])
    for (under, under_look), (card, look) in pairwise(cards[1:]):
        reader.learn([look])
        yield under.matches(card), reader.name([under_look]).chances(reader.name([look]))[1]


def test_built_in_cards_are_read_as_without_a_learnt_deck(learnt, seen):
    alone, with_rival = Reader.built_in(), Reader(built_in_editions(), learnt=[learnt])
    assert np.allclose(list(_play(with_rival, seen["classic"])), list(_play(alone, seen["classic"])), atol=0.01)
    assert [with_rival.name([look]).card for _, look in seen["classic"]] == [card for card, _ in seen["classic"]]


def test_decks_can_change_from_game_to_game(learnt, seen):
    reader = Reader(built_in_editions(), learnt=[learnt])
    for edition in ("other", "classic", "other"):
        assert all(match == (mismatch < 0.5) for match, mismatch in _play(reader, seen[edition]))
        assert reader.deck.name == ("speed" if edition == "other" else "built-in") and not reader.unfamiliar


def test_two_names_for_one_card_never_make_a_mismatch(seen):
    """The rival is the same printing under other names, so either may lead at any time."""
    classic = built_in_editions()[0]
    rival = renamed(classic, {name: f"my-{name}" for name in classic.colors + classic.shapes})
    rival = replace(rival, inks={f"my-{card.color}": look.ink_bgr[None] for card, look in seen["classic"]})
    rng = np.random.default_rng(0)
    for _ in range(3):
        cards = [seen["classic"][index] for index in rng.permutation(12)]
        plays = list(_play(Reader(built_in_editions(), learnt=[rival]), cards))
        assert any(match for match, _ in plays) and not any(match and mismatch > 0.5 for match, mismatch in plays)


def test_part_of_a_built_in_deck_does_not_take_over(seen):
    classic = built_in_editions()[0]
    part = replace(classic, name="part", inks={"rot": classic.inks["red"]})
    reader = Reader(built_in_editions(), learnt=[part])
    assert [reader.name([look]).card for _, look in seen["classic"]] == [card for card, _ in seen["classic"]]


def test_every_command_recognises_a_deck_until_it_is_forgotten(referee, photo, lesson_spread, other, tmp_path):
    table, out = photo(Spread(5, art=other), "table.png"), tmp_path / "speed.json"
    status, said, _ = referee("calibrate", table, "--json")
    assert (status, said["deck"]) == (0, "built-in")
    referee("deck", "learn", photo(lesson_spread), "--out", out)
    assert all(card["card"] for card in referee("read", table, "--json")[1]["cards"])
    status, said, _ = referee("calibrate", table, "--json")
    assert (status, said["deck"], said["unread"]) == (0, "speed", 0)
    assert referee("deck", "forget", out)[0] == 0 and out.exists()
    assert Reader.open().deck.shapes == Reader.built_in().deck.shapes


def test_burnt_out_cards_are_not_blamed_on_the_deck(referee, photo, classic):
    said = referee("calibrate", photo(Spread(2, "overexposed", classic)))[1]
    assert "Overexposed" in said and "deck" not in said


def test_a_picture_with_no_colour_is_a_problem_and_teaches_no_ink(referee, good_photo, tmp_path):
    Image.open(good_photo).convert("L").save(tmp_path / "night.png")
    said = referee("calibrate", tmp_path / "night.png", "--json")[1]
    assert [problem["code"] for problem in said["problems"]] == ["no-colour"]
    assert '"inks": {}' in Path(said["profile"]).read_text()


@pytest.mark.parametrize("shade", [0.15, 0.5, 1])
@pytest.mark.parametrize("fault", [None, "too-small", "dark"])
def test_cards_on_a_wide_table_without_colour_have_their_own(classic, fault, shade):
    spread = Spread(2, fault, classic)
    cards, quads = spread.picture(), [lying.quad_px for lying in spread.stage.cards]
    faces = cv2.fillPoly(np.zeros(cards.shape[:2], np.uint8), np.int32(quads), 1) > 0
    table = np.full((1080, 1920, 3), shade * np.median(cards[faces]), np.uint8)
    table[: cards.shape[0], : cards.shape[1]][faces] = cards[faces]
    assert not cards_lack_colour(table, quads)
    for tint in ((1, 1, 1), (0.7, 0.9, 1), (0.2, 1, 0.3)):
        assert cards_lack_colour(cv2.transform(table, np.outer(tint, LUMA)), quads)


def test_renaming_draws_the_sheet_again_and_names_ignore_letter_case(referee, learnt):
    learnt.save(decks_folder() / "mine.json")
    sheet = decks_folder() / "mine.sheet.png"
    referee("deck", "show", "mine", "--picture", sheet)
    before = sheet.read_bytes()
    assert referee("deck", "rename", "Mine", "star=sun")[0] == 0
    assert sheet.with_name("mine.sheet.png.1.bak").read_bytes() == before
    referee("deck", "show", "mine", "--picture", decks_folder() / "now.png")
    assert sheet.read_bytes() == (decks_folder() / "now.png").read_bytes() != before
    assert "mine, recent" in referee("deck", "show", "yours")[2]


def test_a_damaged_deck_stops_nothing(learnt):
    learnt.save(decks_folder() / "speed.json")
    (decks_folder() / "broken.json").write_text("{")
    assert set(learnt.shapes) < set(Reader.open().deck.shapes)


def test_a_stored_list_of_deck_files_opens(learnt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    learnt.save(tmp_path / "speed.json")
    data_folder().mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).parent / "stored" / "deck-files-1.json", data_folder() / "deck-files.json")
    assert set(learnt.shapes) < set(Reader.open().deck.shapes)
