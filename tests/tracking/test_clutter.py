"""Searches spend nothing on what was found to be no card, and still find a card that is laid there."""

import pytest

from referee.detection import clutter
from referee.vision.inspector import inspect
from tests.tracking.piles import OLD, outline, pile


@pytest.fixture
def inspections(monkeypatch):
    made = []
    monkeypatch.setattr(clutter, "inspect", lambda bgr, quad: made.append(quad) or inspect(bgr, quad))
    return made


def test_an_unchanged_place_with_no_card_is_inspected_only_now_and_then(inspections):
    known, bare = clutter.Clutter(), pile(5)
    assert all(known.inspect(t, bare, outline(OLD)).is_card < 0.05 for t in (0, 0.3, 0.6, 1.9))
    assert len(inspections) == 1
    known.inspect(2.2, bare, outline(OLD))
    assert len(inspections) == 2


@pytest.mark.parametrize("seed", [5, 6, 8])
def test_a_card_laid_on_a_dismissed_place_is_seen_at_once_and_every_time(seed, inspections):
    known, card = clutter.Clutter(), pile(seed, OLD)
    assert known.inspect(0, pile(seed), outline(OLD)).is_card < 0.05
    assert all(known.inspect(t, card, outline(OLD)).is_card > 0.9 for t in (0.3, 0.6))
    assert len(inspections) == 3
