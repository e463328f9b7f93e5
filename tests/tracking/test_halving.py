"""Large cards are followed at half size, and every place is still given in the pixels of the whole picture."""

from itertools import takewhile

import cv2
import numpy as np
import pytest

from benchmark.games import easy
from fixtures.film import Film
from referee.detection.table import TableDetector
from referee.game.moves import Blackout, Opening, Placement
from referee.pipeline import FrameStep
from referee.video.frame import Frame
from referee.vision.reader import Reader

SIZE = (1568, 1120)


@pytest.fixture(scope="module")
def frames():
    return list(takewhile(lambda frame: frame[0] < 6, Film(*easy(1)).frames()))


def follow(pictures, monkeypatch):
    """The frame step, its moves, and the widths of the pictures that the piles were followed on."""
    widths, update = set(), TableDetector.turnovers
    with monkeypatch.context() as patch:
        patch.setattr(TableDetector, "turnovers", lambda self, t, bgr: widths.add(bgr.shape[1]) or update(self, t, bgr))
        step = FrameStep(Reader.built_in())
        return step, [move for t, bgr in pictures for move in step.feed(Frame(t, bgr))], widths


def sightings(moves):
    opening = next(move for move in moves if isinstance(move, Opening))
    return [*opening.piles, *(move.sighting for move in moves if isinstance(move, Placement))]


def test_large_cards_are_followed_at_half_size_and_placed_in_the_whole(frames, monkeypatch):
    small, expected, _ = follow(frames, monkeypatch)
    large, moves, widths = follow(((t, cv2.resize(bgr, SIZE)) for t, bgr in frames), monkeypatch)
    assert widths == {SIZE[0] // 2}
    assert not any(isinstance(move, Blackout) for move in moves)
    assert len(sightings(expected)) > 4
    for seen, true in zip(sightings(moves), sightings(expected), strict=True):
        assert seen.belief.card == true.belief.card
        assert np.mean(seen.quad, axis=0) == pytest.approx(3.5 * np.mean(true.quad, axis=0), abs=15)
    assert large.view.card_px == pytest.approx(3.5 * small.view.card_px, rel=0.05)
    assert np.mean(large.view.quads, axis=1) == pytest.approx(3.5 * np.mean(small.view.quads, axis=1), abs=15)


def test_small_cards_in_a_large_picture_keep_every_pixel(frames, monkeypatch):
    def from_afar(bgr):
        return cv2.copyMakeBorder(cv2.resize(bgr, (896, 640)), 240, 240, 336, 336, cv2.BORDER_REPLICATE)

    assert follow(((t, from_afar(bgr)) for t, bgr in frames[:45]), monkeypatch)[2] == {SIZE[0]}


def test_the_next_game_is_searched_for_at_full_size(frames, monkeypatch):
    game = [cv2.resize(bgr, SIZE) for _, bgr in frames[:40]]
    pictures = [*game, *[np.full_like(game[0], 90)] * 105, *game]
    _, moves, _ = follow(((n / 15, bgr) for n, bgr in enumerate(pictures)), monkeypatch)
    first, second = (np.mean([top.quad for top in m.piles], axis=1) for m in moves if isinstance(m, Opening))
    assert second == pytest.approx(first, abs=10)
