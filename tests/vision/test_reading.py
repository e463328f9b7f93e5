import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from benchmark.stages import two_piles
from fixtures import glyphs
from fixtures.art import CORNERS_MM, Art
from fixtures.canvas import camera, pose, project
from fixtures.stills import Stage
from referee.cli.main import main
from referee.game.cards import Card
from referee.vision import pose as card_pose
from referee.vision.inspector import inspect
from referee.vision.reader import Reader
from referee.vision.symbols import describe, shapes_of
from tests.tracking import piles

SIZE = (640, 480)


def stage(seed=1, edition="classic", surface="wood"):
    rng = np.random.default_rng(seed)
    return Stage(rng, Art(rng, edition), camera(SIZE, 1.5, 0.2, 0, 700), SIZE, surface=surface)


def names(bgr):
    return [str(reading.belief.card) for reading in Reader.open().read(bgr) if reading.belief.card]


def test_pile_tops_in_rooms_that_training_never_saw():
    reader, right, wrong = Reader.open(), 0, 0
    for seed in range(20):
        still = two_piles(seed, harshness=0.5)
        truth = [Card(top.count, top.color, top.shape) for top in still.tops()]
        said = [reading.belief.card for reading in reader.read(still.bgr) if reading.belief.card]
        right += sum(card in said for card in truth)
        wrong += sum(card not in truth for card in said)
    assert right >= 37
    assert wrong <= 2


def test_like_symbols_of_a_lower_card_are_not_counted():
    table = stage()
    table.lay((5, "red", "star"), pose((22, 8), 0.2))
    table.lay((2, "red", "star"), pose((-5, 0)))
    assert names(table.photograph(133, harshness=0.2).bgr) == ["2 red star"]


def test_a_grey_symbol_that_the_codec_left_coloured_is_still_counted():
    table = stage()
    table.lay((3, "gray", "star"), pose((0, 0)))
    bgr = table.photograph(133, harshness=0.2).bgr
    (reading,) = Reader.open().read(bgr)
    spot = cv2.circle(np.zeros(bgr.shape[:2], np.uint8), reading.look.symbols_px[0].astype(int).tolist(), 16, 1, -1)
    lab = cv2.cvtColor(bgr, cv2.COLOR_BGR2Lab)
    lab[(spot > 0) & (lab[..., 0] < 0.85 * lab[spot > 0][:, 0].max()), 1:] = (103, 145)
    assert names(cv2.cvtColor(lab, cv2.COLOR_Lab2BGR)) == ["3 gray star"]


@pytest.mark.parametrize("surface", ["wood", "confetti", "white"])
def test_backs_and_clutter_are_not_cards(surface):
    table = stage(surface=surface)
    for x in (-140, 0, 140):
        table.distract(np.array([x, 60]))
        table.distract(np.array([x, -70]))
    assert names(table.photograph(133, harshness=0.2).bgr) == []


def test_a_card_under_a_hand_is_not_named():
    table = stage()
    table.lay((5, "blue", "drop"), pose((0, 0)))
    table.reach(np.array([0, -15]), 0, "flat")
    assert names(table.photograph(133, harshness=0.2).bgr) == []


def test_a_common_shape_that_no_edition_has_is_named():
    table = stage(edition="other")
    table.lay((3, "red", "flag"), pose((0, 0)))
    (reading,) = Reader.open().read(table.photograph(133, harshness=0.2).bgr)
    assert (reading.look.count, reading.belief.card) == (3, Card(3, "red", "flag"))


def test_drawings_of_one_shape_are_alike_and_of_others_are_not():
    rng, shapes = np.random.default_rng(5), ["star", "triangle", "moon", "bolt", "drop", "flower", "diamond"]
    first, second = (shapes_of([glyphs.outline(shape, rng) for shape in shapes]) for _ in range(2))
    assert (first @ second.T).argmax(axis=1).tolist() == list(range(len(shapes)))


def test_a_pose_survives_its_code_from_any_corner():
    quad = np.array([(-12, -20), (12, -18), (14, 20), (-10, 18)], float) @ np.array([[0.8, 0.6], [-0.6, 0.8]]) + 50
    for order in ([0, 1, 2, 3], [2, 3, 0, 1], [1, 0, 3, 2]):
        decoded = card_pose.decode(quad.mean(axis=0), card_pose.encode(quad[order]))
        assert np.linalg.norm(decoded[:, None] - quad[None], axis=2).min(axis=1).max() < 0.5


def test_read_gives_places_as_a_viewer_shows_them(tmp_path, capsys):
    table = stage()
    table.lay((3, "green", "moon"), pose((100, 0)))
    still = table.photograph(133, harshness=0.2)
    stored, turn = Image.fromarray(cv2.cvtColor(still.bgr, cv2.COLOR_BGR2RGB)).rotate(90, expand=True), Image.Exif()
    turn[0x0112] = 6
    stored.save(tmp_path / "Zoë 纸牌.jpg", exif=turn, quality=95)
    assert main(["read", str(tmp_path / "Zoë 纸牌.jpg"), "--json"]) == 0
    (card,) = json.loads(capsys.readouterr().out)["cards"]
    assert card["card"] == {"count": 3, "color": "green", "shape": "moon"}
    assert (card["x"], card["y"]) == pytest.approx(still.cards[0].quad_px.mean(axis=0), abs=8)
    assert main(["read", str(tmp_path / "Zoë 纸牌.jpg")]) == 0
    assert "three green moons" in capsys.readouterr().out


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 3), (30, 45)])
def test_a_sliver_of_a_picture_has_no_cards(size):
    assert names(np.full((*size, 3), 200, np.uint8)) == []


def test_a_shape_that_was_met_before_is_named_more_surely():
    still, reader = two_piles(0), Reader.open()
    look = describe(still.bgr, inspect(still.bgr, still.tops()[0].quad_px))
    aside = np.random.default_rng(0).normal(size=look.shape.shape)
    aside -= look.shape * (aside @ look.shape)
    odd = replace(look, shape=0.8 * look.shape + 0.6 * aside / np.linalg.norm(aside))
    first, other = reader.name([odd]), Reader.open()
    for _ in range(3):
        reader.learn([odd])
        other.learn([look])
    assert reader.name([odd]).card == first.card
    assert reader.name([odd]).confidence > other.name([odd]).confidence


@pytest.mark.parametrize("tilt", [0, 0.4, 0.8, 1.05, 1.2])
def test_only_an_outline_with_its_sides_confused_is_crosswise(tilt):
    view = camera(SIZE, 1.5, tilt, 0, 700)
    quads = [project(view @ pose((0, 0), turn), CORNERS_MM) for turn in np.arange(0, 3.1, 0.2)]
    table = card_pose.foreshortening(quads[0])
    assert not any(card_pose.crosswise(quad, known) for quad in quads for known in (table, None))
    assert all(card_pose.crosswise(np.roll(quad, 1, axis=0), table) for quad in quads)
    if tilt == 0:
        assert card_pose.crosswise(np.roll(quads[0], 1, axis=0), None)


@pytest.mark.parametrize("seed", range(3))
def test_a_card_that_is_read_again_without_a_stray_symbol_keeps_the_size_of_its_pile(seed):
    top = ((2, "red", "star"), pose((0, 0), 0))
    bgr, quad = piles.pile(seed, top), piles.outline(top)
    ((x, y),) = project(piles.VIEW, np.array([[16.0, 0]])).round().astype(int).tolist()
    cv2.circle(bgr, (x, y), 10, (160, 70, 20), -1, cv2.LINE_AA)
    table = card_pose.foreshortening(quad)
    first = inspect(bgr, quad, table=table)
    look = describe(bgr, first)
    assert look.card is not first
    assert look.count == 2
    assert card_pose.foreshortening(look.card.cut_quad) == pytest.approx(table, abs=1e-4)
