"""A deck is learnt from play."""

from dataclasses import replace

import numpy as np
import pytest

from benchmark import looks
from benchmark.editions import play, taught
from calibration.collecting import in_picture
from calibration.deck_files import save_lesson
from calibration.unlabelled import learn
from fixtures import invented
from fixtures.art import Art
from fixtures.rooms import Spread
from referee.game.cards import Card
from referee.vision import deck_shelf, search, silhouette
from referee.vision.appearance import Appearance
from referee.vision.deck import built_in_editions, common, decks_folder
from referee.vision.grouping import FOUNDS, Grouping
from referee.vision.reader import Reader

COLORS, SHAPES = "red yellow green blue black pink", "square diamond star circle heart figure-a"


def seen(art, cards, seed=1):
    spread = Spread(seed, art=art, cards=cards, card_px=125)
    found = search.in_photograph(spread.picture())
    return [
        (card, index % 2, max(found, key=lambda look: search.overlap(look.quad, lying.quad_px)))
        for index, (card, lying) in enumerate(zip(cards, spread.stage.cards, strict=True))
    ]


@pytest.fixture(scope="module")
def art():
    made = invented.edition(np.random.default_rng(3), COLORS, SHAPES)
    angles, steps = np.arange(10) * np.pi / 5, [(-1, -1), (-0.3, -1), (-0.3, 0.3), (1, 0.3), (1, 1), (-1, 1)]
    made.outlines |= {
        "figure-a": np.array(steps) * 0.8,
        "square": np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.72,
        "diamond": np.array([(0, -1.0), (1, 0), (0, 1), (-1, 0)]),
        "star": np.stack([np.sin(angles), -np.cos(angles)], axis=1) * np.tile([1, 0.45], 5)[:, None],
    }
    return made


@pytest.fixture(scope="module")
def game(art):
    cards = [Card(1 + i % 5, art.colors[i % 6], art.shapes[(i + i // 6) % 6]) for i in range(24)]
    return seen(art, [cards[index] for index in np.random.default_rng(0).permutation(24)])


@pytest.fixture(scope="module")
def strangers():
    other = invented.edition(np.random.default_rng(4), "orange turquoise purple brown gray red", "moon tree flag bolt")
    other.shapes *= 2
    return seen(other, [Card(1 + i % 5, other.colors[i % 5], other.shapes[i % 4]) for i in range(10)])


def names(reader, game):
    return [reader.name_again(Appearance.of([look])).card for _, _, look in game]


def test_a_first_game_is_ruled_and_a_square_is_no_diamond(game):
    counts = play(reader := Reader.built_in(), game)
    assert counts["right"] >= 23 and counts["seen"] >= 0.85 * counts["fouls"] > 0
    assert (counts["accused"], counts["excused"], reader.unfamiliar) == (0, 0, False)
    for (card, _, _), name in zip(game, names(reader, game), strict=True):
        assert name.color == card.color and (name.shape == card.shape or card.shape == "figure-a")


def test_a_name_once_given_keeps(game):
    reader, given = Reader.built_in(), []
    for _, _, look in game:
        reader.learn([look])
        given.append(reader.name([look]).card)
    assert all(then in (now, None) for then, now in zip(given, names(reader, game), strict=True))


def test_the_deck_is_remembered_once_and_only_when_asked(game):
    play(Reader.open(), game)
    assert not deck_shelf.learnt_paths()
    play(first := Reader.open(remember=True), game)
    play(second := Reader.open(remember=True), game[::-1])
    (deck,) = deck_shelf.learnt_decks()
    assert sorted(deck.colors) == sorted(COLORS.split()) and len(deck.shapes) == 6
    assert second.deck.name == deck.name == "from-play" and names(first, game) == names(second, game)


def test_strays_spoil_nothing_and_another_games_cards_are_not_remembered(game, strangers):
    play(Reader.open(remember=True), strangers)
    assert not deck_shelf.learnt_paths()
    play(reader := Reader.open(remember=True), [*game[:5], strangers[1], *game[5:], strangers[2]])
    (deck,) = deck_shelf.learnt_decks()
    assert sorted(deck.colors) == sorted(COLORS.split())
    assert set(deck.shapes) == {name.shape for name in names(reader, game)} and "tree" not in deck.shapes
    assert [name.color for name in names(reader, game)] == [card.color for card, _, _ in game]
    before = (decks_folder() / "from-play.json").read_bytes()
    play(Reader.open(remember=True), [*game[:3], *strangers])
    assert (decks_folder() / "from-play.json").read_bytes() == before


def test_two_decks_mixed_are_unfamiliar_and_blur_is_not(game, strangers):
    mixed, blurred, rng = Reader.built_in(), Reader.built_in(), np.random.default_rng(0)
    for _, _, look in game:
        mixed.learn([look])
        blurred.learn([look])
    for _, _, look in strangers:
        mixed.learn([look])
        blurred.learn([replace(look, shape=rng.permutation(look.shape), legible=0.7)])
    assert mixed.unfamiliar and not blurred.unfamiliar


def test_the_next_game_may_be_of_another_deck(game, strangers):
    play(reader := Reader.built_in(), game)
    assert all(reader.name([look]).card for _, _, look in strangers)


def test_a_folder_that_cannot_be_written_stops_no_game(game):
    decks_folder().parent.mkdir(parents=True, exist_ok=True)
    decks_folder().write_text("in the way")
    assert play(Reader.open(remember=True), game)["right"] >= 23


def test_cards_are_drawn_as_they_are_on_the_table(game):
    reader = Reader.built_in()
    before = reader.deck
    play(reader, game)
    assert reader.deck is reader.deck is not before
    assert all(name.color in reader.deck.inks and name.shape in reader.deck.outlines for name in names(reader, game))
    star = silhouette.of_outlines([reader.deck.outline("star")])[0]
    assert np.abs(np.fft.rfft(star.sum(axis=0)))[1:].argmax() + 1 == 5


def test_teaching_tells_a_square_from_a_diamond_and_replaces_what_play_taught(art, game):

    play(Reader.open(remember=True), game)
    lesson = learn(in_picture(Spread(2, art=art, cards=[card for card, _, _ in game], card_px=125).picture(), 0))
    saved = save_lesson(lesson, decks_folder() / "ours.json")
    assert {"square", "diamond", "heart"} < set(saved.deck.shapes) and list(deck_shelf.learnt_paths()) == ["ours"]
    assert not any("are close" in remark for remark in saved.remarks)


@pytest.mark.parametrize("lacking", [(), ("black",)], ids=["seven inks", "six inks, one of them missing"])
def test_a_taught_deck_with_one_ink_under_two_names_accuses_nobody(art, game, lacking):
    deck = taught(0, art)
    paler = {"light-blue": 1 - (1 - deck.inks["blue"]) * 0.82}
    split = replace(deck, inks={name: ink for name, ink in deck.inks.items() if name not in lacking} | paler)
    glared = []
    for index, (card, pile, look) in enumerate(game):
        veiled = 1 - (1 - look.ink_bgr) * (0.82 if index % 2 else 1)
        glared.append((card, pile, replace(look, ink_bgr=veiled.astype(np.float32))))
    play(reader := Reader([split], only=True), glared)
    blues = [reader.name_again(Appearance.of([look])) for card, _, look in glared if card.color == "blue"]
    assert max(a.chances(b, lambda a, b: a.color == b.color)[1] for a in blues for b in blues) < 0.5


def test_a_built_in_edition_keeps_its_names_and_is_not_saved():
    rng = np.random.default_rng(1)
    game = list(looks.game(rng, Art(rng, "classic"), "fair", 30))
    play(reader := Reader.open(remember=True), game)
    assert sum(name == card for name, (card, _, _) in zip(names(reader, game), game, strict=True)) >= 28
    assert not deck_shelf.learnt_paths()


def test_every_name_of_a_built_in_edition_is_a_common_word():
    for deck in built_in_editions():
        assert set(deck.colors) <= set(common().colors) and set(deck.shapes) <= set(common().shapes)


def test_a_doubtful_split_stays_in_doubt_until_the_sixth_kind_settles_it():
    """The second card is a little unlike the first. Five more kinds leave no room for it to be a kind of its own."""
    grouping = Grouping()
    for kinds in range(7):
        evidence = np.array([0.8] if kinds == 1 else [-9.0] * kinds)
        grouping.add(evidence, 1, np.zeros(kinds, bool), 1)
        if kinds == 1:
            first, second = grouping.chances(np.array([0.8, 8]), 1)[:2]
            assert 0.2 < first < 0.4 and 0.6 < second < 0.8
    assert len(grouping.groups) == 6 and grouping.chances(np.array([0.8, 8, *[-9] * 5]), 1)[0] > 0.95
    assert grouping.chances(np.full(7, -9.0), 1)[FOUNDS] < 0.5


def test_one_card_again_and_again_stays_one_card(game):
    reader, (card, _, look) = Reader.built_in(), game[0]
    for _ in range(70):
        reader.learn([look])
    assert reader.name([look]).card.color == card.color and reader.name([look]).confidence > 0.95


def test_a_games_saved_deck_gives_its_cards_the_same_names_later(game, tmp_path):
    play(first := Reader.built_in(), game)
    first.deck.save(tmp_path / "game.json")
    play(later := Reader.open(tmp_path / "game.json"), game[::-1])
    assert names(later, game) == names(first, game) and set(later.deck.colors) == set(first.deck.colors)
