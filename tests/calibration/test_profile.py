import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from calibration.burst import Burst
from calibration.names import renamed
from calibration.survey import Survey
from fixtures.rooms import Spread
from referee.errors import RefereeError
from referee.vision import inks
from referee.vision.deck import Deck
from referee.vision.profile import Profile, profile_path
from referee.vision.reader import Reader

STORED = Path(__file__).parent / "stored" / "profile-1.json"


def test_version_1_is_read_and_written_unchanged(tmp_path):
    Profile.load(STORED).save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == STORED.read_text()


@pytest.mark.parametrize(
    ("paper_bgr", "fits"),
    [((110, 160, 200), True), ((75, 110, 138), True), ((160, 160, 160), False), ((44, 64, 80), False)],
    ids=["as measured", "its dim corner", "daylight", "half the light"],
)
def test_inks_are_offered_only_under_the_light_that_they_were_measured_in(paper_bgr, fits):
    assert sorted(Profile.load(STORED).inks_under(np.array(paper_bgr))) == ["brown", "red"] * fits


def test_inks_follow_a_renamed_deck_and_are_dropped_for_another():
    deck = Deck("mine", {"red": inks.from_hex("#d2423d")[None], "brown": inks.from_hex("#603010")[None]}, {})
    assert list(Profile.load(STORED).for_deck(renamed(deck, {"red": "rot"})).inks) == ["rot"]


@pytest.mark.parametrize(
    "damage",
    [
        {"papers_rgb": []},
        {"papers_rgb": [[0, 0, 0]]},
        {"papers_rgb": [[float("nan"), 9, 9]]},
        {"papers_rgb": "white"},
        {"inks": {"red": []}},
        {"inks": {"red": ["red"]}},
        {"inks": ["red"]},
        {"swatches": {}},
        {"version": 2},
    ],
    ids=str,
)
def test_a_damaged_or_newer_profile_is_named(damage, tmp_path):
    (tmp_path / "room.json").write_text(json.dumps(json.loads(STORED.read_text()) | damage))
    with pytest.raises(RefereeError, match="room.json"):
        Profile.load(tmp_path / "room.json")


def test_every_camera_has_a_file_of_its_own_in_one_folder():
    paths = [profile_path(label) for label in ("Cam", "cam", "Cam (2)", "摄像头", "相机", "../../x", "c" * 500)]
    assert len({path.name.lower() for path in paths}) == len(paths)
    assert len({path.parent for path in paths}) == 1


def test_a_profile_makes_an_odd_brown_surer_and_a_stale_one_changes_nothing(classic, monkeypatch):
    monkeypatch.setitem(classic.inks, "brown", np.array([58, 66, 150.0]))
    monkeypatch.setitem(classic.inks, "red", np.array([45, 50, 220.0]))
    picture = Spread(1, art=classic).picture()
    profile = Survey.of(Burst(picture), Reader.built_in()).profile
    reader = Reader.open()
    looks = [reading.look for reading in reader.read(picture)]

    def brownness(profile):
        reader.profile = profile
        return sum(chance for look in looks for card, chance in reader.name([look]).candidates if card.color == "brown")

    stale = replace(profile, papers_bgr=profile.papers_bgr * (0.6, 0.8, 1))
    assert brownness(profile) > brownness(None) == brownness(stale)


def test_inks_that_a_fault_has_spoilt_are_not_saved(classic):
    survey = Survey.of(Burst(Spread(2, "overexposed", classic).picture()), Reader.built_in())
    assert survey.inks and survey.profile.inks == {}
