"""The referee's own score, and the export of a checked game."""

import zipfile
from pathlib import Path

import av
import pytest

from benchmark import checked
from referee.errors import RefereeError
from referee.game.cards import Card
from referee.game.own_score import OwnScore, own_score, total
from referee.game.resolve import resolve
from referee.game.statements import AddCard, Edit, Reviewed, Strike, Undo
from referee.library import games
from referee.library.digests import running_score
from referee.review import tasks
from tests.replay.conftest import OFFSET_S

LATER = OFFSET_S + 14


def score(recorded, *said):
    return own_score(resolve(recorded.record.plus(*said)))


def test_only_a_game_whose_truth_is_known_is_scored(recorded):
    assert score(recorded) is None and score(recorded, Reviewed(LATER), Undo(LATER, 1)) is None
    assert total([None]) == OwnScore()


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ([], (7, 7, 2, 2, 1)),
        ([Edit(LATER, 6, Card.parse("4 gray moon"))], (8, 7, 3, 2, 1)),
        ([Edit(LATER, 2, seat="bottom")], (7, 7, 2, 1, 2)),
        ([Strike(LATER, 8)], (6, 6, 2, 2, 1)),
        ([AddCard(LATER, OFFSET_S + 6, 0, "top", Card.parse("4 red star"))], (8, 7, 2, 2, 1)),
    ],
    ids=["a foul overruled", "a foul left in doubt", "the wrong player", "a phantom foul", "a card missed"],
)
def test_the_calls_that_were_made_are_scored_against_the_game_as_it_stands(recorded, said, expected):
    assert score(recorded, *said, Reviewed(LATER)) == OwnScore(1, *expected)


def test_the_total_is_over_every_checked_game(recorded):
    for game_id in ("second", "unchecked"):
        games.path_of(game_id).write_bytes(games.path_of(recorded.id).read_bytes())
    for game_id in (recorded.id, "second"):
        games.append(game_id, [Reviewed(LATER)])
    assert running_score().words() == "14 of 14 cards, 4 of 4 fouls and 2 wrong accusations"


def test_a_checked_game_is_exported_with_its_truth_and_without_names_or_sound(recorded, correct, tmp_path):
    def export():
        return tmp_path / tasks.export(tmp_path, recorded.id, "truth", 0.0, "", lambda share: None)

    with pytest.raises(RefereeError, match="Check the piles"):
        export()
    correct(Reviewed(LATER))
    with zipfile.ZipFile(path := export()) as packed:
        text = (packed.read("truth.json") + packed.read("deck.json")).decode()
        with av.open(packed.extract("video.mp4", tmp_path)) as video:
            assert not video.streams.audio
    assert "Ann" not in text and "Zo" not in text
    for each in (path, Path(__file__).parent / "stored" / "truth-1.zip"):
        events = checked.read_truth(each)["events"]
        assert [(e["t"], e["seat"]) for e in events if e.get("verdict") == "illegal"] == [(2.0, "top"), (4.3, "top")]
        live = [{**call, **{t: call[t] - OFFSET_S for t in ("t", "decided")}} for call in recorded.record.calls]
        result = checked.scored(events, live)
        assert (result.right["all fouls"], result.right["cards"], result.counts["accused"]) == (2, 8, 1)
