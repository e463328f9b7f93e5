"""Filmed games through the real pipeline."""

import json
from collections import Counter
from dataclasses import astuple, replace
from itertools import takewhile
from pathlib import Path

import cv2
import numpy as np
import pytest

import referee
from benchmark import baseline
from benchmark.games import easy, filmed, given_up, mixed, play
from benchmark.saved import detect
from benchmark.scoring import score_game
from benchmark.traps import TRAPS
from fixtures import demo
from fixtures.film import Film
from fixtures.stills import Stage
from referee.cli.main import main
from referee.detection import table
from referee.detection.background import Background
from referee.game.rules import Rules
from referee.tracking.records import TableFrame
from referee.vision.reader import Reader


def kinds(events):
    return Counter(event.get("verdict", event["event"]) for event in events)


def test_the_baseline_has_fouls_and_stalls_and_accuses_nobody():
    parts = json.loads(baseline.PATH.read_text()).values()
    total = {name: sum(part[name] for part in parts) for name in next(iter(parts))}
    assert total["accused"] == total["misblamed"] == 0
    assert total["cards asked"] > 100 and total["all fouls asked"] > 20 and total["stalls asked"] > 1


def test_the_seeded_flat_games_score_no_worse_than_the_baseline():
    assert baseline.setbacks("flat") == {}


def test_the_demo_calls_its_game_without_a_mistake(capsys):
    truth = json.loads(Path(demo.__file__).with_suffix(".json").read_text())
    assert main(["demo", "--json"]) == 0
    said = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert score_game(truth, said).mistakes == []
    assert {"illegal", "legal", "stall", "takeback"} <= set(kinds(said))


def test_a_recording_that_begins_mid_game_has_no_certain_result():
    film = Film(*easy(2, deal=(10, 10)))
    said = list(referee.events(film.frames(start_s=5), deal=(10, 10)))
    assert score_game(film.truth(), said).counts["accused"] == 0
    assert kinds(said)["legal"] >= 6
    assert [event["certain"] for event in said if event["event"] == "end"] == [False]


def test_two_games_in_one_recording_and_no_call_while_the_cards_are_gathered():
    film = Film(*easy(3, deal=(7, 7), gather="stir"))
    game = [bgr for _, bgr in film.frames()]
    dealing = game[:5] * 9
    said = list(referee.events(((n / 15, bgr) for n, bgr in enumerate(game + dealing + game)), deal=(7, 7)))
    assert [event["result"] for event in said if event["event"] == "end"] == [film.truth()[-1]["result"]] * 2
    calls = [event for event in said if "verdict" in event or event["event"] == "stall"]
    assert len(calls) >= 12
    assert [event for event in calls if event["t"] % (len(game + dealing) / 15) > film.script.end_t] == []


@pytest.mark.parametrize("seed, style", [(6003, "stack"), (6031, "stack"), (6160, "stir"), (6006, "split")])
def test_gathering_a_game_that_was_given_up_draws_no_call(seed, style):
    """The referee is not told of the short deal, so its count gives no hint that play is over."""
    film = filmed((seed, replace(given_up(seed)[1], gather=style)))
    calls = [event["t"] for event in referee.events(film.frames()) if "pile" in event or event["event"] == "stall"]
    assert len(calls) >= 4
    assert max(calls) < film.script.end_t


@pytest.mark.parametrize("late_s", [0, 1])
def test_three_piles_are_noticed_without_being_told_though_one_is_flipped_late(late_s):
    film = Film(*easy(5, deal=(6, 6, 6), card_px=70))
    pictures = [bgr for t, bgr in takewhile(lambda frame: frame[0] < 2, film.frames())]
    face_down, face_up = pictures[0], pictures[-1]
    third = cv2.fillConvexPoly(np.zeros_like(face_up), film.quad_px(film.piles[2][0]).astype(np.int32), (1, 1, 1))
    two_up = np.where(cv2.dilate(third, np.ones((7, 7))), face_down, face_up)
    frames = [face_down] * 10 + [two_up] * 15 * late_s + [face_up] * 45
    said = list(referee.events((n / 15, bgr) for n, bgr in enumerate(frames)))
    assert len([event for event in said if event["event"] == "start"][-1]["piles"]) == 3


@pytest.mark.parametrize(
    "seed", [2055, 2144, 2147, 14024], ids=["a bright badge on the backs", "wide symbols", "three", "stripes"]
)
def test_an_odd_printing_or_cloth_does_not_hide_the_opening_cards(seed):
    film = Film(*mixed(seed))
    film.optics.quality = 80
    said = referee.events(takewhile(lambda frame: frame[0] < 2.3, film.frames()), deal=film.setup.deal)
    piles = next(said)["piles"]
    assert {tuple(pile["card"].values()) for pile in piles} == {astuple(card) for card in film.script.opening}


@pytest.mark.parametrize("game, until_s", TRAPS.values(), ids=TRAPS)
def test_nobody_is_accused_after(game, until_s):
    film = filmed(game)
    said = list(referee.events(takewhile(lambda frame: frame[0] < until_s, film.frames()), deal=film.setup.deal))
    assert kinds(said)["legal"] >= 2
    assert score_game(film.truth(), said).counts["accused"] == 0


def test_nobody_is_accused_through_spells_of_darkness():
    score = play(easy(6, deal=(10, 10), mishap="darkness"))
    assert score.right["cards"] >= 8 and score.counts["accused"] == 0


def test_skipping_frames_in_which_nothing_moves_changes_no_call(monkeypatch):
    frames = list(Film(*easy(1, deal=(5, 5), fps=30)).frames())
    compared, update = [], Background.update
    monkeypatch.setattr(Background, "update", lambda self, t, bgr: compared.append(t) or update(self, t, bgr))

    def calls():
        compared.clear()
        keys = ("event", "card", "seat", "verdict")
        return [[event.get(key) for key in keys] for event in referee.events(frames)], len(compared)

    dozing, fewer = calls()
    monkeypatch.setattr(table, "_DOZE_S", 0)
    awake, all_frames = calls()
    assert dozing == awake and len(awake) >= 6
    assert fewer < 0.9 * all_frames


def test_enlarging_a_picture_makes_no_symbol_seem_easier_to_read():
    """A picture of under 300 lines is enlarged for the detectors."""

    def sizes(lines):
        frames = takewhile(lambda frame: frame[0] < 4.5, Film(*easy(1)).frames())
        seen = detect(((t, bgr[:lines]) for t, bgr in frames), Reader.built_in(), Rules())
        first = next(pile.latest for one in seen if isinstance(one, TableFrame) for pile in one.piles if pile.latest)
        return first.change.new.clarity.symbol_px, first.change.new.clarity.stroke_px

    assert sizes(296) == pytest.approx(sizes(320), rel=0.15)


def test_an_unknown_edition_is_refereed_and_accuses_nobody():
    film = Film(*easy(4, edition="other"))
    said = list(referee.events(film.frames()))
    assert "unfamiliar-deck" not in [event.get("code") for event in said]
    assert sum(event.get("verdict") == "legal" for event in said) > len(said) / 2
    assert score_game(film.truth(), said).counts["accused"] == 0


@pytest.mark.parametrize("beyond", [{"card_px": 36}, {"fps": 6}, {"exposure": 0.07}], ids=str)
def test_beyond_the_limits_it_warns_and_accuses_nobody(beyond):
    score = play(easy(1, deal=(9, 9), **beyond))
    assert (score.counts["warned"], score.counts["accused"]) == (1, 0)


@pytest.mark.parametrize("seed", range(4))
def test_another_games_board_starts_no_game(seed):
    film = Film(*easy(seed))
    stage = Stage(np.random.default_rng(seed), film.art, film.view, film.setup.size_px, surface="board")
    picture = stage.photograph(film.card_px, harshness=0.4).bgr
    assert list(referee.events((t, picture) for t in np.arange(0, 6, 0.1))) == []
