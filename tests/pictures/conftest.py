import pytest

from referee import pipeline
from tests.pictures.scenes import ScriptedTracker


@pytest.fixture
def tracker(monkeypatch):
    """Call it with the moves that the frame step's tracker is to see."""

    def script(*moves):
        scripted = ScriptedTracker(*moves)
        monkeypatch.setattr(pipeline, "Tracker", lambda *_: scripted)
        return scripted

    return script
