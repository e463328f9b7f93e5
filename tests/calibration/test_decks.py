import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from calibration import review
from calibration.collecting import Collector, in_picture
from calibration.unlabelled import learn
from fixtures.rooms import Spread
from referee.game.cards import Card
from referee.video.frame import Frame
from referee.vision import search
from referee.vision.deck import Deck, built_in_path, decks_folder
from referee.vision.reader import Reader

STORED = Path(__file__).parent / "stored"


def _readings(deck, spread):
    """Each true card with the name that the deck gives it."""
    readings = Reader([deck]).read(spread.picture())
    return [
        (card, next(r.belief.card for r in readings if search.overlap(r.look.quad, lying.quad_px) > 0.6))
        for card, lying in zip(spread.cards, spread.stage.cards, strict=True)
    ]


def test_an_edition_learnt_from_photographs_is_read_in_another_room(referee, photo, other, other_cards, tmp_path):
    photos = [photo(Spread(n, art=other, cards=other_cards[n::2], card_px=150), f"Tisch {n}") for n in range(2)]
    status, said, _ = referee("deck", "learn", *photos, "--out", tmp_path / "speed.json", "--json")
    assert (status, said["cards"], sorted(said["colors"])) == (0, 18, sorted(other.colors))
    assert len(said["shapes"]) == 6 and "star" in said["shapes"]
    assert Image.open(said["sheet"]).height > 12 * 84
    unseen = [Card(5 - i % 3, color, other.shapes[(i + 4) % 6]) for i, color in enumerate(other.colors * 2)]
    pairs = _readings(Deck.load(tmp_path / "speed.json"), Spread(9, "warm", other, unseen, 130))
    assert all((true.count, true.color) == (read.count, read.color) for true, read in pairs)
    assert len({(true.shape, read.shape) for true, read in pairs}) == len({read.shape for _, read in pairs}) == 6


def test_a_deck_learnt_by_the_first_release_opens_whole_and_reads_its_cards(referee, tmp_path):
    Deck.load(STORED / "deck-1.json").save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == (STORED / "deck-1.json").read_text()
    said = referee("read", STORED / "deck-1.jpg", "--deck", STORED / "deck-1.json", "--json")[1]
    assert {str(Card(**found["card"])) for found in said["cards"]} == {
        *("5 red star", "4 yellow shape-5", "3 green shape-1", "5 blue shape-3", "4 black shape-2", "3 purple shape-4")
    }


def test_a_traced_outline_is_the_printed_one(classic):
    def filled(outline):
        low, high = outline.min(axis=0), outline.max(axis=0)
        points = (outline - (low + high) / 2) / (high - low).max() * 100 + 60
        return cv2.fillPoly(np.zeros((120, 120), np.uint8), [points.round().astype(np.int32)], 1) > 0

    for shape in ("triangle", "star", "drop"):
        (card,) = in_picture(Spread(1, art=classic, cards=[Card(2, "blue", shape)], card_px=220).picture(), shape)
        traced, printed = filled(card.outline), filled(classic.outlines[shape])
        assert (traced & printed).sum() / (traced | printed).sum() > 0.8
        assert card.drawn @ card.seen.shape > 0.7


def test_what_is_missing_and_what_is_doubled_are_said(classic):
    cards = [Card.parse(text) for text in ("2 red star", "2 red star", "3 blue drop", "1 blue star", "4 green drop")]
    said = " ".join(review.missing(learn(in_picture(Spread(1, art=classic, cards=cards, card_px=140).picture(), 0))))
    assert "3 of the usual six colours" in said and "2 of the usual six shapes" in said
    assert "one card only: green" in said and "two of: two red stars" in said


def test_close_inks_and_shapes_are_named():
    classic = Deck.load(built_in_path("classic"))
    colors = {"red": classic.inks["red"], "rust": classic.inks["red"] * 0.9, "blue": classic.inks["blue"]}
    shapes = {"star": [classic.outline("star")], "moon": [classic.outline("moon")], "sun": [-classic.outline("star")]}
    said = review.close_pairs(Deck("close", colors, shapes))
    assert [line.split(" are")[0] for line in said] == ["The inks red and rust", "The shapes star and sun"]


def test_a_video_gives_each_card_once_and_none_that_only_flashes_by(other, other_cards):
    collector, lots = Collector("clip"), [(other_cards[:2], 6), (other_cards[2:4], 1), (other_cards[4:6], 6)]
    spreads = [spread for cards, frames in lots for spread in [Spread(1, art=other, cards=cards)] * frames]
    for index, spread in enumerate(spreads):
        collector.feed(Frame(index / 5, spread.picture()))
    assert sorted(card.seen.count for card in collector.cards) == sorted(
        c.count for c in other_cards[:2] + other_cards[4:6]
    )


def test_a_game_teaches_its_own_deck(referee, demo_video):
    status, said, _ = referee("deck", "learn", demo_video, "--name", "demo", "--json")
    assert status == 0 and said["cards"] >= 6 and len(said["colors"]) >= 3
    assert {"red", "blue"} <= set(said["colors"])


@pytest.fixture
def labels(photo, other, tmp_path):
    cards = [Card.parse(text) for text in ("2 red house", "3 blue tree", "1 blue house")]
    for index, card in enumerate(cards):
        photo(Spread(index, art=other, cards=[card], card_px=150), f"{index}.png")
    (tmp_path / "labels.csv").write_text(
        "image,count,color,shape\n0.png,2,Rot,Haus\n1.png,3,Blau,Baum\n2.png,1,Blau,Haus\n"
    )
    return tmp_path / "labels.csv"


def test_labels_give_the_names(referee, labels, other):
    assert referee("deck", "learn", "--labels", labels, "--name", "karten")[0] == 0
    spread = Spread(7, art=other, cards=[Card(4, "red", "tree"), Card(3, "blue", "house")], card_px=130)
    assert [str(read) for _, read in _readings(Reader.open("karten").deck, spread)] == ["4 rot baum", "3 blau haus"]


def test_a_wrong_count_is_left_out_and_a_name_with_no_card_is_an_error(referee, labels, tmp_path):
    labels.write_text(labels.read_text().replace("2.png,1", "2.png,4"))
    said = referee("deck", "learn", "--labels", labels, "--out", tmp_path / "a.json", "--json")[1]
    assert said["cards"] == 2 and "2.png" in said["remarks"][0]
    labels.write_text(labels.read_text().replace("1.png,3", "1.png,5"))
    status, _, error = referee("deck", "learn", "--labels", labels, "--out", tmp_path / "b.json")
    assert status == 2 and "baum" in error and not (tmp_path / "b.json").exists()


@pytest.fixture
def mine():
    Deck.load(built_in_path("classic")).save(path := decks_folder() / "mine.json")
    return path


def test_no_cards_leaves_the_old_deck_alone(referee, mine, tmp_path):
    before = mine.read_bytes()
    Image.new("RGB", (320, 240), "#7a5a3a").save(tmp_path / "bare.webp")
    status, _, error = referee("deck", "learn", tmp_path / "bare.webp", "--out", mine)
    assert status == 2 and "No face-up card" in error and "bare.webp" in error
    assert mine.read_bytes() == before and list(mine.parent.iterdir()) == [mine]


@pytest.mark.parametrize("name", ["classic", "../escape", ""])
def test_a_name_that_could_not_be_used_is_refused(name, referee):
    status, _, error = referee("deck", "learn", "cards.jpg", "--name", name)
    assert status == 2 and "cannot be called" in error


def test_new_names_are_spoken_and_the_old_file_is_kept(referee, mine, photo, classic):
    before = mine.read_bytes()
    assert referee("deck", "rename", "mine", "Star=[b]Sun", "red=blue", "blue=red")[0] == 0
    assert mine.with_name("mine.json.1.bak").read_bytes() == before
    picture = photo(Spread(1, art=classic, cards=[Card(2, "red", "star")]))
    assert "two blue [b]suns" in referee("read", picture, "--deck", "mine")[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("mine", "mauve=pink"), "nothing called 'mauve'"),
        (("mine", "red=brown"), "--merge"),
        (("mine", "red="), "not a name"),
        (("classic", "red=rot"), "built in"),
    ],
)
def test_a_bad_rename_changes_nothing(words, cause, referee, mine):
    before = mine.read_bytes(), built_in_path("classic").read_bytes()
    status, _, error = referee("deck", "rename", *words)
    assert status == 2 and cause in error
    assert (mine.read_bytes(), built_in_path("classic").read_bytes()) == before


def test_merging_keeps_the_samples_of_both(referee, mine):
    before = Deck.load(mine)
    referee("deck", "rename", mine, "brown=red", "--merge")
    after = Deck.load(mine)
    assert len(after.colors) == 5 and len(after.inks["red"]) == len(before.inks["red"]) + len(before.inks["brown"])


def test_a_name_that_is_both_a_colour_and_a_shape_needs_its_kind(referee, mine):
    referee("deck", "rename", "mine", "red=rose", "flower=rose")
    assert "shape:rose" in referee("deck", "rename", "mine", "rose=tulip")[2]
    referee("deck", "rename", "mine", "shape:rose=tulip")
    assert "rose" in Deck.load(mine).colors and "tulip" in Deck.load(mine).shapes


def test_list_goes_on_past_a_damaged_deck(referee, mine):
    mine.with_name("broken.json").write_text(json.dumps({"format": "blink-deck", "version": 1}))
    _, said, error = referee("deck", "list")
    assert [line.split()[0] for line in said.splitlines()] == ["classic", "recent", "mine"]
    assert "broken.json" in error


def test_show_draws_over_its_own_picture_only(referee, tmp_path):
    for name in ("a.png", "a.png", "b.jpg", "b.jpg"):
        status, said, _ = referee("deck", "show", "classic", "--picture", tmp_path / name, "--json")
        assert status == 0 and "bolt" in said["shapes"]
    Image.new("RGB", (4, 4)).save(tmp_path / "a.png")
    assert referee("deck", "show", "classic", "--picture", tmp_path / "a.png")[0] == 2
    assert Image.open(tmp_path / "a.png").size == (4, 4)
